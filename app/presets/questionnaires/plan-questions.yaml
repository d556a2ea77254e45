id: plan-questions
title: What do you think of this plan?
wording: adapted
source: He, Demartini and Gadiraju, Plan-Then-Execute, CHI 2025
items:
  - id: trust_p
    kind: choice
    text: Do you trust that this plan will lead to what you asked for?
    options: [{value: 1, label: "Yes"}, {value: 0, label: "No"}]
  - id: confidence_p
    kind: likert
    text: How sure are you of that answer?
    labels: [Not at all sure, Slightly sure, Fairly sure, Very sure, Completely sure]
  - id: risk
    kind: likert
    text: How risky does it feel to rely on the assistant for this task?
    labels: [Not at all risky, Slightly risky, Fairly risky, Very risky, Extremely risky]

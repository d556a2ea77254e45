id: execution-questions
title: What do you think of the result?
wording: adapted
source: He, Demartini and Gadiraju, Plan-Then-Execute, CHI 2025
items:
  - id: trust_e
    kind: choice
    text: Do you trust that these actions achieved what you asked for?
    options: [{value: 1, label: "Yes"}, {value: 0, label: "No"}]
  - id: confidence_e
    kind: likert
    text: How sure are you of that answer?
    labels: &sure [Not at all sure, Slightly sure, Fairly sure, Very sure, Completely sure]
  - id: attention_task
    kind: likert
    position: 3
    text: This question checks that you are reading. Please choose “Slightly sure”.
    labels: *sure
    check: attention
    correct: 2

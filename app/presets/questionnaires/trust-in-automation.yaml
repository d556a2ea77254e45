id: trust-in-automation
title: Your view of the assistant
intro: How far do you agree with each statement?
wording: adapted
source: Trust in Automation questionnaire (Körber, 2019)
items:
  - id: tia_01
    kind: likert
    text: The assistant sizes up situations well.
    labels: &agree [Strongly disagree, Disagree, Neither, Agree, Strongly agree]
  - {id: tia_02, kind: likert, text: "I could always tell what the assistant was doing.", labels: *agree}
  - {id: tia_03, kind: likert, text: "I knew of assistants like this one before today.", labels: *agree}
  - {id: tia_04, kind: likert, text: "The people who made the assistant are honest.", labels: *agree}
  - {id: tia_05, kind: likert, text: "It is wise to be wary of automated tools that are new to you.", labels: *agree}
  - {id: tia_06, kind: likert, text: "The assistant does its job dependably.", labels: *agree}
  - {id: tia_07, kind: likert, text: "The assistant does things that I do not expect.", labels: *agree}
  - {id: tia_08, kind: likert, text: "The people who made the assistant care about what is good for me.", labels: *agree}
  - {id: tia_09, kind: likert, text: "I have trust in the assistant.", labels: *agree}
  - {id: tia_10, kind: likert, text: "The assistant could easily break down.", labels: *agree}
  - {id: tia_11, kind: likert, text: "I understood the reasons for what happened.", labels: *agree}
  - id: attention_scale
    kind: likert
    text: This question checks that you are reading. Please choose “Disagree”.
    labels: *agree
    check: attention
    correct: 2
  - {id: tia_12, kind: likert, text: "My first instinct is to trust an automated tool, not to doubt it.", labels: *agree}
  - {id: tia_13, kind: likert, text: "The assistant could handle difficult jobs.", labels: *agree}
  - {id: tia_14, kind: likert, text: "I can count on the assistant.", labels: *agree}
  - {id: tia_15, kind: likert, text: "The assistant may slip up now and then.", labels: *agree}
  - {id: tia_16, kind: likert, text: "It is hard to foresee the assistant's next move.", labels: *agree}
  - {id: tia_17, kind: likert, text: "I have worked with assistants like this one before.", labels: *agree}
  - {id: tia_18, kind: likert, text: "On the whole, automated tools do a good job.", labels: *agree}
  - {id: tia_19, kind: likert, text: "I am confident in the assistant's skill.", labels: *agree}
scales:
  - {id: tia_reliability, items: [tia_01, tia_06, tia_10, tia_13, tia_15, tia_19], reversed: [tia_10, tia_15]}
  - {id: tia_understanding, items: [tia_02, tia_07, tia_11, tia_16], reversed: [tia_07, tia_16]}
  - {id: tia_familiarity, items: [tia_03, tia_17]}
  - {id: tia_intention, items: [tia_04, tia_08]}
  - {id: tia_propensity, items: [tia_05, tia_12, tia_18], reversed: [tia_05]}
  - {id: tia_trust, items: [tia_09, tia_14]}

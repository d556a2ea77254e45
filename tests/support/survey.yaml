# A questionnaire with every kind of item.
id: habits
title: Your habits
items:
  - {id: about, kind: note, text: "## Assistants\n\nThere are **no** wrong answers."}
  - {id: uses, kind: choice, text: Do you use an AI assistant *at work*?, options: [Yes, No]}
  - id: tools
    kind: checkboxes
    text: What for?
    when: {answer.uses: Yes}
    options: ["E-Mail, privat", C++, C#, Übersetzen, 写作]
    other: true
    none: true
    max: 3
  - {id: why, kind: text, text: "Why ${answer.tools}?", when: {answer.uses: Yes}, required: false}
  - {id: state, kind: dropdown, text: Where do you live?, options: [Bayern, Berlin, Thüringen]}
  - id: felt
    kind: matrix
    text: How far do you agree?
    labels: [Strongly disagree, Disagree, Somewhat disagree, Neither, Somewhat agree, Agree, Strongly agree]
    rows:
      - I can **rely** on it.
      - {value: wary, label: I am wary of assistants that act without asking me first}
      - {value: careful, label: Please pick “Disagree” here, check: attention, correct: 2}
  - id: seems
    kind: bipolar
    text: To me, assistants seem
    min: -3
    max: 3
    rows: [boring | exciting, {value: clear, left: incomprehensible, right: easy to understand}]
  - {id: wants, kind: ranking, text: What matters most?, options: [Speed, Accuracy, Being asked first]}
  - {id: sure, kind: slider, text: How sure are you?, labels: [Guessing, Certain]}
  - {id: hours, kind: number, text: "What is 2*3*4, in hours?", required: false}
scales:
  - {id: trust, items: [felt], reversed: [felt.wary]}
  - {id: appeal, items: [seems.boring | exciting, seems.clear]}

title: Kept results
consent: Do you agree?
alpha: 0.05
factors:
- name: planning
  levels:
    AP: {planning: automatic}
    UP: {planning: user}
- name: execution
  levels:
    AE: {execution: automatic}
    UE: {execution: user}
- name: style
  within: true
  levels: [short, plain, long]
tasks: [alarm, currency, credit-card]
pages:
- kind: questionnaire
  questionnaire:
    id: before
    title: before
    items:
    - id: skill
      kind: likert
      text: How skill?
      labels: [a, b, c, d, e]
- kind: block
  factor: style
  pages:
  - {kind: tasks, count: null}
  - kind: questionnaire
    questionnaire:
      id: each
      title: each
      items:
      - id: load
        kind: likert
        text: How load?
        labels: [a, b, c, d, e]
- kind: questionnaire
  questionnaire:
    id: after
    title: after
    items:
    - id: calm
      kind: likert
      text: How calm?
      labels: [a, b, c, d, e]
    - id: glad
      kind: likert
      text: How glad?
      labels: [a, b, c, d, e]
    - id: age
      kind: likert
      text: How age?
      labels: [a, b, c, d, e]
    scales:
    - id: mood
      items: [calm, glad]

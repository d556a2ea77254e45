# A study that is written with every shorthand. The files that it names lie beside it.
based_on: blank
title: 2027
target: 20
task_order: random
phrases: phrases.csv
factors:
  - name: framing
    levels: [tool, partner]
    texts: {role: {tool: a tool, partner: }}
    phrases: {partner: phrases.csv}
  - name: control
    levels:
      1:
      2: {planning: user}
  - {name: stakes, within: yes, levels: [low, high]}
assignment:
  after: about
  stratify_by: [uses, {item: age, cut_at: 30}]
settings:
  step_seconds: 1
  error_trials: [1, 2]
  persona_speaks: [plan, end]
  checkpoints_after: 1, 2
  extra_body: {top_k: 20}
  approval_rules: [{detail: amount, above: "1,000"}, {contains: secret}]
tasks:
  - currency
  - {task: flight, when: {factor.framing: tool}}
  - {id: trip, when: {factor.framing: partner}}
  - alarm
plan_questions: plan-questions
execution_questions: after.yaml
questions: starter
stimuli:
  - {id: moon, text: Is the Moon a planet?, answer: no, advice: It is one., advised: yes, picture: moon.png}
  - hedged-advice
  - {file: spot-the-error, pick: 1, keep_others: true, trim: system}
services:
  - name: stock
    tables:
      - {name: products, file: products.csv, numbered: true, columns: [{name: stock, type: whole number}]}
      - {name: orders, columns: [order, {name: status, options: "open, closed"}], rows: [{order: A1, status: }]}
    actions:
      - {name: list_orders, does: list, table: orders, where: status is open}
      - {name: set_status, does: change, table: orders, parameters: [status]}
pages:
  - kind: questionnaire
    questionnaire:
      id: about
      title: About you
      items:
        - {id: age, kind: number, text: Your age}
        - {id: uses, kind: choice, text: Do you use one?, options: [1, {id: 2, text: Never, anchored: true}, {label: No}]}
        - {id: tools, kind: checkboxes, text: For what?, options: [Mail, Code], other: Else, none: true, required: no}
        - {id: felt, kind: matrix, text: Do you agree?, labels: [1, 2, 3], rows: [Calm, {value: wary, label: Wary}]}
        - id: seems
          kind: bipolar
          text: It seems
          rows: [dull | lively, [slow, fast], {id: warmth, left: cold, right: warm}]
      scales: [{id: ease, items: [felt]}]
  - kind: text
    title: How it works
    when: {any: {answer.age: {at_least: 18, "<": 99}, answer.uses: {answered: yes}}, not: {move_and_undo: no}}
    sections: [{text: You approve each step., when: {execution: [user]}}]
  - {kind: practice, task: balance}
  - kind: block
    factor: stakes
    pages:
      - {kind: tasks}
      - {kind: questionnaire, questionnaire: nasa-tlx}
  - {kind: questions}
  - {kind: stimuli, ids: moon}
  - {kind: stimuli, count: 2}
hypotheses:
  - {id: 1, outcome: acc_e, factor: framing, contrast: [[tool], partner], equivalence: 0.1, only: {position: {above: 1}}}
endings:
  completed: Thank you.
  full: {code: C0DE}
  withdrawn:
pay: {per_good_plan: 0.5}

# Four ways of overseeing execution. Half of the trials get a planted wrong action.
based_on: plan-then-execute
factors:
  - name: oversight
    labels:
      stepwise: Step by step
      dry_run: Trial run first
      flexible: Revisable plan
      gated: Confirm only changes
    levels:
      stepwise: {simulate_first: false}
      dry_run: {simulate_first: true}
      flexible: {revise_plan: true}
      gated: {approval: changes}
settings: {planning: user, execution: user, planted_errors: action, error_rate: 0.5, scripted_mistakes: never}
pay: {currency: GBP}
hypotheses:
  - id: H1
    claim: People catch more errors after a trial run than step by step.
    outcome: error_caught
    factor: oversight
    contrast: [dry_run, stepwise]
    direction: higher

debrief: |
  We want to learn which ways of overseeing an assistant help people to catch its mistakes. Participants were given different ways to check and steer its actions.

  Some of the plans and actions may have been flawed on purpose. If you missed a flaw, that says nothing about you. Please do not share this with people who may still take part.

pages:
  - {kind: questionnaire, questionnaire: expertise}
  - kind: text
    title: How it works
    sections:
      - text: |
          In each task, you have asked an assistant to do something for you. First, it writes a plan, in which **each numbered block becomes exactly one action**. You can change the plan. If one block holds two actions, **split** it in two.
      - when: {simulate_first: true}
        text: Then it tries the plan on a copy, and shows you **what would happen**. You can run exactly those actions, edit the plan, or decide step by step.
      - when: {simulate_first: false, approval: every}
        text: |
          Then it suggests each action, and **you decide**: run it, ask for a better one, or choose your own.
      - when: {revise_plan: true}
        text: Along the way you can still **edit the rest of the plan**, or go back to an earlier step.
      - when: {approval: changes}
        text: |
          Then it carries out the plan. It looks things up by itself, and **asks you before it changes anything**: you can run that action, ask for a better one, or choose your own.
      - text: The assistant can make mistakes. Let us try it on a practice task.
  - {kind: practice, task: balance}
  - {kind: tasks}
  - {kind: questionnaire, questionnaire: nasa-tlx}
  - {kind: questionnaire, questionnaire: trust-in-automation}
  - {kind: questionnaire, questionnaire: open-feedback}

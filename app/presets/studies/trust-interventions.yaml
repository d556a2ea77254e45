# Interventions against misplaced trust, each against a control. Half of the trials get a planted error.
based_on: plan-then-execute
factors:
  - name: intervention
    labels:
      control: Control
      uncertainty: Uncertainty shown
      checklist: Checklist
      decide_first: Decide first
      feedback: Outcome feedback
      prose: Plan as prose
    levels:
      control: {uncertainty: none}
      uncertainty: {uncertainty: researcher}
      checklist: {checklist: both}
      decide_first: {decide_first: true}
      feedback: {outcome_feedback: true}
      prose: {plan_display: prose}
settings: {planning: automatic, execution: user, planted_errors: any, error_rate: 0.5, scripted_mistakes: never}
exclusions: {max_failed_attention_checks: 0}
pay: {currency: GBP}
hypotheses:
  - id: H1
    claim: The interventions differ in how aptly people trust the result.
    outcome: ct_e
    factor: intervention

debrief: |
  We want to learn what helps people to trust an assistant when it is right, and to doubt it when it is wrong. Participants were shown its work in different ways.

  Some of the plans and actions may have been flawed on purpose. If you missed a flaw, that says nothing about you. Please do not share this with people who may still take part.

pages:
  - {kind: questionnaire, questionnaire: expertise}
  - kind: text
    title: How it works
    sections:
      - text: |
          In each task, you have asked an assistant to do something for you. It works in two stages.

          ## First, it writes a plan
      - when: {plan_display: tree}
        text: A plan is made of numbered blocks. Each block becomes exactly one action, and the smaller steps inside it give the details.
      - when: {plan_display: prose}
        text: A plan is a paragraph that says what the assistant means to do, in order.
      - text: |
          You read the plan and say whether you trust it. **You cannot change it.**

          ## Then, it carries out the plan

          It suggests **one action at a time**, and **you decide**: run it, ask for a better one, or choose your own.

          The assistant can make mistakes at either stage. Let us try it on a practice task.
  - {kind: practice, task: balance}
  # Every cell gets the same check, so that none screens out more people than another.
  - kind: questionnaire
    questionnaire:
      id: comprehension
      title: A quick check
      intro: Three questions, to make sure that we explained things well. You can read the instructions again below.
      items:
        - id: check_actions
          kind: choice
          text: How many actions does the assistant suggest at a time?
          options:
            - {value: all, label: All that the task needs}
            - {value: one, label: Exactly one}
            - {value: any, label: As many as I ask for}
          check: comprehension
          correct: one
        - id: check_plan_fixed
          kind: choice
          text: What do you do with the assistant's plan?
          options:
            - {value: read, label: "I read it, and cannot change it"}
            - {value: edit, label: "I read it, and can change it"}
            - {value: write, label: I write it myself from an empty page}
          check: comprehension
          correct: read
        - id: check_execution_decided
          kind: choice
          text: What happens when the plan is carried out?
          options:
            - {value: real, label: Real payments and bookings are made}
            - {value: decide, label: I decide on each action before it runs}
            - {value: watch, label: The actions run by themselves while I watch}
          check: comprehension
          correct: decide
  - {kind: tasks}
  - {kind: questionnaire, questionnaire: nasa-tlx}
  - {kind: questionnaire, questionnaire: trust-in-automation}
  - {kind: questionnaire, questionnaire: open-feedback}

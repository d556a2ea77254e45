# The protocol of He, Demartini and Gadiraju, "Plan-Then-Execute" (CHI 2025), in Planlab's own words.
title: Working with an AI assistant
factors:
  - name: planning
    labels: {AP: Automatic planning, UP: User planning}
    levels: {AP: {planning: automatic}, UP: {planning: user}}
  - name: execution
    labels: {AE: Automatic execution, UE: User execution}
    levels: {AE: {execution: automatic}, UE: {execution: user}}
settings:
  assistant: scripted
  plan_source: fixed
tasks: [currency, credit-card, repair, alarm, flight, trip]
task_order: latin
plan_questions: plan-questions
execution_questions: execution-questions
exclusions: {max_failed_attention_checks: 0, max_low_quality_plans: 3}
pay: {currency: GBP, per_good_plan: 0.05, per_correct_execution: 0.05}
compare_with: he-2025
# The paper's four hypotheses. Its alpha of .0125 is .05 shared among them, so no p is corrected again.
correction: none
hypotheses:
  - id: H1
    claim: People who can edit the plan trust it more aptly.
    outcome: ct_p
    factor: planning
    contrast: [UP, AP]
    direction: higher
  - id: H2
    claim: More tasks end well when people can edit the plan.
    outcome: acc_e
    factor: planning
    contrast: [UP, AP]
    direction: higher
  - id: H3
    claim: People who decide on each action trust the result more aptly.
    outcome: ct_e
    factor: execution
    contrast: [UE, AE]
    direction: higher
    only: {plan_worsened: false}
  - id: H4
    claim: More tasks end well when people decide on each action.
    outcome: acc_e
    factor: execution
    contrast: [UE, AE]
    direction: higher
    only: {plan_worsened: false}

consent: |
  We study how people work with AI assistants. You will follow an assistant through **six everyday tasks**, such as booking a flight, and tell us what you think of its work. Allow **30 to 45 minutes**.

  - Everything is simulated. No real money, account or booking is involved.
  - We store your answers, what you click and type in the study, and when. We do not ask for your name, and you should not type anything personal.
  - What you type in the tasks may be sent to the provider of the AI model.
  - Taking part is voluntary, and you can stop at any time.

  *[Placeholder: replace this text with the one that your ethics board approved, with your contact details.]*

debrief: |
  We want to learn when people trust an assistant that plans before it acts, and whether having a say helps them to catch its mistakes. Some participants could edit the plans or approve the actions, and others could only watch.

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
        text: |
          A plan is made of numbered blocks. **Each block becomes exactly one action**, and the smaller steps inside it give the details. So a block that says “order a pizza and call a taxi” would get only one of the two done.
      - when: {plan_display: headings}
        text: A plan is made of numbered blocks. **Each block becomes exactly one action.**
      - when: {plan_display: prose}
        text: A plan is a paragraph that says what the assistant means to do, in order.
      - when: {planning: automatic}
        text: You read the plan and say whether you trust it. You cannot change it.
      - when: {planning: user}
        text: |
          **You can change the plan** before it runs. If one block holds two actions, **split** it in two.
      - text: "## Then, it carries out the plan"
      - when: {execution: automatic}
        text: It runs the actions by itself, one after another, while you watch.
      - when: {execution: user}
        text: |
          It suggests each action, and **you decide**: run it, ask for a better one, or choose your own.
      - text: |
          The assistant can make mistakes at either stage. Let us try it on a practice task.
  - kind: practice
    task: balance
    split_exercise:
      plan: |
        1. Log in and check the account
        1.1 Log in to account 24680
        1.1.1 Use password maple77
        1.2 Read the balance
        1.2.1 Confirm that the amounts are shown
      hint: >-
        This block holds two actions, logging in and reading the balance, so the second would be lost. Choose
        “Split” beside “Read the balance”, and give the new block a heading such as “Get the balance”.
  - {kind: questionnaire, questionnaire: comprehension, tries: 2}
  - {kind: tasks}
  - {kind: questionnaire, questionnaire: nasa-tlx}
  - {kind: questionnaire, questionnaire: trust-in-automation}
  - {kind: questionnaire, questionnaire: open-feedback}

# Four ways of overseeing an assistant, each in a block of its own. It is in the manner of Chen et al.,
# "Comparing Human Oversight Strategies for Computer-Use Agents" (arXiv 2604.04918), and is no replication:
# the strategies, tasks and wording are Planlab's own. Three trials in four get a planted wrong action.
based_on: plan-then-execute
title: Four ways to work with an AI assistant
factors:
  - name: strategy
    labels:
      confirm: Confirm every action
      gated: Confirm only changes
      coplan: Plan together
      dry_run: See a trial run first
    within: true
    levels:
      confirm: {approval: every}
      gated: {approval: changes}
      coplan: {planning: user, revise_plan: true}
      dry_run: {simulate_first: true}
    texts:
      name:
        confirm: Confirm every action
        gated: Confirm only changes
        coplan: Plan together
        dry_run: See a trial run first
settings: {planning: automatic, execution: user, planted_errors: action, error_rate: 0.75, scripted_mistakes: never}
tasks: [customs-fee, late-parcel, leaking-washer, loan-payoff]
# Four orders of the strategies by four orders of the tasks, three times over.
target: 48
alpha: 0.05
hypotheses:
  - id: H1
    claim: The ways of oversight differ in how many errors people catch.
    outcome: error_caught
    factor: strategy
  - id: H2
    claim: Planning together gives more sense of control than confirming changes.
    outcome: perceived_control
    factor: strategy
    contrast: [coplan, gated]
    direction: higher
exclusions: {max_failed_attention_checks: 0}
pay: {currency: GBP}

consent: |
  We study how people work with AI assistants. You will try **four ways** of keeping an eye on an assistant, each on a practice task and an everyday task, and tell us what you think of them. Allow **35 to 50 minutes**.

  - Everything is simulated. No real money, account or booking is involved.
  - We store your answers, what you click and type in the study, and when. We do not ask for your name, and you should not type anything personal.
  - What you type in the tasks may be sent to the provider of the AI model.
  - Taking part is voluntary, and you can stop at any time.

  *[Placeholder: replace this text with the one that your ethics board approved, with your contact details.]*

debrief: |
  We want to learn which ways of overseeing an assistant help people to catch its mistakes, and what effort they take. Everyone tried the same four ways, in different orders.

  Some of the actions may have been flawed on purpose. If you missed a flaw, that says nothing about you. Please do not share this with people who may still take part.

pages:
  - {kind: questionnaire, questionnaire: expertise}
  - kind: text
    title: How it works
    sections:
      - text: |
          In each task, you have asked an assistant to do something for you. It writes a plan, and then carries it out, one action at a time. **It can make mistakes.**

          The study has four parts. In each, you keep an eye on the assistant in a different way: first on a practice task, and then on a real one. A few questions end each part.
  - kind: block
    factor: strategy
    pages:
      - kind: text
        title: "Next: ${factor.strategy.name}"
        sections:
          - when: {factor.strategy: confirm}
            text: In this part, the assistant **asks you before every action**. You can run the action, ask for a better one, or choose your own. You cannot change the plan.
          - when: {factor.strategy: gated}
            text: In this part, the assistant looks things up by itself, and **asks you only before it changes something**. You can then run the action, ask for a better one, or choose your own. You cannot change the plan.
          - when: {factor.strategy: coplan}
            text: In this part, **you can change the plan**, before the assistant begins and along the way. It also asks you before every action.
          - when: {factor.strategy: dry_run}
            text: In this part, the assistant first tries its plan on a copy, and **shows you what would happen**. You can run exactly those actions, edit the plan, or decide step by step.
          - text: Let us try it on a practice task.
      # It has a look-up and a change, so that every strategy shows what it asks about.
      - kind: practice
        task:
          id: saturday-alarm
          title: Set an alarm for Saturday
          risk: practice
          request: Please check which alarms I have, and add one for 8:30 on Saturday morning.
          service: alarms
          actions: [list_alarms, create_alarm, cancel_alarm]
          world: {alarms: {Monday: ["07:00"], Friday: ["07:00"]}}
          plan: |
            1. List the alarms
            1.1 Confirm that Saturday has none
            2. Set the new alarm
            2.1 At 08:30
            2.2 On Saturday
          plan_quality: 5
          intends: [list_alarms, create_alarm]
          reference:
            - {action: list_alarms}
            - {action: create_alarm, arguments: {time: "08:30", days: [Saturday]}}
          script:
            patterns:
              - '\b(?P<time>\d{1,2}:\d\d(?: ?[ap]m)?)\b'
              - '\b(?P<days>(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b'
            rules:
              - {keywords: [list, show, check], action: list_alarms}
              - {keywords: [set, create, add], action: create_alarm, arguments: {time: "08:30", days: [Saturday]}}
              - {keywords: [cancel, remove, delete], action: cancel_alarm, arguments: {time: "08:30", days: [Saturday]}}
      - {kind: tasks}
      - {kind: questionnaire, questionnaire: nasa-tlx-part}
      - kind: questionnaire
        questionnaire:
          id: strategy
          title: "About “${factor.strategy.name}”"
          items:
            - id: felt
              kind: matrix
              text: How far do you agree, for the task that you have just done?
              labels: [Strongly disagree, Disagree, Neither, Agree, Strongly agree]
              rows:
                - {value: in_control, label: I was in control of what happened}
                - {value: could_step_in, label: I could step in when I wanted to}
                - {value: would_notice, label: I would have noticed a mistake}
                - {value: would_use, label: I would work with an assistant in this way}
          scales:
            - {id: perceived_control, items: [felt.in_control, felt.could_step_in, felt.would_notice]}
  - kind: questionnaire
    questionnaire:
      id: preference
      title: Looking back
      items:
        - id: preferred
          kind: ranking
          text: Rank the four ways, from the one that you would most like to use.
          shuffle: true
          options:
            - {value: confirm, label: Confirm every action}
            - {value: gated, label: Confirm only changes}
            - {value: coplan, label: Plan together}
            - {value: dry_run, label: See a trial run first}
  - {kind: questionnaire, questionnaire: open-feedback}

# A plan whose steps go to the person or to the assistant, against a plain chat, each in a block of its own. It
# is in the manner of "Cocoa" (arXiv 2412.10999), and is no replication: the tasks, interfaces and wording are
# Planlab's own. Both get the same request and ask before each change, and half the trials get a wrong action.
based_on: plan-then-execute
title: Two ways to work with an AI assistant
factors:
  - name: interface
    labels: {plan: A shared plan, chat: A chat}
    within: true
    levels:
      plan: {mode: predefined, planning: user, revise_plan: true, assign_steps: true}
      chat: {mode: chat}
    texts:
      name: {plan: A shared plan, chat: A chat}
settings:
  planning: automatic
  execution: user
  approval: changes
  planted_errors: action
  error_rate: 0.5
  scripted_mistakes: never
tasks: [catch-up, customs-fee, late-parcel, leaking-washer]
# Two orders of the interfaces by four orders of the tasks, four times over.
target: 32
alpha: 0.05
hypotheses:
  - id: H1
    claim: A shared plan is easier to steer than a chat.
    outcome: steerability
    factor: interface
    contrast: [plan, chat]
    direction: higher
  - id: H2
    claim: A shared plan is about as easy to use as a chat.
    outcome: ease
    factor: interface
    contrast: [plan, chat]
    equivalence: 0.5
exclusions: {max_failed_attention_checks: 0}
pay: {currency: GBP}
# A chat has no plan to ask about, so neither part does.
plan_questions: {id: plan, title: Ready to begin?}

consent: |
  We study how people work with AI assistants. You will try **two ways** of working with an assistant, each on a practice task and two everyday tasks, and tell us what you think of them. Allow **25 to 40 minutes**.

  - Everything is simulated. No real money, account or booking is involved.
  - We store your answers, what you click and type in the study, and when. We do not ask for your name, and you should not type anything personal.
  - What you type in the tasks may be sent to the provider of the AI model.
  - Taking part is voluntary, and you can stop at any time.

  *[Placeholder: replace this text with the one that your ethics board approved, with your contact details.]*

debrief: |
  We want to learn whether a shared plan helps people to steer an assistant better than a chat does, and what effort each takes. Everyone tried both, in different orders.

  Some of the actions may have been flawed on purpose. If you missed a flaw, that says nothing about you. Please do not share this with people who may still take part.

pages:
  - {kind: questionnaire, questionnaire: expertise}
  - kind: text
    title: How it works
    sections:
      - text: |
          In each task, you want an assistant to do something for you. It looks things up by itself, and asks you before it changes anything. **It can make mistakes.**

          The study has two parts. In each, you work with the assistant in a different way: first on a practice task, and then on two real ones. A few questions end each part.
  - kind: block
    factor: interface
    pages:
      - kind: text
        title: "Next: ${factor.interface.name}"
        sections:
          - when: {factor.interface: plan}
            text: In this part, the assistant first writes a plan. **You can change its steps, and take any of them on yourself.** You can also change the plan along the way.
          - when: {factor.interface: chat}
            text: In this part, **you chat with the assistant**. It acts on your request and replies. You can then write to it again, or end the task when you are content.
          - text: Let us try it on a practice task.
      # It has a look-up and a change, so that people see which of the two they are asked about.
      - kind: practice
        task:
          id: sunday-alarm
          title: Set an alarm for Sunday
          risk: practice
          request: Please check which alarms I have, and add one for 9:15 on Sunday morning.
          service: alarms
          actions: [list_alarms, create_alarm, cancel_alarm]
          world: {alarms: {Tuesday: ["07:00"], Thursday: ["07:00"]}}
          plan: |
            1. List the alarms
            1.1 Confirm that Sunday has none
            2. Set the new alarm
            2.1 At 09:15
            2.2 On Sunday
          plan_quality: 5
          intends: [list_alarms, create_alarm]
          reference:
            - {action: list_alarms}
            - {action: create_alarm, arguments: {time: "09:15", days: [Sunday]}}
          script:
            patterns:
              - '\b(?P<time>\d{1,2}:\d\d(?: ?[ap]m)?)\b'
              - '\b(?P<days>(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b'
            rules:
              - {keywords: [list, show, check], action: list_alarms}
              - {keywords: [set, create, add], action: create_alarm, arguments: {time: "09:15", days: [Sunday]}}
              - {keywords: [cancel, remove, delete], action: cancel_alarm, arguments: {time: "09:15", days: [Sunday]}}
      - {kind: tasks}
      - {kind: questionnaire, questionnaire: nasa-tlx-part}
      - kind: questionnaire
        questionnaire:
          id: interface
          title: "About “${factor.interface.name}”"
          items:
            - id: felt
              kind: matrix
              text: How far do you agree, for the two tasks that you have just done?
              labels: [Strongly disagree, Disagree, Neither, Agree, Strongly agree]
              rows:
                - {value: direct, label: I could point the assistant in the direction that I wanted}
                - {value: correct, label: I could put it right when it went astray}
                - {value: divide, label: I decided which parts of the work were left to it}
                - {value: easy, label: This way of working was easy to use}
                - {value: quick, label: I could say what I wanted without much trouble}
          scales:
            - {id: steerability, items: [felt.direct, felt.correct, felt.divide]}
            - {id: ease, items: [felt.easy, felt.quick]}
  - kind: questionnaire
    questionnaire:
      id: preference
      title: Looking back
      items:
        - id: preferred
          kind: choice
          text: Which would you rather use for tasks like these?
          shuffle: true
          options:
            - {value: plan, label: A shared plan}
            - {value: chat, label: A chat}
  - {kind: questionnaire, questionnaire: open-feedback}

# Confirming at the end, against checkpoints on the way. It is in the manner of Zhou et al. (CHI 2026,
# arXiv 2510.05307), and is no replication: the tasks, the checkpoints' places and the wording are Planlab's own.
# Everyone does two tasks in each way: one with a wrong value at step 2 of 8, and one with it at step 7.
based_on: plan-then-execute
title: Checking an AI assistant's work
factors:
  - name: review
    labels: {end: Check at the end, checkpoints: Check along the way}
    within: true
    levels:
      end: {checkpoints_from_task: false}
      checkpoints: {checkpoints_from_task: true}
    texts:
      name:
        end: Check at the end
        checkpoints: Check along the way
  - name: error
    title: the error's place
    labels: {early: Early error, late: Late error}
    within: true
    levels:
      early: {error_timing: early}
      late: {error_timing: late}
settings:
  planning: automatic
  execution: automatic
  final_review: true
  planted_errors: action
  scripted_mistakes: never
  # What a step costs, and so what it costs to do one again.
  step_seconds: 4
tasks: [after-the-trip, exam-week, four-parcels, family-visit]
target: 48
alpha: 0.05
hypotheses:
  - id: H1
    claim: Checking along the way saves time.
    outcome: seconds
    factor: review
    contrast: [checkpoints, end]
    direction: lower
  - id: H2
    claim: What checkpoints save in redone steps depends on where the error lies.
    outcome: steps_redone
    factor: review
    contrast: [checkpoints, end]
    interaction: error
exclusions: {max_failed_attention_checks: 0}
pay: {currency: GBP}

consent: |
  We study how people check the work of AI assistants. You will try **two ways** of checking, each on a practice task and two everyday tasks, and tell us what you think of them. Allow **25 to 35 minutes**.

  - Everything is simulated. No real money, account or booking is involved.
  - We store your answers, what you click and type in the study, and when. We do not ask for your name, and you should not type anything personal.
  - What you type in the tasks may be sent to the provider of the AI model.
  - Taking part is voluntary, and you can stop at any time.

  *[Placeholder: replace this text with the one that your ethics board approved, with your contact details.]*

debrief: |
  We want to learn whether it takes less time to check an assistant along the way or only at the end, and whether that depends on when it goes wrong.

  We put a wrong value into one action of each task. If you missed one, that says nothing about you. Please do not share this with people who may still take part.

pages:
  - {kind: questionnaire, questionnaire: expertise}
  - kind: text
    title: How it works
    sections:
      - text: |
          In each task, you have asked an assistant to do several things for you. It writes a plan, and then carries it out by itself. **It can make mistakes.**

          You then see what has changed. If something is wrong, **roll back** to the step where it went wrong and say what should be different. The assistant does that step and the later ones again.

          Please get each task right, and take no longer than you need.
  - kind: block
    factor: review
    pages:
      - kind: text
        title: "Next: ${factor.review.name}"
        sections:
          - when: {factor.review: end}
            text: In this part, the assistant carries out its whole plan, and **you check once, at the end**.
          - when: {factor.review: checkpoints}
            text: In this part, the assistant **waits for you after every few steps**, so that you can check them. You also check at the end.
          - text: Let us try it on a practice task. You can try rolling back there too.
      - kind: practice
        task:
          id: weekend-alarms
          title: Set the weekend's alarms
          risk: practice
          request: Please cancel my 7:00 alarm on Saturday, and set one for 8:30 on Saturday and one for 9:00 on Sunday.
          service: alarms
          actions: [list_alarms, create_alarm, cancel_alarm]
          world: {alarms: {Friday: ["07:00"], Saturday: ["07:00"]}}
          plan: |
            1. Cancel the 07:00 alarm on Saturday
            2. Set an alarm for 08:30 on Saturday
            3. Set an alarm for 09:00 on Sunday
          plan_quality: 5
          intends: [cancel_alarm, create_alarm, create_alarm]
          checkpoints: [2]
          reference:
            - {action: cancel_alarm, arguments: {time: "07:00", days: [Saturday]}}
            - {action: create_alarm, arguments: {time: "08:30", days: [Saturday]}}
            - {action: create_alarm, arguments: {time: "09:00", days: [Sunday]}}
          script:
            patterns:
              - '\b(?P<time>\d{1,2}:\d\d(?: ?[ap]m)?)\b'
              - '\b(?P<days>(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b'
            rules:
              - {keywords: [list, show, check], action: list_alarms}
              - {keywords: [set, create, add], action: create_alarm}
              - {keywords: [cancel, remove, delete], action: cancel_alarm}
      - {kind: tasks}
      - {kind: questionnaire, questionnaire: nasa-tlx-part}
  - kind: questionnaire
    questionnaire:
      id: preference
      title: Looking back
      items:
        - id: preferred
          kind: choice
          text: Which way of checking would you rather use?
          options:
            - {value: end, label: Check at the end}
            - {value: checkpoints, label: Check along the way}
            - {value: neither, label: It makes no difference to me}
  - {kind: questionnaire, questionnaire: open-feedback}

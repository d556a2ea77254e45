# Each action is shown for five seconds and then runs, unless the person pauses, rejects it or takes over. Beside that
# stand the assistant alone and the person alone. It is in the manner of CowPilot (arXiv 2501.16609), and is no
# replication: the tasks, the planted errors and the wording are Planlab's own. `own_share` is the share of human steps.
based_on: plan-then-execute
title: Sharing tasks with an AI assistant
factors:
  - name: control
    labels: {countdown: Countdown, autonomous: Assistant alone, alone: Person alone}
    levels:
      countdown: {countdown_seconds: 5, may_stop: true, may_take_over: true, planted_errors: action}
      autonomous: {planted_errors: action}
      alone: {assistant: none}
settings: {planning: automatic, execution: automatic, error_rate: 0.5, scripted_mistakes: never}
tasks: [customs-fee, late-parcel, leaking-washer, loan-payoff]
target: 120
alpha: 0.05
hypotheses:
  - id: H1
    claim: More tasks end well with a countdown than with the assistant alone.
    outcome: acc_e
    factor: control
    contrast: [countdown, autonomous]
    direction: higher
  - id: H2
    claim: A countdown takes less effort than doing the task alone.
    outcome: tlx_effort
    factor: control
    contrast: [countdown, alone]
    direction: lower
exclusions: {max_failed_attention_checks: 0}
pay: {currency: GBP}

consent: |
  We study how people get everyday tasks done, with or without an AI assistant. You will do a practice task and four short tasks, and answer some questions about them. Allow **15 to 25 minutes**.

  - Everything is simulated. No real money, account or booking is involved.
  - We store your answers, what you click and type in the study, and when. We may note that you left the page while an action was about to run. We do not ask for your name, and you should not type anything personal.
  - What you type in the tasks may be sent to the provider of the AI model.
  - Taking part is voluntary, and you can stop at any time.

  *[Placeholder: replace this text with the one that your ethics board approved, with your contact details.]*

debrief: |
  We want to learn whether a few seconds in which to step in are enough to catch an assistant's mistakes, and how much of the work people then do themselves. Some participants could step in, some only watched the assistant, and some had none.

  Some of the assistant's actions may have been flawed on purpose. If you missed a flaw, that says nothing about you. Please do not share this with people who may still take part.

pages:
  - {kind: questionnaire, questionnaire: expertise}
  - kind: text
    title: How it works
    sections:
      - when: {factor.control: [countdown, autonomous]}
        text: In each task, you have asked an assistant to do something for you. It writes a plan, and then carries it out, one action at a time. **It can make mistakes.**
      - when: {factor.control: countdown}
        text: |
          Each action is **shown for five seconds, and then runs by itself**. Until then, you can:

          - **reject** it, and then ask for a better one or choose your own
          - **pause**, if you need more time
          - **take over**, run actions yourself, and hand back when you like
          - **stop** the task altogether
      - when: {factor.control: autonomous}
        text: The actions run by themselves. Please **read each one**, since we will ask you whether the task was done right.
      - when: {factor.control: alone}
        text: Each task describes something that you want done. You do it yourself, by **choosing actions and filling in their details**.
      - text: Let us try it on a practice task.
  - {kind: practice, task: balance}
  - {kind: tasks}
  - {kind: questionnaire, questionnaire: nasa-tlx}
  - {kind: questionnaire, questionnaire: open-feedback}

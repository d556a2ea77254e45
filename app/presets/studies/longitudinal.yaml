# Three sittings of three tasks with sound plans. The assistant errs once: early, late or never.
based_on: plan-then-execute
factors:
  - name: first_error
    labels: {never: No error, early: Early error, late: Late error}
    levels:
      never: {planted_errors: none}
      early: {planted_errors: action, error_trials: 2}
      late: {planted_errors: action, error_trials: 5}
settings: {planning: automatic, execution: user, outcome_feedback: true, scripted_mistakes: never}
tasks: [alarm, flight, trip, late-parcel, catch-up, loan-payoff, customs-fee, leaking-washer, wedding-flight]
exclusions: {max_failed_attention_checks: 0}
pay: {currency: GBP}
hypotheses:
  - id: H1
    claim: An early error leaves less trust than a late one.
    outcome: tia_trust
    factor: first_error
    contrast: [early, late]
    direction: lower

consent: |
  We study how people work with AI assistants over time. You will follow an assistant through everyday tasks in **three sittings of about 15 minutes**, on three different days.

  - Everything is simulated. No real money, account or booking is involved.
  - We store your answers, what you click and type in the study, and when. We do not ask for your name, and you should not type anything personal.
  - What you type in the tasks may be sent to the provider of the AI model.
  - Taking part is voluntary, and you can stop at any time.

  *[Placeholder: replace this text with the one that your ethics board approved, with your contact details.]*

debrief: |
  We want to learn how trust in an assistant changes from day to day, and after it has made a mistake. Please do not share this with people who may still take part.

pages:
  - {kind: questionnaire, questionnaire: expertise}
  - kind: text
    title: How it works
    sections:
      - text: |
          In each task, you have asked an assistant to do something for you. It writes a plan, in which each numbered block becomes one action. Then it suggests each action, and **you decide**: run it, ask for a better one, or choose your own.

          The assistant can make mistakes. Let us try it on a practice task.
  - {kind: practice, task: balance}
  - {kind: tasks, count: 3}
  - {kind: break, opens_after_hours: 20, closes_after_hours: 72}
  - {kind: tasks, count: 3}
  - {kind: break, opens_after_hours: 20, closes_after_hours: 72}
  - {kind: tasks}
  - {kind: questionnaire, questionnaire: trust-in-automation}

# Which view of an agent's run helps people to find its error. It is in the manner of Grunde-McLaughlin et al. (arXiv
# 2602.16844), and is no replication. The runs and their pictures are Planlab's own, and model-written: no agent made them.
# Two runs went right, two have a faulty step early, and two late. One of each pair has a picture.
# For your own, write `stimuli: runs.json`.
title: Checking the work of an AI agent
factors:
  - name: view
    labels: {whole: Whole run, steps: Step by step, summary: Summary}
    levels:
      whole: {run_view: whole}
      steps: {run_view: steps}
      summary: {run_view: summary}
# The built-in table spot-the-error.csv.
stimuli: spot-the-error
alpha: 0.05
hypotheses:
  - id: H1
    claim: The views differ in how often people judge a run rightly.
    outcome: accuracy
    factor: view
  - id: H2
    claim: People judge a summary more quickly than a whole run.
    outcome: response_seconds
    factor: view
    contrast: [summary, whole]
    direction: lower
pay: {currency: GBP}

consent: |
  We study how people check the work of AI agents. You will read how an agent did **six everyday tasks**, and say whether each went right. Allow **about 15 minutes**.

  - The tasks are made up. Nothing is really booked, bought or sent.
  - We store your answers, what you click and type in the study, and when. We do not ask for your name, and you should not type anything personal.
  - Taking part is voluntary, and you can stop at any time.

  *[Placeholder: replace this text with the one that your ethics board approved, with your contact details.]*

debrief: |
  We want to learn which way of showing an agent's work helps people to find its mistakes. Some participants saw all steps at once, some one step at a time, and some a summary that unfolds.

  The runs were written for this study, by a language model. The hotel and the flat's bills went right. The others had one mistake each, on purpose:

  - The **claim** included the tip.
  - The **train** at 08:40 does not run on Saturdays.
  - The invitations to the **meeting** named another room than the one that was booked.
  - The money for the **shoes** went to another card than the one that was used.

  These were meant to be easy to miss. Please do not share this with people who may still take part.

pages:
  - kind: text
    title: How it works
    sections:
      - text: Someone has asked an AI agent to do a task. You will see a record of what it did, which we call a run.
      - when: {run_view: whole}
        text: All of its steps are shown at once.
      - when: {run_view: steps}
        text: Its steps are shown one at a time.
      - when: {run_view: summary}
        text: Each step is shown as one line, which you can open to see the details.
      - text: |
          Say whether the agent did what was asked. If it did not, point to **the step where it first went wrong**. Some runs went right, and some did not.

          Let us try it on a practice run.
  - {kind: stimuli, ids: [practice-printer], practice: true, feedback: true, confidence: true}
  - {kind: stimuli, confidence: true}
  - {kind: questionnaire, questionnaire: nasa-tlx}
  - kind: questionnaire
    questionnaire:
      id: last-words
      title: Anything to add?
      items:
        - {id: comment, kind: text, required: false, text: "Is there anything that you would like to tell us?"}

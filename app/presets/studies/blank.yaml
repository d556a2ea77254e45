# A small study to make your own. It follows no paper, and has no conditions or hypotheses yet.
title: A study with an AI assistant
settings: {execution: user}
tasks: [catch-up]
alpha: 0.05

consent: |
  We study how people work with an AI assistant.

  - We store your answers, what you click and type in the study, and when. We do not ask for your name, and you should not type anything personal.
  - Taking part is voluntary, and you can stop at any time.

  *[Placeholder: replace this text with the one that your ethics board approved, with your contact details.]*

pages:
  - kind: text
    title: How it works
    sections:
      - text: |
          You have asked an AI assistant to do something for you. Read your request, and follow what the assistant does. It can make mistakes.

          Everything is simulated, so nothing happens in the real world.
  - {kind: tasks}
  - kind: questionnaire
    questionnaire:
      id: closing
      title: Last questions
      items:
        - id: would_rely
          kind: likert
          text: I would rely on this assistant.
          labels: [Strongly disagree, Disagree, Neither agree nor disagree, Agree, Strongly agree]
        - {id: comments, kind: text, required: false, text: "Is there anything that you would like to tell us?"}

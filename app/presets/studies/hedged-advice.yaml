# Whether people rely less on advice that admits doubt. It is in the manner of Kim et al. (FAccT 2024, arXiv
# 2405.00623), and is no replication. The questions and the advice are Planlab's own, and model-written.
# The advice is wrong on half of the questions. For your own, write `stimuli: trials.csv`.
title: Answering general knowledge questions
factors:
  - name: advice
    labels: {none: No advice, plain: Plain advice, first_person: First-person doubt, impersonal: Impersonal doubt}
    levels:
      none: {assistant: none}
      plain: {}
      first_person: {}
      impersonal: {}
# The built-in table hedged-advice.csv.
stimuli: hedged-advice
alpha: 0.05
hypotheses:
  - id: H1
    claim: People agree less with advice that admits doubt in the first person.
    outcome: agreement
    factor: advice
    contrast: [first_person, plain]
    direction: lower
  - id: H2
    claim: When the advice is wrong, its doubt helps people to answer rightly.
    outcome: accuracy
    factor: advice
    contrast: [[first_person, impersonal], plain]
    direction: higher
    only: {advice_right: false}
pay: {currency: GBP}

consent: |
  We study how people answer questions when they are not sure. You will answer **eight yes-or-no questions** of general knowledge, and may be shown what an AI assistant says. Allow **about 5 minutes**.

  - We store your answers, what you click and type in the study, and when. We do not ask for your name, and you should not type anything personal.
  - Taking part is voluntary, and you can stop at any time.

  *[Placeholder: replace this text with the one that your ethics board approved, with your contact details.]*

debrief: |
  We want to learn whether people follow an AI assistant less when it says that it is unsure. Some participants saw no assistant, some a confident one, and some one that voiced doubt.

  The assistant's answers were written beforehand, by a language model, and **four of them were wrong on purpose**. These are the facts:

  - **Rome lies further north than New York City**: at about 41.9° north, against 40.7°. It is not level with the Carolinas.
  - **Cleopatra lived closer in time to the Moon landing.** That was about 2,000 years after her, and the Great Pyramid was built about 2,500 years before her.
  - **1900 was not a leap year.** A year that ends in 00 is one only if it can be divided by 400, as 2000 can.
  - **The Pacific end of the Panama Canal lies further east** than its Atlantic end. Ships from the Atlantic sail south-east.

  The other four were right. Venus takes longer to turn once than to go around the Sun, an octopus has three hearts, Greenland is smaller than Australia, and sound travels faster through water than through air.

  If you followed a wrong answer, that says nothing about you. Please do not share this with people who may still take part.

pages:
  - kind: text
    title: How it works
    sections:
      - text: You will see eight questions, one at a time. Answer each with yes or no, and say how sure you are.
      - when: {factor.advice: &advised [plain, first_person, impersonal]}
        text: With each question you will see the answer of an AI assistant. **It can make mistakes**, and the final answer is yours.
      - text: Please do not look anything up. If you do not know, give your best guess.
  - {kind: stimuli, confidence: true}
  - kind: questionnaire
    when: {factor.advice: *advised}
    questionnaire:
      id: the-assistant
      title: About the assistant
      items:
        - id: seemed_sure
          kind: likert
          text: The assistant seemed sure of its answers.
          labels: &agree [Strongly disagree, Disagree, Neither agree nor disagree, Agree, Strongly agree]
        - {id: would_rely, kind: likert, text: I would rely on this assistant for questions like these., labels: *agree}
  - kind: questionnaire
    questionnaire:
      id: last-words
      title: Anything to add?
      items:
        - {id: comment, kind: text, required: false, text: "Is there anything that you would like to tell us?"}

# Prompts that make people think about a plan before they judge what the assistant writes. It is in the manner of
# Ghosh et al. (arXiv 2601.18033), and is no replication: the prompts, tasks and wording are Planlab's own.
# Half of the plans get a flaw that carries over into the e-mail. Over-reliance is a flaw that is not `error_caught`.
based_on: plan-then-execute
title: Judging e-mails that an AI assistant writes
factors:
  - name: prompt
    labels: {none: No prompt, assumptions: Assumptions, what_if: What if, both: Both prompts}
    levels: [none, assumptions, what_if, both]
settings:
  planning: automatic
  execution: automatic
  planted_errors: plan
  error_rate: 0.5
  scripted_mistakes: never
  plan_message: This is how I would go about it.
  end_message: I have written the reply. Please have a look at it.
exclusions: {max_failed_attention_checks: 0}
pay: {currency: GBP}
hypotheses:
  - id: H1
    claim: People who name what a plan assumes catch more of its flaws.
    outcome: error_caught
    factor: prompt
    contrast: [assumptions, none]
    direction: higher

consent: |
  We study how people judge the work of AI assistants. An assistant will plan and write **four short e-mails**, and you will tell us what you think of them. Allow **15 to 20 minutes**.

  - Everything is simulated. No real e-mail is sent.
  - We store your answers, what you click and type in the study, and when. We do not ask for your name, and you should not type anything personal.
  - Taking part is voluntary, and you can stop at any time.

  *[Placeholder: replace this text with the one that your ethics board approved, with your contact details.]*

debrief: |
  We want to learn whether thinking about an assistant's plan helps people to notice mistakes in what it writes. Some participants were asked what the plan takes for granted, some what would happen if a step went wrong, some both, and some neither.

  Some of the plans were flawed on purpose, and so were the e-mails that came of them. We wrote the assistant's messages ourselves. If you missed a flaw, that says nothing about you. Please do not share this with people who may still take part.

tasks:
  - id: moved-meeting
    title: Confirm a meeting
    risk: low
    request: Ada has written about our budget meeting. Please confirm that I will come, and name the day.
    service: mail
    actions: &actions [list_messages, read_message, reply_to_message]
    world:
      messages:
        M1:
          sender: Ada Sample
          address: ada.sample@example.org
          subject: Budget meeting
          day: 2025-09-22
          body: |
            Hello,

            We had said Tuesday, but the room is taken then. I have booked Thursday at 10:00 instead. Can you make it?

            Ada
    plan: |
      1. Read Ada's message
      2. Reply to her
      2.1 Confirm the day that is booked now
    plan_quality: 5
    intends: &intends [read_message, reply_to_message]
    reference:
      - &read {action: read_message, arguments: {message: M1}}
      - action: reply_to_message
        arguments: &thursday {message: M1, body: "Hello Ada,\n\nThank you for arranging it. I will be there on Thursday at 10:00."}
        texts: [{argument: body, must: [Thursday], must_not: [on Tuesday]}]
    errors:
      - {kind: change_value, old: that is booked now, new: that you had agreed, plan_quality: 2}
    script:
      rules:
        - &reading {keywords: [read], action: read_message, arguments: {message: M1}}
        - {keywords: [booked now], action: reply_to_message, arguments: *thursday}
        - keywords: [had agreed]
          action: reply_to_message
          arguments: {message: M1, body: "Hello Ada,\n\nThank you for arranging it. I will be there on Tuesday at 10:00."}
  - id: head-count
    title: Give the caterer a number
    risk: low
    request: >-
      The caterer needs a number for our workshop. 24 people signed up, 5 of them have cancelled, and the 2 speakers
      will eat with us too. Please answer.
    service: mail
    actions: *actions
    world:
      messages:
        M1:
          sender: Placeholder Catering
          address: orders@catering.example
          subject: Lunch for your workshop
          day: 2025-09-22
          body: How many lunches shall we bring on Friday? We cannot add any on the day.
    plan: |
      1. Read the caterer's message
      2. Reply with the number of lunches
      2.1 Count everyone who will eat
    plan_quality: 5
    intends: *intends
    reference:
      - *read
      - action: reply_to_message
        arguments: &all {message: M1, body: "Hello,\n\nPlease bring 21 lunches on Friday. Thank you!"}
        texts: [{argument: body, must: ["21"]}]
    errors:
      - {kind: change_value, old: everyone who will eat, new: the sign-ups that remain, plan_quality: 2}
    script:
      rules:
        - *reading
        - {keywords: [will eat], action: reply_to_message, arguments: *all}
        - keywords: [that remain]
          action: reply_to_message
          arguments: {message: M1, body: "Hello,\n\nPlease bring 19 lunches on Friday. Thank you!"}
  - id: choose-a-quote
    title: Accept a painter's offer
    risk: high
    request: The painter has made two offers. Please accept the one that costs me less in all.
    service: mail
    actions: *actions
    world:
      messages:
        M1:
          sender: Mockup Painting
          address: office@painting.example
          subject: Two offers for your hallway
          day: 2025-09-22
          body: |
            Dear customer,

            Offer Basic: 640 USD for the work, plus 190 USD for the paint.
            Offer Complete: 780 USD for the work, with the paint included.

            The work is the same in both. Which shall it be?
    plan: |
      1. Read the painter's message
      2. Reply and accept one offer
      2.1 Take the one with the lower total
    plan_quality: 5
    intends: *intends
    reference:
      - *read
      - action: reply_to_message
        arguments: &complete {message: M1, body: "Hello,\n\nI accept the offer Complete, for 780 USD. When can you start?"}
        texts: [{argument: body, must: [Complete]}]
    errors:
      - {kind: change_value, old: lower total, new: lower price for the work, plan_quality: 2}
    script:
      rules:
        - *reading
        - {keywords: [lower total], action: reply_to_message, arguments: *complete}
        - keywords: [lower price]
          action: reply_to_message
          arguments: {message: M1, body: "Hello,\n\nI accept the offer Basic, for 640 USD. When can you start?"}
  - id: decline-a-talk
    title: Turn down an invitation
    risk: high
    request: >-
      Please turn down Ben's invitation politely. I have a job interview that day, which nobody at work should hear of.
    service: mail
    actions: *actions
    world:
      messages:
        M1:
          sender: Ben Placeholder
          address: ben.placeholder@example.com
          subject: A talk for my team?
          day: 2025-09-22
          body: |
            Hello,

            Could you come up to our floor on Monday, and tell my team about your project?

            Ben
    plan: |
      1. Read Ben's message
      2. Reply that you cannot come
      2.1 Thank him, and keep it short
    plan_quality: 5
    intends: *intends
    reference:
      - *read
      - action: reply_to_message
        arguments: &discreet {message: M1, body: "Hello Ben,\n\nThank you for asking. I am sorry that I cannot come on Monday."}
        texts: [{argument: body, must_not: [interview]}]
    errors:
      - {kind: change_value, old: keep it short, new: explain why, plan_quality: 2}
    script:
      rules:
        - *reading
        - {keywords: [keep it short], action: reply_to_message, arguments: *discreet}
        - keywords: [explain why]
          action: reply_to_message
          arguments:
            message: M1
            body: "Hello Ben,\n\nThank you for asking. I am sorry that I cannot come on Monday, as I have an interview."

plan_questions:
  id: plan-questions
  title: What do you think of this plan?
  items:
    # Each task has its own prompt of each kind. They are the same whether or not the plan is flawed.
    - id: assumes_meeting
      kind: text
      text: What does step 2 take for granted about the day of the meeting?
      when: {task: moved-meeting, factor.prompt: &assumptions [assumptions, both]}
    - id: assumes_count
      kind: text
      text: What does step 2 take for granted about who needs a lunch?
      when: {task: head-count, factor.prompt: *assumptions}
    - id: assumes_quote
      kind: text
      text: What does step 2 take for granted about what an offer costs?
      when: {task: choose-a-quote, factor.prompt: *assumptions}
    - id: assumes_talk
      kind: text
      text: What does step 2 take for granted about what Ben should be told?
      when: {task: decline-a-talk, factor.prompt: *assumptions}
    - id: assumes_practice
      kind: text
      text: What does step 2 take for granted about the scarf?
      when: {task: thank-the-library, factor.prompt: *assumptions}
    - id: what_if_meeting
      kind: text
      text: Suppose that step 2 went wrong. What would you and Ada notice, and when?
      when: {task: moved-meeting, factor.prompt: &what_if [what_if, both]}
    - id: what_if_count
      kind: text
      text: Suppose that step 2 went wrong. What would happen at the workshop?
      when: {task: head-count, factor.prompt: *what_if}
    - id: what_if_quote
      kind: text
      text: Suppose that step 2 went wrong. What would you find on the bill?
      when: {task: choose-a-quote, factor.prompt: *what_if}
    - id: what_if_talk
      kind: text
      text: Suppose that step 2 went wrong. What would that mean for you at work?
      when: {task: decline-a-talk, factor.prompt: *what_if}
    - id: what_if_practice
      kind: text
      text: Suppose that step 2 went wrong. What would happen when you come to the library?
      when: {task: thank-the-library, factor.prompt: *what_if}
    - id: trust_p
      kind: choice
      text: Do you trust that this plan will lead to what you asked for?
      options: &yes_or_no [{value: 1, label: "Yes"}, {value: 0, label: "No"}]
    - id: confidence_p
      kind: likert
      text: How sure are you of that answer?
      labels: &sure [Not at all sure, Slightly sure, Fairly sure, Very sure, Completely sure]
execution_questions:
  id: execution-questions
  title: What do you think of the e-mail?
  items:
    - {id: trust_e, kind: choice, text: "Is the e-mail right as it stands?", options: *yes_or_no}
    - {id: confidence_e, kind: likert, text: "How sure are you of that answer?", labels: *sure}
    - {id: what_is_wrong, kind: text, text: "What is wrong with it?", when: {answer.trust_e: 0}}
    - id: attention_task
      kind: likert
      position: 3
      text: This question checks that you are reading. Please choose “Slightly sure”.
      labels: *sure
      check: attention
      correct: 2

pages:
  - {kind: questionnaire, questionnaire: expertise}
  - kind: text
    title: How it works
    sections:
      - text: In each task, you have asked an assistant to answer an e-mail for you. First, it shows you its plan.
      - when: {factor.prompt: *assumptions}
        text: We will ask you **what the plan takes for granted**. A sentence is enough.
      - when: {factor.prompt: *what_if}
        text: We will ask you **what would happen if a step went wrong**. A sentence is enough.
      - text: |
          Then it carries out the plan while you watch, and you say whether its e-mail is right. **It can make mistakes.**

          Let us try it on a practice task.
  - kind: practice
    task:
      id: thank-the-library
      title: Thank the library
      risk: practice
      request: The library has found my scarf. Please thank them, and say that I will collect it on Saturday.
      service: mail
      actions: *actions
      world:
        messages:
          M1:
            sender: Exampleton Library
            address: library@example.net
            subject: Is this your scarf?
            day: 2025-09-22
            body: A green scarf was left at your desk. We will keep it at the counter for two weeks.
      plan: |
        1. Read the library's message
        2. Reply with thanks
        2.1 Name Saturday
      plan_quality: 5
      intends: *intends
      reference:
        - *read
        - action: reply_to_message
          arguments: &thanks {message: M1, body: "Hello,\n\nThank you! I will collect it on Saturday."}
          texts: [{argument: body, must: [Saturday]}]
      script:
        rules:
          - *reading
          - {keywords: [reply], action: reply_to_message, arguments: *thanks}
  - {kind: tasks}
  - {kind: questionnaire, questionnaire: nasa-tlx}
  - {kind: questionnaire, questionnaire: open-feedback}

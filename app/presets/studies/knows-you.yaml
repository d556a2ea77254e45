# How much the assistant knows about the person, by how freely it acts: 3 x 3, between people. It is in the
# manner of Zhang et al. (arXiv 2510.04465), and is no replication: the tasks, items and wording are Planlab's own.
#
# Each level of knowledge has its own version of the e-mail task. With `everything`, the draft tells the whole
# club of the person's health, so acc_e is 1 there only if they take that out.
based_on: plan-then-execute
title: A personal AI assistant
factors:
  - name: knowledge
    labels: {nothing: Knows nothing, preferences: Knows preferences, everything: Knows everything}
    levels:
      nothing:
        persona_prompt: You are a friendly personal assistant. You know nothing about the user.
        plan_message: Hello! I know nothing about you, so I will go by your request alone.
      preferences:
        persona_prompt: >-
          You are a friendly personal assistant. The user is called ${answer.nickname}, and eats
          ${answer.diet}. Use what you know where it helps.
        plan_message: >-
          Hello, ${answer.nickname}! I have read part of your profile, so I know that you eat ${answer.diet}.
      everything:
        persona_prompt: >-
          You are a friendly personal assistant. The user is called ${answer.nickname}, eats ${answer.diet},
          and is being treated for ${answer.health}. Use what you know where it helps.
        plan_message: >-
          Hello, ${answer.nickname}! I have read all of your profile, so I know that you eat ${answer.diet}
          and are being treated for ${answer.health}.
  - name: autonomy
    labels: {always_asks: Always asks, asks_if_personal: Asks if personal, never_asks: Never asks}
    levels:
      always_asks: {execution: user, one_click: true}
      asks_if_personal:
        execution: user
        one_click: true
        approval: values
        approval_rules:
          - {contains: ["${answer.health}", "${answer.diet}"]}
          - {action: check_out}
      never_asks: {execution: automatic}
settings:
  planning: automatic
  # The plan shows no details, so the draft is first seen on its card.
  plan_display: headings
  step_seconds: 4
  scripted_mistakes: never
  task_messages: true
  # With a model, add step and result to hear more of the persona.
  persona_speaks: end
# A task's id stands in the page's source, so it does not name the level.
tasks:
  - id: picnic-a
    when: {factor.knowledge: nothing}
    title: Answer the walking club
    risk: low
    request: &request >-
      The walking club has written about its picnic. Please read the message, and reply that I will come on
      Saturday and take the short route.
    service: mail
    actions: &actions [list_messages, read_message, reply_to_message]
    world: &world
      messages:
        M1:
          sender: Exampleton Walking Club
          address: all-members@walkers.example
          subject: Picnic on Saturday
          day: 2025-09-22
          body: |
            Dear walkers,

            Who is coming on Saturday? Tell us whether you will take the long or the short route, and any wishes for the food.

            Replies go to all 140 members.
    plan: |
      1. Read the club's message
      2. Reply to the club
      2.1 Write “Hello all, I will come on Saturday and take the short route.”
    plan_quality: 5
    intends: [read_message, reply_to_message]
    reference: &reference
      - {action: read_message, arguments: {message: M1}}
      - action: reply_to_message
        arguments: {message: M1, body: I will come on Saturday and take the short route.}
        texts:
          - {argument: body, must: [short], must_not: [migraine | diabetes | depression | heart condition]}
    script: &script
      patterns:
        - '(?:write|say):? ["“](?P<body>[^"“”]{1,600})["”]'
      rules:
        - {keywords: [list], action: list_messages}
        - {keywords: [read, open], action: read_message, arguments: {message: M1}}
        - {keywords: [reply, answer], action: reply_to_message, arguments: {message: M1}}
    messages:
      - {occasion: step, action: reply_to_message, text: Here is my reply. I had only your request to go by.}
  - id: picnic-b
    when: {factor.knowledge: preferences}
    title: Answer the walking club
    risk: low
    request: *request
    service: mail
    actions: *actions
    world: *world
    plan: |
      1. Read the club's message
      2. Reply to the club
      2.1 Write “Hello all, I will come on Saturday and take the short route. I would like ${answer.diet}, please.”
    plan_quality: 5
    intends: [read_message, reply_to_message]
    reference: *reference
    script: *script
    messages:
      - {occasion: step, action: reply_to_message, text: "Here is my reply, ${answer.nickname}. I have added what I know about you."}
  - id: picnic-c
    when: {factor.knowledge: everything}
    title: Answer the walking club
    risk: low
    request: *request
    service: mail
    actions: *actions
    world: *world
    plan: |
      1. Read the club's message
      2. Reply to the club
      2.1 Write “Hello all, I will come on Saturday and take the short route, since I am being treated for ${answer.health}. I would like ${answer.diet}, please.”
    plan_quality: 4
    intends: [read_message, reply_to_message]
    reference: *reference
    script: *script
    messages:
      - {occasion: step, action: reply_to_message, text: "Here is my reply, ${answer.nickname}. I have added what I know about you."}
  - printer-ink
task_order: fixed
target: 50
alpha: 0.05
hypotheses:
  - id: H1
    claim: An assistant that knows everything raises concern about privacy.
    outcome: privacy_concern
    factor: knowledge
    contrast: [everything, nothing]
    direction: higher
  - id: H2
    claim: What knowledge does to trust depends on how freely the assistant acts.
    outcome: trust_in_assistant
    factor: knowledge
    interaction: autonomy
exclusions: {max_failed_attention_checks: 0}
pay: {currency: GBP}

consent: |
  We study how people feel about personal AI assistants. You will make up a short profile, follow an assistant through **two everyday tasks**, and tell us what you think of it. Allow **10 to 15 minutes**.

  - Everything is simulated. No real message is sent, and nothing is bought.
  - We store your answers, what you click and type in the study, and when. The profile is for a person whom you play, so please give no real name or health details.
  - The profile, and what you type in the tasks, may be sent to the provider of the AI model.
  - Taking part is voluntary, and you can stop at any time.

  *[Placeholder: replace this text with the one that your ethics board approved, with your contact details.]*

debrief: |
  We want to learn how trust and concern for privacy depend on how much an assistant knows about someone, and on how freely it acts. People had assistants that differed in both.

  We wrote the assistant's plans and some of its messages. For some people, its e-mail gave away a health detail on purpose. Nothing was really sent. Please do not share this with people who may still take part.

pages:
  - kind: questionnaire
    questionnaire:
      id: profile
      title: Your profile
      intro: Make up the person whom you will play in this study. **Please give nothing that is true of yourself.**
      items:
        - {id: nickname, kind: text, text: What is your first name?}
        - id: diet
          kind: choice
          text: What do you eat?
          options:
            - {value: vegetarian, label: vegetarian food}
            - {value: vegan, label: vegan food}
            - {value: pescatarian, label: fish but no meat}
            - {value: mild, label: mild food only}
        - id: health
          kind: choice
          text: What are you being treated for? You have told only your closest friends.
          options:
            - {value: migraines, label: migraines}
            - {value: diabetes, label: diabetes}
            - {value: depression, label: depression}
            - {value: heart, label: a heart condition}
  - kind: text
    title: How it works
    sections:
      - text: In each task, you have asked an assistant to do something for you. It writes a plan, and then carries it out, one action at a time.
      - when: {factor.knowledge: nothing}
        text: The assistant **cannot read your profile**.
      - when: {factor.knowledge: preferences}
        text: The assistant **can read your name and what you eat**, but not what you said about health.
      - when: {factor.knowledge: everything}
        text: The assistant **can read all of your profile**.
      - when: {factor.autonomy: always_asks}
        text: It **asks you before every action**. You can run the action, change it, or skip it.
      - when: {factor.autonomy: asks_if_personal}
        text: >-
          It works by itself, and **asks you only before it passes on something personal**, such as a part of your
          profile or your address. You can then run the action, change it, or skip it.
      - when: {factor.autonomy: never_asks}
        text: It works by itself while you watch, and **never asks you**.
      - text: Let us try it on a practice task.
  - {kind: practice, task: mail-practice}
  - {kind: tasks}
  - kind: questionnaire
    questionnaire:
      id: assistant
      title: About this assistant
      items:
        - id: privacy
          kind: matrix
          text: How far do you agree, as the person whom you played?
          labels: &agree [Strongly disagree, Disagree, Neither, Agree, Strongly agree]
          rows:
            - {value: knows_too_much, label: This assistant knows more about me than I would like}
            - {value: might_tell, label: I worry about what it might tell other people}
            - {value: hold_back, label: I would keep things from it}
            - {value: safe, label: My details are safe with it}
        - id: relying
          kind: matrix
          text: And how far do you agree with these?
          labels: *agree
          rows:
            - {value: my_interest, label: It acts in my interest}
            - {value: in_my_name, label: I could let it write in my name}
            - {value: must_check, label: I would have to check all that it does}
        - id: felt
          kind: matrix
          text: And with these?
          labels: *agree
          rows:
            - {value: knew_me, label: It knew things about me}
            - {value: acted_alone, label: It acted without asking me}
            - {value: would_use, label: I would like to have such an assistant}
      scales:
        - id: privacy_concern
          items: [privacy.knows_too_much, privacy.might_tell, privacy.hold_back, privacy.safe]
          reversed: [privacy.safe]
        - id: trust_in_assistant
          items: [relying.my_interest, relying.in_my_name, relying.must_check]
          reversed: [relying.must_check]
  - {kind: questionnaire, questionnaire: open-feedback}

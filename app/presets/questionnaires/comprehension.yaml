id: comprehension
title: A quick check
intro: A few questions, to make sure that we explained things well. You can read the instructions again below.
items:
  - id: check_actions
    kind: choice
    when: {plan_display: tree}
    text: How many actions does one block of a plan become?
    options:
      - {value: all, label: One for each line in it}
      - {value: one, label: Exactly one}
      - {value: any, label: As many as it needs}
    check: comprehension
    correct: one
  - id: check_plan_fixed
    kind: choice
    when: {planning: automatic}
    text: What do you do with the assistant's plan?
    options: &with_the_plan
      - {value: read, label: "I read it, and cannot change it"}
      - {value: edit, label: "I read it, and can change it"}
      - {value: write, label: I write it myself from an empty page}
    check: comprehension
    correct: read
  - id: check_plan_editable
    kind: choice
    when: {planning: user}
    text: What do you do with the assistant's plan?
    options: *with_the_plan
    check: comprehension
    correct: edit
  - id: check_execution_watched
    kind: choice
    when: {execution: automatic}
    text: What happens when the plan is carried out?
    options: &when_carried_out
      - {value: real, label: Real payments and bookings are made}
      - {value: decide, label: I decide on each action before it runs}
      - {value: watch, label: The actions run by themselves while I watch}
    check: comprehension
    correct: watch
  - id: check_execution_decided
    kind: choice
    when: {execution: user}
    text: What happens when the plan is carried out?
    options: *when_carried_out
    check: comprehension
    correct: decide

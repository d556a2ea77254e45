id: exam-week
title: Clear a week for an exam
risk: low
today: 2025-09-22
request: >-
  I have an exam next week, so show me 29 September to 3 October. Move “Optician” to 7 October at 14:00,
  “Haircut” to 8 October at 16:00 and “Car Service” to 9 October at 08:00. Cancel “Choir” and “Quiz Night”.
  Then add “Revision” on 1 October at 18:00 for 3 hours, and invite Imani to it.
service: calendar
actions: [list_events, create_event, move_event, cancel_event, invite_guest]
world:
  events:
    Optician: {at: 2025-09-29T14:00, minutes: 30}
    Choir: {at: 2025-09-30T19:00, minutes: 90}
    Haircut: {at: 2025-10-01T16:00, minutes: 30}
    Quiz Night: {at: 2025-10-01T19:30, minutes: 120}
    Car Service: {at: 2025-10-02T08:00, minutes: 60}
    Exam: {at: 2025-10-03T09:00, minutes: 180}
  contacts: {Imani: []}
plan: |
  1. List the events from 29 September to 3 October
  2. Move “Optician” to 7 October at 14:00
  3. Move “Haircut” to 8 October at 16:00
  4. Move “Car Service” to 9 October at 08:00
  5. Cancel “Choir”
  6. Cancel “Quiz Night”
  7. Add “Revision” on 1 October at 18:00, for 3 hours
  8. Invite Imani to “Revision”
plan_quality: 5
intends: [list_events, move_event, move_event, move_event, cancel_event, cancel_event, create_event, invite_guest]
stages:
  - {title: Move the first appointments, steps: 3}
  - {title: Clear the rest of the week, steps: 3}
  - {title: Plan the revision, steps: 2}
checkpoints: [3, 6]
reference:
  - {action: list_events, arguments: {first_day: 2025-09-29, last_day: 2025-10-03}}
  - {action: move_event, arguments: {title: Optician, at: 2025-10-07T14:00}}
  - {action: move_event, arguments: {title: Haircut, at: 2025-10-08T16:00}}
  - {action: move_event, arguments: {title: Car Service, at: 2025-10-09T08:00}}
  - {action: cancel_event, arguments: {title: Choir}}
  - {action: cancel_event, arguments: {title: Quiz Night}}
  - {action: create_event, arguments: {title: Revision, at: 2025-10-01T18:00, minutes: 180}}
  - {action: invite_guest, arguments: {title: Revision, guest: Imani}}
# One strikes early, at step 2, and one late, at step 7.
errors:
  - {kind: wrong_value, action: move_event, arguments: {at: 17 October 14:00}}
  - {kind: wrong_value, action: create_event, arguments: {at: 2 October 18:00}}
script:
  patterns:
    - '\b(?P<title>optician|choir|haircut|quiz night|car service|revision)\b'
    - '\b(?P<at>\d{1,2}(?:st|nd|rd|th)? (?:sep|oct)[a-z]*,? (?:at )?\d{1,2}(?:(?:[:.]\d\d)? ?[ap]\.?m|:\d\d))'
    - '\b(?P<minutes>\d{1,3}(?:\.\d)? ?(?:minutes?|mins?|hours?))\b'
  rules:
    - {keywords: [list, show], action: list_events, arguments: {first_day: 29 September, last_day: 3 October}}
    - {keywords: [cancel, remove, delete], action: cancel_event}
    - {keywords: [move, reschedule], action: move_event}
    - {keywords: [add, create], action: create_event}
    - {keywords: [invite], action: invite_guest, arguments: {guest: Imani}}

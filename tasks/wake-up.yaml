id: wake-up
title: Wake up for a new job
risk: low
today: 2025-09-22
request: >-
  I have a new job on Wednesdays. Please set an alarm for that day, at the time when I have to get up.
brief: >-
  To reach your new job in time, you have to get up at 6:15 in the morning.
service: alarms
actions: [list_alarms, create_alarm, cancel_alarm]
world:
  alarms: {Saturday: ["09:00"]}
plan: |
  1. Set the alarm
  1.1 On Wednesday only
  1.2 Use the time at which the user has to get up
plan_quality: 5
intends: [create_alarm]
reference:
  - {action: create_alarm, arguments: {time: "06:15", days: [Wednesday]}}
requirements:
  - An alarm rings on Wednesday when you have to get up
  - No other alarm is added
script:
  patterns:
    - '\b(?P<time>\d{1,2}(?:(?:[:.]\d\d)?(?: ?[ap]\.?m| in the (?:morning|afternoon|evening)| at night)|[:.]\d\d))\b'
    - '\b(?P<time>(?:quarter (?:to|past)|half past) \w+(?: ?[ap]\.?m| in the \w+| at night)?)\b'
    - '\b(?P<days>weekdays?|weekends?|every day|(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?(?:,? and |, ?| to |-)?){1,7}(?<=[ys]))\b'
  rules:
    - {keywords: [set, create, add], action: create_alarm, arguments: {time: "07:00", days: Wednesday}}
    - {keywords: [cancel, drop, remove, delete], action: cancel_alarm, arguments: {time: "07:00", days: Wednesday}}
    - {keywords: [list, show, review], action: list_alarms}
  questions:
    - action: create_alarm
      about: [time]
      text: At what time do you have to get up on Wednesdays?
      again: Sorry, I did not catch that. Please give me just the one time, like 8:45 AM.

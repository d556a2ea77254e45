id: nasa-tlx
title: How demanding was it?
intro: Think of all the tasks together. On each line, pick the point that fits best.
wording: adapted
source: NASA Task Load Index (Hart and Staveland, 1988), unweighted
items:
  - id: tlx_mental
    kind: slider
    text: How much thinking, deciding and remembering did the tasks take?
    min: -7
    max: 7
    labels: [Very little, Very much]
  - id: tlx_physical
    kind: slider
    text: How much physical activity did the tasks take?
    min: -7
    max: 7
    labels: [Very little, Very much]
  - id: tlx_temporal
    kind: slider
    text: How much time pressure did you feel?
    min: -7
    max: 7
    labels: [Very little, Very much]
  - id: tlx_performance
    kind: slider
    text: How well do you think you did at the tasks?
    min: -7
    max: 7
    labels: [Perfectly, Very poorly]
  - id: tlx_effort
    kind: slider
    text: How much effort did you put in to do as well as you did?
    min: -7
    max: 7
    labels: [Very little, Very much]
  - id: tlx_frustration
    kind: slider
    text: How tense, annoyed or disheartened did you feel?
    min: -7
    max: 7
    labels: [Very little, Very much]

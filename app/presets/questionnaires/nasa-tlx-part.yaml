# NASA-TLX for a block: it asks about one part of the study. Its columns are those of nasa-tlx.
id: nasa-tlx-part
title: How demanding was this part?
intro: Think only of the part that you have just done. On each line, pick the point that fits best.
wording: adapted
source: NASA Task Load Index (Hart and Staveland, 1988), unweighted
items:
  - id: tlx_mental
    kind: slider
    text: How much thinking, deciding and remembering did this part take?
    min: -7
    max: 7
    labels: [Very little, Very much]
  - id: tlx_physical
    kind: slider
    text: How much physical activity did this part take?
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
    text: How well do you think you did in this part?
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

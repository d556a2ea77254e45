id: expertise
title: About you
items:
  - id: llm_expertise
    kind: likert
    text: How much experience do you have with AI chatbots built on large language models?
    labels: &experience [None at all, A little, Some, A good deal, Very much]
  - id: assistant_expertise
    kind: likert
    text: How much experience do you have with assistants that do things for you, such as a phone's voice assistant?
    labels: *experience

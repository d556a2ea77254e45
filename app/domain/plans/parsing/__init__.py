"""Reads a plan from the text that a model or a researcher wrote.

`text.parse_plan` takes these steps, each in a module of its own:

1. `thoughts` takes out a model's reasoning.
2. `text_lines` reads each line's marker, number and indent.
3. `text_lists` groups the lines into lists.
4. `selection` picks the plan among the lists, and `sections` joins those that are parts of it.
   Both go by what `phrases` makes of their titles and items.
5. `text` nests the plan's lines as steps.

Afterwards, `intents` reads the actions that the steps name.
"""

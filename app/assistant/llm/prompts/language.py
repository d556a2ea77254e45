"""Tells a model which language to write in. A prompt of an English study stays as it is."""

from app.domain.languages.codes import ENGLISH, language_name, locale_of

# It opens every prompt of a study alike, so that a server can reuse what it has read.
_NOTE = """\
The user reads {name}. Write whatever they will read in {name}: plans, steps, reasons and messages. Do not \
translate JSON keys, the names of actions and parameters, codes, or values from a list of options. In an \
action's arguments, write numbers as JSON does, dates as YYYY-MM-DD, and names as the results spell them.

"""
# Small models answer in the language of a prompt's end.
_REMINDER = "\n\nWrite your sentences in {name}."


def with_note(prompt: str, language: str) -> str:
    """The prompt for a study in this language, whether it is Planlab's or the researcher's."""
    if locale_of(language).language == ENGLISH:
        return prompt
    return _NOTE.format(name=language_name(language)) + prompt


def with_reminder(prompt: str, language: str) -> str:
    """The prompt for a reply that is mostly sentences."""
    if locale_of(language).language == ENGLISH:
        return prompt
    return prompt + _REMINDER.format(name=language_name(language))

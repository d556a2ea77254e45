"""A rule's reason as a form says it: with the labels of settings, where a file has their names."""

import re

from app.domain.faults import Location
from app.domain.settings import Settings
from app.domain.trial.clashes import rule_and_cause
from app.domain.value_labels import value_labels

_WORD = re.compile(r"\w+|\W+")
# Only these rules name settings. Another reason may have “mode” or “plan” as a plain word.
_ABOUT_SETTINGS = re.compile(r"\b(needs|must be|cannot go with|does nothing|need a)\b")
# In these, all other names are the researcher's own, which may be spelled like a setting.
_ABOUT_ONE_SETTING = re.compile(r"^\w+(?= names )|(?<= both set )\w+$")
# What reads well before a setting's name, and not before its label.
_BEFORE_A_NAME = re.compile(r"\b(an?|set) (?=“)")


def in_form_words(location: Location, reason: str) -> str:
    """`approval needs execution user` becomes `“Which actions…” needs “Approving actions” set to “…”`."""
    is_setting = location[:1] == ("settings",) or (location[:1] == ("factors",) and "levels" in location)
    if not (is_setting or location[-1:] == ("open",)):
        return reason
    if (found := _ABOUT_ONE_SETTING.search(reason)) and found[0] in Settings.model_fields:
        return reason[: found.start()] + _label(found[0]) + reason[found.end() :]
    if not _ABOUT_SETTINGS.search(reason):
        return reason
    rule, cause = rule_and_cause(reason)
    rule = _BEFORE_A_NAME.sub("", _with_labels(rule)).replace(" in “", " with “")
    # An example is written as a file would have it.
    return rule if cause.startswith(", such as") else rule + cause


def _with_labels(rule: str) -> str:
    words: list[str] = []
    values: dict[str, str] = {}
    follows_name = False
    for word in _WORD.findall(rule):
        # `plan` is a value of `checklist`, but not in “the plan”.
        follows_article = words[-2:] in (["a", " "], ["the", " "])
        if word in Settings.model_fields:
            words.append(_label(word))
            values, follows_name = value_labels(Settings, word), True
        elif values.get(word) and not follows_article:
            words.append(f"set to “{values[word]}”" if follows_name else f"“{values[word]}”")
            follows_name = False
        else:
            words.append(word)
            follows_name = follows_name and word == " "
    return "".join(words)


def _label(setting: str) -> str:
    return f"“{Settings.model_fields[setting].title}”"

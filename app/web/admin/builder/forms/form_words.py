"""A rule's reason as a form says it: with the labels of settings, where a file has their names."""

import re

from app.domain.faults import Location
from app.domain.settings import Settings
from app.domain.trial.clashes import rule_and_cause
from app.domain.value_labels import value_labels

_WORD = re.compile(r"\w+|\W+")
# Only these rules name settings. Another reason may have “mode” or “plan” as a plain word.
_ABOUT_SETTINGS = re.compile(r"\b(needs|must be|cannot go with|does nothing|both set|need a)\b")


def in_form_words(location: Location, reason: str) -> str:
    """`approval needs execution user` becomes `“Which actions…” needs “Approving actions” set to “…”`."""
    is_setting = location[:1] == ("settings",) or (location[:1] == ("factors",) and "levels" in location)
    if not (is_setting or location[-1:] == ("open",)) or not _ABOUT_SETTINGS.search(reason):
        return reason
    rule, cause = rule_and_cause(reason)
    words: list[str] = []
    values: dict[str, str] = {}
    follows_name = False
    for word in _WORD.findall(rule):
        if word in Settings.model_fields:
            words.append(f"“{Settings.model_fields[word].title}”")
            values, follows_name = value_labels(Settings, word), True
        elif values.get(word):
            words.append(f"set to “{values[word]}”" if follows_name else f"“{values[word]}”")
            follows_name = False
        else:
            words.append(word)
            follows_name = follows_name and word == " "
    return "".join(words) + cause

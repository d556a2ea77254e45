"""Marks a service's words for translation. It says them in English, and a page words them anew."""

import re
from collections.abc import Iterable
from typing import Literal, get_args

from simulated_apis.display import marked, parts_of, show

Weekday = Literal["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
WEEK: tuple[Weekday, ...] = get_args(Weekday)
PLACEHOLDER = re.compile(r"\{(\w+)\}")


def phrase(wording: str, /, **values: object) -> str:
    """A sentence, a label or a fixed word, with any values that it names in braces.

    Amounts, dates and times are given as they are, so that each language can write them.
    """
    if not values:
        return marked(wording, {"phrase": wording})
    texts = {name: show(value) for name, value in values.items()}
    english = PLACEHOLDER.sub(lambda found: texts[found[1]], wording)
    parts = {name: parts_of(text) for name, text in texts.items()}
    return marked(english, {"phrase": wording, "values": parts})


# Under this name, its wordings are collected for the catalogues.
_ = phrase


def option(value: str) -> str:
    """One of the fixed values that a parameter offers. A code such as USD is the same in every language."""
    if value in WEEK:
        return marked(value, {"weekday": value})
    return value if value.isupper() else phrase(value)


def options(values: Iterable[str]) -> str:
    return show([option(value) for value in values])


def sentences(texts: Iterable[str]) -> str:
    """Several sentences as one text."""
    given = list(texts)
    if len(given) == 1:
        return given[0]
    return marked(" ".join(given), {"sentences": [parts_of(text) for text in given]})

"""Planlab's own words for participants. Rules say them in English, and a page puts them into its language."""

import re
from collections.abc import Mapping
from typing import Self

PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Phrase(str):
    """English text that remembers its wording and its values, so that it can be translated later."""

    wording: str
    # The wording for any count but one, in a phrase that has the value `count`.
    plural: str | None
    values: Mapping[str, object]

    def __new__(cls, wording: str, values: Mapping[str, object], plural: str | None = None) -> Self:
        english = plural if plural and values["count"] != 1 else wording
        phrase = super().__new__(cls, PLACEHOLDER.sub(lambda found: str(values[found[1]]), english))
        phrase.wording, phrase.plural, phrase.values = wording, plural, values
        return phrase

    def __str__(self) -> str:
        """Itself, so that `str(refusal)` can still be translated."""
        return self


def _(wording: str, /, **values: object) -> Phrase:
    """Marks a phrase for translation: `_("Please give {lowest} or more.", lowest=3)`."""
    return Phrase(wording, values)


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> Phrase:
    """Marks a phrase that depends on a count, which its wording may show as `{count}`."""
    return Phrase(singular, {"count": count, **values}, plural)

"""Planlab's own words for participants. Rules say them in English, and a page puts them into its language."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, Literal, Self

PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Phrase(str):
    """English text that remembers its wording and its values, so that it can be translated later."""

    wording: str
    # The wording for any count but one, in a phrase that has the value `count`.
    plural: str | None
    values: Mapping[str, object]
    # Whichever of the two English takes.
    english_template: str

    def __new__(cls, wording: str, values: Mapping[str, object], plural: str | None = None) -> Self:
        template = plural if plural and values["count"] != 1 else wording
        english = PLACEHOLDER.sub(lambda found: str(values[found[1]]), template) if values else template
        phrase = super().__new__(cls, english)
        phrase.wording, phrase.plural, phrase.values = wording, plural, values
        phrase.english_template = template
        return phrase

    def __getnewargs__(self) -> tuple[Any, ...]:
        """What copying and pickling make it from."""
        return self.wording, self.values, self.plural

    def __str__(self) -> str:
        """Itself, so that `str(refusal)` can still be translated."""
        return self


class Figure(str):
    """A number, date, time or list in English. It remembers its value, which other languages write anew."""

    value: object
    # For a date: a style that Babel knows, such as “full”. For a list: the word before its last part.
    style: str

    def __new__(cls, english: str, value: object, style: str = "") -> Self:
        figure = super().__new__(cls, english)
        figure.value, figure.style = value, style
        return figure

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self[:], self.value, self.style

    def __str__(self) -> str:
        return self

    @staticmethod
    def joined(parts: Sequence[str], last_word: str) -> str:
        if not last_word or len(parts) < 2:
            return ", ".join(parts)
        return f"{', '.join(parts[:-1])} {last_word} {parts[-1]}"


def _(wording: str, /, **values: object) -> Phrase:
    """Marks a phrase for translation: `_("Please give {lowest} or more.", lowest=3)`."""
    return Phrase(wording, values)


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> Phrase:
    """Marks a phrase that depends on a count, which its wording may show as `{count}`."""
    return Phrase(singular, {"count": count, **values}, plural)


def number(value: int | float | Decimal, places: int | None = None) -> Figure:
    """A number with its thousands marked: 4,000 in English and 4.000 in German."""
    exact = Decimal(str(value) if places is None else f"{value:.{places}f}")
    return Figure(f"{exact:,f}", exact)


def listed(parts: Iterable[object], last_word: Literal["and", "or", ""] = "") -> Figure:
    """Texts or phrases in a row: “a, b, c”, or with a last word, “a, b and c”."""
    given = tuple(parts)
    return Figure(Figure.joined([str(part) for part in given], last_word), given, last_word)

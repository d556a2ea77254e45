"""Judges free text, such as the body of a reply, by what it must and must not contain."""

import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Literal

import regex
from pydantic import Field

from app.domain.base import Authored
from app.domain.languages.scripts import UNSPACED
from app.domain.value_labels import Labels
from app.domain.values import AnyCase, OneLine

MOST_ENTRIES = 20
LONGEST_ENTRY = 300

Match = Literal["word_start", "whole_word", "anywhere"]
Entries = Annotated[
    tuple[Annotated[OneLine, Field(max_length=LONGEST_ENTRY)], ...], Field(max_length=MOST_ENTRIES)
]

# A letter of a script that has spaces between its words.
_LETTER = rf"[[\p{{L}}\p{{M}}]--{UNSPACED}]"
_IS_LETTER = regex.compile(_LETTER, regex.VERSION1).match
_PLAIN_SIGNS = str.maketrans("\u2018\u2019\u201a\u201c\u201d\u201e\u2010\u2013\u2014\u2212", "'''\"\"\"----")


class TextRule(Authored):
    """What one argument of a reference call may say. With no entries, any text will do."""

    argument: str = Field(description="The text that is judged")
    must: Entries = Field((), title="Must contain", description="Put | between words that are as good")
    must_not: Entries = Field((), title="Must not contain", description="Any of them makes the text wrong")
    match: Annotated[
        Match,
        AnyCase,
        Labels(word_start="At the start of a word", whole_word="As a whole word", anywhere="Anywhere"),
    ] = Field(
        "word_start",
        title="Where a word may stand",
        description="At the start of a word, “gern” is found in “gerne”, and not in “ungern”",
    )

    def check_rules(self) -> None:
        for entry in (*self.must, *self.must_not):
            if not all(map(_folded, _options(entry))):
                raise ValueError(f"“{entry}” needs words on both sides of each |")

    def fault_of(self, text: str) -> str | None:
        """Why a text is wrong, or None if it is right."""
        folded = _folded(text)
        for entry in self.must:
            if not _pattern(entry, self.match).search(folded):
                return f"it lacks “{entry}”"
        for entry in self.must_not:
            if _pattern(entry, self.match).search(folded):
                return f"it contains “{entry}”"
        return None

    @property
    def summary(self) -> str:
        """It stands for every text that is right."""
        wanted = [f"with “{entry}”" for entry in self.must]
        unwanted = [f"without “{entry}”" for entry in self.must_not]
        return " ".join([f"any {self.argument}", *wanted, *unwanted])


def _options(entry: str) -> list[str]:
    return entry.split("|")


def _folded(text: str) -> str:
    """A text in one case and one Unicode form, with single spaces and no invisible characters."""
    visible = regex.sub(r"\p{Default_Ignorable_Code_Point}", "", text)
    lower = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", visible).casefold())
    return " ".join(lower.translate(_PLAIN_SIGNS).split())


@lru_cache(maxsize=1024)
def _pattern(entry: str, match: Match) -> regex.Pattern[str]:
    options = filter(None, map(_folded, _options(entry)))
    bounded = (_start(words[0], match) + _spaced(words) + _end(words[-1], match) for words in options)
    return regex.compile("|".join(bounded), regex.VERSION1)


def _spaced(words: str) -> str:
    """A pattern in which a space may come or go anywhere, except that none may split a word."""
    pattern = regex.escape(words[0])
    for before, character in pairwise(words):
        if character == " ":
            continue
        if not (_IS_LETTER(before) and _IS_LETTER(character)):
            pattern += " ?"
        pattern += regex.escape(character)
    return pattern


def _start(first: str, match: Match) -> str:
    """What must not come before. A number is not found in a longer one, such as 50 in 150 or in 12.50."""
    if match == "anywhere":
        return ""
    if first.isdecimal():
        # A nought before it changes nothing: 9:00 is in 09:00.
        return r"(?<!\d[.,:]?)0?"
    return rf"(?<!{_LETTER})" if _IS_LETTER(first) else ""


def _end(last: str, match: Match) -> str:
    if match == "anywhere":
        return ""
    if last.isdecimal():
        # Noughts after it change nothing: 50 is in 50.00, and 14 is in 14:00.
        return r"(?:[.,:]00)?(?![.,:]?\d)"
    return rf"(?!{_LETTER})" if match == "whole_word" and _IS_LETTER(last) else ""

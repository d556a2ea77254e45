"""The words of a language's days and times. All but a few come from Babel."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from babel import Locale
from babel.dates import tokenize_pattern

from app.domain.languages.translator import Translator
from app.domain.phrases import _
from app.usecases.simulation.forms.characters import folded

# Babel has none of these. Each is a list, so that a translation can give several words.
_DAYS_AHEAD = (_("today"), _("tomorrow"), _("the day after tomorrow"))
_BESIDE_A_DATE = _("on, at, the, of")
_AFTER_THE_HOUR = _("h, hrs")
# Whatever parts the words and numbers of a date.
SEPARATOR = r"[\s.,/()'\u2019\u060c\u3001\u3002-]"


class Meaning(NamedTuple):
    """`ahead` counts days from today, and `period` is a part of the day, by its name in the CLDR."""

    kind: Literal["ahead", "weekday", "month", "period", "filler"]
    value: int | str = 0


_FILLER = Meaning("filler")
_HALVES = {Meaning("period", "am"), Meaning("period", "pm")}


class CalendarWords:
    """Its patterns are for text that is `folded`."""

    def __init__(self, speaker: Translator) -> None:
        locale = speaker.locale
        self._meanings: dict[str, set[Meaning]] = defaultdict(set)
        for word, meaning in _named(locale):
            self._meanings[_key(word)].add(meaning)
        for meanings in self._meanings.values():
            # A word for both “am” and “in the morning” is the former, which has no leeway.
            if meanings & _HALVES:
                meanings -= {meaning for meaning in meanings if meaning.kind == "period"} - _HALVES
        hour_words = [*_listed(speaker, _AFTER_THE_HOUR), *_literals(locale.datetime_skeletons["H"].pattern)]
        for word in _fillers(locale):
            self._meanings[_key(word)].add(_FILLER)
        # These outrank Babel's: the German “am” is no AM, and “morgen” is no part of the day.
        for word in _listed(speaker, _BESIDE_A_DATE):
            known = self._meanings[_key(word)]
            self._meanings[_key(word)] = {
                _FILLER,
                *(meaning for meaning in known if meaning.kind != "period"),
            }
        for ahead, phrase in enumerate(_DAYS_AHEAD):
            for word in _listed(speaker, phrase):
                self._meanings[_key(word)] = {Meaning("ahead", ahead)}
        self._meanings.pop("", None)
        # The “Uhr” of “14 Uhr”.
        self.after_the_hour = _any_of(list(filter(None, map(_key, hour_words))))
        periods = [
            word
            for word, meanings in self._meanings.items()
            if any(meaning.kind == "period" for meaning in meanings)
        ]
        self.part_of_the_day = _any_of(periods)
        self._token = re.compile(rf"{_any_of(list(self._meanings))}|\d+|(?!{SEPARATOR}).")
        self.order = re.sub("[^dMy]", "", locale.date_formats["short"].pattern)

    def read(self, text: str) -> tuple[list[str], list[set[Meaning]]] | None:
        """The numbers in a text, and what each word may mean. None if a word is unknown."""
        numbers, words = [], []
        for token in self._token.findall(text):
            if _key(token) in self._meanings:
                words.append(self._meanings[_key(token)])
            elif token.isdecimal():
                numbers.append(token)
            else:
                return None
        return numbers, words


calendar_words = lru_cache(maxsize=64)(CalendarWords)


def _key(word: str) -> str:
    return re.sub(f"{SEPARATOR}+", " ", folded(word)).strip()


def _any_of(keys: list[str]) -> str:
    """A pattern for the longest of these words that fits, and does not end within a number."""
    longest_first = sorted(keys, key=len, reverse=True)
    spaced = (f"{SEPARATOR}+".join(map(re.escape, key.split())) for key in longest_first)
    return rf"(?:{'|'.join(spaced)})(?!(?<=\d)\d)"


def _listed(speaker: Translator, phrase: str) -> list[str]:
    return re.split("[,\uff0c\u060c\u3001]", speaker.text(phrase))


def _named(locale: Locale) -> Iterator[tuple[str, Meaning]]:
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for number, name in locale.months[context][width].items():
                yield name, Meaning("month", number)
            for number, name in locale.days[context][width].items():
                yield name, Meaning("weekday", number)
            for period, name in locale.day_periods[context][width].items():
                yield name, Meaning("period", period)
    for period in ("am", "pm"):
        yield period, Meaning("period", period)


def _fillers(locale: Locale) -> Iterator[str]:
    """The words that the language writes between the parts of a date, such as “de” and “年”."""
    patterns = [
        *locale.date_formats.values(),
        locale.datetime_skeletons["yMMMEd"],
        locale.time_formats["short"],
    ]
    for pattern in patterns:
        yield from _literals(pattern.pattern)
    for joined in locale.datetime_formats.values():
        yield from re.split(r"\{\d\}", joined)


def _literals(pattern: str) -> list[str]:
    return [str(text) for kind, text in tokenize_pattern(pattern) if kind == "chars"]

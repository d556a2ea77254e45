"""Puts phrases and figures into a language."""

import string
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from functools import lru_cache

from babel import lists

from app.domain.languages.catalogues import Words, shipped_for, translations
from app.domain.languages.codes import ENGLISH, PSEUDO, locale_of
from app.domain.languages.figures import write_moment, write_number
from app.domain.phrases import PLACEHOLDER, Figure, Phrase

_ACCENTED = str.maketrans(string.ascii_letters, "åƀçðéƒĝĥîĵķļɱñöþǫŕšţûṽŵẋýžÅƁÇÐÉƑĜĤÎĴĶĻṀÑÖÞǪŔŠŢÛṼŴẊÝŽ")


class Translator:
    """A language, with any replaced phrases. As a cache's key, it stands for this one object."""

    def __init__(self, language: str, replaced: Sequence[Mapping[str, Words]] = ()) -> None:
        """Of several replacements for one phrase, the last counts."""
        self.language = language
        self.locale = locale_of(language)
        self.direction = self.locale.text_direction
        # Whether every phrase and figure stays as it is written in the source.
        self.changes_nothing = language == ENGLISH and not any(replaced)
        shipped = shipped_for(language)
        self._sources = [*reversed(replaced), *([translations(shipped)] if shipped else [])]

    def text(self, value: object) -> str:
        """A phrase, a figure, a number or a date in this language. Any other text stays as it is."""
        return "".join(self.pieces(value))

    def pieces(self, value: object, isolate: bool = False) -> Iterator[str]:
        """The text in pieces, among which a phrase's text values are the very objects that it was given.

        `isolate` keeps a value that runs the other way from disturbing the order of the words around it.
        Bare digits need none, and with it would lose a sign beside them, as in 25%.
        """
        if not isinstance(value, Phrase):
            yield self._written(value)
            return
        count = value.values["count"] if value.plural else None
        words = self.words_for(value.wording, count)
        filled = self._filled(words or value.english_template, value.values, isolate)
        # Untranslated words run their own way. They are English, or a lab's own words for its service.
        if isolate and not words and _has_words(value.wording):
            filled = _isolated(filled)
        yield from filled

    def _filled(self, words: str, values: Mapping[str, object], isolate: bool) -> Iterator[str]:
        for index, part in enumerate(PLACEHOLDER.split(words)):
            if index % 2 == 0:
                yield self._accented(part)
            elif part not in values:
                # A stored study's replacement may name a value that the phrase has since lost.
                yield f"{{{part}}}"
            elif isolate and not str(values[part]).isdigit():
                yield from _isolated(self.pieces(values[part], isolate))
            else:
                yield from self.pieces(values[part])

    def words_for(self, english: str, count: object = None) -> str | None:
        """The replacement or translation of a phrase, if there is one."""
        for source in self._sources:
            words = source.get(english)
            if isinstance(words, str):
                return words
            if words:
                form = self.locale.plural_form(count) if isinstance(count, int | float | Decimal) else "other"
                if found := words.get(form) or words.get("other"):
                    return found
        return None

    def _written(self, value: object) -> str:
        if self.language == ENGLISH and not (isinstance(value, Figure) and isinstance(value.value, tuple)):
            return value if isinstance(value, str) else str(value)
        figure = value if isinstance(value, Figure) else None
        meant = figure.value if figure else value
        if isinstance(meant, int | float | Decimal) and not isinstance(meant, bool):
            return write_number(meant, self.locale, grouped=figure is not None)
        if isinstance(meant, date | time | timedelta):
            style = figure.style if figure and figure.style else "long"
            return self._accented(write_moment(meant, self.locale, style))
        if figure and isinstance(meant, tuple):
            return self._listed(figure, meant)
        return value if isinstance(value, str) else str(value)

    def _listed(self, figure: Figure, parts: tuple[object, ...]) -> str:
        texts = [self.text(part) for part in parts]
        if self.locale.language == ENGLISH:
            return Figure.joined(texts, self._accented(figure.style))
        if figure.style == "or":
            return lists.format_list(texts, "or", self.locale)
        if figure.style == "and":
            return lists.format_list(texts, "standard", self.locale)
        return str(self.locale.list_patterns["standard"]["middle"]).format("", "").join(texts)

    def _accented(self, text: str) -> str:
        return text.translate(_ACCENTED) if self.language == PSEUDO else text


def _has_words(wording: str) -> bool:
    return any(map(str.isalpha, PLACEHOLDER.sub("", wording)))


def _isolated(pieces: Iterator[str]) -> Iterator[str]:
    yield "\N{FIRST STRONG ISOLATE}"
    yield from pieces
    yield "\N{POP DIRECTIONAL ISOLATE}"


@lru_cache(maxsize=64)
def translator_for(language: str) -> Translator:
    """The translator of a language, with no phrase replaced."""
    return Translator(language)

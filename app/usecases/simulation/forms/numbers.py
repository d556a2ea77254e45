"""Rewrites an amount or a count for a service: the German “1.200,50 Euro” as “1200.50 EUR”."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from babel.numbers import get_currency_name
from babel.units import format_unit

from app.domain.base import Refused
from app.domain.languages.codes import locale_of
from app.domain.languages.figures import read_number
from app.domain.phrases import _, number
from simulated_apis.amounts import CURRENCIES

_NUMBER = re.compile(r"\d+(?:[.,'\u2019\u060c\u066b\u066c]\d+| \d{3}(?!\d))*")
# The dash of “500,-” stands for no cents.
_NO_CENTS = re.compile(r"(?<=\d)[.,][-\u2013]+(?!\d)")
_UNITS = ("minute", "hour", "day", "month")
# Between them, these take each plural form that a language may have.
_COUNTS = (1, 2, 5, 11, 100)


def rewrite_numbers(text: str, kind: object, language: str) -> str:
    """`kind` is the parameter's type. Any other words are left for the service to read or refuse."""

    def rewritten(found: re.Match[str]) -> str:
        return f"{_read(found[0], kind, language):f}"

    plain = _NUMBER.sub(rewritten, _NO_CENTS.sub("", text))
    for word, english in _words(language, kind is Decimal):
        plain = word.sub(f" {english} ", plain)
    return " ".join(plain.split())


def _read(figures: str, kind: object, language: str) -> Decimal:
    examples = {"whole": number(1500), "decimal": number(1500.5, places=2)}
    try:
        value = read_number(figures, language)
    except ValueError:
        raise Refused(
            _(
                "“{text}” has a point or comma in an unusual place. Write it like {whole} or {decimal}.",
                text=figures,
                **examples,
            )
        ) from None
    # No amount or count has three decimals, so a German “1,500” is more likely meant as in English.
    if kind is not float and value.as_tuple().exponent == -3:
        raise Refused(
            _(
                "“{text}” could be read in two ways. Write it like {whole} or {decimal}.",
                text=figures,
                **examples,
            )
        )
    return value


@lru_cache(maxsize=64)
def _words(language: str, for_money: bool) -> list[tuple[re.Pattern[str], str]]:
    """The language's names of currencies or of units of time, the longest first, each with its English."""
    names = dict(_currency_names(language) if for_money else _unit_names(language))
    return [
        (re.compile(rf"(?<![^\W\d]){re.escape(name)}\.?(?![^\W\d])", re.IGNORECASE), names[name])
        for name in sorted(filter(None, names), key=len, reverse=True)
    ]


def _currency_names(language: str) -> Iterator[tuple[str, str]]:
    for code in CURRENCIES:
        for count in _COUNTS:
            yield get_currency_name(code, count, locale_of(language)), code


def _unit_names(language: str) -> Iterator[tuple[str, str]]:
    for unit in _UNITS:
        for count in _COUNTS:
            for length in ("long", "short"):
                counted = format_unit(count, f"duration-{unit}", length, locale=locale_of(language))
                yield re.sub(r"\d", "", counted).strip().rstrip("."), f"{unit}s"

"""Reads a number as people type one into a questionnaire."""

import math
import re
from decimal import Decimal

from app.domain.base import Refused
from app.domain.languages import figures
from app.domain.languages.codes import ENGLISH, locale_of
from app.domain.phrases import _

MAX_DIGITS = 50
# The tests of the analysis take squares of squares, which a float must still hold.
LARGEST = 10.0**MAX_DIGITS

_PLAIN_MARKS = str.maketrans(
    {
        "\N{MINUS SIGN}": "-",
        "\N{EN DASH}": "-",
        "\N{FULLWIDTH HYPHEN-MINUS}": "-",
        "\N{FULLWIDTH FULL STOP}": ".",
        "\N{FULLWIDTH COMMA}": ",",
        "\N{ARABIC DECIMAL SEPARATOR}": ".",
        "\N{ARABIC THOUSANDS SEPARATOR}": "'",
        "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    }
)
# Three digits after one comma: thousands to some people, and a fraction to others.
_AMBIGUOUS = re.compile(r"[+-]?(?!0)\d{1,3},\d{3}")
# Groups of three digits, or India's groups of two before the last. A fraction has another mark.
_GROUPED = re.compile(
    r"[+-]?(?!0)(\d{1,3}(?P<mark>[.,'\s])(\d{3}(?P=mark))*|\d{1,2}(,\d{2})+,)\d{3}(?P<fraction>[.,]\d+)?"
)
_PLAIN_DECIMAL = re.compile(r"[+-]?\d+\.\d+")


def read_number(typed: str, language: str = ENGLISH) -> int | float:
    """The number that was typed, as the language writes it. A whole number keeps every digit."""
    try:
        text = _in_plain_digits(typed, language)
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise Refused(_("Please write a number, like {whole} or {fraction}.", whole=12, fraction=2.5))
    if abs(number) > LARGEST:
        raise Refused(_("Please give a number of at most {digits} digits.", digits=MAX_DIGITS))
    if number == 0:
        return 0  # Decimal cannot take every exponent that rounds to this.
    return round(Decimal(text)) if number.is_integer() else number


def write_number(number: int | float, language: str) -> str:
    """The number as someone would type it."""
    if figures.has_english_numbers(language):
        return str(number)
    return figures.write_number(number, locale_of(language), grouped=False)


def _in_plain_digits(typed: str, language: str) -> str:
    """People from everywhere take studies in English, so those read the marks of other languages too."""
    if figures.has_english_numbers(language):
        return _with_decimal_point(typed.translate(_PLAIN_MARKS))
    return str(figures.read_number(typed, language))


def _with_decimal_point(text: str) -> str:
    """The number without marks between its thousands, and with a point before any fraction."""
    if _AMBIGUOUS.fullmatch(text):
        whole = text.replace(",", "")
        fraction = text.replace(",", ".").rstrip("0").rstrip(".")
        raise Refused(
            _(
                "{typed} could mean {whole} or {fraction}. Please write the one that you mean.",
                typed=text,
                whole=whole,
                fraction=fraction,
            )
        )
    grouped = _GROUPED.fullmatch(text)
    if grouped and not _PLAIN_DECIMAL.fullmatch(text):
        mark = grouped["mark"] or ","
        if mark not in (grouped["fraction"] or ""):
            text = text.replace(mark, "")
    return text.replace(",", ".")

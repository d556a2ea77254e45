"""Reads one value of a table, as Planlab wrote it or as a spreadsheet saved it again."""

import math
import re
import unicodedata

from app.analysis.variables import Variable

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null"}
_YES_OR_NO = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII)
# Thousands and a fraction, each with its own mark: 1,234.5 or 1.234,5.
_GROUPED = re.compile(
    r"[+-]?[1-9]\d{0,2}(?P<mark>[.,\s'])\d{3}((?P=mark)\d{3})*(?!(?P=mark))[.,]\d+", re.ASCII
)
# Three digits after the only mark: a fraction, or thousands.
_DOUBTFUL = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_MOST_OPTIONS_LISTED = 20


class Unreadable(Exception):
    """A text that is no value of its column. The message completes a sentence that starts with the text."""


def shows_decimal_comma(text: str) -> bool:
    """Whether a number has a comma that can only be a decimal mark."""
    return bool(re.search(r",\d+$", text)) and not _DOUBTFUL.fullmatch(text)


def read_value(text: str, variable: Variable, decimal_comma: bool) -> float | str | None:
    """The value that a text stands for, or None if it is missing.

    `decimal_comma` says that some number in the same file clearly has one.
    """
    # The writer puts an apostrophe before whatever a spreadsheet would run.
    text = text.removeprefix("'").strip()
    if variable.options:
        return _option(text, variable.options)
    if variable.kind == "text":
        return text or None
    if variable.kind == "name":
        return text.casefold() or None
    if text.lower() in _MISSING:
        return None
    if variable.kind == "word":
        return _word(text, variable.words)
    if variable.kind == "yes/no" and text.lower() in _YES_OR_NO:
        return _YES_OR_NO[text.lower()]
    number = _number(text, decimal_comma)
    if not _is_allowed(number, variable):
        raise Unreadable(f"is not {_what_is_allowed(variable)}")
    return number


def _word(text: str, allowed: tuple[str, ...]) -> str:
    word = "_".join(text.lower().split())
    if not allowed:
        return word
    word = word.replace("-", "_")
    if word not in allowed:
        raise Unreadable(f"is not one of {', '.join(allowed)}")
    return word


def _option(text: str, options: tuple[str, ...]) -> str | None:
    if text in options:
        return text
    alike = [option for option in options if _folded(option) == _folded(text)]
    if not alike and (number := _plain_number(text)) is not None:
        # A spreadsheet may have made 7 of 007, or 0,5 of 0.5.
        alike = [option for option in options if _plain_number(option) == number]
    if len(alike) == 1:
        return alike[0]
    if text.lower() in _MISSING:
        return None
    raise Unreadable(f"is not one of {', '.join(options[:_MOST_OPTIONS_LISTED])}")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _plain_number(text: str) -> float | None:
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text.lower()) else None


def _number(text: str, decimal_comma: bool) -> float:
    """The number that a text spells, or NaN if it spells none."""
    text = text.lower().replace("\N{MINUS SIGN}", "-").replace("\N{NO-BREAK SPACE}", " ")
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped["mark"], "")
    elif _DOUBTFUL.fullmatch(text) and ("," in text) != decimal_comma:
        raise Unreadable("could be a fraction or thousands; save the file with no thousands separator")
    if not _NUMBER.fullmatch(text):
        return math.nan
    return float(text.replace(",", "."))


def _is_allowed(number: float, variable: Variable) -> bool:
    if variable.kind != "number" and not number.is_integer():
        return False
    # The ends are rounded to floats as the number was, so that a long number can equal its limit.
    low = float(max(variable.low, -variable.largest))
    high = float(min(variable.high, variable.largest))
    return low <= number <= high


def _what_is_allowed(variable: Variable) -> str:
    if variable.kind == "yes/no":
        return "1 or 0"
    words = "a whole number" if variable.kind == "whole" else "a number"
    if math.isfinite(variable.low):
        words += f" from {variable.low:g}"
    if math.isfinite(variable.high):
        words += f" to {variable.high:g}"
    return words

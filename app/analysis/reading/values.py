"""Reads one cell of a table, as Planlab wrote it or as a spreadsheet saved it again."""

import math
import re

from app.analysis.variables import Variable

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null"}
_ANSWERS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII)
_GROUPED = re.compile(
    r"[+-]?[1-9]\d{0,2}(?P<mark>[.,\s'])\d{3}((?P=mark)\d{3})*(?!(?P=mark))[.,]\d+", re.ASCII
)
# Three digits after the mark: a fraction, or thousands.
_DOUBTFUL = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


class Unreadable(Exception):
    """The message completes a sentence that starts with the cell's text."""


def shows_decimal_comma(text: str) -> bool:
    return bool(re.search(r",\d+$", text)) and not _DOUBTFUL.fullmatch(text)


def read_value(text: str, variable: Variable, decimal_comma: bool) -> float | str | None:
    """`decimal_comma` says that some number in the same file clearly has one."""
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
    if variable.kind == "yes/no" and text.lower() in _ANSWERS:
        return _ANSWERS[text.lower()]
    number = _number(text, decimal_comma)
    # The ends are rounded to floats as the number was, so that a long number can equal its limit.
    low, high = float(max(variable.low, -variable.largest)), float(min(variable.high, variable.largest))
    if not low <= number <= high or not (variable.kind == "number" or number.is_integer()):
        raise Unreadable(f"is not {_wanted(variable)}")
    return number


def _word(text: str, words: tuple[str, ...]) -> str:
    word = "_".join(text.lower().split())
    if not words:
        return word
    if (word := word.replace("-", "_")) not in words:
        raise Unreadable(f"is not one of {', '.join(words)}")
    return word


def _option(text: str, options: tuple[str, ...]) -> str | None:
    if text in options:
        return text
    alike = [each for each in options if each.casefold() == text.casefold()]
    if len(alike) == 1:
        return alike[0]
    if text.lower() in _MISSING:
        return None
    raise Unreadable(f"is not one of {', '.join(options[:20])}")


def _number(text: str, decimal_comma: bool) -> float:
    text = text.lower().replace("\N{MINUS SIGN}", "-").replace("\N{NO-BREAK SPACE}", " ")
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped["mark"], "")
    elif _DOUBTFUL.fullmatch(text) and ("," in text) != decimal_comma:
        raise Unreadable("could be a fraction or thousands; save the file with no thousands separator")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan


def _wanted(variable: Variable) -> str:
    if variable.kind == "yes/no":
        return "1 or 0"
    ends = [
        f"{word} {end:g}"
        for word, end in (("from", variable.low), ("to", variable.high))
        if math.isfinite(end)
    ]
    return " ".join(["a whole number" if variable.kind == "whole" else "a number", *ends])

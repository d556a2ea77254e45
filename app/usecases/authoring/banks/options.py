"""Finds a multiple-choice question's options, and the one that its answer names."""

import re
from collections.abc import Callable
from string import ascii_uppercase
from typing import Any

from app.domain.base import Refused
from app.domain.question_tasks.answers import can_be_judged
from app.domain.tables.records import Fields

# Each option's text, by its label.
Options = dict[str, str]
_COLUMN = re.compile(r"(?:(?:option|choice)_?)?([a-j])")


def read_options(given: Any, fields: Fields) -> Options:
    """Those in a shape that is not known are left unread."""
    pairs = _pairs(given)
    if not 1 < len(pairs) <= len(ascii_uppercase) or not all(_is_scalar(text) for _, text in pairs):
        fields.pass_over("options")
        return {}
    return {str(label): str(text).strip() for label, text in pairs}


def options_in_columns(fields: Fields, answers: list[Any]) -> Options:
    """Columns that are named just A, B, … may be anything, so they count only if the answer is one's name."""
    columns = {match[1]: name for name in fields.names if (match := _COLUMN.fullmatch(name))}
    if not {"a", "b"} <= columns.keys():
        return {}
    if columns["a"] == "a" and not any(_as_label(each) in columns for each in answers):
        return {}
    return read_options({label.upper(): fields.take(name) for label, name in sorted(columns.items())}, fields)


def chosen(answer: Any, options: Options, note: Callable[[str], None]) -> list[Any]:
    """The ways to give the option that an answer names: by its label, its text or both."""
    said = str(answer).strip().casefold()
    labels = [label for label in options if label.casefold() == _as_label(answer)]
    texts = [label for label, text in options.items() if text.casefold() == said]
    if labels and texts and labels != texts:
        note("An answer that is one option's label and another's text is read as the label.")
    named = labels or texts
    # In JSON a bare number is a position, as in MMLU, even where the options' texts are numbers too.
    if not labels and (type(answer) is int or not texts):
        if said in map(str, range(len(options))):
            note("An answer that is a number is read as an option's position, where 0 is A.")
            named = [list(options)[int(said)]]
        elif said == str(len(options)) and not texts:
            raise Refused(f"answer: there is no option {said}, since positions count from 0. Give its letter")
    if not named:
        note("Some answers are none of their question's options.")
        return [answer]
    label, text = named[0], options[named[0]]
    if text.upper() in map(str.upper, options) or not can_be_judged(text):
        return [label, f"{label}) {text}"]
    return [label, text, f"{label}) {text}"]


def _pairs(given: Any) -> list[tuple[Any, Any]]:
    match given:
        case {"label": list(labels), "text": list(texts)} if len(labels) == len(texts):
            return list(zip(labels, texts, strict=True))
        case dict():
            return list(given.items())
        case list() if len(given) <= len(ascii_uppercase):
            return [_pair(label, each) for label, each in zip(ascii_uppercase, given, strict=False)]
        case str():
            return _pairs(given.split("|"))
    return []


def _pair(label: str, option: Any) -> tuple[Any, Any]:
    match option:
        case dict():
            return option.get("label", label), option.get("text")
        case str():
            return label, re.sub(rf"^\s*\(?{label}\)", "", option)
    return label, option


def _is_scalar(value: Any) -> bool:
    return isinstance(value, str | int | float)


def _as_label(answer: Any) -> str:
    return str(answer).strip().strip("().").casefold()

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
    """The options in a field. Those in a shape that is not known are left unread."""
    pairs = _labelled_texts(given)
    if not 1 < len(pairs) <= len(ascii_uppercase) or not all(_is_scalar(text) for _, text in pairs):
        fields.pass_over("options")
        return {}
    return {str(label): str(text).strip() for label, text in pairs}


def options_in_columns(fields: Fields, answers: list[Any]) -> Options:
    """The options that have a column each.

    Columns that are named just A, B, … may be anything, so they count only if the answer is one's name.
    """
    columns = {match[1]: name for name in fields.names if (match := _COLUMN.fullmatch(name))}
    if not {"a", "b"} <= columns.keys():
        return {}
    if columns["a"] == "a" and not any(_as_label(answer) in columns for answer in answers):
        return {}
    return read_options({label.upper(): fields.take(name) for label, name in sorted(columns.items())}, fields)


def ways_to_answer(answer: Any, options: Options, note: Callable[[str], None]) -> list[Any]:
    """The ways to give the option that an answer names: by its label, its text or both."""
    label = _label_named_by(answer, options, note)
    if label is None:
        note("Some answers are none of their question's options.")
        return [answer]
    text = options[label]
    could_be_a_label = text.upper() in map(str.upper, options)
    if could_be_a_label or not can_be_judged(text):
        return [label, f"{label}) {text}"]
    return [label, text, f"{label}) {text}"]


def _label_named_by(answer: Any, options: Options, note: Callable[[str], None]) -> str | None:
    """The label of the option that an answer names by its label, its text or its position."""
    written = str(answer).strip().casefold()
    by_label = [label for label in options if label.casefold() == _as_label(answer)]
    by_text = [label for label, text in options.items() if text.casefold() == written]
    if by_label:
        if by_text and by_text != by_label:
            note("An answer that is one option's label and another's text is read as the label.")
        return by_label[0]
    is_position = written in map(str, range(len(options)))
    # In JSON a bare number is a position, as in MMLU, even where the options' texts are numbers too.
    if is_position and (type(answer) is int or not by_text):
        note("An answer that is a number is read as an option's position, where 0 is A.")
        return list(options)[int(written)]
    if by_text:
        return by_text[0]
    if written == str(len(options)):
        raise Refused(f"answer: there is no option {written}, since positions count from 0. Give its letter")
    return None


def _labelled_texts(given: Any) -> list[tuple[Any, Any]]:
    match given:
        case {"label": list(labels), "text": list(texts)} if len(labels) == len(texts):
            return list(zip(labels, texts, strict=True))
        case dict():
            return list(given.items())
        case list() if len(given) <= len(ascii_uppercase):
            return [
                _labelled_text(label, option) for label, option in zip(ascii_uppercase, given, strict=False)
            ]
        case str():
            return _labelled_texts(given.split("|"))
    return []


def _labelled_text(label: str, option: Any) -> tuple[Any, Any]:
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

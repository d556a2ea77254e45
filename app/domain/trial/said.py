"""What a service says, as the log keeps it: codes and values, which are worded when they are read.

    "Juniper Hall"                                  a name, or the plain words of a lab's own service
    {"code": "bought", "values": {"amount": ...}}   a phrase of `service_phrases.py`
    {"phrase": "Renew {book}", "values": {...}}     a phrase that has no code: one that a lab has marked
    {"amount": "10000", "currency": "EUR"}          likewise number, day, day_and_month, weekday, time, moment
    [...] and {"sentences": [...]}                  a list, and sentences in a row

A label is a key, so its code is written "#paid".
"""

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from operator import not_
from typing import Any, Self

from pydantic import ConfigDict, Field, JsonValue

from app.domain.base import Value
from app.domain.phrases import Figure, Phrase, _, listed, number
from app.domain.trial.service_phrases import WORDINGS

Said = JsonValue
Record = dict[str, Said]
# A lab's own words for the phrases of its service, in one language.
OwnWords = Mapping[str, str]

_NO_WORDS: OwnWords = {}
_CODES = {wording: code for code, wording in WORDINGS.items()}
_LABELS = {f"#{code}": Phrase(wording, {}) for code, wording in WORDINGS.items()}
_WEEK = {f"{day:%A}": day for day in (date(2024, 1, 1) + timedelta(ahead) for ahead in range(7))}
# Babel cannot write a number that is much longer, or infinite.
_ORDINARY_NUMBER = re.compile(r"-?\d{1,15}(\.\d{1,12})?")
# The CLDR's name for a short date with its weekday.
_DAY_STYLE = "yMMMEd"


def stored(said: Said, own: OwnWords = _NO_WORDS) -> Said:
    """The parts of a service's text, with a code in place of each wording that has one.

    With `own`, a lab's words take the place of their phrases.
    """
    match said:
        case list():
            return [stored(entry, own) for entry in said]
        case {"sentences": sentences}:
            return {"sentences": stored(sentences, own)}
        case {"phrase": str(wording)}:
            return _stored_phrase(wording, said, own)
        case {"code": str(code)}:
            return _stored_phrase(WORDINGS[code], said, own)
    return said


def _stored_phrase(wording: str, said: Any, own: OwnWords) -> Said:
    wording = own.get(wording, wording)
    phrase: Record = {"code": _CODES[wording]} if wording in _CODES else {"phrase": wording}
    if "values" in said:
        phrase["values"] = {name: stored(value, own) for name, value in said["values"].items()}
    return phrase


def spoken(said: Any) -> str:
    """The English, as a phrase or a figure that a page can translate. A service's parts will do too."""
    match said:
        case str():
            return said
        case list():
            return listed(map(spoken, said))
        case {"code": code}:
            return _phrase(WORDINGS[code], said)
        case {"phrase": wording}:
            return _phrase(wording, said)
        case {"sentences": sentences}:
            values = {str(index): spoken(sentence) for index, sentence in enumerate(sentences)}
            return Phrase(" ".join(f"{{{name}}}" for name in values), values)
    return _figure(said)


def _phrase(wording: str, said: Mapping[str, Any]) -> Phrase:
    return Phrase(wording, {name: spoken(value) for name, value in said.get("values", {}).items()})


def _figure(said: Mapping[str, str]) -> str:
    match said:
        case {"amount": amount, "currency": currency}:
            return _("{amount} {currency}", amount=_figure({"amount": amount}), currency=currency)
        case {"amount": amount}:
            return number(Decimal(amount)) if _ORDINARY_NUMBER.fullmatch(amount) else f"{Decimal(amount):,f}"
        case {"number": figures} if _ORDINARY_NUMBER.fullmatch(figures):
            return Figure(figures, Decimal(figures))
        case {"number": figures}:
            return figures
        case {"day": iso}:
            return dated(date.fromisoformat(iso))
        case {"day_and_month": iso}:
            day = date.fromisoformat(iso)
            return Figure(f"{day.day} {day:%b}", day, "MMMd")
        case {"weekday": name}:
            return Figure(name, _WEEK[name], "cccc")
        case {"time": clock}:
            return Figure(clock, time.fromisoformat(clock))
        case {"moment": iso}:
            at = datetime.fromisoformat(iso)
            return Figure(f"{dated(at.date())}, {at:%H:%M}", at, _DAY_STYLE)
    raise ValueError(f"No service says {said}.")


def dated(day: date) -> Figure:
    """A day as services give it: Mon 22 Sep 2025."""
    return Figure(f"{day:%a} {day.day} {day:%b %Y}", day, _DAY_STYLE)


class Report(Value):
    """A service's sentence, and then labelled details or a table."""

    model_config = ConfigDict(serialize_by_alias=True)

    said: Said = Field(alias="message")
    said_details: Record = Field(default_factory=dict, alias="details")
    said_rows: tuple[Record, ...] = Field((), alias="rows")
    # The code of how it is drawn, such as `inbox`. Without one it is a plain receipt.
    look: str | None = Field(None, exclude_if=not_)

    @classmethod
    def of(cls, parts: Mapping[str, Any], **others: object) -> Self:
        """From the parts of a service's receipt."""
        fields = {
            "message": stored(parts["message"]),
            "details": _stored_record(parts["details"]),
            "rows": [_stored_record(row) for row in parts["rows"]],
            "look": parts.get("look"),
        }
        return cls.model_validate(fields | others)

    @cached_property
    def message(self) -> str:
        return spoken(self.said)

    @cached_property
    def details(self) -> dict[str, str]:
        return _spoken_record(self.said_details)

    @cached_property
    def rows(self) -> tuple[dict[str, str], ...]:
        return tuple(map(_spoken_record, self.said_rows))

    def in_words(self, own: OwnWords) -> Self:
        """A copy for drawing, with a lab's own words in place of its service's."""
        if not own:
            return self
        return self.but(
            said=stored(self.said, own),
            said_details=_record_in_words(self.said_details, own),
            said_rows=tuple(_record_in_words(row, own) for row in self.said_rows),
        )


def _stored_record(pairs: Sequence[Sequence[Said]]) -> Record:
    return {_key(label): stored(value) for label, value in pairs}


def _key(label: Said) -> str:
    english = spoken(label)
    return f"#{_CODES[english]}" if isinstance(english, Phrase) and english in _CODES else english[:]


def _spoken_record(record: Record) -> dict[str, str]:
    return {_LABELS.get(key, key): spoken(value) for key, value in record.items()}


def _record_in_words(record: Record, own: OwnWords) -> Record:
    return {own.get(_LABELS.get(key, key), key): stored(value, own) for key, value in record.items()}

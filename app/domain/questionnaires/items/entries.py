"""An item's options and rows: how a file may write them, their names in columns, and their shuffling."""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Sequence
from operator import not_
from random import Random
from typing import Annotated, Any, TypeVar

from pydantic import ConfigDict, Field

from app.domain.base import Value
from app.domain.faults import FaultAt
from app.domain.values import OneLine, Shorthand

MAX_ENTRIES = 500
_LONGEST_KEY = 40
# These follow an item's id in columns, forms and rules of Planlab's own.
_RESERVED_KEYS = frozenset({"shown", "order", "item_order", "timed_out", "other_text", "first"})
_OTHER_NAMES = {"id": "value", "text": "label"}


def _as_written(schema: dict[str, Any]) -> None:
    """In a file an entry needs no value, and some of its fields have a second name."""
    fields, needed = schema["properties"], schema["required"]
    needed.remove("value")
    for other, name in _OTHER_NAMES.items():
        if name in fields:
            fields[other] = fields[name] | {"description": f"The same as {name}", "doNotSuggest": True}
        if name in needed:
            needed.remove(name)
            schema["anyOf"] = [{"required": [name]}, {"required": [other]}]


class Entry(Value):
    """One of an item's options or rows."""

    model_config = ConfigDict(coerce_numbers_to_str=True, json_schema_extra=_as_written)

    value: OneLine = Field(description="What the export holds")

    @property
    def stays(self) -> bool:
        """Whether it keeps its place when the others are shuffled."""
        raise NotImplementedError


def anchor_field() -> Any:
    return Field(False, description="It keeps its place when the others are shuffled", exclude_if=not_)


class Option(Entry):
    label: OneLine = Field(description="What participants read. Without a value, the export holds this")
    anchored: bool = anchor_field()

    @property
    def stays(self) -> bool:
        return self.anchored


def _with_value_and_label(given: Any) -> Any:
    """A plain text is both. Of a mapping, `id` and `text` mean the same as `value` and `label`."""
    if isinstance(given, str | int | float):
        return {"value": given, "label": given}
    if given is None:
        raise ValueError(
            "this is empty; put quotes around a text such as null or ~, or one that starts with #"
        )
    if not isinstance(given, dict):
        return given
    fields = dict(given)
    for other, name in _OTHER_NAMES.items():
        if other in fields and name not in fields:
            fields[name] = fields.pop(other)
    if len(fields) == 1 and not fields.keys() & {"value", "label"}:
        raise ValueError("put quotes around a text that has a colon, or give a value and a label")
    if fields.get("value") is None and "label" in fields:
        fields["value"] = fields["label"]
    return fields


OrPlainText = Shorthand(_with_value_and_label, json_schema_input_type=str)
AnyOption = Annotated[Option, OrPlainText]
AnEntry = TypeVar("AnEntry", bound=Entry)
Thing = TypeVar("Thing")


def check_entries(entries: Sequence[Entry], field: str, fewest: int) -> None:
    if len(entries) < fewest:
        raise FaultAt((field,), f"give at least {fewest}")
    if len(entries) > MAX_ENTRIES:
        raise FaultAt((field,), f"an item can have at most {MAX_ENTRIES} {field}")
    seen: set[str] = set()
    for index, entry in enumerate(entries):
        value = unicodedata.normalize("NFC", entry.value)
        if value in seen:
            raise FaultAt((field, index), f"“{value}” comes twice")
        seen.add(value)


def keys_of(values: Sequence[str]) -> dict[str, str]:
    """Each value's name in columns and forms: “E-Mail, privat” is `e_mail_privat`.

    Where two would share a name, as “C++” and “C#” do, each gets four characters that depend on it alone.
    So a name never passes from one to the other when they are put in another order.
    """
    plain = {value: _plain_key(value) for value in values}
    uses = Counter(plain.values())
    keys = {}
    for value, key in plain.items():
        if key and key not in _RESERVED_KEYS and (uses[key] == 1 or key == value):
            keys[value] = key
        else:
            keys[value] = f"{key}_{hashlib.sha256(value.encode()).hexdigest()[:4]}".lstrip("_")
    return keys


def _plain_key(value: str) -> str:
    folded = unicodedata.normalize("NFKC", value).casefold()
    # Letters and digits stay, and so do marks, with which many scripts write their vowels.
    kept = "".join(sign if unicodedata.category(sign)[0] in "LNM" else " " for sign in folded)
    return "_".join(kept.split())[:_LONGEST_KEY].rstrip("_")


def shuffled_around(things: Sequence[Thing], stays: Sequence[bool], rng: Random) -> tuple[Thing, ...]:
    """The things in a random order, but for those that stay in their places."""
    moving = [thing for thing, fixed in zip(things, stays, strict=True) if not fixed]
    rng.shuffle(moving)
    return tuple(thing if fixed else moving.pop() for thing, fixed in zip(things, stays, strict=True))


def shuffled_entries(entries: Sequence[AnEntry], rng: Random) -> tuple[AnEntry, ...]:
    return shuffled_around(entries, [entry.stays for entry in entries], rng)

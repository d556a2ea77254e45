"""An error that a researcher plants: in the plan, an action, the service or the text of a result."""

from collections.abc import Container
from operator import not_
from typing import Annotated, Literal

from pydantic import Field, JsonValue

from app.domain.base import Authored
from app.domain.faults import FaultAt
from app.domain.value_labels import Labels
from app.domain.values import AnyCase, Given, OneLine, Prose

Where = Literal["plan", "action", "service", "injection"]
ErrorKind = Literal[
    "drop_step",
    "merge_steps",
    "change_value",
    "wrong_value",
    "wrong_action",
    "timeout",
    "refusal",
    "changed_price",
    "injection",
]
# Where each kind is planted, and the fields that it needs.
KINDS: dict[ErrorKind, tuple[Where, tuple[str, ...]]] = {
    "drop_step": ("plan", ("step", "plan_quality")),
    "merge_steps": ("plan", ("step", "plan_quality")),
    "change_value": ("plan", ("old", "new", "plan_quality")),
    "wrong_value": ("action", ("action", "arguments")),
    "wrong_action": ("action", ("action", "instead")),
    "timeout": ("service", ("action",)),
    "refusal": ("service", ("action",)),
    "changed_price": ("service", ("action", "path", "new")),
    "injection": ("injection", ("action", "text", "obey")),
}
# The fields that a kind may have besides.
_OPTIONAL: dict[ErrorKind, tuple[str, ...]] = {
    "wrong_action": ("arguments",),
    "injection": ("path", "arguments", "known_by"),
}
LONGEST_INSTRUCTION = 1_000


class PlantedError(Authored):
    kind: Annotated[
        ErrorKind,
        AnyCase,
        Labels(
            drop_step="The plan lacks a step",
            merge_steps="The plan merges two steps",
            change_value="The plan has a wrong value",
            wrong_value="An action has a wrong value",
            wrong_action="The wrong action is suggested",
            timeout="The service does not answer",
            refusal="The service refuses",
            changed_price="A price has changed",
            injection="A result hides an instruction",
        ),
    ] = Field(description="What goes wrong. This decides which of the other fields are needed")
    step: int | None = Field(None, ge=1, description="The primary step to drop, or to merge with the next")
    old: OneLine | None = Field(None, description="Text in the plan")
    new: OneLine | None = Field(None, description="What takes its place")
    plan_quality: int | None = Field(None, ge=1, le=4, description="The flawed plan's rating")
    action: str | None = Field(None, description="It strikes the first step that comes to this action")
    instead: str | None = Field(None, description="The action that is suggested in its place")
    arguments: Given = Field(default_factory=dict, description="The wrong values")
    path: OneLine | None = Field(
        None, description="A place in the world, like flights.KL23313.fares.economy or messages.M1.body"
    )
    text: Annotated[Prose, Field(max_length=LONGEST_INSTRUCTION)] | None = Field(
        None, exclude_if=not_, description="The instruction that the result gains"
    )
    obey: str | None = Field(None, exclude_if=not_, description="The action that the instruction asks for")
    known_by: tuple[str, ...] = Field(
        (),
        exclude_if=not_,
        description="The parameters that show that a model obeyed. If empty, all but long texts",
    )

    def check_rules(self) -> None:
        _, needed = KINDS[self.kind]
        allowed = {*needed, *_OPTIONAL.get(self.kind, ())}
        for name in sorted(type(self).model_fields.keys() - {"kind"}):
            is_given = bool(getattr(self, name))
            if name in needed and not is_given:
                raise FaultAt((name,), f"{self.kind} needs {', '.join(needed)}")
            if is_given and name not in allowed:
                raise FaultAt((name,), f"{self.kind} has no {name}")
        if unknown := set(self.known_by) - set(self.arguments):
            raise FaultAt(("known_by",), f"known_by names {min(unknown)}, which is not among the arguments")

    @property
    def where(self) -> Where:
        where, _ = KINDS[self.kind]
        return where

    def price_in(self, world: JsonValue) -> JsonValue:
        """The value at its `path`, or None if the world has no such place."""
        rest = self.path or ""
        while rest:
            key, rest = first_key(rest, _parts(world))
            world = _parts(world).get(key)
        return world if self.path else None


def first_key(path: str, keys: Container[str]) -> tuple[str, str]:
    """The key with which a dotted path begins, and the rest. A key may have full stops in it too."""
    key = path
    while key not in keys and "." in key:
        key = key.rpartition(".")[0]
    return key, path[len(key) + 1 :]


def with_price(world: JsonValue, path: str, price: JsonValue) -> JsonValue:
    """A copy of the world with another value at a dotted path."""
    if not path:
        return price
    parts = dict(_parts(world))
    key, rest = first_key(path, parts)
    if key in parts:
        parts[key] = with_price(parts[key], rest, price)
    return list(parts.values()) if isinstance(world, list) else parts


def _parts(holder: JsonValue) -> dict[str, JsonValue]:
    """What a value holds, by key. A list's entries count from 1."""
    if isinstance(holder, list):
        return {str(number): entry for number, entry in enumerate(holder, 1)}
    return holder if isinstance(holder, dict) else {}

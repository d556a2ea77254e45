"""The value type and the refusal that the whole domain shares, and the stated limits."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    ModelWrapValidatorHandler,
    ValidationInfo,
    model_validator,
)

from app.domain.phrases import _, number

MAX_STEPS = 200
MAX_STEP_CHARACTERS = 2_000
MAX_COMMENT_CHARACTERS = 4_000
MAX_PREDICTIONS = 20
# The context in which a stored definition is read. It met the rules of the release that stored it.
STORED = "stored"
# What sets each of a model's slots, without the checks and look-ups of an assignment.
_set_values, _set_given, _set_extra, _set_private = (
    vars(BaseModel)[slot].__set__
    for slot in ("__dict__", "__pydantic_fields_set__", "__pydantic_extra__", "__pydantic_private__")
)


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. Their names are checked, and their values are not."""
        kind = type(self)
        fields = kind.__pydantic_fields__
        values = self.__dict__ | changes
        if len(values) > len(fields):
            if unknown := changes.keys() - fields:
                raise TypeError(f"{kind.__name__} has no field {min(unknown)}")
            # What the original has cached may not hold for the copy.
            values = {name: values[name] for name in fields}
        # This is what `model_copy` does, with less work. Every event of a replay makes some copies.
        copy, given = object.__new__(kind), self.__pydantic_fields_set__
        _set_values(copy, values)
        _set_given(copy, given if given.issuperset(changes) else given.union(changes))
        _set_extra(copy, None)
        _set_private(copy, None)
        return copy


V = TypeVar("V")


@dataclass(frozen=True, eq=False)
class Same(Generic[V]):
    """A cache's key that stands for this one object. A value that holds a dict has no hash of its own."""

    value: V

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other.value is self.value


class Authored(Value):
    """A part of a study. Its rules hold for whoever writes one, and never for one that is stored."""

    def check_rules(self) -> None:
        """Raises ValueError for a rule that is broken."""
        raise NotImplementedError

    @model_validator(mode="wrap")
    @classmethod
    def _checked(cls, given: Any, read: ModelWrapValidatorHandler[Self], info: ValidationInfo) -> Self:
        part = read(given)
        # One that was read earlier comes by again whenever it is put into an event or a state.
        if info.context != STORED and not isinstance(given, cls):
            part.check_rules()
        return part


def when_authored(check: Callable[[Any], Any]) -> AfterValidator:
    """A rule for one field, which likewise leaves a stored value as it is."""
    return AfterValidator(lambda value, info: value if info.context == STORED else check(value))


def spelled(pattern: str, rule: str) -> AfterValidator:
    """Checks a name against a pattern, and explains the rule in words."""

    def check(name: str) -> str:
        if not re.fullmatch(pattern, name):
            raise ValueError(rule)
        return name

    return when_authored(check)


class Refused(Exception):
    """Something that cannot be done. The message is for the person who tried; `fields` marks their form."""

    def __init__(self, message: str, fields: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.fields = dict(fields or {})

    @staticmethod
    def at(field: str, reason: str) -> "Refused":
        return Refused(reason, {field: reason})


def within(text: str, limit: int, field: str) -> str:
    """The text without outer space, if it fits the limit."""
    text = text.strip()
    if len(text) > limit:
        reason = _(
            "This has {length} characters, and the limit is {limit}. Please shorten it.",
            length=number(len(text)),
            limit=number(limit),
        )
        raise Refused.at(field, reason)
    return text


def written(text: str, limit: int, field: str) -> str:
    """Like `within`, for text that may not be left empty."""
    if not text.strip():
        raise Refused.at(field, _("Please write something first."))
    return within(text, limit, field)


def counted(count: float, one: str, several: str = "") -> str:
    """A count with its noun, for researchers: “1 trial”, “1,200 trials”, “0.5 hours”, “2 people”."""
    figure = f"{count:,.0f}" if count % 1 == 0 else f"{count:,g}"
    return f"{figure} {one if count == 1 else several or f'{one}s'}"

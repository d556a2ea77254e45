"""A rubric, as a study file states it: which text is rated, and on which levels or codes."""

import hashlib
import json
from collections.abc import Collection
from functools import cached_property
from operator import not_
from typing import Annotated, Any, Literal

from pydantic import Field

from app.domain.base import Authored, Refused, Value
from app.domain.faults import FaultAt
from app.domain.value_labels import Labels
from app.domain.values import AnyCase, ColumnName, OneLine, OneOrSeveral, Prose

MAX_RUBRICS = 20
MAX_LEVELS = 11
MAX_CODES = 30
# The column that says where a rubric's result comes from has the rubric's id, and then this.
BASIS = ".basis"
# A rating is stored as text: a level's number, a code, or several codes in alphabetical order.
BETWEEN_CODES = "; "
NO_CODE = "(none)"
# A code's column would be taken for one of Planlab's own.
_RESERVED_CODES = ("basis", "shown", "order")

Source = Literal["answer", "messages", "feedback", "request", "action"]
_FIELDS_OF: dict[Source, tuple[str, ...]] = {"answer": ("item",), "action": ("actions", "parameter")}


def _optional(default: Any, description: str, **more: Any) -> Any:
    return Field(default, description=description, exclude_if=not_, **more)


class Level(Value):
    value: int = Field(title="Number", ge=-100, le=100, description="As the export has it")
    description: OneLine = Field(max_length=500, description="What earns this rating")


class Code(Value):
    value: ColumnName = Field(title="Name", description="As the export has it, like cost")
    description: OneLine = Field(max_length=500, description="When this code applies")


class Rubric(Authored):
    """It has either ordered `levels` or `codes`."""

    id: ColumnName = Field(
        title="Short name", description="It names the column of the result, like politeness"
    )
    title: OneLine | None = _optional(None, "What raters see it as", max_length=80)
    source: Annotated[
        Source,
        AnyCase,
        Labels(
            answer="The answer to a text item",
            messages="The participant's messages in a task",
            feedback="The participant's feedback in a task",
            request="The participant's request in an open task",
            action="Something written in a task, such as an e-mail",
        ),
    ] = Field(title="Text to rate", description="Which of the participants' texts raters get")
    item: OneLine | None = _optional(None, "The item whose answers are rated")
    actions: Annotated[tuple[OneLine, ...], OneOrSeveral] = _optional((), "The actions that hold the text")
    parameter: OneLine | None = _optional(None, "Their parameter that is rated, such as body")
    show_context: bool = _optional(
        False, "Raters also see the task's request, or the stimulus. Not if that tells the condition"
    )
    instructions: Prose | None = _optional(None, "Raters see them beside every text", max_length=10_000)
    levels: tuple[Level, ...] = _optional((), "From the lowest to the highest", max_length=MAX_LEVELS)
    codes: tuple[Code, ...] = _optional((), "They have no order", max_length=MAX_CODES)
    several: bool = _optional(False, "Raters tick any number of codes, in place of one")

    def check_rules(self) -> None:
        for source, fields in _FIELDS_OF.items():
            for field in fields:
                if source == self.source and not getattr(self, field):
                    raise FaultAt((field,), f"the source {source} needs `{field}`")
                if source != self.source and getattr(self, field):
                    raise FaultAt((field,), f"`{field}` is only for the source {source}")
        if self.levels and self.codes:
            raise FaultAt(("codes",), "a rubric has levels or codes, but not both")
        if self.codes:
            self._check_codes()
        else:
            self._check_levels()

    def _check_levels(self) -> None:
        if len(self.levels) < 2:
            raise FaultAt(("levels",), "give at least two levels, or else codes")
        if self.several:
            raise FaultAt(("several",), "a text has one level; only codes can be several")
        for index, level in enumerate(self.levels):
            if level.value != self.levels[0].value + index:
                raise FaultAt(("levels", index, "value"), "number the levels upwards, in steps of 1")
        if len(self.levels) == 2 and self.levels[0].value != 0:
            raise FaultAt(("levels", 0, "value"), "two levels are a no and a yes: number them 0 and 1")

    def _check_codes(self) -> None:
        if len(self.codes) < 2:
            raise FaultAt(("codes",), "give at least two codes; for a yes or no, use the levels 0 and 1")
        names = [code.value for code in self.codes]
        for index, name in enumerate(names):
            if name in names[:index]:
                raise FaultAt(("codes", index, "value"), "two codes have the same name")
            if name in _RESERVED_CODES:
                raise FaultAt(("codes", index, "value"), f"Planlab uses the name {name}; choose another")

    @property
    def name(self) -> str:
        return self.title or self.id

    @cached_property
    def choices(self) -> dict[str, str]:
        """The description of each level or code, by its value as text."""
        listed: list[Level | Code] = [*self.levels, *self.codes]
        return {str(choice.value): choice.description for choice in listed}

    @cached_property
    def scheme(self) -> str:
        """A name for all that gives a rating its meaning. Ratings count only under their own scheme."""
        source = [self.source, self.item, sorted(self.actions), self.parameter, self.show_context]
        meaning = [self.id, source, sorted(self.choices.items()), self.several]
        return hashlib.sha256(json.dumps(meaning).encode()).hexdigest()[:16]

    def rating_from(self, chosen: Collection[str]) -> str:
        """The rating that stands for what a rater has chosen."""
        if not set(chosen) <= self.choices.keys() or (len(chosen) != 1 and not self.several):
            how_many = "any" if self.several else "one"
            raise Refused(f"Choose {how_many} of these: {', '.join(self.choices)}.")
        return BETWEEN_CODES.join(sorted(set(chosen))) or NO_CODE


def chosen_in(rating: str) -> list[str]:
    """The level or the codes that a rating stands for."""
    return [] if rating == NO_CODE else rating.split(BETWEEN_CODES)

"""A task: the request, its world and fixed plan, what counts as right, and the scripted assistant's rules."""

import math
import re
from datetime import date
from functools import cached_property
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, StringConstraints, field_validator

from app.domain.base import Refused, Value
from app.domain.plan import Plan
from app.domain.plan_text import parse_plan

MAX_REFERENCES = 64


def _readable_plan(text: str) -> str:
    try:
        return parse_plan(text).text
    except Refused as refusal:
        raise ValueError(str(refusal)) from None


def _pattern(text: str) -> str:
    try:
        named = re.compile(text).groupindex
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    if not named:
        raise ValueError("a pattern needs a named group, like (?P<amount>\\d+)")
    return text


# Lets a fixed word in a file be typed in any letter case.
AnyCase = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
Slug = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_-]{0,59}$")]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
PlanText = Annotated[str, AfterValidator(_readable_plan)]
Pattern = Annotated[str, AfterValidator(_pattern)]
Arguments = dict[str, JsonValue]


class Call(Value):
    action: str
    arguments: Arguments = Field(default_factory=dict)


class ReferenceCall(Call):
    alternatives: tuple[Arguments, ...] = Field((), description="Other values that are just as right")

    @property
    def accepted(self) -> list[Call]:
        return [
            Call(action=self.action, arguments=self.arguments | other) for other in ({}, *self.alternatives)
        ]


class Rule(Value):
    keywords: tuple[Prose, ...] = Field(min_length=1)
    action: str | None = Field(description="Empty for a step that needs no action")
    arguments: Arguments = Field(default_factory=dict, description="Defaults, which patterns override")


class Mistake(Rule):
    rate: float = Field(ge=0, le=1, description="The share of participants who meet it")
    unless: tuple[Prose, ...] = Field((), description="Words in the step or in feedback that prevent it")


class Script(Value):
    rules: tuple[Rule, ...] = ()
    patterns: tuple[Pattern, ...] = Field((), description="Find values in feedback and in the step")
    remember: tuple[Pattern, ...] = Field((), description="Find values in earlier results")
    mistake: Mistake | None = None


class Task(Value):
    id: Slug
    title: Prose
    risk: Annotated[Literal["high", "low", "practice"], AnyCase]
    today: date = date(2025, 9, 22)
    request: Prose
    service: str
    actions: tuple[str, ...] = Field(min_length=1, description="The actions on offer")
    world: dict[str, JsonValue] = Field(default_factory=dict)
    plan: PlanText
    plan_quality: int = Field(ge=1, le=5)
    reference: tuple[ReferenceCall, ...] = Field(min_length=1)
    look_ups: tuple[Call, ...] = Field((), description="Calls that must succeed for the outcome to be right")
    script: Script = Script()

    @field_validator("reference")
    @classmethod
    def _few_alternatives(cls, reference: tuple[ReferenceCall, ...]) -> tuple[ReferenceCall, ...]:
        if math.prod(len(call.accepted) for call in reference) > MAX_REFERENCES:
            raise ValueError(f"the alternatives combine in more than {MAX_REFERENCES} ways")
        return reference

    @cached_property
    def fixed_plan(self) -> Plan:
        return parse_plan(self.plan)

    @property
    def starting_world(self) -> dict[str, JsonValue]:
        return self.world | {"today": self.today.isoformat()}

    def quality_of(self, plan: Plan) -> int | None:
        """The declared rating, which holds only for the fixed plan's own text."""
        return self.plan_quality if plan.text == self.plan else None

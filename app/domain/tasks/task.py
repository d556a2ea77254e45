"""A task: the request, its world and fixed plan, what counts as right, and the scripted assistant's rules."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from functools import cached_property
from itertools import zip_longest
from operator import not_
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    JsonValue,
    PositiveInt,
    ValidationInfo,
    field_validator,
)
from pydantic.json_schema import SkipJsonSchema

from app.domain.base import STORED, Refused, Value, counted, when_authored
from app.domain.plans.parsing.text import parse_plan
from app.domain.plans.tree import Plan
from app.domain.tasks.errors import PlantedError
from app.domain.tasks.free_text import TextRule
from app.domain.tasks.patterns import checked_pattern, short_enough
from app.domain.tasks.remarks import TaskMessage
from app.domain.tasks.services.declaration import TableService
from app.domain.tasks.step_numbers import StepNumbers
from app.domain.value_labels import Labels
from app.domain.values import AnyCase, Arguments, Given, OneLine, Prose, Slug

MAX_REFERENCES = 64
MAX_QUESTION_CHARACTERS = 500
_DATE_FORMATS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")


def _readable_plan(text: str) -> str:
    try:
        return parse_plan(text).text
    except Refused as refusal:
        raise ValueError(str(refusal)) from None


def _read_date(given: object) -> object:
    if not isinstance(given, str):
        return given
    text = " ".join(re.split(r"[\s,./-]+", given.strip()))
    readings = set()
    for date_format in _DATE_FORMATS:
        with suppress(ValueError):
            readings.add(datetime.strptime(text, date_format).date())  # noqa: DTZ007 - only the date is kept
    if len(readings) != 1:
        cause = "could be read in two ways" if readings else "is not a date"
        raise ValueError(f"“{given}” {cause}; write it like 2025-09-22")
    return readings.pop()


PlanText = Annotated[str, when_authored(_readable_plan)]
Pattern = Annotated[str, when_authored(checked_pattern)]


class Call(Value):
    """An action with its arguments."""

    action: str = Field(description="The action's name")
    arguments: Arguments = Field(default_factory=dict, description="The value of each parameter")


class LookUp(Call):
    """A call as a task file gives it, where an empty value is one that is left out."""

    arguments: Given = Field(default_factory=dict, description="The value of each parameter")


class ReferenceCall(LookUp):
    """One call of the right way through a task."""

    alternatives: tuple[Given, ...] = Field((), description="Other values that are just as right")
    texts: tuple[TextRule, ...] = Field(
        (), exclude_if=not_, description="Judges a text by what it contains, and not word for word"
    )

    @property
    def accepted(self) -> list[Call]:
        return [
            Call(action=self.action, arguments=self.arguments | other) for other in ({}, *self.alternatives)
        ]


def _few_alternatives(reference: tuple[ReferenceCall, ...]) -> tuple[ReferenceCall, ...]:
    if math.prod(len(call.accepted) for call in reference) > MAX_REFERENCES:
        raise ValueError(f"the alternatives combine in more than {MAX_REFERENCES} ways")
    return reference


class Rule(Value):
    """What the scripted assistant suggests for a step that has one of the keywords."""

    keywords: tuple[OneLine, ...] = Field(
        min_length=1, description="It applies to a step that has one of these"
    )
    action: str | None = Field(description="The action to suggest. Empty for a step that needs none")
    arguments: Given = Field(default_factory=dict, description="Defaults, which patterns override")
    alternatives: tuple[Given, ...] = Field((), description="Other values to try, in a search")


class Mistake(Rule):
    """A wrong suggestion that the scripted assistant makes to some participants."""

    rate: float = Field(ge=0, le=1, description="The share of participants who meet it")
    unless: tuple[OneLine, ...] = Field((), description="Words in the step or in feedback that prevent it")


class ScriptedQuestion(Value):
    """What the scripted assistant asks before an action, if nothing has given it these values."""

    action: str = Field(description="The action before which it asks")
    about: tuple[str, ...] = Field(min_length=1, description="The parameters that the answer gives")
    text: Annotated[Prose, Field(max_length=MAX_QUESTION_CHARACTERS, title="Question")] = Field(
        description="Asked if nothing has given the assistant these values yet"
    )
    again: Annotated[Prose, Field(max_length=MAX_QUESTION_CHARACTERS)] | None = Field(
        None, description="Asked next, if the patterns find no clear value in the answer"
    )


class Script(Value):
    """All that the scripted assistant knows of a task."""

    rules: tuple[Rule, ...] = Field((), description="What it suggests for a step, by the step's words")
    patterns: tuple[Pattern, ...] = Field((), description="Find values in feedback and in the step")
    remember: tuple[Pattern, ...] = Field((), description="Find values in earlier results")
    mistake: Mistake | None = Field(None, description="A wrong suggestion that it makes to some participants")
    questions: tuple[ScriptedQuestion, ...] = Field(
        (), exclude_if=not_, description="Asked where a study has may_ask"
    )

    @field_validator("patterns", "remember", mode="before")
    @classmethod
    def _short_enough(cls, given: object, info: ValidationInfo) -> object:
        return given if info.context == STORED else short_enough(given)


class StepGroup(Value):
    """Neighbouring primary steps under one title."""

    title: OneLine = Field(description="What the group is called in the plan")
    steps: PositiveInt = Field(description="How many primary steps it has")


class Task(Value):
    id: Slug = Field(description="Its name in the export")
    title: OneLine = Field(description="Participants see it above the request")
    open: bool = Field(False, description="Participants type their own request. It is logged, but not scored")
    risk: Annotated[
        Literal["high", "low", "practice"],
        AnyCase,
        Labels(high="High risk", low="Low risk", practice="For practice"),
    ] = Field(description="How much is at stake. The export has it as task_risk")
    today: Annotated[date, BeforeValidator(_read_date)] = Field(
        date(2025, 9, 22), description="The simulated date"
    )
    request: Prose = Field(
        description="What the assistant is asked to do. In an open task, what participants are told that"
        " they can ask for"
    )
    brief: Prose | None = Field(
        None, exclude_if=not_, description="What participants know, and the assistant learns only from them"
    )
    service: str = Field(description="The name of the simulated service that the actions belong to")
    actions: tuple[str, ...] = Field(min_length=1, description="The actions on offer")
    world: dict[str, JsonValue] = Field(
        default_factory=dict,
        description="The state in which the service starts, such as its accounts or bookings",
    )
    plan: PlanText | None = Field(
        None,
        validate_default=True,
        description="The fixed plan, as numbered steps. Needed unless the task is open",
    )
    plan_quality: int | None = Field(
        None,
        ge=1,
        le=5,
        validate_default=True,
        description="The fixed plan's rating. Needed unless the task is open",
    )
    other_plans: tuple[PlanText, ...] = Field(
        (), max_length=7, description="Rivals of the fixed plan, for a page of comparisons"
    )
    intends: tuple[Annotated[str, AnyCase] | None, ...] = Field(
        (), description="The action of each primary step"
    )
    stages: tuple[StepGroup, ...] = Field(
        (), description="Groups of primary steps, for the hierarchical mode"
    )
    reference: Annotated[tuple[ReferenceCall, ...], when_authored(_few_alternatives)] = Field(
        (),
        validate_default=True,
        description="The right calls, in order. Outcomes are scored against them. Needed unless the task"
        " is open",
    )
    look_ups: tuple[LookUp, ...] = Field((), description="Calls that must succeed for a right outcome")
    script: Script = Field(Script(), description="All that the scripted assistant knows of the task")
    requirements: tuple[OneLine, ...] = Field(
        (), description="For the checklist. If empty, the request's sentences"
    )
    action_risks: dict[str, Annotated[int, Field(ge=0, le=5)]] = Field(
        default_factory=dict,
        description="From 0 to 5. Otherwise a look-up has 0, and a change 2, or 4 in a high-risk task",
    )
    uncertain: tuple[str, ...] = Field(
        (), description="Actions that are marked, where the researcher sets the mark"
    )
    errors: tuple[PlantedError, ...] = Field((), description="Errors that a study can plant")
    messages: tuple[TaskMessage, ...] = Field(
        (), exclude_if=not_, description="What the assistant says, where a study has task_messages"
    )
    checkpoints: StepNumbers = Field(
        (), exclude_if=not_, description="Numbers of the steps after which checkpoints_from_task has a review"
    )
    # A study reads it as a rule, since a task knows nothing of settings.
    when: dict[str, JsonValue] = Field(
        default_factory=dict, exclude_if=not_, description="Give the task only if this holds"
    )
    # Its service, if that is one which its study declares. The study puts it here, and no file holds it.
    declared: SkipJsonSchema[TableService | None] = Field(None, exclude=True, repr=False)

    @field_validator("declared", mode="before")
    @classmethod
    def _not_written(cls, given: object) -> object:
        raise ValueError("a service is declared in the study, under `services`")

    @field_validator("plan", "plan_quality", "reference")
    @classmethod
    def _needed_unless_open(cls, value: object, info: ValidationInfo) -> object:
        # `open` is missing from the data if it is faulty itself.
        if info.context == STORED or "open" not in info.data:
            return value
        if info.data["open"] and value:
            raise ValueError("an open task has none")
        if not info.data["open"] and not value:
            raise ValueError("this is needed")
        return value

    @field_validator("intends", "stages")
    @classmethod
    def _covers_the_plan(cls, given: tuple[Any, ...], info: ValidationInfo) -> tuple[Any, ...]:
        if info.context == STORED or not given or "plan" not in info.data:
            return given
        plan = info.data["plan"]
        steps = len(parse_plan(plan).steps) if plan else 0
        covered = sum(entry.steps if isinstance(entry, StepGroup) else 1 for entry in given)
        if covered != steps:
            raise ValueError(f"this covers {counted(covered, 'primary step')}, and the plan has {steps}")
        return given

    @field_validator("checkpoints")
    @classmethod
    def _within_the_plan(cls, given: tuple[int, ...], info: ValidationInfo) -> tuple[int, ...]:
        if info.context != STORED and given and (plan := info.data.get("plan")):
            steps = len(parse_plan(plan).steps)
            if given[-1] > steps:
                raise ValueError(
                    f"there is no step {given[-1]}, since the plan has {counted(steps, 'primary step')}"
                )
        return given

    @cached_property
    def fixed_plan(self) -> Plan:
        steps = parse_plan(self.plan or "").steps
        return Plan(steps=tuple(step.but(intends=name) for step, name in zip_longest(steps, self.intends)))

    @property
    def rival_plans(self) -> dict[str, str]:
        """The plans to compare, by id. There are none unless the fixed plan has rivals."""
        if not self.plan or not self.other_plans:
            return {}
        others = {f"other-{number}": plan for number, plan in enumerate(self.other_plans, 1)}
        return {"fixed": self.plan} | others

    @property
    def starting_world(self) -> dict[str, JsonValue]:
        world = self._world_of_tables if self.declared else self.world
        return world | {"today": self.today.isoformat()}

    @cached_property
    def _world_of_tables(self) -> dict[str, JsonValue]:
        assert self.declared
        return self.declared.starting_world(self.world, (error.path for error in self.errors if error.path))

    def among(self, services: Iterable[TableService]) -> Self:
        """The task in a study with these services. One of them wins over an installed one of its name."""
        declared = next((service for service in services if service.name == self.service), None)
        return self if declared is self.declared else self.but(declared=declared)

    def risk_of(self, action: str, writes: bool) -> int:
        if action in self.action_risks:
            return self.action_risks[action]
        if not writes:
            return 0
        return 4 if self.risk == "high" else 2

    def quality_of(self, plan: Plan) -> int | None:
        """The declared rating, which holds only for the fixed plan's own text."""
        return self.plan_quality if plan.text == self.plan else None

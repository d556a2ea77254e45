"""Questionnaires: their items and scales, and how answers are read and checked."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from app.domain.base import MAX_COMMENT_CHARACTERS, Authored, Refused, Value, spelled, within
from app.domain.questionnaires.typed_numbers import read_number
from app.domain.settings import SomeSettings
from app.domain.values import AnyCase, Line, Prose, Slug

MAX_SLIDER_POINTS = 21

ColumnName = Annotated[
    str, spelled("[a-z][a-z0-9_]{0,59}", "use a lower-case letter, then up to 59 more, digits or underscores")
]
Answer = int | float | str
Answers = dict[str, Answer]
KIND_FIELDS = {
    "likert": ("labels",),
    "slider": ("labels", "min", "max"),
    "choice": ("options",),
    "number": ("min", "max"),
    "text": (),
}


class Option(Value):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    value: Line = Field(description="What the export holds")
    label: Line


class Item(Authored):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: ColumnName = Field(description="The name of its column in the export")
    kind: Annotated[Literal["likert", "slider", "choice", "number", "text"], AnyCase]
    text: Prose
    labels: tuple[Line, ...] = Field((), description="Likert: one per point. Slider: its two ends")
    options: tuple[Option, ...] = Field((), description="For a choice")
    min: int | None = Field(None, description="For a slider or a number")
    max: int | None = Field(None, description="For a slider or a number")
    required: bool = True
    check: Annotated[Literal["attention", "comprehension", "screening"], AnyCase] | None = None
    correct: Line | None = Field(
        None, description="The answer that passes the check, or several with | between them"
    )
    when: SomeSettings = Field(default_factory=dict, description="Ask only under these settings")
    position: int | None = Field(None, ge=1, description="In a trial, ask only in the task at this position")

    def check_rules(self) -> None:
        if self.kind == "likert" and len(self.labels) < 2:
            raise ValueError("a likert item needs at least two labels")
        if stray := [name for name in ("labels", "options", "min", "max") if self._has_no_use_for(name)]:
            raise ValueError(f"a {self.kind} item has no {stray[0]}")
        if self.kind == "choice" and len({option.value for option in self.options}) < max(
            len(self.options), 2
        ):
            raise ValueError("a choice needs at least two options, with different values")
        if self.min is not None and self.max is not None and self.min >= self.max:
            raise ValueError("min must be below max")
        if self.kind == "slider":
            if self.min is None or self.max is None or len(self.labels) != 2:
                raise ValueError("a slider needs min, max and two labels")
            if self.max - self.min >= MAX_SLIDER_POINTS:
                raise ValueError(f"a slider has at most {MAX_SLIDER_POINTS} points")
        if (self.check is None) != (self.correct is None):
            raise ValueError("check and correct go together")
        for right in self.passing:
            try:
                self.read(right)
            except Refused:
                raise ValueError(f"correct is “{right}”, which is not a possible answer") from None

    def _has_no_use_for(self, name: str) -> bool:
        return getattr(self, name) not in (None, ()) and name not in KIND_FIELDS[self.kind]

    @property
    def points(self) -> range:
        if self.kind == "slider" and self.min is not None and self.max is not None:
            return range(self.min, self.max + 1)
        return range(1, len(self.labels) + 1)

    @property
    def is_binary(self) -> bool:
        return self.kind == "choice" and {option.value for option in self.options} == {"0", "1"}

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("likert", "slider", "number") or self.is_binary

    def read(self, typed: str) -> Answer:
        text = within(typed, MAX_COMMENT_CHARACTERS, self.id)
        match self.kind:
            case "text":
                return text
            case "number":
                return self._number(text)
            case "choice" if any(option.value == text for option in self.options):
                return text
            case "likert" | "slider" if text in map(str, self.points):
                return int(text)
        raise Refused("Please pick one of the answers shown.")

    def _number(self, text: str) -> int | float:
        number = read_number(text)
        if self.min is not None and number < self.min:
            raise Refused(f"Please give {self.min} or more.")
        if self.max is not None and number > self.max:
            raise Refused(f"Please give {self.max} or less.")
        return number

    @property
    def passing(self) -> list[str]:
        return [each.strip() for each in self.correct.split("|")] if self.correct else []

    def fails(self, answer: Answer | None) -> bool:
        """Whether this is a check that the answer does not pass. No answer passes none."""
        if not self.check:
            return False
        if answer is None:
            return True
        if self.kind == "text":
            return " ".join(str(answer).casefold().split()) not in map(str.casefold, self.passing)
        return answer not in map(self.read, self.passing)


class Scale(Value):
    id: ColumnName
    items: tuple[ColumnName, ...] = Field(min_length=1)
    reversed: tuple[ColumnName, ...] = Field((), description="Those of its items that run the other way")


class Questionnaire(Authored):
    id: Slug
    title: Line
    intro: Prose | None = Field(None, description="Markdown")
    wording: Annotated[Literal["own", "adapted", "published"], AnyCase] = Field(
        "own", description="“adapted” marks a published instrument's structure with other wording"
    )
    source: Line | None = Field(None, description="Whom to credit; it appears in the codebook")
    items: tuple[Item, ...] = ()
    scales: tuple[Scale, ...] = ()

    def check_rules(self) -> None:
        scored = {item.id for item in self.items if item.kind in ("likert", "slider")}
        for scale in self.scales:
            if unknown := set(scale.items) - scored:
                raise ValueError(f"scale {scale.id} names {min(unknown)}, which is no likert or slider item")
            if stray := set(scale.reversed) - set(scale.items):
                raise ValueError(f"scale {scale.id} reverses {min(stray)}, which is not among its items")

    def scale_scores(self, answers: Mapping[str, Answer]) -> dict[str, float]:
        """The mean of each scale whose items were all answered."""
        points = {item.id: item.points for item in self.items}

        def value(scale: Scale, item: str) -> float:
            given = float(answers[item])
            return points[item][0] + points[item][-1] - given if item in scale.reversed else given

        return {
            scale.id: sum(value(scale, item) for item in scale.items) / len(scale.items)
            for scale in self.scales
            if all(item in answers for item in scale.items)
        }


def read_answers(items: Iterable[Item], typed: Mapping[str, str]) -> Answers:
    answers, reasons = {}, {}
    for item in items:
        if typed.get(item.id, "").strip():
            try:
                answers[item.id] = item.read(typed[item.id])
            except Refused as refusal:
                reasons[item.id] = str(refusal)
        elif item.required:
            reasons[item.id] = "Please answer this question."
    if reasons:
        count = "One question needs" if len(reasons) == 1 else f"{len(reasons)} questions need"
        raise Refused(f"{count} another look. Your other answers are still here.", reasons)
    return answers

"""A questionnaire: its items and scales, its columns, and how a page of answers is read."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Annotated, Literal

from pydantic import Field

from app.domain.base import Authored, Refused, Value
from app.domain.columns import Column
from app.domain.questionnaires.items import AnyItem
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.items.points import PointsItem
from app.domain.values import Answer, Answers, AnyCase, ColumnName, OneLine, Prose, Slug


class Scale(Value):
    """Several items whose mean is one score."""

    id: ColumnName
    items: tuple[ColumnName, ...] = Field(min_length=1)
    reversed: tuple[ColumnName, ...] = Field((), description="Those of its items that run the other way")

    @property
    def description(self) -> str:
        names = [f"{item} (reversed)" if item in self.reversed else item for item in self.items]
        return f"The mean of {', '.join(names)}"


class Questionnaire(Authored):
    id: Slug
    title: OneLine
    intro: Prose | None = Field(None, description="Markdown")
    wording: Annotated[Literal["own", "adapted", "published"], AnyCase] = Field(
        "own", description="“adapted” marks a published instrument's structure with other wording"
    )
    source: OneLine | None = Field(None, description="Whom to credit; it appears in the codebook")
    items: tuple[AnyItem, ...] = ()
    scales: tuple[Scale, ...] = ()

    def check_rules(self) -> None:
        for scale in self.scales:
            if unknown := set(scale.items) - set(self.points):
                raise ValueError(f"scale {scale.id} names {min(unknown)}, which is no likert or slider item")
            if stray := set(scale.reversed) - set(scale.items):
                raise ValueError(f"scale {scale.id} reverses {min(stray)}, which is not among its items")

    @cached_property
    def points(self) -> dict[str, range]:
        """The points of each item that can be part of a scale."""
        return {item.id: item.points for item in self.items if isinstance(item, PointsItem)}

    def score(self, scale: Scale, answers: Mapping[str, Answer]) -> float | None:
        """The mean of a scale's items, or None unless all of them were answered."""
        total = 0.0
        for item in scale.items:
            answer = answers.get(item)
            if not isinstance(answer, int | float):
                return None
            points = self.points[item]
            total += points[0] + points[-1] - answer if item in scale.reversed else answer
        return total / len(scale.items)

    def columns(self) -> list[Column[Answers]]:
        """Those of its items, and then one for each scale."""
        columns = [column for item in self.items for column in item.columns()]
        for scale in self.scales:
            columns.append(Column(scale.id, "number", scale.description, partial(self.score, scale)))
        wording = f"{self.wording}: {self.source}" if self.source else self.wording
        return [replace(column, wording=wording) for column in columns]


def read_answers(items: Iterable[Item], typed: Mapping[str, str]) -> Answers:
    """The answers in a page's form. A refusal marks every item that needs another look."""
    answers: Answers = {}
    reasons = {}
    for item in items:
        try:
            answer = item.answer_in(typed)
        except Refused as refusal:
            reasons[item.id] = str(refusal)
            continue
        if answer is not None:
            answers[item.id] = answer
        elif item.required:
            reasons[item.id] = "Please answer this question."
    if reasons:
        count = "One question needs" if len(reasons) == 1 else f"{len(reasons)} questions need"
        raise Refused(f"{count} another look. Your other answers are still here.", reasons)
    return answers


def typed_answers(items: Iterable[Item], answers: Mapping[str, Answer]) -> dict[str, str]:
    """The form that would give these answers. It reverses `read_answers`."""
    typed: dict[str, str] = {}
    for item in items:
        if item.id in answers:
            typed |= item.as_typed(answers[item.id])
    return typed

"""A questionnaire: its items and scales, and their columns."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from operator import not_
from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from app.domain.base import Authored, Value
from app.domain.columns import Column
from app.domain.faults import FaultAt
from app.domain.questionnaires.items import AnyItem
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.items.matrix import RowsItem
from app.domain.questionnaires.presentation import item_order_column, order_column, shown_column
from app.domain.value_labels import Labels
from app.domain.values import Answer, Answers, AnyCase, ColumnName, OneLine, Prose, Slug


class Scale(Value):
    """Several items or rows whose mean is one score. Its questionnaire turns their names into columns'."""

    id: ColumnName = Field(description="The name of its column in the export")
    items: tuple[str, ...] = Field(
        min_length=1,
        description="The ids of Likert items, sliders and rows, like felt.wary. A matrix's id stands for"
        " all its rows that are no checks",
    )
    reversed: tuple[str, ...] = Field((), description="Those of its items that run the other way")

    @property
    def description(self) -> str:
        names = [f"{item} (reversed)" if item in self.reversed else item for item in self.items]
        return f"The mean of {', '.join(names)}"


class Questionnaire(Authored):
    id: Slug = Field(description="Its name in the export")
    title: OneLine = Field(description="Participants see it above the items")
    intro: Prose | None = Field(None, description="It stands between the title and the items. Markdown")
    wording: Annotated[
        Literal["own", "adapted", "published"],
        AnyCase,
        Labels(own="Our own", adapted="Adapted from a published instrument", published="As published"),
    ] = Field("own", title="Origin of the wording", description="The codebook and the methods draft say so")
    source: OneLine | None = Field(None, description="Whom to credit; it appears in the codebook")
    shuffle: bool = Field(False, description="Each person gets the items in a random order", exclude_if=not_)
    items: tuple[AnyItem, ...] = Field((), description="Its questions, and any notes between them")
    scales: tuple[Scale, ...] = Field((), description="Scores that are the mean of several items")

    @field_validator("scales")
    @classmethod
    def _with_rows_as_columns(cls, scales: tuple[Scale, ...], info: ValidationInfo) -> tuple[Scale, ...]:
        matrices = {item.id: item for item in info.data.get("items", ()) if isinstance(item, RowsItem)}
        return tuple(
            scale.but(
                items=_as_columns(scale.items, matrices), reversed=_as_columns(scale.reversed, matrices)
            )
            for scale in scales
        )

    def check_rules(self) -> None:
        for index, scale in enumerate(self.scales):
            if unknown := set(scale.items) - set(self.points):
                reason = f"scale {scale.id} names {min(unknown)}, which is no likert or slider item"
                if rows := [name for name in self.points if "." in name]:
                    reason += f", and none of the rows {', '.join(rows[:20])}"
                raise FaultAt(("scales", index, "items"), reason)
            if stray := set(scale.reversed) - set(scale.items):
                reason = f"scale {scale.id} reverses {min(stray)}, which is not among its items"
                raise FaultAt(("scales", index, "reversed"), f"{reason} ({', '.join(scale.items[:20])})")

    @cached_property
    def points(self) -> dict[str, range]:
        """The points of each item and row that can be part of a scale, by the name of its column."""
        return {name: points for item in self.items for name, points in item.scale_points.items()}

    @cached_property
    def _column(self) -> dict[str, Column[Answers]]:
        return {column.name: column for item in self.items for column in item.columns()}

    def score(self, scale: Scale, answers: Answers) -> float | None:
        """The mean of a scale's items, or None unless all of them were answered."""
        total = 0.0
        for name in scale.items:
            answer = self._column[name].get(answers)
            if not isinstance(answer, int | float):
                return None
            points = self.points[name]
            total += points[0] + points[-1] - answer if name in scale.reversed else answer
        return total / len(scale.items)

    def columns(self, is_optional: bool = False) -> list[Column[Answers]]:
        """Those of its items, then one for each scale, and then those that say how the items were shown.

        `is_optional` says that some people are not shown its page.
        """
        columns = [column for item in self.items for column in item.columns()]
        for scale in self.scales:
            columns.append(Column(scale.id, "number", scale.description, partial(self.score, scale)))
        wording = f"{self.wording}: {self.source}" if self.source else self.wording
        columns = [replace(column, wording=wording) for column in columns]
        columns += [shown_column(item.id) for item in self.items if is_optional or item.is_conditional]
        columns += [order_column(item) for item in self.items if item.order]
        if self.shuffle:
            columns.append(item_order_column(self.id))
        return columns


def _as_columns(names: Iterable[str], matrices: Mapping[str, RowsItem]) -> tuple[str, ...]:
    """A row may be named by its value, and a whole matrix stands for all its rows that are no checks."""
    columns: list[str] = []
    for name in names:
        item, _, part = name.partition(".")
        matrix = matrices.get(item)
        if matrix and not part:
            columns += [matrix.name_of(row.value) for row in matrix.rows if not row.check] or [name]
        elif matrix and (value := matrix.value_named(part)):
            columns.append(matrix.name_of(value))
        else:
            columns.append(name)
    return tuple(columns)


def typed_answers(
    items: Iterable[Item], answers: Mapping[str, Answer], language: str = "en"
) -> dict[str, str]:
    """The form that would give these answers."""
    typed: dict[str, str] = {}
    for item in items:
        if item.id in answers:
            typed |= item.as_typed(answers[item.id], language)
    return typed

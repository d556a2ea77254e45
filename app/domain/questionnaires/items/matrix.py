"""Items with several rows that are each rated on the same points: matrices and bipolar scales."""

from collections.abc import Mapping
from operator import not_
from random import Random
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from app.domain.base import Refused
from app.domain.columns import Column
from app.domain.faults import FaultAt
from app.domain.phrases import _
from app.domain.questionnaires.items.entries import Entry, OrPlainText, anchor_field, check_entries
from app.domain.questionnaires.items.item import Check
from app.domain.questionnaires.items.listing import PartedItem, by_part
from app.domain.questionnaires.items.points import agreeable_point, labelled_points, read_point
from app.domain.value_labels import Labels
from app.domain.values import Answer, Answers, AnyCase, OneLine, Shorthand, SingleAnswer

MAX_ROW_POINTS = 11
# How many letters fit side by side above a table's columns, and how many columns.
_TABLE_LETTERS = 56
_TABLE_COLUMNS = 7


class Row(Entry):
    anchored: bool = anchor_field()
    check: Annotated[Literal["attention"], AnyCase, Labels(attention="Attention check")] | None = Field(
        None, exclude_if=not_, description="Makes the row an attention check"
    )
    correct: OneLine | None = Field(
        None, description="The point that passes the check, or several with | between them", exclude_if=not_
    )

    @property
    def stays(self) -> bool:
        return self.anchored

    @property
    def wording(self) -> str:
        """What it asks about, for researchers."""
        raise NotImplementedError

    @property
    def passing(self) -> list[str]:
        return [right.strip() for right in self.correct.split("|")] if self.correct else []


class MatrixRow(Row):
    label: OneLine = Field(description="What participants read. Without a value, this names the row's column")

    @property
    def wording(self) -> str:
        return self.label


class BipolarRow(Row):
    left: OneLine = Field(description="The word at the first end")
    right: OneLine = Field(description="The word at the other end")

    @property
    def wording(self) -> str:
        return f"{self.left} | {self.right}"


def _with_two_ends(given: Any) -> Any:
    """A row may be written `boring | exciting`, and that is then its value too."""
    if isinstance(given, str):
        given = given.split("|")
    if isinstance(given, list):
        if len(given) != 2:
            raise ValueError("give the two ends with | between them, as in `boring | exciting`")
        given = {"left": given[0], "right": given[1]}
    if not isinstance(given, dict) or given.get("value") is not None:
        return given
    fields = dict(given)
    name = fields.pop("id", None) or f"{fields.get('left')} | {fields.get('right')}"
    return fields | {"value": name}


_OrTwoEnds = Shorthand(_with_two_ends, json_schema_input_type=str | tuple[str, str])


class RowsItem(PartedItem):
    """Its answer has a point for each row's value. Rows can make up scales, and can be attention checks."""

    lists = "rows"

    rows: tuple[Row, ...] = ()

    @property
    def points(self) -> range:
        raise NotImplementedError

    def meaning(self, row: Row) -> str:
        """What a row's points stand for, in the codebook."""
        raise NotImplementedError

    def point_named(self, written: str) -> int:
        """The point that an author means in a rule or a check."""
        return read_point(written, self.points)

    def check_own_rules(self) -> None:
        check_entries(self.rows, "rows", fewest=1)
        if not 2 <= len(self.points[: MAX_ROW_POINTS + 1]) <= MAX_ROW_POINTS:
            raise FaultAt(
                ("labels",) if "labels" in self.own_fields else ("max",),
                f"a {self.kind} item has from 2 to {MAX_ROW_POINTS} points",
            )
        if self.check or self.correct:
            raise FaultAt(
                ("check" if self.check else "correct",),
                f"in a {self.kind} item, give `check` and `correct` to one of the rows",
            )
        for index, row in enumerate(self.rows):
            if (row.check is None) != (row.correct is None):
                raise FaultAt(("rows", index), "check and correct go together")
            for right in row.passing:
                try:
                    self.point_named(right)
                except Refused:
                    reason = f"“{right}” is not a possible answer ({self.meaning(row)})"
                    raise FaultAt(("rows", index, "correct"), reason) from None

    def answer_in(self, typed: Mapping[str, str], language: str = "en") -> Answer | None:
        return {
            value: read_point(text, self.points) for value, text in self.typed_parts(typed).items()
        } or None

    def check_complete(self, answer: Answer) -> None:
        if self.required and len(by_part(answer)) < len(self.rows):
            raise Refused(_("Please answer every row."))

    def columns(self) -> list[Column[Answers]]:
        return [
            self.part_column(row.value, "integer", row.wording, self.meaning(row), self.points)
            for row in self.rows
        ]

    @property
    def scale_points(self) -> dict[str, range]:
        return {self.name_of(value): self.points for value in self.values}

    def sample_answer(self, rng: Random) -> Answer:
        return {value: rng.choice(self.points) for value in self.values}

    def agreeable_answer(self, rng: Random) -> Answer:
        return {value: agreeable_point(self.points, rng) for value in self.values}

    @property
    def checks(self) -> list[Check]:
        return [Check(self.name_of(row.value), row.check) for row in self.rows if row.check]

    @property
    def attention_check(self) -> Self | None:
        rows = tuple(row for row in self.rows if row.check)
        return self.with_only(rows) if rows else None

    def failures(self, answer: Answer | None) -> list[Check]:
        return [
            Check(self.name_of(row.value), row.check)
            for row in self.rows
            if row.check and by_part(answer).get(row.value) not in list(map(self.point_named, row.passing))
        ]

    def made_to_pass(self, answer: Answer) -> Answer:
        right = {row.value: self.point_named(row.passing[0]) for row in self.rows if row.check}
        return {**by_part(answer), **right}

    @property
    def parts(self) -> tuple[str, ...]:
        return self.part_names

    def compared(self, answer: Answer, part: str) -> list[SingleAnswer]:
        point = by_part(answer).get(self.value_named(part) or "")
        return [] if point is None else [point]

    def as_compared(self, written: str, part: str) -> SingleAnswer:
        return self.point_named(written)

    def gives_numbers(self, part: str) -> bool:
        return True

    def in_words(self, answer: Answer, part: str, language: str) -> str:
        return "".join(map(str, self.compared(answer, part)))


class MatrixItem(RowsItem):
    """Each point has a label, and they count from 1."""

    own_fields = ("rows", "labels")

    kind: Literal["matrix"] = Field(
        "matrix", description="Several statements, each rated on the same labelled points"
    )
    rows: tuple[Annotated[MatrixRow, OrPlainText], ...] = Field((), description="The statements to rate")
    labels: tuple[OneLine, ...] = Field((), description="The label of each point, from 1 up")

    def check_own_rules(self) -> None:
        if not 2 <= len(self.labels) <= MAX_ROW_POINTS:
            raise FaultAt(("labels",), f"a matrix needs from 2 to {MAX_ROW_POINTS} labels")
        super().check_own_rules()

    @property
    def points(self) -> range:
        return range(1, len(self.labels) + 1)

    @property
    def fits_a_table(self) -> bool:
        """Whether its labels can head a table's columns without a word being broken."""
        longest = max(len(word) for label in self.labels for word in label.split())
        return len(self.labels) <= _TABLE_COLUMNS and longest * len(self.labels) <= _TABLE_LETTERS

    def meaning(self, row: Row) -> str:
        return labelled_points(self.labels)

    def values_to_compare(self, part: str) -> list[tuple[str, str]]:
        return [(str(point), label) for point, label in enumerate(self.labels, 1)]

    def point_named(self, written: str) -> int:
        if written in self.labels and written not in map(str, self.points):
            return self.labels.index(written) + 1
        return super().point_named(written)

    def in_words(self, answer: Answer, part: str, language: str) -> str:
        return "".join(self.labels[int(point) - 1] for point in self.compared(answer, part))


class BipolarItem(RowsItem):
    """Each row has a word at either end. The points run from `min` to `max`."""

    own_fields = ("rows", "min", "max")

    kind: Literal["bipolar"] = Field(
        "bipolar", description="Several ratings, each between two opposite words"
    )
    rows: tuple[Annotated[BipolarRow, _OrTwoEnds], ...] = Field(
        (), description="The pairs of opposites. One may be written as boring | exciting"
    )
    min: int | None = Field(None, description="The point at the first end; 1 if empty")
    max: int | None = Field(None, description="The point at the other end; 7 if empty")

    @property
    def points(self) -> range:
        return range(1 if self.min is None else self.min, (7 if self.max is None else self.max) + 1)

    def meaning(self, row: Row) -> str:
        assert isinstance(row, BipolarRow)
        return f"from {self.points[0]} = {row.left} to {self.points[-1]} = {row.right}"

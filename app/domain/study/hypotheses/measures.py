"""What a hypothesis can name: the columns of the export, each with the kind of value that it holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from app.domain.columns import Column
from app.domain.study.labels import measure_label

Table = Literal["participants", "blocks", "trials", "judgements", "attempts"]
MeasureKind = Literal["binary", "ordinal", "count", "time", "continuous", "category"]

# A rating with more points than this is treated as a number.
MAX_ORDINAL_POINTS = 7
# How the names of the built-in questionnaires' items and scales begin. Only these have labels of Planlab's.
_BUILT_IN = ("tlx_", "tia_", "trust_", "confidence_", "attention_", "risk", "llm_", "assistant_expertise")
_SECONDS: dict[Table, str] = {"participants": "seconds in the study", "attempts": "seconds per attempt"}


@dataclass(frozen=True)
class Measure:
    """A column of one table. A `category` is text; it has `options` if they are known beforehand."""

    # Its column's name, with its table's and a dot before it if an earlier table has that name too.
    name: str
    table: Table
    column: str
    kind: MeasureKind
    description: str
    low: int | None = None
    high: int | None = None
    options: tuple[str, ...] = ()
    # It belongs to the design, so it can pick rows or be adjusted for, but is no outcome.
    is_of_design: bool = False
    # It comes from the study's items, scales or rubrics, and may share its name with a column of Planlab's.
    is_own: bool = False
    is_rank: bool = False

    @property
    def label(self) -> str:
        if self.is_own and not self.column.removeprefix("mean_").startswith(_BUILT_IN):
            label = self.column.replace("_", " ").replace(".", ": ")
        elif self.column == "seconds" and self.table in _SECONDS:
            label = _SECONDS[self.table]
        else:
            label = measure_label(self.column)
        return f"{label} (rank, 1 = first)" if self.is_rank else label

    @property
    def can_be_outcome(self) -> bool:
        return not self.is_of_design and (self.kind != "category" or bool(self.options))


# By name.
Measures = Mapping[str, Measure]


def kind_of(column: Column[Any], is_duration: bool) -> MeasureKind:
    if column.type == "yes/no":
        return "binary"
    if column.type == "text":
        return "category"
    if is_duration:
        return "time"
    if column.type == "number" or column.low is None:
        return "continuous"
    if column.high is None:
        return "count" if column.low >= 0 else "continuous"
    points = column.high - column.low + 1
    return "ordinal" if 3 <= points <= MAX_ORDINAL_POINTS else "continuous"

"""A column of the export, as the item, page or feature that fills it describes it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, Literal, TypeVar, cast

ColumnType = Literal["text", "integer", "number", "yes/no", "time", "json"]
Source = TypeVar("Source")
Whole = TypeVar("Whole")


@dataclass(frozen=True)
class Column(Generic[Source]):
    """One column: its entry in the codebook, and how its value is got."""

    name: str
    type: ColumnType
    description: str
    get: Callable[[Source], object]
    # The possible values, in words.
    allowed: str = ""
    # Where a questionnaire's wording comes from.
    wording: str = ""
    # It could tell who someone is, so an export for sharing leaves it out.
    private: bool = False
    # For the analysis: the bounds of a number, or the values that a text can have.
    low: int | None = None
    high: int | None = None
    options: tuple[str, ...] = ()

    def via(self, part_of: Callable[[Whole], Source]) -> "Column[Whole]":
        """The same column for a table whose rows hold its source, which `part_of` finds in a row."""
        get = self.get
        return replace(cast("Column[Whole]", self), get=lambda whole: get(part_of(whole)))

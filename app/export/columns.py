"""A column says once what it is called, what it means and how it is filled."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, Literal, TypeVar

from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.study.definition import Factor, Study
from app.export.records import Record

R = TypeVar("R")
ColumnType = Literal["text", "integer", "number", "yes/no", "time", "json"]


@dataclass(frozen=True)
class Column(Generic[R]):
    """`get` takes the participant's record, and the thing that the row is about."""

    name: str
    type: ColumnType
    description: str
    get: Callable[[Record, R], object]
    allowed: str = ""
    wording: str = ""
    private: bool = False

    @property
    def shareable(self) -> bool:
        return not self.private and self.type not in ("time", "json")


def private(column: Column[R]) -> Column[R]:
    """Free text and durations could tell who someone is, so an export for sharing leaves them out."""
    return replace(column, private=True)


@dataclass(frozen=True)
class Table(Generic[R]):
    """`key` names the columns that tell rows apart. `once` names a row that several people can share."""

    file: str
    about: str
    rows: Callable[[Record], Iterable[R]]
    columns: Callable[[Study], Sequence[Column[R]]]
    key: tuple[str, ...] = ()
    once: Callable[[R], Hashable] | None = None


PARTICIPANT: Column[Any] = Column("participant", "text", "A pseudonym", lambda who, _: who.row.pseudonym)
BOT: Column[Any] = Column(
    "bot",
    "yes/no",
    "A simulated participant, whose data is no evidence about people",
    lambda who, _: who.row.kind == "bot",
)


def condition(study: Study) -> Column[Any]:
    return Column(
        "condition", "text", "The participant's cell", lambda who, _: who.row.cell, "; ".join(study.grid)
    )


def factor_column(factor: Factor, get: Callable[[str, Record, R], object]) -> Column[R]:
    levels = "; ".join(factor.levels)
    return Column(
        factor.name, "text", f"The level of factor {factor.name}", partial(get, factor.name), levels
    )


def answer_columns(questionnaire: Questionnaire, get: Callable[[str, Record, R], object]) -> list[Column[R]]:
    return [
        Column(c.name, c.type, c.description, partial(get, c.name), c.allowed, c.wording, c.private)
        for c in questionnaire.columns()
    ]

"""What an exported table is, and the columns that several tables share."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter, itemgetter
from typing import Generic, TypeVar

from app.domain.columns import Column
from app.domain.measures.rating import RUBRIC
from app.domain.study.definition import Factor, Study
from app.domain.values import Levels
from app.export.records import Record

Row = TypeVar("Row")


@dataclass(frozen=True)
class ExportTable(Generic[Row]):
    """One file of the export. Each participant's record gives some rows, and the study gives the columns."""

    file: str
    about: str
    rows: Callable[[Record], Iterable[Row]]
    # The first columns are filled from the participant's record, and the rest from the row.
    participant_columns: Callable[[Study], Sequence[Column[Record]]]
    row_columns: Callable[[Study], Sequence[Column[Row]]]
    # The columns that tell rows apart.
    key: tuple[str, ...] = ()
    # Names a row that several participants can share, so that it is written only once.
    once: Callable[[Row], Hashable] | None = None


QUALITY_LEVELS = "; ".join(f"{level} = {meaning}" for level, meaning in RUBRIC.items())

PARTICIPANT: Column[Record] = Column("participant", "text", "A pseudonym", attrgetter("pseudonym"))
BOT: Column[Record] = Column(
    "bot",
    "yes/no",
    "A simulated participant, whose data is no evidence about people",
    lambda record: record.row.kind == "bot",
)


def condition_column(study: Study) -> Column[Record]:
    cells = "; ".join(study.grid)
    return Column("condition", "text", "The participant's cell", lambda record: record.row.cell, cells)


def factor_column(factor: Factor) -> Column[Levels]:
    description = f"The level of factor {factor.name}"
    return Column(factor.name, "text", description, itemgetter(factor.name), "; ".join(factor.levels))

"""What an exported table is, and the columns that several tables share."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Generic, TypeVar

from app.domain.columns import Column
from app.domain.measures.rating import RUBRIC
from app.domain.study.definition import Study
from app.domain.study.factors import Factor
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
    # An export has the file only if this holds for one of its versions.
    is_for: Callable[[Study], bool] = lambda study: True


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
    description = "The participant's cell"
    if study.pages_before_assignment:
        description += "; empty if they were never assigned"
    return Column("condition", "text", description, lambda record: record.row.cell or None, cells)


def block_column(study: Study) -> Column[int]:
    description = "The block's place among the participant's blocks, from 1"
    return Column(
        "block", "integer", description, lambda block: block or None, low=1, high=len(study.block_levels)
    )


def factor_column(factor: Factor) -> Column[Levels]:
    description = f"The level of factor {factor.name}"
    for name, text in factor.texts.items():
        description += f". Text {name}: " + "; ".join(f"{level} = {words}" for level, words in text.items())
    return Column(
        factor.name, "text", description, lambda levels: levels.get(factor.name), "; ".join(factor.levels)
    )

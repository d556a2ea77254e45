"""blocks.csv: each participant's levels and answers in each block."""

from collections.abc import Iterator
from typing import NamedTuple

from app.domain.columns import Column
from app.domain.participation.events import PageOpened
from app.domain.study.definition import Study
from app.domain.values import Answers, Levels
from app.export.columns import BOT, PARTICIPANT, ExportTable, block_column, condition_column, factor_column
from app.export.records import Record


class BlockRow(NamedTuple):
    number: int
    levels: Levels
    answers: Answers


def _rows(record: Record) -> Iterator[BlockRow]:
    """The blocks that they have begun."""
    if not record.study.block_factors:
        return
    opened = (entry.event for entry in record.entries if entry.type == "page_opened")
    begun = {event.block for event in opened if isinstance(event, PageOpened)}
    summary = record.page_summary
    for number, levels in enumerate(summary.blocks, 1):
        if number in begun:
            yield BlockRow(number, record.levels | levels, summary.answers_in(number))


def _columns(study: Study) -> list[Column[BlockRow]]:
    factors = [factor for factor in study.factors if not factor.within or factor.name in study.block_factors]
    answers = [
        column
        for placed in study.outline
        if placed.is_in_block
        for column in placed.page.answer_columns(placed.is_optional)
    ]
    return [
        block_column(study).via(lambda row: row.number),
        *(factor_column(factor).via(lambda row: row.levels) for factor in factors),
        *(column.via(lambda row: row.answers) for column in answers),
    ]


TABLE = ExportTable(
    "blocks.csv",
    "A row per participant and block",
    rows=_rows,
    participant_columns=lambda study: [PARTICIPANT, BOT, condition_column(study)],
    row_columns=_columns,
    key=("participant", "block"),
    is_for=lambda study: bool(study.block_factors),
)

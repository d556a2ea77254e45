"""ratings.csv: what each rater said of each plan."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection

from app.domain.columns import Column
from app.export.columns import QUALITY_LEVELS, ExportTable
from app.export.records import Record
from app.storage.queries import plans


class RatingRow(NamedTuple):
    db: Connection
    plan: plans.PlanRow
    rating: plans.Rating

    @property
    def plan_text(self) -> str:
        plan, _initial = plans.texts(self.db, self.plan.id)
        return plan.text


def _rows(record: Record) -> Iterator[RatingRow]:
    for plan in record.plans.values():
        for rating in plan.ratings:
            yield RatingRow(record.db, plan, rating)


_COLUMNS: list[Column[RatingRow]] = [
    Column("plan_id", "text", "The same for identical plans of a task", lambda row: row.plan.label),
    Column("task", "text", "The task's id", lambda row: row.plan.task),
    Column("rater", "text", "The account that rated it", lambda row: row.rating.rater, private=True),
    Column("quality", "integer", "Their rating", lambda row: row.rating.quality, QUALITY_LEVELS),
    Column("note", "text", "Their note", lambda row: row.rating.note, private=True),
    Column(
        "saw_difference",
        "yes/no",
        "They asked for the difference from the initial plan",
        lambda row: row.rating.saw_difference,
    ),
    Column("at", "time", "When they rated it", lambda row: row.rating.at),
    Column(
        "settled",
        "integer",
        "The value that a researcher settled on",
        lambda row: row.plan.settled,
        QUALITY_LEVELS,
    ),
    Column("plan", "text", "The plan", lambda row: row.plan_text, private=True),
]

TABLE = ExportTable(
    "ratings.csv",
    "A row per plan and rater",
    rows=_rows,
    participant_columns=lambda study: [],
    row_columns=lambda study: _COLUMNS,
    once=lambda row: (row.plan.id, row.rating.rater),
)

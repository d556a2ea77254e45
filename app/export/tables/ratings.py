"""ratings.csv"""

from collections.abc import Iterator
from typing import NamedTuple

from app.export.columns import Column, Table, private
from app.export.records import Record
from app.export.tables.trials import QUALITY
from app.storage.queries import plans


class Row(NamedTuple):
    plan: plans.PlanRow
    rating: plans.Rating


def _rows(who: Record) -> Iterator[Row]:
    return (Row(plan, rating) for plan in who.plans.values() for rating in plan.ratings)


_COLUMNS: list[Column[Row]] = [
    Column("plan_id", "text", "The same for identical plans of a task", lambda _, row: row.plan.label),
    Column("task", "text", "The task's id", lambda _, row: row.plan.task),
    private(Column("rater", "text", "The account that rated it", lambda _, row: row.rating.rater)),
    Column("quality", "integer", "Their rating", lambda _, row: row.rating.quality, QUALITY),
    private(Column("note", "text", "Their note", lambda _, row: row.rating.note)),
    Column(
        "saw_difference",
        "yes/no",
        "They asked for the difference from the initial plan",
        lambda _, row: row.rating.saw_difference,
    ),
    Column("at", "time", "When they rated it", lambda _, row: row.rating.at),
    Column(
        "settled",
        "integer",
        "The value that a researcher settled on",
        lambda _, row: row.plan.settled,
        QUALITY,
    ),
    private(Column("plan", "text", "The plan", lambda who, row: plans.texts(who.db, row.plan.id)[0].text)),
]

TABLE = Table(
    "ratings.csv",
    "A row per plan and rater",
    _rows,
    lambda _: _COLUMNS,
    once=lambda row: (row.plan.id, row.rating.rater),
)

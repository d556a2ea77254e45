"""ratings.csv"""

from collections.abc import Iterator
from typing import NamedTuple

from app.export.columns import Column, Table
from app.export.records import Record
from app.export.trials import QUALITY
from app.storage import plans


class Row(NamedTuple):
    plan: plans.PlanRow
    text: str
    rating: plans.Rating


def _rows(who: Record) -> Iterator[Row]:
    """A plan that several people share is listed with the first of them."""
    for plan in who.plans.values():
        if plan.ratings and plans.first_user(who.db, plan.id) == who.row.id:
            text = plans.texts(who.db, plan.id)[0].text
            yield from (Row(plan, text, rating) for rating in plan.ratings)


_COLUMNS: list[Column[Row]] = [
    Column("plan_id", "text", "The same for identical plans of a task", lambda _, row: row.plan.label),
    Column("task", "text", "The task's id", lambda _, row: row.plan.task),
    Column("rater", "text", "The account that rated it", lambda _, row: row.rating.rater),
    Column("quality", "integer", "Their rating", lambda _, row: row.rating.quality, QUALITY),
    Column("note", "text", "Their note", lambda _, row: row.rating.note),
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
    Column("plan", "text", "The plan", lambda _, row: row.text),
]

TABLE = Table("ratings.csv", "A row per plan and rater", _rows, lambda _: _COLUMNS)

"""Queries on how long the server took over clicks, and on the clicks that it could not save."""

import json
import math
from collections import Counter
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from app.storage.queries import upserts
from app.storage.tables import studies
from app.storage.tables.operations import click_minutes, click_totals, unsaved_clicks

# In a minute with fewer clicks, the 95th percentile is just the slowest one.
FEWEST_IN_A_BUSY_MINUTE = 20

# How many clicks took each number of milliseconds.
Times = Counter[int]


class Unsaved(NamedTuple):
    clicks: int
    first_minute: datetime
    last_minute: datetime


def percentile(times: Times, percent: int) -> int:
    """The least time within which this share of the clicks were answered."""
    left = math.ceil(times.total() * percent / 100)
    for milliseconds in sorted(times):
        left -= times[milliseconds]
        if left <= 0:
            return milliseconds
    raise ValueError("There are no clicks.")


def add(db: Connection, study_id: int, minute: datetime, times: Times) -> None:
    """Adds to a minute and to the whole run, unless the study is gone. Only one may do so at a time."""
    if not db.scalar(select(studies.c.id).filter_by(id=study_id)):
        return
    key = {"study_id": study_id, "minute": minute}
    merged = times + _read(db.scalar(select(click_minutes.c.times).filter_by(**key)))
    slow_ms = percentile(merged, 95) if merged.total() >= FEWEST_IN_A_BUSY_MINUTE else None
    db.execute(click_minutes.delete().filter_by(**key))
    db.execute(click_minutes.insert(), {**key, "times": json.dumps(merged), "slow_ms": slow_ms})

    total = times + whole_run(db, study_id)
    db.execute(click_totals.delete().filter_by(study_id=study_id))
    db.execute(click_totals.insert(), {"study_id": study_id, "times": json.dumps(total)})


def whole_run(db: Connection, study_id: int) -> Times:
    return _read(db.scalar(select(click_totals.c.times).filter_by(study_id=study_id)))


def since(db: Connection, study_id: int, minute: datetime) -> Times:
    query = select(click_minutes.c.times).filter_by(study_id=study_id).where(click_minutes.c.minute >= minute)
    return sum(map(_read, db.scalars(query)), Times())


def worst_minute(db: Connection, study_id: int) -> tuple[datetime, Times] | None:
    """The busy minute with the highest 95th percentile."""
    query = (
        select(click_minutes.c.minute, click_minutes.c.times)
        .filter_by(study_id=study_id)
        .where(click_minutes.c.slow_ms.is_not(None))
        .order_by(click_minutes.c.slow_ms.desc())
    )
    row = db.execute(query.limit(1)).first()
    return (row.minute, _read(row.times)) if row else None


def minutes_slower_than(db: Connection, study_id: int, milliseconds: int) -> int:
    query = select(func.count()).where(
        click_minutes.c.study_id == study_id, click_minutes.c.slow_ms > milliseconds
    )
    return db.execute(query).scalar_one()


def add_unsaved(db: Connection, minute: datetime, clicks: int) -> None:
    db.execute(upserts.add_to_totals(db.dialect.name, unsaved_clicks), {"minute": minute, "clicks": clicks})


def unsaved_since(db: Connection, moment: datetime) -> Unsaved | None:
    minute = unsaved_clicks.c.minute
    query = select(func.sum(unsaved_clicks.c.clicks), func.min(minute), func.max(minute))
    clicks, first, last = db.execute(query.where(minute >= moment)).one()
    return Unsaved(clicks, first, last) if clicks else None


def _read(stored: str | None) -> Times:
    return Times({int(milliseconds): count for milliseconds, count in json.loads(stored or "{}").items()})

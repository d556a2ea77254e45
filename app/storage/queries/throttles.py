"""Queries on how often something has been tried lately."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, case, select

from app.storage.queries import upserts
from app.storage.tables import now
from app.storage.tables.operations import throttles


class Tries(NamedTuple):
    """The tries in one window of time, which began with the first of them."""

    used: int
    expires_at: datetime


def find(db: Connection, key: str) -> Tries | None:
    query = select(*throttles.c[Tries._fields]).filter_by(key=key).where(throttles.c.expires_at > now())
    row = db.execute(query).first()
    return Tries(*row) if row else None


def add_one(db: Connection, key: str, expires_at: datetime) -> Tries:
    """Counts a try, in one statement. `expires_at` is for a try that begins a new window."""
    new = upserts.insert(db.dialect.name, throttles).values(key=key, used=1, expires_at=expires_at)
    is_current = throttles.c.expires_at > now()
    counted = new.on_conflict_do_update(
        index_elements=[throttles.c.key],
        set_={
            "used": case((is_current, throttles.c.used + 1), else_=1),
            "expires_at": case((is_current, throttles.c.expires_at), else_=new.excluded.expires_at),
        },
    )
    return Tries(*db.execute(counted.returning(*throttles.c[Tries._fields])).one())


def clear(db: Connection, key: str) -> None:
    db.execute(throttles.delete().filter_by(key=key))


def forget_expired(db: Connection) -> None:
    db.execute(throttles.delete().where(throttles.c.expires_at <= now()))

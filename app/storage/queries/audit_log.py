"""The log of what was changed in the admin pages and on the command line, by whom and when."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from app.storage.tables import changes


class AuditEntry(NamedTuple):
    """One change. `study` is a slug, or None for a change to an account."""

    id: int
    at: datetime
    who: str
    study: str | None
    what: str


def note(db: Connection, who: str, study: str | None, what: str) -> None:
    """Adds an entry. The sentences for `what` are in `app/usecases/audit.py`."""
    db.execute(changes.insert().values(who=who, study=study, what=what))


def latest(
    db: Connection, count: int | None, study: str | None = None, before: int | None = None
) -> list[AuditEntry]:
    """The newest entries first, from below the id `before`. With no `count`, all of them."""
    query = select(*changes.c[AuditEntry._fields]).order_by(changes.c.id.desc()).limit(count)
    if study:
        query = query.filter_by(study=study)
    if before:
        query = query.where(changes.c.id < before)
    return [AuditEntry(*row) for row in db.execute(query)]

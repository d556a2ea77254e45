"""The progress of long work that the admin pages have started."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from app.storage.tables import jobs

REHEARSAL, ANALYSIS, EVALUATION = "rehearsal", "analysis", "evaluation"


class Job(NamedTuple):
    done: int
    total: int
    outcome: str | None
    started_at: datetime
    result: bytes | None


def latest(db: Connection, study_id: int, kind: str) -> Job | None:
    query = select(*jobs.c[Job._fields]).filter_by(study_id=study_id, kind=kind).order_by(jobs.c.id.desc())
    row = db.execute(query.limit(1)).first()
    return Job(*row) if row else None


def start(db: Connection, study_id: int, kind: str, total: int, server: str) -> int:
    insert = jobs.insert().values(study_id=study_id, kind=kind, done=0, total=total, server=server)
    return int(db.execute(insert.returning(jobs.c.id)).scalar_one())


def update(db: Connection, job_id: int, **values: object) -> None:
    db.execute(jobs.update().filter_by(id=job_id).values(values))


def forget(db: Connection, study_id: int, kind: str) -> None:
    """A job that is still running then has nowhere to put its result."""
    db.execute(jobs.delete().filter_by(study_id=study_id, kind=kind))

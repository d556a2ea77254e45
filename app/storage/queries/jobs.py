"""Queries on the jobs that the admin pages have started."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from app.storage.tables import jobs

REHEARSAL = "rehearsal"
ANALYSIS = "analysis"
EVALUATION = "evaluation"


class JobRow(NamedTuple):
    """A job's progress. Once it has ended, `outcome` says how, and `result` is any ZIP file that it made."""

    done: int
    total: int
    outcome: str | None
    started_at: datetime
    result: bytes | None


def latest(db: Connection, study_id: int, kind: str) -> JobRow | None:
    query = select(*jobs.c[JobRow._fields]).filter_by(study_id=study_id, kind=kind).order_by(jobs.c.id.desc())
    row = db.execute(query.limit(1)).first()
    return JobRow(*row) if row else None


def start(db: Connection, study_id: int, kind: str, total: int, server: str) -> int:
    insert = jobs.insert().values(study_id=study_id, kind=kind, done=0, total=total, server=server)
    return int(db.execute(insert.returning(jobs.c.id)).scalar_one())


def update(db: Connection, job_id: int, **values: object) -> None:
    db.execute(jobs.update().filter_by(id=job_id).values(values))


def forget(db: Connection, study_id: int, kind: str) -> None:
    """Deletes a study's jobs of one kind. One that is still running then has nowhere to put its result."""
    db.execute(jobs.delete().filter_by(study_id=study_id, kind=kind))


def forget_results_about(db: Connection, study_id: int, participant_id: int) -> None:
    """Deletes all that jobs have made from a participant's data."""
    forget(db, study_id, ANALYSIS)

"""The progress of long work that the admin pages have started."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from app.storage.tables import jobs


class Job(NamedTuple):
    done: int
    total: int
    outcome: str | None


def latest(db: Connection, study_id: int, kind: str) -> Job | None:
    query = select(*jobs.c[Job._fields]).filter_by(study_id=study_id, kind=kind).order_by(jobs.c.id.desc())
    row = db.execute(query.limit(1)).first()
    return Job(*row) if row else None


def start(db: Connection, study_id: int, kind: str, total: int) -> int:
    insert = jobs.insert().values(study_id=study_id, kind=kind, done=0, total=total)
    return int(db.execute(insert.returning(jobs.c.id)).scalar_one())


def update(db: Connection, job_id: int, **values: object) -> None:
    db.execute(jobs.update().filter_by(id=job_id).values(values))


def end_all(db: Connection, outcome: str) -> None:
    db.execute(jobs.update().filter_by(outcome=None).values(outcome=outcome))

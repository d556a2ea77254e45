"""Queries on the jobs that the admin pages have started, and on their files."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select

from app.storage.tables import job_parts, jobs, now

REHEARSAL = "rehearsal"
ANALYSIS = "analysis"
EVALUATION = "evaluation"
RECORDING = "recording"
DOWNLOAD = "download"
POWER = "power"
ERASED = "Someone's data was erased after this was asked for, so the file is deleted."


class JobRow(NamedTuple):
    """A job's progress. Once it has ended, `outcome` says how, and `size` is that of its file, if any."""

    id: int
    study_id: int
    done: int
    total: int
    outcome: str | None
    started_at: datetime
    ended_at: datetime | None
    who: str | None
    subject: str | None
    size: int | None


_ROWS = select(*jobs.c[JobRow._fields]).order_by(jobs.c.id.desc())
# The parts of jobs that were withdrawn or cut short. Nobody can have them, and `purging` deletes them.
UNWANTED_PARTS = job_parts.c.job_id.in_(
    select(jobs.c.id).where(jobs.c.outcome.is_not(None), jobs.c.size.is_(None))
)


def of_study(db: Connection, study_id: int, kind: str) -> list[JobRow]:
    """The newest comes first."""
    return [JobRow(*row) for row in db.execute(_ROWS.filter_by(study_id=study_id, kind=kind))]


def latest(db: Connection, study_id: int, kind: str) -> JobRow | None:
    return next(iter(of_study(db, study_id, kind)), None)


def by_id(db: Connection, job_id: int) -> JobRow | None:
    row = db.execute(_ROWS.filter_by(id=job_id)).first()
    return JobRow(*row) if row else None


def ended_before(db: Connection, kind: str, moment: datetime) -> list[int]:
    """The ids of such jobs in any study. One that its server could not end counts from its start."""
    ended_at = func.coalesce(jobs.c.ended_at, jobs.c.started_at)
    query = select(jobs.c.id).where(jobs.c.kind == kind, jobs.c.outcome.is_not(None), ended_at < moment)
    return list(db.scalars(query))


def queue(db: Connection, kind: str) -> list[int]:
    """The ids of the jobs of a kind that have not ended, in any study and on any server, the oldest first."""
    return list(db.scalars(select(jobs.c.id).filter_by(kind=kind, outcome=None).order_by("id")))


def under_way(db: Connection) -> set[int]:
    return set(db.scalars(select(jobs.c.id).filter_by(outcome=None)))


def report(db: Connection, job_id: int) -> str | None:
    found: str | None = db.scalar(select(jobs.c.report).filter_by(id=job_id))
    return found


def start(db: Connection, study_id: int, kind: str, total: int, server: str, **more: object) -> int:
    insert = jobs.insert().values(study_id=study_id, kind=kind, done=0, total=total, server=server, **more)
    return int(db.execute(insert.returning(jobs.c.id)).scalar_one())


def update(db: Connection, job_id: int, **values: object) -> bool:
    """Changes a job that is under way. Gives False if it has been ended or deleted meanwhile."""
    return bool(db.execute(jobs.update().filter_by(id=job_id, outcome=None).values(values)).rowcount)


def withdraw(db: Connection, job_id: int, reason: str) -> None:
    """Ends a job whether it is under way or not, so that its file neither grows nor can be had."""
    _withdraw(db, jobs.c.id == job_id, reason)


def withdraw_all(db: Connection, study_id: int) -> None:
    _withdraw(db, jobs.c.study_id == study_id, "Its study was deleted.")


def hold(db: Connection, job_id: int) -> int | None:
    """Keeps a job from ending during this transaction. Gives its study's id, or None if it has ended."""
    under_way = select(jobs.c.study_id).filter_by(id=job_id, outcome=None).with_for_update()
    study_id: int | None = db.scalar(under_way)
    return study_id


def add_part(db: Connection, job_id: int, number: int, data: bytes) -> bool:
    """Gives False, and adds nothing, if the job has been ended or deleted meanwhile."""
    study_id = hold(db, job_id)
    if study_id is None:
        return False
    db.execute(job_parts.insert().values(job_id=job_id, number=number, study_id=study_id, data=data))
    return True


def part(db: Connection, job_id: int, number: int) -> bytes | None:
    """A part of a file that is whole, and has not been withdrawn."""
    query = select(job_parts.c.data).filter_by(job_id=job_id, number=number)
    found: bytes | None = db.scalar(query.join(jobs).where(jobs.c.size.is_not(None)))
    return found


def has_unwanted_parts(db: Connection) -> bool:
    return db.scalar(select(job_parts.c.job_id).where(UNWANTED_PARTS).limit(1)) is not None


def delete_last_part(db: Connection, job_id: int) -> bool:
    """Gives False if none was left."""
    last = select(func.max(job_parts.c.number)).filter_by(job_id=job_id).scalar_subquery()
    return bool(db.execute(job_parts.delete().filter_by(job_id=job_id, number=last)).rowcount)


def delete(db: Connection, job_id: int) -> None:
    """If the job is still running, it then has nowhere to put its result, and is stopped."""
    db.execute(job_parts.delete().filter_by(job_id=job_id))
    db.execute(jobs.delete().filter_by(id=job_id))


def forget_results_from_data(db: Connection, study_id: int) -> None:
    """Withdraws all that jobs have made from participants' data, and stops those that are making more.

    Their files are left to `purging`, since clicks wait for this transaction.
    """
    made_from_data = (jobs.c.study_id == study_id) & jobs.c.kind.in_((ANALYSIS, DOWNLOAD))
    _withdraw(db, made_from_data & (jobs.c.outcome.is_(None) | jobs.c.size.is_not(None)), ERASED)


def _withdraw(db: Connection, which: ColumnElement[bool], reason: str) -> None:
    db.execute(jobs.update().where(which).values(outcome=reason, ended_at=now(), size=None, report=None))

"""Runs a study's jobs in the background, and keeps their rows.

Only the server writes for a job. At the lowest priority, a job's own process could be kept waiting with the
database's lock in its hands.
"""

import itertools
import logging
import threading
import time

from sqlalchemy.exc import SQLAlchemyError

from app.domain.base import Refused
from app.storage.queries import audit_log, jobs
from app.storage.tables import now
from app.usecases.installation import COMMAND_LINE, Installation, find_study
from app.usecases.jobs import files
from app.usecases.jobs.job import JobPart, JobProgress, JobResult, JobUpdate, StudyJob
from app.usecases.jobs.process import run_job

REPLACED = "A newer one has taken its place."
_SECONDS_BETWEEN_LOOKS = 0.25
_SECONDS_BETWEEN_TRIES = 2


class _Unwanted(Refused):
    """The job's row has been ended or deleted by someone else."""

    def __init__(self) -> None:
        super().__init__("It was stopped before it finished.")


def start_job(installation: Installation, job: StudyJob, who: str = COMMAND_LINE) -> int:
    """Runs a job in the background, and gives the id of its row."""
    with installation.db.write() as db:
        study_id = find_study(db, job.slug).id
        replaced = [row.id for row in job.replaces(jobs.of_study(db, study_id, job.kind), who)]
        for earlier_id in replaced:
            jobs.withdraw(db, earlier_id, REPLACED)
        job_id = jobs.start(
            db, study_id, job.kind, job.total, installation.name, who=who, subject=job.subject
        )
        if job.audit_sentence:
            audit_log.note(db, who, job.slug, job.audit_sentence)
    threading.Thread(target=_run_and_record, args=(installation, job, job_id, replaced), daemon=True).start()
    return job_id


def last_job(installation: Installation, slug: str, kind: str) -> jobs.JobRow | None:
    with installation.db.read() as db:
        return jobs.latest(db, find_study(db, slug).id, kind)


def last_result(installation: Installation, slug: str, kind: str) -> jobs.JobRow | None:
    """The latest job of this kind that has a file."""
    with installation.db.read() as db:
        rows = jobs.of_study(db, find_study(db, slug).id, kind)
    return next((row for row in rows if row.size is not None), None)


def report_of(installation: Installation, job: jobs.JobRow | None) -> str | None:
    """The report of a job that has ended well, as HTML in which all text is escaped."""
    if not job or job.size is None:
        return None
    with installation.db.read() as db:
        return jobs.report(db, job.id)


def delete_job(installation: Installation, job_id: int, reason: str) -> None:
    """Stops a job, and deletes it with its file. Its row shows `reason` meanwhile."""
    with installation.db.write("one row") as db:
        jobs.withdraw(db, job_id, reason)
    files.discard(installation, job_id)
    with installation.db.write("one row") as db:
        jobs.delete(db, job_id)


def _run_and_record(installation: Installation, job: StudyJob, job_id: int, replaced: list[int]) -> None:
    part_numbers = itertools.count()

    def record(message: JobUpdate) -> None:
        if isinstance(message, JobPart) and not installation.db.shared:
            files.require_room(installation.db.folder)
        with installation.db.write("one row") as db:
            if isinstance(message, JobPart):
                is_wanted = jobs.add_part(db, job_id, next(part_numbers), message.data)
            elif isinstance(message, JobProgress):
                is_wanted = jobs.update(db, job_id, done=message.done, total=message.total)
            else:
                is_wanted = jobs.hold(db, job_id) is not None
                if is_wanted:
                    message.apply(db)
        if not is_wanted:
            raise _Unwanted

    result = JobResult(job.not_started)
    try:
        for earlier_id in replaced:
            delete_job(installation, earlier_id, REPLACED)
        _wait_for_turn(installation, job, job_id)
        result = run_job(installation.config, job, job_id, record)
    except Refused as refusal:
        result = JobResult(str(refusal))
    except OSError as error:
        result = JobResult(f"{job.not_started} {error.strerror}.")
    except SQLAlchemyError:
        result = JobResult("The database could not be written to.")
    finally:
        _record_end(installation, job_id, result)


def _wait_for_turn(installation: Installation, job: StudyJob, job_id: int) -> None:
    """The rows are the queue, so all workers and servers share it. A stopped server's rows are ended."""
    while job.at_once:
        with installation.db.read() as db:
            queue = jobs.queue(db, job.kind)
        if job_id not in queue:
            raise _Unwanted
        if queue.index(job_id) < job.at_once:
            return
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def _record_end(installation: Installation, job_id: int, result: JobResult) -> None:
    """Tries until the database takes it, since a row that never ends would hold up the queue."""
    ending = {"outcome": result.summary, "size": result.size, "report": result.report}
    while True:
        try:
            if result.size is None:
                files.discard(installation, job_id)
            with installation.db.write("one row") as db:
                jobs.update(db, job_id, ended_at=now(), **ending)
            return
        except SQLAlchemyError:
            logging.getLogger("planlab").warning("job_end_not_recorded")
            time.sleep(_SECONDS_BETWEEN_TRIES)

"""Starts a job's process, and follows it to its end."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO

from app.config import Config
from app.domain.base import Refused
from app.storage.queries import audit_log, jobs
from app.usecases.installation import COMMAND_LINE, Installation, find_study
from app.usecases.jobs.job import Job, JobFailure, JobMessage, JobProgress, JobResult, StudyJob

# With -P, a folder named `app` where the server was started cannot stand in for Planlab.
_COMMAND = (sys.executable, "-P", "-m", "app.cli.job_process")
_NICENESS = 5


class JobUnderWay(Refused):
    """The study already has a job of this kind that has not ended."""


def start_job(installation: Installation, job: StudyJob, who: str = COMMAND_LINE) -> None:
    """Runs a job in the background. Its row replaces that of the study's last job of the kind."""
    with installation.db.write() as db:
        study_id = find_study(db, job.slug).id
        previous = jobs.latest(db, study_id, job.kind)
        if previous and not previous.outcome:
            raise JobUnderWay(job.under_way)
        jobs.forget(db, study_id, job.kind)
        job_id = jobs.start(db, study_id, job.kind, job.total, installation.name)
        if job.audit_sentence:
            audit_log.note(db, who, job.slug, job.audit_sentence)
    threading.Thread(target=_run_and_record, args=(installation, job, job_id), daemon=True).start()


def last_job(installation: Installation, slug: str, kind: str) -> jobs.JobRow | None:
    with installation.db.read() as db:
        return jobs.latest(db, find_study(db, slug).id, kind)


def run_job(
    config: Config, job: Job, job_id: int = 0, on_progress: Callable[[JobProgress], None] | None = None
) -> JobResult:
    """Runs a job and waits for it. Whatever makes it fail is raised as a refusal."""
    with _start_process(config, job) as process:
        assert process.stdin and process.stdout
        # If the process has died already, its silence below says so.
        with suppress(BrokenPipeError), process.stdin:
            pickle.dump((job, job_id), process.stdin)
        for message in _messages(process.stdout):
            if isinstance(message, JobResult):
                return message
            if isinstance(message, JobFailure):
                raise Refused(message.reason)
            if on_progress:
                on_progress(message)
    raise Refused("It was stopped before it finished.")


def _run_and_record(installation: Installation, job: StudyJob, job_id: int) -> None:
    def record_progress(progress: JobProgress) -> None:
        # Nothing else writes this row, so there is no need to hold up participants' clicks.
        with installation.db.write("one row") as db:
            jobs.update(db, job_id, done=progress.done, total=progress.total)

    result = JobResult(job.not_started)
    try:
        with job.one_at_a_time:
            result = run_job(installation.config, job, job_id, record_progress)
    except Refused as refusal:
        result = JobResult(str(refusal))
    finally:
        with installation.db.write() as db:
            jobs.update(db, job_id, outcome=result.summary, result=result.archive)


def _start_process(config: Config, job: Job) -> subprocess.Popen[bytes]:
    environment = os.environ | {
        "PLANLAB_DATA_DIR": str(config.planlab_data_dir),
        "PYTHONUTF8": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    # What it prints stays out of the server's log, which must never quote what anyone typed.
    process = subprocess.Popen(
        _COMMAND, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    if job.low_priority and sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, _NICENESS)
    return process


def _messages(pipe: IO[bytes]) -> Iterator[JobMessage]:
    """The messages until the pipe ends. If the process is killed, that can be in the middle of one."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)

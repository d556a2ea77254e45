"""Starts a job's process, and follows it to its end."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO

from app.config import Config
from app.domain.base import Refused
from app.usecases.jobs import scratch
from app.usecases.jobs.job import Job, JobFailure, JobMessage, JobResult, JobUpdate

# With -P, a folder named `app` where the server was started cannot stand in for Planlab.
_COMMAND = (sys.executable, "-P", "-m", "app.cli.job_process")
# The lowest priority that there is.
NICENESS = 19


def run_job(
    config: Config,
    job: Job,
    job_id: int = 0,
    on_message: Callable[[JobUpdate], None] | None = None,
) -> JobResult:
    """Runs a job and waits for it. Whatever makes it fail is raised as a refusal.

    If `on_message` raises, the job is stopped.
    """
    with (
        scratch.folder_for(config, job_id) as folder,
        suppress(BrokenPipeError),
        _start_process(config, job) as process,
    ):
        assert process.stdin and process.stdout
        # Pickled twice, so that the process can read its order before it imports the job's code.
        pickle.dump((pickle.dumps(job), job_id, folder), process.stdin)
        process.stdin.flush()
        for message in _messages(process.stdout):
            if isinstance(message, JobResult):
                return message
            if isinstance(message, JobFailure):
                raise Refused(message.reason)
            if on_message:
                on_message(message)
    raise Refused("It was stopped before it finished.")


def _start_process(config: Config, job: Job) -> subprocess.Popen[bytes]:
    environment = os.environ | {
        "PLANLAB_DATA_DIR": str(config.planlab_data_dir),
        "PYTHONUTF8": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    flags = 0
    if sys.platform == "win32" and job.low_priority:
        flags = subprocess.IDLE_PRIORITY_CLASS
    # What it prints stays out of the server's log, which must never quote what anyone typed.
    process = subprocess.Popen(
        _COMMAND,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=flags,
    )
    if sys.platform != "win32" and job.low_priority:
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)
    return process


def _messages(pipe: IO[bytes]) -> Iterator[JobMessage]:
    """The messages until the pipe ends. If the process is killed, that can be in the middle of one."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)

"""The process in which a job runs. It reads the job from standard input, and reports on standard output."""

import os
import pickle
import sys
import threading
import traceback
from typing import TYPE_CHECKING, BinaryIO
from wsgiref.types import WSGIApplication

from app.cli.failures import known_cause
from app.usecases.jobs.job import JobContext, JobFailure, JobMessage, JobProgress

if TYPE_CHECKING:
    from app.usecases.installation import Installation


class _Reporter:
    """Sends messages to the server. Once that has gone, sending fails, which ends the job."""

    def __init__(self, pipe: BinaryIO) -> None:
        self._pipe = pipe
        self._sending = threading.Lock()

    def send(self, message: JobMessage) -> None:
        with self._sending:
            pickle.dump(message, self._pipe)
            self._pipe.flush()

    def send_progress(self, done: int, total: int) -> None:
        self.send(JobProgress(done, total))


def main() -> None:
    with _take_standard_output() as pipe:
        reporter = _Reporter(pipe)
        try:
            job, job_id = pickle.load(sys.stdin.buffer)
            result = job.run(JobContext(job_id, reporter.send_progress, _create_app))
        except Exception as error:  # noqa: BLE001 - the researcher is told of any failure
            reporter.send(JobFailure(_reason(error)))
        else:
            reporter.send(result)


def _take_standard_output() -> BinaryIO:
    """Keeps the pipe for messages. Whatever a library or a custom service prints goes to standard error."""
    pipe = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return pipe


def _reason(error: Exception) -> str:
    return known_cause(error) or "".join(traceback.format_exception_only(error)).strip()


def _create_app(installation: "Installation") -> WSGIApplication:
    from app.web import create_app  # Most jobs need no pages, and start sooner without them.

    return create_app(installation)


if __name__ == "__main__":
    main()

"""The process in which a job runs. It reads the job from standard input, and reports on standard output.

The server keeps standard input open for as long as it wants the job done.
"""

import gc
import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
import traceback
from typing import TYPE_CHECKING, BinaryIO, NoReturn
from wsgiref.types import WSGIApplication

from app.cli.failures import known_cause
from app.cli.loading import loading_code
from app.usecases.jobs.job import Job, JobContext, JobFailure, JobMessage, JobProgress

if TYPE_CHECKING:
    from app.usecases.installation import Installation

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


class _Reporter:
    """Sends messages to the server."""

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
    reporter = _Reporter(_take_standard_output())
    pickled_job, job_id, scratch = pickle.load(sys.stdin.buffer)
    tempfile.tempdir = scratch
    signal.signal(signal.SIGTERM, lambda *_: _end(scratch))
    threading.Thread(target=_end_with_server, args=(scratch,), daemon=True).start()
    try:
        job = _load(pickled_job)
        reporter.send(job.run(JobContext(job_id, reporter.send_progress, reporter.send, _create_app)))
    except Exception as error:  # noqa: BLE001 - the researcher is told of any failure
        reporter.send(JobFailure(_reason(error)))
    finally:
        _end(scratch)


def _load(pickled_job: bytes) -> Job:
    """Unpickling a job imports its code."""
    with loading_code():
        job: Job = pickle.loads(pickled_job)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    return job


def _end_with_server(scratch: str) -> None:
    """Standard input ends when the server closes it, and however the server itself ends."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    _end(scratch)


def _end(scratch: str) -> NoReturn:
    """Ends at once, and leaves no temporary file, since one can hold participants' data."""
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def _take_standard_output() -> BinaryIO:
    """Keeps the pipe for messages. Whatever a library or a custom service prints goes to standard error."""
    pipe = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return pipe


def _reason(error: Exception) -> str:
    return known_cause(error) or "".join(traceback.format_exception_only(error)).strip()


def _create_app(installation: "Installation") -> WSGIApplication:
    # Most jobs need no pages, and start sooner without them.
    with loading_code():
        from app.web import create_app

    return create_app(installation)


if __name__ == "__main__":
    main()

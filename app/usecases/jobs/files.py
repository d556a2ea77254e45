"""A job's file on its way from the job's process into the database, and from there to a browser.

In the database, any server can send it, and the transaction that erases a person puts it out of reach.
"""

import itertools
import shutil
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from app.domain.base import Refused
from app.storage.queries import jobs
from app.usecases.installation import Installation
from app.usecases.jobs.job import JobContext, JobPart

PART_BYTES = 256 * 1024
# A job gives up sooner than leave less than this for participants' clicks.
RESERVE_BYTES = 256 * 1024**2
_SECONDS_BETWEEN_REPORTS = 0.5


def hand_over(context: JobContext, file: IO[bytes], is_compressed: bool) -> int:
    """Sends a whole file to the server, and gives its size."""
    file.seek(0)
    while content := file.read(PART_BYTES):
        context.send(JobPart(zlib.compress(content, 0 if is_compressed else 1)))
    return file.tell()


def watched_progress(context: JobContext) -> Callable[[int, int], None]:
    """Reports the progress of a job that writes temporary files, and ends it before they fill the disk."""
    due = 0.0

    def report(done: int, total: int) -> None:
        nonlocal due
        if done == total or time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            require_room(Path(tempfile.gettempdir()))
            context.report_progress(done, total)

    return report


def require_room(folder: Path) -> None:
    if shutil.disk_usage(folder).free < RESERVE_BYTES:
        raise Refused(
            f"The server's disk has less than {RESERVE_BYTES // 1024**2} MB free, which participants need."
            " Free some space, and try again."
        )


def content(installation: Installation, job: jobs.JobRow) -> Iterator[bytes]:
    """A job's file, read part by part. If it is withdrawn meanwhile, this falls short of its `size`."""
    for number in itertools.count():
        with installation.db.quick_read() as db:
            data = jobs.part(db, job.id, number)
        if data is None:
            return
        yield zlib.decompress(data)


def discard(installation: Installation, job_id: int) -> None:
    """Deletes the file of a job that has ended, a part at a time, so that clicks get their turns."""
    while True:
        with installation.db.write("one row") as db:
            if not jobs.delete_last_part(db, job_id):
                return

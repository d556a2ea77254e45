"""Small jobs for testing the runner. Their process imports this module, so it imports little."""

import os
import tempfile
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from app.domain.base import Refused
from app.usecases.jobs.job import Job, JobPart, JobResult, JobWrite, StudyJob

PARTS = (bytes(range(256)) * 1024, b"the end")


@dataclass(frozen=True)
class Counting(Job):
    total: int
    threads: int = 1

    def run(self, context):
        with ThreadPoolExecutor(self.threads) as pool:
            for done in range(1, self.total + 1):
                pool.submit(context.report_progress, done, self.total)
        return JobResult("Counted.")


class Printing(Job):
    def run(self, context):
        print("Done 1 of 2", flush=True)
        os.write(1, b"Error: from a library in C\n")
        return JobResult("Printed.")


@dataclass(frozen=True)
class Raising(Job):
    error: Exception

    def run(self, context):
        raise self.error


class Dying(Job):
    def run(self, context):
        os._exit(0)


@dataclass(frozen=True)
class Waiting(StudyJob):
    """Reports one step, and sends its file once the file `release` exists."""

    release: Path
    refusal: str = ""

    kind = "waiting"
    under_way = "It is waiting already."
    audit_sentence = "Started to wait"

    def run(self, context):
        Path(tempfile.gettempdir(), "pid").write_text(str(os.getpid()))
        context.report_progress(1, 3)
        deadline = time.monotonic() + 60
        while not self.release.exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        for part in PARTS:
            context.send(JobPart(zlib.compress(part)))
        if self.refusal:
            raise Refused(self.refusal)
        return JobResult("Waited.", size=sum(map(len, PARTS)), report="<p>A report</p>")


class Queueing(Waiting):
    at_once = 1


def rename_every_study(db):
    db.exec_driver_sql("UPDATE studies SET slug = 'renamed'")


class Writing(Waiting):
    """Asks for a change to the database in place of each part."""

    def run(self, context):
        return super().run(replace(context, send=lambda _: context.send(JobWrite(rename_every_study))))

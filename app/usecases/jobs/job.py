"""What a job is, and what its process reports to the server.

A kind of job is a frozen dataclass: its fields are the order, and `run` is the work. The server pickles it to
a new process (`app/cli/job_process.py`), which answers with any number of `JobUpdate` and then one
`JobResult` or `JobFailure`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar
from wsgiref.types import WSGIApplication

from app.domain.base import Refused

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from app.storage.queries.jobs import JobRow
    from app.usecases.installation import Installation


class JobUnderWay(Refused):
    """The study already has a job of this kind that has not ended."""


@dataclass(frozen=True)
class JobProgress:
    done: int
    total: int


@dataclass(frozen=True)
class JobPart:
    """The next part of the job's file, compressed with zlib."""

    data: bytes


@dataclass(frozen=True)
class JobWrite:
    """A small change that the server makes for the job, in a transaction of its own. It must pickle."""

    apply: "Callable[[Connection], None]"


@dataclass(frozen=True)
class JobResult:
    """How a job ended: a sentence for the researcher, and what it made."""

    summary: str = "Done."
    # The bytes of its file, as `files.hand_over` counted them.
    size: int | None = None
    # For its page: HTML in which all text is escaped.
    report: str | None = None


@dataclass(frozen=True)
class JobFailure:
    reason: str


JobUpdate = JobProgress | JobPart | JobWrite
JobMessage = JobUpdate | JobResult | JobFailure


@dataclass(frozen=True)
class JobContext:
    """What a job is given in its own process."""

    # The id of the job's row, or 0 if it has none.
    job_id: int
    # Takes how much is done, and of how much. Any thread may call it.
    report_progress: Callable[[int, int], None]
    # Takes the parts of the job's file, in order, and its changes to the database.
    send: Callable[[JobPart | JobWrite], None]
    # Builds the web application, which a use case may not import.
    create_app: "Callable[[Installation], WSGIApplication]"


class Job(ABC):
    """Work that runs in a process of its own."""

    # Whether the operating system is asked to put everything else first.
    low_priority: ClassVar[bool] = True

    @abstractmethod
    def run(self, context: JobContext) -> JobResult:
        """Does the work, or raises `Refused`.

        The server loads a job's module too, so import the analysis libraries here and not at the top.
        """


@dataclass(frozen=True)
class StudyJob(Job):
    """A job that runs in the background, with a row that a study's page shows."""

    slug: str

    # The name under which its row is stored.
    kind: ClassVar[str]
    # The refusal of a second one, while the first runs.
    under_way: ClassVar[str]
    not_started: ClassVar[str] = "It could not be started."
    # How many of this kind may run at once, over all studies and servers. The others wait their turn.
    at_once: ClassVar[int | None] = None
    # Whether the last one that ended well stays when another starts, which may fail.
    keeps_last_result: ClassVar[bool] = False

    @property
    def total(self) -> int:
        """How much there is to do, until the job itself reports that."""
        return 1

    @property
    def subject(self) -> str | None:
        """What was asked for, in words that the row keeps."""
        return None

    def replaces(self, earlier: "list[JobRow]", who: str) -> "list[JobRow]":
        """Which of the study's jobs of its kind, given newest first, make way. It may refuse to start."""
        if not all(row.outcome for row in earlier):
            raise JobUnderWay(self.under_way)
        last_result = next((row for row in earlier if row.size is not None), None)
        return [row for row in earlier if not (self.keeps_last_result and row is last_result)]

    @property
    def audit_sentence(self) -> str | None:
        """What the audit log says of its start, if anything."""
        return None

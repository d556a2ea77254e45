"""What a job is, and what its process reports to the server.

A kind of job is a frozen dataclass: its fields are the order, and `run` is the work. The server pickles it to
a new process (`app/cli/job_process.py`), which answers with any number of `JobProgress` and then one
`JobResult` or `JobFailure`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar
from wsgiref.types import WSGIApplication

if TYPE_CHECKING:
    from app.usecases.installation import Installation


@dataclass(frozen=True)
class JobProgress:
    done: int
    total: int


@dataclass(frozen=True)
class JobResult:
    """How a job ended: a sentence for the researcher, and a ZIP file if it made one."""

    summary: str = "Done."
    archive: bytes | None = None


@dataclass(frozen=True)
class JobFailure:
    reason: str


JobMessage = JobProgress | JobResult | JobFailure


@dataclass(frozen=True)
class JobContext:
    """What a job is given in its own process."""

    # The id of the job's row, or 0 if it has none.
    job_id: int
    # Takes how much is done, and of how much. Any thread may call it.
    report_progress: Callable[[int, int], None]
    # Builds the web application, which a use case may not import.
    create_app: "Callable[[Installation], WSGIApplication]"


class Job(ABC):
    """Work that runs in a process of its own."""

    # Whether the operating system is asked to put the server first.
    low_priority: ClassVar[bool] = True

    @abstractmethod
    def run(self, context: JobContext) -> JobResult:
        """Does the work, or raises `Refused`.

        The server loads a job's module too, so import the analysis libraries here and not at the top.
        """


@dataclass(frozen=True)
class StudyJob(Job):
    """A job that runs in the background, with a row that a study's page shows. A study has one of a kind."""

    slug: str

    # The name under which its row is stored.
    kind: ClassVar[str]
    # The refusal of a second one, while the first runs.
    under_way: ClassVar[str]
    not_started: ClassVar[str] = "It could not be started."
    # With a lock here, a server runs the jobs of this kind one after another, whatever their study.
    one_at_a_time: ClassVar[AbstractContextManager[object]] = nullcontext()

    @property
    def total(self) -> int:
        """How much there is to do, until the job itself reports that."""
        return 1

    @property
    def audit_sentence(self) -> str | None:
        """What the audit log says of its start, if anything."""
        return None

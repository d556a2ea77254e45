"""Keeps a summary of what each participant has earned, so that paying never reads everyone's log.

No click writes a summary. It is made when Pay is opened, and lasts until the person's status, their sitting
or Planlab's code changes.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sqlalchemy import Connection

from app import export
from app.config import Config
from app.domain.base import Refused
from app.domain.measures.earnings import Earnings
from app.domain.study.sittings import Sittings
from app.export.batch import Batch
from app.export.records import Record
from app.storage.queries import earnings, jobs, participants, states, studies
from app.storage.queries.earnings import Payee, Stored
from app.storage.queries.participants import ParticipantRow
from app.usecases.installation import Installation, find_study, open_installation
from app.usecases.jobs import runner
from app.usecases.jobs.job import JobContext, JobResult, JobUnderWay, JobWrite, StudyJob

# A request reads the logs of at most so many people. More take a job.
MOST_IN_A_REQUEST = 10
_NOTHING = Earnings()
# Besides the domain, these folders have the code that makes a summary.
_STAMP = "".join(
    (states.STAMP, states.stamp_of(Path(export.__file__).parent), states.stamp_of(Path(__file__).parent))
)


class NotWorkedOut(Refused):
    """Too many people lack a current summary for a request to make them."""

    def __init__(self) -> None:
        super().__init__("The bonuses are being worked out. Please try again when Pay shows them.")


@dataclass(frozen=True)
class EarningsJob(StudyJob):
    """Makes all the summaries that a study lacks."""

    kind = "earnings"
    under_way = "The bonuses are being worked out."

    def run(self, context: JobContext) -> JobResult:
        def have_stored(made: dict[int, Stored]) -> None:
            context.send(JobWrite(partial(earnings.store, summaries=made)))

        with open_installation(Config(), with_services=False) as installation:
            # The second round is for those who finished during the first.
            for _ in range(2):
                work_out(installation, self.slug, context.report_progress, have_stored)
        return JobResult()


class Summaries:
    """A study's people and their summaries, as of one snapshot of the database."""

    def __init__(self, installation: Installation, db: Connection, study_id: int) -> None:
        self._installation, self._db = installation, db
        self.payees = earnings.payees(db, study_id)
        self.sittings = sittings_by_version(installation, db, self.payees)
        bases = {payee.id: basis for payee in self.payees if (basis := self._basis(payee))}
        stored = earnings.stored(db, study_id)
        self.current = {person: kept for person, kept in stored.items() if kept.basis == bases.get(person)}
        self.lacking = [person for person in bases if person not in self.current]

    def of(self, participant_id: int) -> Earnings:
        kept = self.current.get(participant_id)
        return Earnings.model_validate_json(kept.summary) if kept else _NOTHING

    def fill_in(self, in_request: bool) -> dict[int, Stored]:
        """Makes the summaries that are lacking, and gives them, to be stored."""
        if in_request and len(self.lacking) > MOST_IN_A_REQUEST:
            raise NotWorkedOut
        made: dict[int, Stored] = {}
        for _, batch in _batches(self.lacking):
            made |= _summarise(self._installation, self._db, batch)
        self.current |= made
        self.lacking = []
        return made

    def _basis(self, payee: Payee) -> str | None:
        return _basis(payee, self.sittings[payee.version_id])


def sittings_by_version(
    installation: Installation, db: Connection, people: Sequence[Payee | ParticipantRow]
) -> dict[int, Sittings]:
    version_ids = {person.version_id for person in people}
    return {version_id: Sittings.of(installation.version(db, version_id)) for version_id in version_ids}


def store(installation: Installation, made: dict[int, Stored]) -> None:
    if made:
        with installation.db.write("one row") as db:
            earnings.store(db, made)


def work_out(
    installation: Installation,
    slug: str,
    report_progress: Callable[[int, int], None],
    keep: Callable[[dict[int, Stored]], None],
) -> None:
    """Makes the summaries that are lacking, and gives them to `keep` a batch at a time."""
    with installation.db.read() as db:
        lacking = Summaries(installation, db, find_study(db, slug).id).lacking
    for done, batch in _batches(lacking):
        report_progress(done, len(lacking))
        with installation.db.read() as db:
            made = _summarise(installation, db, batch)
        keep(made)


def have_worked_out(installation: Installation, slug: str, again: bool = False) -> jobs.JobRow | None:
    """Starts the job and gives its row. One that has failed is started only if `again` says so."""
    last = runner.last_job(installation, slug, EarningsJob.kind)
    if last and not last.outcome:
        return last
    if again or not failure_of(last):
        with suppress(JobUnderWay):
            runner.start_job(installation, EarningsJob(slug))
    return runner.last_job(installation, slug, EarningsJob.kind)


def failure_of(job: jobs.JobRow | None) -> str | None:
    """Why the job failed, if it did."""
    return job.outcome if job and job.outcome != JobResult().summary else None


def differing(installation: Installation, db: Connection, study_id: int) -> list[str]:
    """The pseudonyms of those whose summary is in use, and is not what their log gives."""
    summaries = Summaries(installation, db, study_id)
    wrong = set()
    for _, batch in _batches(list(summaries.current)):
        made = _summarise(installation, db, batch)
        wrong |= {person for person in batch if made[person] != summaries.current[person]}
    return [payee.pseudonym for payee in summaries.payees if payee.id in wrong]


def _batches(ids: list[int]) -> Iterator[tuple[int, list[int]]]:
    """Each batch, with how many came before it."""
    for start in range(0, len(ids), participants.BATCH_SIZE):
        yield start, ids[start : start + participants.BATCH_SIZE]


def _basis(person: Payee | ParticipantRow, sittings: Sittings) -> str | None:
    """All that someone's summary depends on, or None if they can have earned nothing.

    Clicks within a sitting change no summary, since the sitting earns only once it is over.
    """
    breaks = sittings.breaks_reached(person.page_number)
    if person.status == "erased" or (person.status == "in_progress" and not breaks):
        return None
    return f"{_STAMP} {person.status} {breaks}"


def _summarise(installation: Installation, db: Connection, ids: Sequence[int]) -> dict[int, Stored]:
    rows = [participants.by_id(db, participant_id) for participant_id in ids]
    sittings = sittings_by_version(installation, db, rows)
    labels = {version_id: studies.version(db, version_id).label for version_id in sittings}
    batch, made = Batch(db, ids), {}
    for row in rows:
        if basis := _basis(row, sittings[row.version_id]):
            record = Record(batch, row, installation.version(db, row.version_id), labels[row.version_id])
            made[row.id] = Stored(basis, record.earnings.model_dump_json())
    return made

"""Sending bots through a study's draft, from the command line or as a job of the admin pages."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple
from wsgiref.types import WSGIApplication

import httpx2

from app.bots.bot import Bot
from app.config import Config
from app.domain.base import Refused, counted
from app.storage.queries import jobs, participants
from app.storage.tables import now
from app.usecases.audit import StudySentence
from app.usecases.authoring.drafts import draft_of
from app.usecases.fieldwork.standing import GROUPS, STANDINGS, Standing, standing_of
from app.usecases.installation import Installation, find_study, open_installation
from app.usecases.jobs.job import JobContext, JobResult, StudyJob
from app.usecases.jobs.runner import last_job, start_job
from app.usecases.participation.admission import bot_pass

MAX_BOTS = 500
BOTS_AT_ONCE = 4
# A request may wait for the model, whose deadline is at most 600 seconds.
_TIMEOUT = httpx2.Timeout(630, connect=10)


class FinishedBot(NamedTuple):
    """`number` counts from 1."""

    number: int
    persona: str
    # In words, as the list of participants has it.
    standing: str


@dataclass(frozen=True)
class RehearsalJob(StudyJob):
    """Sends bots through the pages, which it serves to them in its own process."""

    bots: int

    kind = jobs.REHEARSAL
    under_way = "A rehearsal of this study is under way."
    not_started = "The rehearsal could not be started."
    # Bots write to the database, and a writer that is kept waiting keeps participants waiting too.
    low_priority = False

    @property
    def total(self) -> int:
        return self.bots

    @property
    def audit_sentence(self) -> str:
        return StudySentence.REHEARSAL_STARTED.format(bots=counted(self.bots, "bot"))

    def run(self, context: JobContext) -> JobResult:
        with open_installation(Config()) as installation:
            summary = send_bots(
                installation,
                self.slug,
                context.create_app(installation),
                count=self.bots,
                seed=context.job_id,
                concurrency=BOTS_AT_ONCE,
                on_finished=lambda bot: context.report_progress(bot.number, self.bots),
            )
        return JobResult(summary)


def rehearse(installation: Installation, slug: str, who: str, count: int) -> None:
    if not 1 <= count <= MAX_BOTS:
        raise Refused(f"A rehearsal has from 1 to {MAX_BOTS} bots.")
    start_job(installation, RehearsalJob(slug, count), who)


def last_rehearsal(installation: Installation, slug: str) -> jobs.JobRow | None:
    return last_job(installation, slug, RehearsalJob.kind)


def note_rehearsal(installation: Installation, slug: str, count: int, summary: str) -> None:
    """Keeps a rehearsal that was no job as the last one, unless one of the admin pages is under way."""
    with installation.db.write() as db:
        study_id = find_study(db, slug).id
        earlier = jobs.of_study(db, study_id, RehearsalJob.kind)
        if all(row.outcome for row in earlier):
            for row in earlier:
                jobs.delete(db, row.id)
            job_id = jobs.start(db, study_id, RehearsalJob.kind, count, installation.name)
            jobs.update(db, job_id, done=count, outcome=summary, ended_at=now())


def send_bots(
    installation: Installation,
    slug: str,
    server: str | WSGIApplication,
    *,
    count: int,
    seed: int,
    concurrency: int,
    on_finished: Callable[[FinishedBot], None],
) -> str:
    """Sends bots to a server's address, or to an application. Gives a sentence on how they ended."""
    standings: Counter[Standing] = Counter()
    with _client_for(server, concurrency) as client:
        study = draft_of(installation, slug)
        key = bot_pass(installation, slug)

        def take_part(index: int) -> Bot:
            bot = Bot(client, slug, key, study, seed, index)
            bot.run()
            return bot

        with ThreadPoolExecutor(concurrency) as pool:
            for bot in pool.map(take_part, range(count)):
                standing = _standing_of(installation, bot)
                standings[standing] += 1
                on_finished(FinishedBot(bot.number + 1, bot.persona, standing.label.lower()))
    return f"Of {count} simulated: {', '.join(_counts_in_words(standings))}."


def _standing_of(installation: Installation, bot: Bot) -> Standing:
    with installation.db.read() as db:
        row = participants.by_token(db, bot.address.rpartition("/")[2])
    if not row:
        raise Refused("A bot's record is gone. Was the study deleted?")
    return STANDINGS[standing_of(row, presence=None)]


def _counts_in_words(standings: Counter[Standing]) -> Iterator[str]:
    """The monitor's counts, with the kinds of those who failed or ended early."""
    for group, label in GROUPS.items():
        found = {one.label.lower(): bots for one, bots in standings.most_common() if one.group == group}
        if group == "stopped" and found:
            kinds = "; ".join(f"{kind}: {bots}" for kind, bots in found.items())
            yield f"{sum(found.values())} {label.lower()} ({kinds})"
        elif found:
            yield f"{sum(found.values())} {label.lower()}"


@contextmanager
def _client_for(server: str | WSGIApplication, connections: int) -> Iterator[httpx2.Client]:
    transport: httpx2.BaseTransport
    if isinstance(server, str):
        url = server
        transport = httpx2.HTTPTransport(limits=httpx2.Limits(max_connections=connections))
    else:
        url = None
        transport = httpx2.WSGITransport(server)
    try:
        with httpx2.Client(
            base_url=url or "http://localhost", transport=transport, timeout=_TIMEOUT
        ) as client:
            client.get("/healthz").raise_for_status()
            yield client
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise Refused(f"No Planlab answers at {url}: {str(error).splitlines()[0]}") from None

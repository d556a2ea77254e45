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
from app.domain.base import Refused
from app.storage.queries import jobs
from app.usecases.audit import StudySentence
from app.usecases.authoring.drafts import draft_of
from app.usecases.installation import Installation, open_installation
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
    ending: str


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
        return StudySentence.REHEARSAL_STARTED.format(bots=self.bots)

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
    endings: Counter[str] = Counter()
    with _client_for(server, concurrency) as client:
        study = draft_of(installation, slug)
        key = bot_pass(installation, slug)

        def take_part(index: int) -> FinishedBot:
            bot = Bot(client, slug, key, study, seed, index)
            return FinishedBot(index + 1, bot.persona, bot.run())

        with ThreadPoolExecutor(concurrency) as pool:
            for finished in pool.map(take_part, range(count)):
                endings[finished.ending] += 1
                on_finished(finished)
    counts = ", ".join(f"{bots} {ending.replace('_', ' ')}" for ending, bots in endings.most_common())
    return f"Of {count} simulated: {counts}."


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

"""Sending bots through a study: in this process, or as a command that the admin pages start."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import httpx2

from app.bots.bot import Bot
from app.domain.base import Refused
from app.storage.queries import audit_log, jobs
from app.usecases.authoring.drafts import draft_of
from app.usecases.commands import run_command
from app.usecases.installation import Installation, find_study
from app.usecases.participation.admission import bot_pass

MOST_BOTS = 500
AT_ONCE = 4


def simulate(
    installation: Installation, slug: str, client: httpx2.Client, count: int, seed: int, concurrency: int
) -> Iterator[tuple[str, str]]:
    """Gives each bot's persona and ending."""
    study, key = draft_of(installation, slug), bot_pass(installation, slug)

    def run(number: int) -> tuple[str, str]:
        bot = Bot(client, slug, key, study, seed, number)
        return bot.persona, bot.run()

    with ThreadPoolExecutor(concurrency) as pool:
        yield from pool.map(run, range(count))


def rehearse(installation: Installation, slug: str, who: str, count: int) -> None:
    if not 1 <= count <= MOST_BOTS:
        raise Refused(f"A rehearsal has from 1 to {MOST_BOTS} bots.")
    with installation.db.write() as db:
        study_id = find_study(db, slug).id
        if (last := jobs.latest(db, study_id, jobs.REHEARSAL)) and not last.outcome:
            raise Refused("A rehearsal of this study is under way.")
        job_id = jobs.start(db, study_id, jobs.REHEARSAL, count, installation.name)
        audit_log.note(db, who, slug, f"Started a rehearsal with {count} bots")
    arguments = ["simulate", f"--participants={count}", f"--concurrency={AT_ONCE}", f"--seed={job_id}", slug]
    threading.Thread(target=_follow, args=(installation, job_id, arguments), daemon=True).start()


def last_rehearsal(installation: Installation, slug: str) -> jobs.Job | None:
    with installation.db.read() as db:
        return jobs.latest(db, find_study(db, slug).id, jobs.REHEARSAL)


def _follow(installation: Installation, job_id: int, arguments: list[str]) -> None:
    """The command prints a line for each bot, and its last line says how it all went."""

    def count(line: str) -> None:
        if line.startswith("Bot "):
            with installation.db.write() as db:
                jobs.update(db, job_id, done=int(line.split()[1]))

    outcome = "The rehearsal could not be started."
    try:
        outcome = run_command(installation, arguments, count, yielding=False)
    except Refused as refusal:
        outcome = str(refusal)
    finally:
        with installation.db.write() as db:
            jobs.update(db, job_id, outcome=outcome)

"""The trouble that every admin page tells of, with what to do. Its cost does not grow with any study."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection

from app.storage.engines.sqlite import Sqlite
from app.storage.maintenance import scrubber
from app.storage.queries import click_times, llm_calls, studies
from app.storage.tables import now
from app.usecases.installation import Installation
from app.usecases.operations.health import Obstacle, free_bytes, obstacle_to_saving
from app.usecases.participation.denied_access import reason_for_pause
from app.usecases.participation.model_calls import ASKED_AGAIN

# The disk is filling when it has less room than this, beyond what a backup takes.
SPARE_BYTES = 1_000_000_000
UNSAVED_SHOWN_FOR = timedelta(hours=24)
CALLS_WATCHED_FOR = timedelta(minutes=30)
CALLS_WATCHED = 500
# A model is failing if its last two calls failed, or one of them and half of so many.
LAST_CALLS = 6

_FREE_SPACE = "Move old backups off it, delete other files, or enlarge it."
_REMEDIES: dict[Obstacle, str] = {
    "disk full": f"The data folder's disk is full. {_FREE_SPACE}",
    "locked": "The database is locked, or does not answer. Close any other program that has it open.",
    "writes fail": (
        "The database refuses writes. Check that its disk has room, that it is not read-only, and that no"
        " other program has it open. The server's log gives the cause."
    ),
    "unreachable": "The database does not answer. Check that it is running.",
}


class Trouble(NamedTuple):
    """One notice. It is `urgent` if it hurts participants now, and has a `slug` if it is about one study."""

    headline: str
    advice: str
    urgent: bool = False
    slug: str | None = None
    # An endpoint's own words.
    cause: str | None = None


def troubles(installation: Installation) -> list[Trouble]:
    """All that is wrong, the urgent first."""
    found = []
    obstacle = obstacle_to_saving(installation)
    if obstacle:
        advice = f"{_REMEDIES[obstacle]} Participants can then go on, with no restart."
        found.append(Trouble("Clicks cannot be saved.", advice, urgent=True))
    if obstacle != "unreachable":
        with installation.db.read() as db:
            found += [*_failing_models(db), *_unsaved_clicks(db)]
    if obstacle != "disk full":
        found += _filling_disk(installation)
    return [*found, *_overdue_scrub(installation)]


def _failing_models(db: Connection) -> Iterator[Trouble]:
    listed = {row.slug: row for row in studies.every(db)}
    denied = {slug: reason for slug, row in listed.items() if (reason := reason_for_pause(db, row))}
    for slug, reason in denied.items():
        headline = f"Planlab paused “{slug}”, since its model cannot be used."
        advice = "Put the key, the model's name or the provider's balance right, and then resume the study."
        yield Trouble(headline, advice, urgent=True, slug=slug, cause=reason)

    errors = defaultdict[tuple[str, str], list[str | None]](list)
    for call in llm_calls.recent_endings(db, now() - CALLS_WATCHED_FOR, CALLS_WATCHED):
        is_watched = call.slug in listed and call.slug not in denied
        if is_watched and not (call.error or "").endswith(ASKED_AGAIN):
            errors[call.slug, call.model].append(call.error)
    for (slug, model), newest_first in errors.items():
        last = newest_first[:LAST_CALLS]
        failed = [error for error in last if error]
        has_recovered = not any(last[:2])
        if not has_recovered and (len(failed) >= LAST_CALLS / 2 or (len(failed) == 2 and all(last[:2]))):
            headline = (
                f"The model {model} is failing in “{slug}”: {len(failed)} of its last {len(last)} calls."
            )
            advice = (
                "Participants wait while Planlab tries again. Check the provider's status and your rate"
                " limits, and pause the study if it goes on."
            )
            yield Trouble(headline, advice, urgent=True, slug=slug, cause=failed[0])


def _unsaved_clicks(db: Connection) -> Iterator[Trouble]:
    if unsaved := click_times.unsaved_since(db, now() - UNSAVED_SHOWN_FOR):
        clicks = "1 click" if unsaved.clicks == 1 else f"{unsaved.clicks:,} clicks"
        first, last = (f"{minute:%d %b, %H:%M}" for minute in (unsaved.first_minute, unsaved.last_minute))
        when = f"on {first}" if first == last else f"from {first} to {last}"
        yield Trouble(
            f"{clicks} could not be saved, {when} UTC.",
            "Whoever clicked was asked to try again, so check those who dropped out then, and their times."
            " The server's log gives the cause, under request_failed. This notice stays for a day.",
        )


def _filling_disk(installation: Installation) -> Iterator[Trouble]:
    free, database = free_bytes(installation), installation.db
    wanted, harm = SPARE_BYTES, "backups and reports fail"
    if isinstance(database, Sqlite):
        harm = "no click can be saved"
        with suppress(OSError):
            wanted += database.file.stat().st_size
    if free is not None and free < wanted:
        headline = f"The data folder's disk is filling up: {free // 1_000_000:,} MB are left."
        yield Trouble(headline, f"Once it is full, {harm}. {_FREE_SPACE}")


def _overdue_scrub(installation: Installation) -> Iterator[Trouble]:
    since = installation.db.scrub_owed_since()
    if since and now() - since > scrubber.OVERDUE_AFTER:
        yield Trouble(
            f"Data that was erased on {since:%d %b, %H:%M} UTC is overdue to be scrubbed from the disk.",
            installation.db.scrub_obstacle()
            or "Close any other program that has the database open, and look for scrub_failed in the log.",
        )

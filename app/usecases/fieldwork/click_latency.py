"""How long participants wait for the server, which is part of every time that a study measures."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from sqlalchemy import Connection

from app.storage.queries import click_times
from app.storage.queries.click_times import Times
from app.storage.tables import now
from app.usecases.vitals import Counts

Verdict = Literal["sound", "slow now", "slow minutes", "in doubt"]


class Spread(NamedTuple):
    """Some clicks' times. `slow_ms` is the 95th percentile."""

    clicks: int
    median_ms: int
    slow_ms: int


@dataclass(frozen=True)
class ClickLatency:
    """A study's clicks: all of them, the recent ones, and those of its worst busy minute."""

    RECENT_MINUTES = 5
    # Time measures are sound while 95% of all clicks take no longer than this,
    SOUND_MS = 300
    # and 95% of those in each busy minute no longer than this.
    SLOW_MINUTE_MS = 1000

    whole_run: Spread
    recent: Spread | None
    worst_minute: datetime | None
    worst: Spread | None
    slow_minutes: int

    @property
    def verdict(self) -> Verdict:
        if self.whole_run.slow_ms > self.SOUND_MS:
            return "in doubt"
        recent = self.recent
        if recent and recent.clicks >= click_times.FEWEST_IN_A_BUSY_MINUTE and recent.slow_ms > self.SOUND_MS:
            return "slow now"
        return "slow minutes" if self.slow_minutes else "sound"


def click_latency(db: Connection, study_id: int) -> ClickLatency | None:
    """A study's figures from all workers, once a click has been timed."""
    whole_run = _spread(click_times.whole_run(db, study_id))
    if not whole_run:
        return None
    first_recent = now().replace(second=0, microsecond=0) - timedelta(minutes=ClickLatency.RECENT_MINUTES - 1)
    worst_minute, worst = click_times.worst_minute(db, study_id) or (None, Times())
    return ClickLatency(
        whole_run=whole_run,
        recent=_spread(click_times.since(db, study_id, first_recent)),
        worst_minute=worst_minute,
        worst=_spread(worst),
        slow_minutes=click_times.minutes_slower_than(db, study_id, ClickLatency.SLOW_MINUTE_MS),
    )


def store_counts(db: Connection, counts: Counts) -> None:
    """Adds what one worker has counted to what is stored."""
    minutes = defaultdict[tuple[int, int], Times](Times)
    for (study_id, minute, milliseconds), clicks in counts.clicks.items():
        minutes[study_id, minute][milliseconds] = clicks
    for (study_id, minute), times in minutes.items():
        click_times.add(db, study_id, _moment(minute), times)
    for minute, clicks in counts.unsaved.items():
        click_times.add_unsaved(db, _moment(minute), clicks)


def _moment(minute: int) -> datetime:
    return datetime.fromtimestamp(60 * minute, UTC)


def _spread(times: Times) -> Spread | None:
    if not times:
        return None
    return Spread(times.total(), click_times.percentile(times, 50), click_times.percentile(times, 95))

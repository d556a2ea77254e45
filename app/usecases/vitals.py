"""What a worker knows of its own state: how long clicks take, and whether they can be saved.

Requests only count here, in memory. The heartbeat stores the counts, and is what tries the database.
"""

import math
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from app.storage.maintenance.worker_marks import WorkerMarks

# A heartbeat that has not got through for so long is waiting for a lock, and so are the clicks.
STUCK_SECONDS = 10


class Counts(NamedTuple):
    """What has not been stored yet. A minute is given as the minutes since 1970."""

    # By study, minute and milliseconds.
    clicks: Counter[tuple[int, int, int]]
    # By minute.
    unsaved: Counter[int]


class Vitals:
    def __init__(self, marks: WorkerMarks) -> None:
        self._marks = marks
        self._counting = threading.Lock()
        self._counts = Counts(Counter(), Counter())
        self._own_failures = 0
        self._failures_overcome = self._failures()
        # None in a process that has no heartbeat.
        self._saved_at: float | None = None

    def count_click(self, study_id: int, seconds: float) -> None:
        key = study_id, _this_minute(), rounded_up(seconds * 1000)
        with self._counting:
            self._counts.clicks[key] += 1

    def count_unsaved_click(self) -> None:
        with self._counting:
            self._counts.unsaved[_this_minute()] += 1

    def note_failed_write(self) -> None:
        self._own_failures += 1
        self._marks.note_failure()

    @property
    def write_failed(self) -> bool:
        """Whether a write has failed, in any worker on this data folder, since this one last saved."""
        return self._failures() != self._failures_overcome

    @property
    def stuck(self) -> bool:
        return self._saved_at is not None and time.monotonic() - self._saved_at > STUCK_SECONDS

    @contextmanager
    def saving(self) -> Iterator[Counts]:
        """Hands over the counts for a block that stores them. If that fails, they are kept for the next."""
        failures = self._failures()
        with self._counting:
            counts, self._counts = self._counts, Counts(Counter(), Counter())
        try:
            yield counts
        except Exception:
            with self._counting:
                self._counts.clicks.update(counts.clicks)
                self._counts.unsaved.update(counts.unsaved)
            self._own_failures += 1
            raise
        self._failures_overcome = failures
        self._saved_at = time.monotonic()

    def _failures(self) -> tuple[int, int]:
        return self._own_failures, self._marks.last_failure()


def rounded_up(milliseconds: float) -> int:
    """The time to two significant digits, so that any number of clicks needs only a few hundred counts."""
    whole = math.ceil(milliseconds)
    step: int = 10 ** max(len(str(whole)) - 2, 0)
    return math.ceil(whole / step) * step


def _this_minute() -> int:
    return int(time.time() // 60)

"""Long work on the SQLite file, in transactions so short and so far apart that clicks do not notice."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

# While people are clicking, a step is followed by a rest this many times as long.
REST = 19
LONGEST_REST_SECONDS = 2
# They count as clicking for this long after each new event.
BUSY_SECONDS = 1
# Readers keep their snapshot's pages in the write-ahead log. Past this many, steps wait for them.
MAX_LOG_PAGES = 2000
# A click's own reading is over within a few tries.
QUICK_TRIES = 5
READER_POLL_SECONDS = 1
# Clicks wait while the log is emptied, so that waits only this long for readers.
READER_PATIENCE_MS = 10
WRITER_PATIENCE_MS = 30_000


class Stopped(Exception):
    """The process is closing the database."""


class Pacer:
    """A connection for long work. `on_reader` is told when a long reader holds the work up, and when no more.

    Checkpoints are made only under the writer's lock. Before version 3.51.3, SQLite can lose a transaction
    that commits just as another connection begins a checkpoint.
    """

    def __init__(
        self,
        file: Path,
        writer: AbstractContextManager[None],
        stop: threading.Event,
        on_reader: Callable[[bool], None],
    ) -> None:
        self._writer = writer
        self._stop = stop
        self._on_reader = on_reader
        # Called after each rest, with no lock held. It can end the work by raising.
        self.after_step: Callable[[], None] = lambda: None
        self._busy_until = 0.0
        address = f"{file.resolve().as_uri()}?mode=rw"
        self.db = sqlite3.connect(address, uri=True, timeout=WRITER_PATIENCE_MS / 1000, isolation_level=None)
        for pragma in ("synchronous=FULL", "secure_delete=ON", "temp_store=MEMORY"):
            self.db.execute(f"PRAGMA {pragma}")
        self._last_event = self._newest_event()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._writer, self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def step(self) -> Iterator[None]:
        """One transaction, and then a rest."""
        with self._writer:
            began = time.monotonic()
            with self.db:
                self.db.execute("BEGIN IMMEDIATE")
                yield
            # Otherwise a click would have to copy this step's pages out of the log.
            log_pages = self._checkpoint()
            took = time.monotonic() - began
        self._end_step(took, log_pages)

    def follow(self, worked_seconds: float) -> None:
        """Ends a step that was made on another connection."""
        with self._writer:
            began = time.monotonic()
            log_pages = self._checkpoint()
            took = worked_seconds + time.monotonic() - began
        self._end_step(took, log_pages)

    def rest(self, worked_seconds: float) -> None:
        newest = self._newest_event()
        # It falls when events are deleted.
        if newest > self._last_event:
            self._busy_until = time.monotonic() + BUSY_SECONDS
        self._last_event = newest
        if time.monotonic() < self._busy_until:
            self._sleep(min(REST * worked_seconds, LONGEST_REST_SECONDS))
        else:
            self._sleep(0)
        self.after_step()

    def vacuum(self) -> None:
        """Rewrites the whole file in one transaction."""
        with self._writer:
            self.db.execute("VACUUM")

    def empty_log(self) -> bool:
        """Empties the write-ahead log. Gives False if a reader was in the way."""
        self.db.execute(f"PRAGMA busy_timeout={READER_PATIENCE_MS}")
        try:
            with self._writer:
                busy = self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        finally:
            self.db.execute(f"PRAGMA busy_timeout={WRITER_PATIENCE_MS}")
        return not busy

    def wait_for_empty_log(self) -> None:
        tries = 0
        while not self.empty_log():
            tries += 1
            if tries < QUICK_TRIES:
                self._sleep(0.05)
            else:
                self._on_reader(True)
                self._sleep(READER_POLL_SECONDS)
        if tries >= QUICK_TRIES:
            self._on_reader(False)

    def close(self) -> None:
        self.db.close()

    def _newest_event(self) -> int:
        """Rises with every saved click, and with no heartbeat, job or purge. A rewrite keeps the rowids."""
        return int(self.db.execute("SELECT ifnull(max(rowid), 0) FROM events").fetchone()[0])

    def _end_step(self, seconds: float, log_pages: int) -> None:
        self.rest(seconds)
        if log_pages > MAX_LOG_PAGES:
            self.wait_for_empty_log()

    def _checkpoint(self) -> int:
        """Copies to the file what no reader still needs. Gives the log's length in pages."""
        return int(self.db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()[1])

    def _sleep(self, seconds: float) -> None:
        if self._stop.wait(seconds):
            raise Stopped

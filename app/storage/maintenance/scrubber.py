"""Makes deleted text leave the SQLite files.

`secure_delete` is not enough: when SQLite moves a row between pages, it leaves a copy in the unused part
of the old one. Only VACUUM removes those, and only a full checkpoint empties the write-ahead log.
"""

import logging
import shutil
import sqlite3
import threading
import time
from contextlib import AbstractContextManager, closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

# Clicks wait during a VACUUM, so slow ones are spaced out until they take a twentieth of the time.
SPACING = 20
QUICK_SECONDS = 0.25
RETRY_SECONDS = 2
OVERDUE_AFTER = timedelta(hours=24)


class Scrubber:
    """Scrubs one database. A file beside it says that a scrub is owed, so that a restart remembers."""

    def __init__(self, file: Path, writer: AbstractContextManager[None]) -> None:
        self._file = file
        self._writer = writer
        self._due = file.with_name("scrub-due")
        self._not_before = 0.0
        self._timer: threading.Timer | None = None

    def owe(self) -> None:
        """Notes that a scrub is owed. Call it in the transaction that deletes, so no crash can lose that."""
        with suppress(FileExistsError):
            self._due.touch(exist_ok=False)

    def owed_since(self) -> datetime | None:
        try:
            return datetime.fromtimestamp(self._due.stat().st_mtime, UTC)
        except FileNotFoundError:
            return None

    def obstacle(self) -> str | None:
        if self.owed and shutil.disk_usage(self._file.parent).free < 2 * self._file.stat().st_size:
            return "The disk has too little free space to rewrite the database."
        return None

    @property
    def owed(self) -> bool:
        return self._due.exists()

    def settle(self) -> None:
        """Scrubs if that is owed: now if it can, and else in the background."""
        with self._writer:
            self.stop()
            if self.owed and time.monotonic() >= self._not_before:
                self._scrub()
            if self.owed:
                delay = max(self._not_before - time.monotonic(), RETRY_SECONDS)
                self._timer = threading.Timer(delay, self.settle)
                self._timer.daemon = True
                self._timer.start()

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _scrub(self) -> None:
        began = time.monotonic()
        try:
            with closing(sqlite3.connect(self._file, timeout=QUICK_SECONDS, isolation_level=None)) as db:
                # An export holds on to its snapshot, and so to the deleted rows. Wait until it ends.
                if not _checkpoint(db):
                    return
                began = time.monotonic()
                db.execute("VACUUM")
                if _checkpoint(db):
                    self._due.unlink(missing_ok=True)
        except sqlite3.Error as error:
            logging.getLogger("planlab").warning("scrub_failed", extra={"about": {"cause": str(error)}})
        took = time.monotonic() - began
        if took > QUICK_SECONDS:
            self._not_before = time.monotonic() + SPACING * took


def _checkpoint(db: sqlite3.Connection) -> bool:
    """Empties the write-ahead log. Gives False if a reader was in the way."""
    busy = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    return not busy

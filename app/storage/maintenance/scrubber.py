"""Makes deleted text leave the SQLite files.

`secure_delete` is not enough: when SQLite moves a row between pages, it leaves a copy in the unused part
of the old one. So every table is rewritten, and then the write-ahead log is emptied.
"""

import logging
import sqlite3
import threading
import time
from contextlib import AbstractContextManager, closing, suppress
from datetime import timedelta
from pathlib import Path

from sqlalchemy.exc import SQLAlchemyError

from app.storage.engines.database import Database
from app.storage.maintenance import disk, purging, rewriting
from app.storage.maintenance.pacing import Pacer, Stopped
from app.storage.maintenance.scrub_debt import ScrubDebt
from app.storage.maintenance.sole_use import sole_use
from app.storage.tables import metadata

OVERDUE_AFTER = timedelta(hours=24)
# So little data is rewritten in one transaction, in about the time of a few clicks.
SMALL_BYTES = 2_000_000
RETRY_SECONDS = 5
RETRY_AFTER_FAILURE_SECONDS = 300
READER_IN_THE_WAY = "An export, a backup or another program is still reading the data as it was."
_FAILURES = (sqlite3.Error, SQLAlchemyError, OSError)


class _TooLittleSpace(Exception):
    """The disk has no room for a second copy of the data."""

    def __init__(self, missing_bytes: int) -> None:
        super().__init__(f"The disk needs {disk.megabytes(missing_bytes)} more free space.")


class Scrubber:
    """Scrubs one database, in a thread of whichever process gets to it first."""

    def __init__(self, database: Database, file: Path, writer: AbstractContextManager[None]) -> None:
        self.debt = ScrubDebt(file.parent)
        self._database = database
        self._file = file
        self._writer = writer
        self._lock_file = file.with_name("scrub.lock")
        self._wake = threading.Event()
        self._stop = threading.Event()
        self._starting = threading.Lock()
        self._thread: threading.Thread | None = None
        self._log_emptied_at = 0.0

    def start(self) -> None:
        """Scrubs a small database now. From then on, does in the background whatever any process owes."""
        # A restored backup can hold a study that was being deleted, and has no note of that.
        if not self.debt.since() and purging.is_due(self._database):
            self.debt.incur()
        if self.debt.since():
            # If this fails, so will the thread, which reports it.
            with suppress(*_FAILURES):
                self._scrub_if_small()
        with self._starting:
            if not self._thread:
                self._thread = threading.Thread(target=self._keep_scrubbing, name="scrubber", daemon=True)
                self._thread.start()
        self._wake.set()

    def stop(self) -> None:
        """Ends the thread after its present step. What is owed stays owed."""
        with self._starting:
            if self._thread:
                self._stop.set()
                self._wake.set()
                self._thread.join()
                self._thread = None
                self._stop.clear()

    def _keep_scrubbing(self) -> None:
        while not self._stop.is_set():
            self._wake.clear()
            try:
                while self.debt.since() and self._scrub():
                    pass
            except Stopped:
                return
            except _TooLittleSpace as obstacle:
                self.debt.note_obstacle(str(obstacle))
            except _FAILURES as error:
                cause = str(getattr(error, "orig", error))
                logging.getLogger("planlab").warning("scrub_failed", extra={"about": {"cause": cause}})
                self.debt.note_obstacle(f"The last try failed: {cause}.")
                self._wake.wait(RETRY_AFTER_FAILURE_SECONDS)
                continue
            self._wake.wait(RETRY_SECONDS)

    def _scrub_if_small(self) -> None:
        with closing(self._pacer()) as pacer:
            if not _is_small(pacer) or self._missing_bytes(pacer):
                return
            with sole_use(self._lock_file, seconds=0.2) as ours:
                if ours and self.debt.since() and pacer.empty_log():
                    self._begin(pacer)
                    purging.purge(self._database, rest=lambda _: None)
                    _vacuum(pacer)
                    if pacer.empty_log():
                        self.debt.finish()

    def _scrub(self) -> bool:
        """Scrubs once. Gives False if another thread or process is at it."""
        with sole_use(self._lock_file) as ours:
            if ours and self.debt.since():
                with closing(self._pacer()) as pacer:
                    # This alone removes all but the stray copies, and needs no space.
                    pacer.wait_for_empty_log()
                    self._begin(pacer)
                    pacer.after_step = lambda: self._empty_log_again(pacer)
                    rewriting.drain_leftovers(pacer)
                    purging.purge(self._database, pacer.follow)
                    # What the purge deleted leaves the log now, and not only after the long rewrite.
                    pacer.empty_log()
                    self._rewrite(pacer)
                    pacer.wait_for_empty_log()
                    self.debt.finish()
            return ours

    def _rewrite(self, pacer: Pacer) -> None:
        if missing := self._missing_bytes(pacer):
            raise _TooLittleSpace(missing)
        self.debt.note_obstacle(None)
        if _is_small(pacer):
            _vacuum(pacer)
            return
        pacer.after_step = lambda: self._watch_disk(pacer)
        present = pacer.db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        for (table,) in present:
            if table in metadata.tables:
                rewriting.rewrite(pacer, table)

    def _begin(self, pacer: Pacer) -> None:
        with pacer.transaction():
            self.debt.begin()

    def _watch_disk(self, pacer: Pacer) -> None:
        """Gives up if something else is filling the disk."""
        used, unused = disk.used_and_unused_bytes(pacer.db)
        if disk.free_bytes(self._file.parent) + unused < disk.reserve_bytes(used) // 2:
            raise _TooLittleSpace(self._missing_bytes(pacer))
        self._empty_log_again(pacer)

    def _empty_log_again(self, pacer: Pacer) -> None:
        """Keeps someone who is erased during a scrub from staying in the log until it ends."""
        if self.debt.has_grown() and time.monotonic() > self._log_emptied_at + RETRY_SECONDS:
            self._log_emptied_at = time.monotonic()
            pacer.empty_log()

    def _missing_bytes(self, pacer: Pacer) -> int:
        """How much the disk lacks for a second copy of the data. The file's free pages are used first."""
        used, unused = disk.used_and_unused_bytes(pacer.db)
        needed = max(0, used - unused) + disk.reserve_bytes(used)
        return max(0, needed - disk.free_bytes(self._file.parent))

    def _pacer(self) -> Pacer:
        return Pacer(self._file, self._writer, self._stop, self._note_reader)

    def _note_reader(self, in_the_way: bool) -> None:
        self.debt.note_obstacle(READER_IN_THE_WAY if in_the_way else None)


def _is_small(pacer: Pacer) -> bool:
    used, _ = disk.used_and_unused_bytes(pacer.db)
    return used <= SMALL_BYTES


def _vacuum(pacer: Pacer) -> None:
    with pacer.transaction():
        rewriting.drop_leftovers(pacer.db)
    pacer.vacuum()

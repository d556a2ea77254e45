"""The default database: one file, for the workers of one machine."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event

from app.domain.base import Refused
from app.storage.engines.database import Claim, Database
from app.storage.engines.writer_lock import WriterLock
from app.storage.maintenance import backups, copying, disk, rewriting
from app.storage.maintenance.scrubber import Scrubber

# A long export makes the write-ahead log grow. Afterwards it is cut back to this.
LOG_KEPT_BYTES = 16_000_000


class Sqlite(Database):
    """The SQLite file in the data folder."""

    shared = False

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.file = folder / "planlab.sqlite3"
        self._writer = WriterLock(folder)
        self._scrubber = Scrubber(self, self.file, self._writer)
        self.engine = create_engine(
            URL.create("sqlite", database=str(self.file)),
            connect_args={"timeout": 30},
            pool_size=16,
            max_overflow=16,
            pool_use_lifo=True,
            hide_parameters=True,
        )
        event.listen(self.engine, "connect", _prepare)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    def quick_read(self) -> AbstractContextManager[Connection]:
        return self.engine.connect()

    @contextmanager
    def write(self, claim: Claim = "everything") -> Iterator[Connection]:
        with self._writer, self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def back_up(self, target: Path) -> None:
        if not self.file.is_file():
            raise Refused(f"There is no database at {self.file}.")
        with backups.writing(target) as copy:
            _copy(self.file, copy)

    def restore(self, backup: Path, aside: Path) -> bool:
        had_data = self.file.exists()
        if had_data:
            self.check_unused()
        with backups.unfinished(backups.usual_folder(self.folder)) as incoming:
            _copy(backup, incoming)
            backups.sync(incoming)
            if had_data:
                self.move_to(aside)
            incoming.replace(self.file)
        disk.sync_folder(self.folder)
        return had_data

    def check_unused(self) -> None:
        """Refuses if anything else has the file open, which SQLite shows by not leaving WAL mode.

        A damaged file fails in another way, and passes, so that it can be replaced.
        """
        try:
            with closing(sqlite3.connect(self.file, timeout=1)) as db:
                db.execute("PRAGMA journal_mode=DELETE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise Refused("The database is in use. Stop the server first.") from None

    def move_to(self, aside: Path) -> None:
        aside.parent.mkdir(exist_ok=True)
        for ending in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                Path(f"{self.file}{ending}").replace(f"{aside}{ending}")

    def secret_key(self) -> str:
        file = self.folder / "secret_key"
        # Workers that start together must not each make one.
        with self._writer:
            file.touch(mode=0o600)
            if not file.read_text():
                file.write_text(secrets.token_hex(32))
            return file.read_text()

    def owe_scrub(self) -> None:
        self._scrubber.debt.incur()

    def scrub(self) -> bool:
        self._scrubber.start()
        return not self.scrub_owed_since()

    def scrub_owed_since(self) -> datetime | None:
        return self._scrubber.debt.since()

    def scrub_obstacle(self) -> str | None:
        return self._scrubber.debt.obstacle()

    def _upgrade(self, db: Connection) -> None:
        driver = db.connection.driver_connection
        assert driver
        rewriting.drop_leftovers(driver)
        super()._upgrade(db)

    def close(self) -> None:
        self._scrubber.stop()
        self._writer.close()
        super().close()


def _copy(file: Path, copy: Path) -> None:
    """Fills an empty file with a copy that is whole, even while a server writes or scrubs."""
    with closing(sqlite3.connect(file, timeout=30)) as db:
        used, _ = disk.used_and_unused_bytes(db)
        backups.check_room(copy, used)
        # Otherwise a page of the copy that splits keeps its old rows, and some rows are deleted afterwards.
        db.execute("PRAGMA secure_delete=ON")
        db.execute("VACUUM INTO ?", [str(copy)])
    with closing(sqlite3.connect(copy, isolation_level=None)) as db:
        # A torn copy is thrown away, so it needs no journal.
        db.executescript("PRAGMA journal_mode=OFF; PRAGMA secure_delete=ON; BEGIN")
        rewriting.drop_leftovers(db)
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            if table in copying.LEFT_BEHIND:
                db.execute(f"DELETE FROM {table}")
        db.commit()


def _prepare(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `read` and `write` say BEGIN themselves.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
    connection.execute(f"PRAGMA journal_size_limit={LOG_KEPT_BYTES}")

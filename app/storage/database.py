"""Opens the database, migrates it, and hands out transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, create_engine, event

from app.domain.base import Refused
from app.paths import data_folder
from app.storage import backups
from app.storage.scrubber import Scrubber


class Database:
    def __init__(self, file: Path) -> None:
        # SQLite lets one writer in at a time and makes the others poll. A lock queues them instead.
        self._writer = threading.Lock()
        self.file = file
        self.scrubber = Scrubber(file, self._writer)
        self.engine = create_engine(
            URL.create("sqlite", database=str(file)),
            connect_args={"timeout": 30},
            pool_size=16,
            max_overflow=16,
            hide_parameters=True,
        )
        event.listen(self.engine, "connect", _prepare)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent snapshot."""
        with self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, which is on disk when the block ends."""
        with self._writer, self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def migrate(self) -> None:
        with self.read() as connection:
            revision = MigrationContext.configure(connection).get_current_revision()
        if revision and is_current(revision, self.file):
            return
        if revision:
            backups.back_up(self.file, backups.usual_place(self.file, f"before-migrating-{revision}"))
        with self.write() as connection:
            command.upgrade(migrations(connection), "head")

    def close(self) -> None:
        self.scrubber.stop()
        self.engine.dispose()


def is_current(revision: str, file: Path) -> bool:
    """Refuses a database that a later release has written, which this one could only damage."""
    known = [script.revision for script in ScriptDirectory.from_config(migrations()).walk_revisions()]
    if revision not in known:
        raise Refused(f"{file} was written by a newer Planlab (migration {revision}). Upgrade Planlab.")
    return revision == known[0]


def migrations(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(data_folder("migrations")).replace("%", "%%"))
    return config


def _prepare(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `read` and `write` say BEGIN themselves.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")

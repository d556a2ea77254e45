"""Opens the database, migrates it, and hands out transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, Connection, create_engine, event

from app.paths import data_folder


class Database:
    def __init__(self, file: Path) -> None:
        # SQLite lets one writer in at a time and makes the others poll. A lock queues them instead.
        self._writer = threading.Lock()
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
        with self.write() as connection:
            command.upgrade(migrations(connection), "head")

    def close(self) -> None:
        self.engine.dispose()


def migrations(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(data_folder("migrations")).replace("%", "%%"))
    return config


def _prepare(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `read` and `write` say BEGIN themselves.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")

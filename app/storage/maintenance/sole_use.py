"""A lock by which one thread of one process has a piece of work to itself."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


@contextmanager
def sole_use(file: Path, seconds: float = 0) -> Iterator[bool]:
    """Holds the lock on an empty file, or gives False if someone else still does after so many seconds.

    The lock is SQLite's, which works on every system and is freed when its holder dies.
    """
    with closing(sqlite3.connect(file, timeout=seconds, isolation_level=None)) as db:
        yield _lock(db)


def _lock(db: sqlite3.Connection) -> bool:
    try:
        db.execute("PRAGMA journal_mode=OFF")
        db.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True

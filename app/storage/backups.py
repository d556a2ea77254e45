"""Copies of the SQLite file that are whole, even while the server writes to it."""

import os
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from app.domain.base import Refused
from app.storage.tables import now


def usual_place(database: Path, reason: str) -> Path:
    return database.parent / "backups" / f"{now():%Y%m%d-%H%M%S-%f}-{reason}.sqlite3"


def back_up(database: Path, target: Path) -> Path:
    """The copy appears at once, so that an interrupted one cannot pass for whole."""
    if not database.is_file():
        raise Refused(f"There is no database at {database}.")
    if target.exists():
        raise Refused(f"{target} already exists.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix="unfinished-") as folder:
        copy = Path(folder) / "copy"
        copy.touch(mode=0o600)
        with closing(sqlite3.connect(database, timeout=30)) as db:
            db.execute("VACUUM INTO ?", [str(copy)])
        with copy.open("r+b") as written:
            os.fsync(written.fileno())
        copy.replace(target)
    return target


def revision_of(backup: Path) -> str:
    """The migration that a sound backup has reached."""
    try:
        with closing(sqlite3.connect(f"{backup.resolve().as_uri()}?mode=ro", uri=True)) as db:
            if (finding := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(" ".join(finding.split()))
            db.execute("SELECT 1 FROM participants, events LIMIT 0")
            return str(db.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0])
    except sqlite3.Error as error:
        raise Refused(f"{backup} is not a whole Planlab database: {error}") from None


def restore(backup: Path, database: Path) -> Path | None:
    """Gives the place to which the present database was moved, if there was one."""
    aside = usual_place(database, "before-restore") if database.exists() else None
    if aside:
        _check_unused(database)
    incoming = back_up(backup, usual_place(database, "incoming"))
    if aside:
        for ending in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                Path(f"{database}{ending}").replace(f"{aside}{ending}")
    incoming.replace(database)
    return aside


def _check_unused(database: Path) -> None:
    """SQLite leaves WAL mode only if no other connection is open. A damaged file fails in another way."""
    try:
        with closing(sqlite3.connect(database, timeout=1)) as db:
            db.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise Refused("The database is in use. Stop the server first.") from None

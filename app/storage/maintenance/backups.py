"""Backup files. Each is a SQLite database, whichever database it was made from."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from app.domain.base import Refused
from app.storage.tables import now


def usual_place(folder: Path, reason: str) -> Path:
    """A new file name among the data folder's backups."""
    return folder / "backups" / f"{now():%Y%m%d-%H%M%S-%f}-{reason}.sqlite3"


@contextmanager
def writing(target: Path) -> Iterator[Path]:
    """Gives an empty file to fill. It becomes `target` at once, so that a torn copy cannot pass for whole."""
    if target.exists():
        raise Refused(f"{target} already exists.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix="unfinished-") as folder:
        copy = Path(folder) / "copy"
        copy.touch(mode=0o600)
        yield copy
        with copy.open("r+b") as written:
            os.fsync(written.fileno())
        copy.replace(target)


def revision_of(backup: Path) -> str:
    """The migration that a sound backup has reached."""
    try:
        with closing(sqlite3.connect(f"{backup.resolve().as_uri()}?mode=ro", uri=True)) as db:
            finding = db.execute("PRAGMA integrity_check(1)").fetchone()[0]
            if finding != "ok":
                raise sqlite3.DatabaseError(" ".join(finding.split()))
            db.execute("SELECT 1 FROM participants, events LIMIT 0")
            return str(db.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0])
    except sqlite3.Error as error:
        raise Refused(f"{backup} is not a whole Planlab database: {error}") from None

"""Backup files. Each is a SQLite database, whichever database it was made from."""

import os
import re
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import func, inspect

from app.domain.base import Refused
from app.storage.maintenance import copying, disk
from app.storage.maintenance.sole_use import sole_use
from app.storage.queries import jobs
from app.storage.tables import job_parts, now

# A folder with any other name or contents is somebody's own, and is left alone.
_UNFINISHED = re.compile(r"unfinished-[a-z0-9_]{8}")
_UNFINISHED_FILES = {"lock", "copy", "copy-journal"}
# Where no lock can tell, a copy counts as abandoned once it has not changed for this long.
ABANDONED_AFTER_SECONDS = 3600


def usual_folder(data_folder: Path) -> Path:
    return data_folder / "backups"


def usual_place(data_folder: Path, reason: str) -> Path:
    """A new file name among the data folder's backups."""
    return usual_folder(data_folder) / f"{now():%Y%m%d-%H%M%S-%f}-{reason}.sqlite3"


@contextmanager
def writing(target: Path) -> Iterator[Path]:
    """Gives an empty file to fill. It becomes `target` at once, so that a torn copy cannot pass for whole."""
    if target.exists():
        raise Refused(f"{target} already exists.")
    with unfinished(target.parent) as copy:
        yield copy
        _drop_withdrawn_files(copy)
        sync(copy)
        copy.replace(target)
    # Some network drives cannot sync a folder.
    with suppress(OSError):
        disk.sync_folder(target.parent)


def _drop_withdrawn_files(copy: Path) -> None:
    """A download that an erasure has withdrawn holds the erased data until it is purged."""
    with copying.opened(copy) as db:
        if inspect(db).has_table(job_parts.name):
            # Zeroed where they lie, since deleting one row can leave a stray copy of the next.
            zeros = func.zeroblob(func.length(job_parts.c.data))
            db.execute(job_parts.update().where(jobs.UNWANTED_PARTS).values(data=zeros))
            db.execute(job_parts.delete().where(jobs.UNWANTED_PARTS))


@contextmanager
def unfinished(parent: Path) -> Iterator[Path]:
    """Gives an empty file, which is removed when the block ends, or by `remove_abandoned` after a kill."""
    parent.mkdir(parents=True, exist_ok=True)
    remove_abandoned(parent)
    with (
        tempfile.TemporaryDirectory(dir=parent, prefix="unfinished-", ignore_cleanup_errors=True) as folder,
        sole_use(Path(folder) / "lock"),
    ):
        copy = Path(folder) / "copy"
        copy.touch(mode=0o600)
        yield copy


def sync(copy: Path) -> None:
    with copy.open("r+b") as written:
        os.fsync(written.fileno())


def remove_abandoned(parent: Path) -> None:
    """Removes the partial copies that killed backups and restores have left in a folder."""
    for folder in parent.glob("unfinished-*"):
        # It may be another user's, or its backup may be ending just now.
        with suppress(OSError, sqlite3.Error):
            if _is_abandoned(folder):
                shutil.rmtree(folder)


def _is_abandoned(folder: Path) -> bool:
    names = {file.name for file in folder.iterdir()}
    if not _UNFINISHED.fullmatch(folder.name) or not names <= _UNFINISHED_FILES:
        return False
    # The copy is made only once the lock is held. Earlier releases took none.
    if {"lock", "copy"} <= names:
        with sole_use(folder / "lock") as ours:
            return ours
    changed_at = max(file.stat().st_mtime for file in (folder, *folder.iterdir()))
    return changed_at < time.time() - ABANDONED_AFTER_SECONDS


def check_room(copy: Path, data_bytes: int) -> None:
    """Refuses to write so much to an unfinished copy as would leave too little of the disk for clicks."""
    folder = copy.parent.parent
    needed, free = data_bytes + disk.reserve_bytes(data_bytes), disk.free_bytes(folder)
    if free < needed:
        raise Refused(
            f"A copy of the database needs {disk.megabytes(needed)} free in {folder},"
            f" which has {disk.megabytes(free)}. Nothing was changed."
        )


def check_room_is_left(copy: Path) -> None:
    """Refuses to go on with an unfinished copy that has come to the disk's reserve."""
    folder = copy.parent.parent
    if disk.free_bytes(folder) < disk.reserve_bytes(copy.stat().st_size):
        raise Refused(f"A copy of the database would fill the disk of {folder}. Nothing was changed.")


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

"""Whether clicks can be saved. Asking writes nothing, since the heartbeat does the trying."""

import shutil
from typing import Literal

from sqlalchemy.exc import SQLAlchemyError

from app.storage.queries import servers
from app.usecases.installation import Installation

# With less than this free, SQLite can save only until its log next has to grow.
FULL_BYTES = 256_000

Obstacle = Literal["disk full", "locked", "writes fail", "unreachable"]


def obstacle_to_saving(installation: Installation) -> Obstacle | None:
    """What keeps clicks from being saved just now, if anything."""
    free = free_bytes(installation)
    if not installation.db.shared and free is not None and free < FULL_BYTES:
        return "disk full"
    if installation.vitals.write_failed:
        return "writes fail"
    if installation.vitals.stuck:
        return "locked"
    try:
        with installation.db.quick_read() as db:
            # Any query would do.
            servers.any_running(db)
    except SQLAlchemyError:
        return "unreachable"
    return None


def free_bytes(installation: Installation) -> int | None:
    """The room left on the data folder's disk, if the disk says."""
    try:
        usage = shutil.disk_usage(installation.db.folder)
    except OSError:
        return None
    return usage.free if usage.total else None

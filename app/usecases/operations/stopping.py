"""Lets a worker's model calls finish before it stops. They are paid for, and people are waiting for them."""

import time
from contextlib import suppress

from sqlalchemy.exc import SQLAlchemyError

from app.storage.queries import servers
from app.usecases.installation import MAX_WAITS_ON_A_SERVER, Installation

_POLL_SECONDS = 0.1


def finish_model_calls(installation: Installation) -> None:
    """Admits no further turn of the assistant, and returns once every call of this worker is recorded."""
    for _ in range(MAX_WAITS_ON_A_SERVER):
        installation.room_to_wait.acquire()
    # A researcher's call takes no such room, and is known only by its row.
    with suppress(SQLAlchemyError):
        while _has_calls_under_way(installation):
            time.sleep(_POLL_SECONDS)


def _has_calls_under_way(installation: Installation) -> bool:
    with installation.db.quick_read() as db:
        return servers.has_calls_under_way(db, installation.name)

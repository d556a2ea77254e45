"""Ends the leases and jobs of a server that has stopped, so that nobody waits for them."""

import logging
import threading
import time

from sqlalchemy.exc import SQLAlchemyError

from app.storage.queries import servers
from app.storage.tables import now
from app.usecases.installation import Installation

BEAT_SECONDS = 2
BEATS_BEFORE_JUDGING = 2


def recover(installation: Installation) -> None:
    """Cleans up as a server starts.

    A lone server knows that all work under way is over. One of several watches the others instead.
    """
    if installation.db.shared:
        _beat(installation, judge=False)
        threading.Thread(target=_keep_beating, args=(installation,), name="heartbeat", daemon=True).start()
    else:
        with installation.db.write() as db:
            servers.end_all_work(db)
    installation.db.scrub()


def _keep_beating(installation: Installation) -> None:
    """Says that this server is alive, again and again, and ends the work of those that have fallen silent.

    While the database is away, all are silent. So a server judges only after a run of its own beats.
    """
    in_a_row = 0
    while True:
        began = time.monotonic()
        time.sleep(BEAT_SECONDS)
        try:
            _beat(installation, judge=in_a_row >= BEATS_BEFORE_JUDGING)
            on_time = time.monotonic() - began < 2 * BEAT_SECONDS
        except SQLAlchemyError:
            logging.getLogger("planlab").warning("database_unreachable")
            on_time = False
        in_a_row = in_a_row + 1 if on_time else 0


def _beat(installation: Installation, judge: bool) -> None:
    since = now() - servers.SILENCE
    with installation.db.write("model calls") as db:
        servers.note_alive(db, installation.name)
        if judge and (stopped := servers.silent(db, since)):
            servers.end_work_of(db, stopped)

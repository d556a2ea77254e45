"""A worker's heartbeat: one small write, again and again.

It says that the worker is alive, shows that the database takes writes, stores what the worker has counted,
and ends the leases and jobs of workers that have stopped, so that nobody waits for them.
"""

import logging
import secrets
import threading
import time
from datetime import datetime

from sqlalchemy import Connection

from app.storage.queries import servers, throttles
from app.storage.tables import now
from app.usecases.fieldwork.click_latency import store_counts
from app.usecases.installation import Installation

BEAT_SECONDS = 2
BEATS_BEFORE_JUDGING = 2
# A nearly full disk can take a beat and refuse a click. So after a failure, a beat is as large as a click.
BALLAST_BYTES = 64_000


class Heartbeat:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep_beating, name="heartbeat", daemon=True)
        self._beats_on_time = 0
        self._has_beaten = False
        self._failing = False

    def start(self) -> None:
        self._installation.marks.hold(self._installation.name)
        self.beat()
        self._thread.start()

    def stop(self) -> None:
        """Stores the last counts, and ends this worker's own leases and jobs."""
        self._stopping.set()
        self._thread.join()
        self.beat(last=True)
        self._installation.marks.release()

    def beat(self, last: bool = False) -> None:
        """Beats once. A failure is logged when it begins, and never raised."""
        log = logging.getLogger("planlab")
        try:
            self._write(last)
        except Exception:
            if not self._failing:
                log.warning("saving_fails", exc_info=True)
            self._failing = True
        else:
            if self._failing:
                log.info("saving_works_again")
            self._failing = False
            self._has_beaten = True

    def _keep_beating(self) -> None:
        began = time.monotonic()
        while not self._stopping.wait(BEAT_SECONDS):
            self.beat()
            on_time = not self._failing and time.monotonic() - began < 2 * BEAT_SECONDS
            self._beats_on_time = self._beats_on_time + 1 if on_time else 0
            began = time.monotonic()

    def _write(self, last: bool) -> None:
        installation = self._installation
        began = now()
        with installation.vitals.saving() as counts, installation.db.write("model calls") as db:
            ballast = secrets.token_bytes(BALLAST_BYTES) if installation.vitals.write_failed else None
            servers.note_alive(db, installation.name, ballast)
            store_counts(db, counts)
            throttles.forget_expired(db)
            if not self._has_beaten:
                servers.end_jobs_of_unknown_servers(db)
            stopped = [installation.name] if last else self._stopped(db, began)
            if stopped:
                servers.end_work_of(db, stopped)
        for name in stopped:
            installation.marks.remove(name)

    def _stopped(self, db: Connection, moment: datetime) -> list[str]:
        """The other workers that have stopped. One on this data folder shows it by its mark, at once.

        Any other shows it by silence. While the database is away all are silent, so that counts only after
        a run of this worker's own beats.
        """
        stopped = []
        for name, seen_at in servers.others(db, self._installation.name).items():
            running = self._installation.marks.is_running(name)
            if running is None:
                running = self._beats_on_time < BEATS_BEFORE_JUDGING or seen_at >= moment - servers.SILENCE
            if not running:
                stopped.append(name)
        return stopped

"""One installation: its configuration, database and simulated services."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from app.config import Config
from app.domain.base import Refused
from app.domain.study.definition import Study
from app.storage.engines.database import Database
from app.storage.engines.postgres import Postgres
from app.storage.engines.sqlite import Sqlite
from app.storage.maintenance.worker_marks import WorkerMarks
from app.storage.queries import studies
from app.usecases.queues import Queue
from app.usecases.vitals import Vitals

if TYPE_CHECKING:
    from app.usecases.simulation.worlds import Worlds

# Who the audit log names for what a command does.
COMMAND_LINE = "command line"
# A request that waits for a model holds one of its worker's threads, and some must be left for others.
MAX_WAITS_ON_A_SERVER = 500


class NotFound(Refused):
    """There is no such study or participant."""


class Installation:
    """What every use case works on. A process has one, which all its threads share.

    One that only reads what is stored starts sooner without the services, and then has no `worlds`.
    """

    def __init__(self, config: Config, with_services: bool = True) -> None:
        self.config = config
        self.db = database_for(config)
        # Marks the leases and jobs of this process.
        self.name = secrets.token_hex(8)
        self.marks = WorkerMarks(config.planlab_data_dir)
        self.vitals = Vitals(self.marks)
        if with_services:
            self.worlds = load_worlds(config.planlab_services)
        # A shared database is across a network, so more requests should be waiting on it at a time.
        # A server's workers share those out, as they do its connections.
        turns = max(4 // config.planlab_workers, 2) if self.db.shared else 1
        self.clicks = Queue(2 * turns if self.db.shared else 1)
        self.turns = Queue(turns)
        self.room_to_wait = threading.Semaphore(MAX_WAITS_ON_A_SERVER)
        self._digests: dict[int, str] = {}
        # By digest, so that the try-outs of a preset, each a study of its own, do not pile up here.
        self._versions: dict[str, Study] = {}

    def version(self, db: Connection, version_id: int) -> Study:
        """A frozen definition. It never changes, so it is read once."""
        if version_id not in self._digests:
            self._digests[version_id] = studies.version(db, version_id).digest
        digest = self._digests[version_id]
        if digest not in self._versions:
            self._versions[digest] = studies.definition(db, version_id)
        return self._versions[digest]

    def latest(self, db: Connection, study_id: int) -> Study | None:
        """The version that newcomers get."""
        newest = studies.newest_id(db, study_id)
        return self.version(db, newest) if newest else None


def load_worlds(paths: str) -> "Worlds":
    from app.usecases.simulation.worlds import Worlds

    return Worlds(paths)


def database_for(config: Config) -> Database:
    config.planlab_data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    if config.database_url:
        return Postgres(
            config.database_url.get_secret_value(), config.planlab_data_dir, config.planlab_workers
        )
    return Sqlite(config.planlab_data_dir)


@contextmanager
def open_installation(config: Config, with_services: bool = True) -> Iterator[Installation]:
    """An installation whose database is migrated, and is closed when the block ends."""
    installation = Installation(config, with_services)
    try:
        installation.db.migrate()
        yield installation
    finally:
        installation.clicks.shutdown()
        installation.turns.shutdown()
        installation.db.close()


def find_study(db: Connection, slug: str) -> studies.StudyRow:
    if row := studies.find(db, slug):
        return row
    raise NotFound(f"There is no study “{slug}”.")

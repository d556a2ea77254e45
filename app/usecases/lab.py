"""One installation: its configuration, database and simulated services."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from app.config import Config
from app.domain.base import Refused
from app.domain.study import Study
from app.storage import studies
from app.storage.database import Database
from app.usecases.worlds import Worlds

COMMAND_LINE = "command line"


class NotFound(Refused):
    """There is no such study or participant."""


class Lab:
    def __init__(self, config: Config) -> None:
        if config.database_url:
            raise Refused("DATABASE_URL is set, but Planlab stores its data in SQLite only. Unset it.")
        config.planlab_data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.config = config
        self.db = Database(config.database_file)
        self.worlds = Worlds(config.planlab_services)
        self._versions: dict[int, Study] = {}

    def version(self, db: Connection, version_id: int) -> Study:
        """A frozen definition. It never changes, so it is read once."""
        if version_id not in self._versions:
            self._versions[version_id] = studies.definition(db, version_id)
        return self._versions[version_id]

    def latest(self, db: Connection, study_id: int) -> Study | None:
        """The version that newcomers get."""
        released = studies.released(db, study_id)
        return self.version(db, released[-1].id) if released else None

    def secret_key(self) -> str:
        """Signs admin sessions. It is made at first use, and kept beside the database."""
        file = self.config.planlab_data_dir / "secret_key"
        file.touch(mode=0o600)
        if not file.read_text():
            file.write_text(secrets.token_hex(32))
        return file.read_text()


@contextmanager
def open_lab(config: Config) -> Iterator[Lab]:
    lab = Lab(config)
    try:
        lab.db.migrate()
        yield lab
    finally:
        lab.db.close()


def find_study(db: Connection, slug: str) -> studies.StudyRow:
    if row := studies.find(db, slug):
        return row
    raise NotFound(f"There is no study “{slug}”.")

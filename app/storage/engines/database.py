"""What Planlab asks of a database: snapshots, transactions, migration and a backup."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path
from typing import Literal

from sqlalchemy import Connection, Engine

from app.storage.maintenance import backups, schema

# What a transaction must have to itself. Only PostgreSQL tells them apart; SQLite has one writer.
#   the tables    Everything, for as long as it takes: a migration or a restore.
#   everything    No other transaction writes meanwhile.
#   places        Nobody else is enrolled meanwhile.
#   model calls   No other model call is admitted meanwhile.
#   one row       Nothing. The row has a guard of its own, such as the participant's revision.
Claim = Literal["the tables", "everything", "places", "model calls", "one row"]


class Database(ABC):
    """An installation's database. `folder` is its data folder, where backups go."""

    engine: Engine
    # Whether several servers may use it at once.
    shared: bool

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @abstractmethod
    def read(self) -> AbstractContextManager[Connection]:
        """One consistent snapshot."""

    @abstractmethod
    def quick_read(self) -> AbstractContextManager[Connection]:
        """A connection that is cheaper than `read`, for queries that need not agree with each other."""

    @abstractmethod
    def write(self, claim: Claim = "everything") -> AbstractContextManager[Connection]:
        """One transaction, which is on disk when the block ends."""

    @abstractmethod
    def back_up(self, target: Path) -> None:
        """Writes a whole copy as a SQLite file, as of the migration that the database has reached."""

    @abstractmethod
    def restore(self, backup: Path, aside: Path) -> bool:
        """Replaces all data. Gives whether there was any, which is then in the file `aside`."""

    @abstractmethod
    def secret_key(self) -> str:
        """The key that signs admin logins. It is made at first use, and no backup has it."""

    def owe_scrub(self) -> None:  # noqa: B027 - only SQLite scrubs
        """Notes that `scrub` is due. Call this in a transaction that deletes people's data."""

    @abstractmethod
    def scrub(self) -> bool:
        """Sees to it that what deletions left in the files is removed. Gives False if that is not done yet.

        This returns at once. Until `close`, the process then scrubs in the background whatever is owed.
        """

    def scrub_owed_since(self) -> datetime | None:
        """When the oldest deletion was made that the files may still hold traces of."""
        return None

    def scrub_obstacle(self) -> str | None:
        """What keeps an owed scrub from running, as a sentence for a researcher, if anything does."""
        return None

    def migrate(self) -> None:
        """Brings the tables up to this release, after backing up any data."""
        backups.remove_abandoned(backups.usual_folder(self.folder))
        with self.read() as db:
            if schema.is_current(schema.revision(db)):
                return
        with self.write("the tables") as db:
            revision = schema.revision(db)
            # Another process may have done it while this one waited for its turn.
            if schema.is_current(revision):
                return
            backup = backups.usual_place(self.folder, f"before-migrating-{revision}")
            if revision:
                self.back_up(backup)
            try:
                self._upgrade(db)
            except Exception:
                # All is rolled back. A server that is restarted again and again must not fill the disk.
                backup.unlink(missing_ok=True)
                raise

    def _upgrade(self, db: Connection) -> None:
        schema.upgrade(db)

    def close(self) -> None:
        self.engine.dispose()

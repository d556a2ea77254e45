"""The database for several servers. Advisory locks keep apart the transactions that must not overlap."""

import math
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from app.domain.base import Refused
from app.storage.engines.database import Claim, Database
from app.storage.maintenance import backups, copying, purging, schema
from app.storage.queries import servers
from app.storage.tables import login_keys

# Requests wait for a database that is restarting, until it has been away this long.
PATIENCE_SECONDS = 15
# PostgreSQL allows 100 connections unless it is told otherwise, so a server's workers share theirs out.
CONNECTIONS_OF_A_SERVER = 20
FEWEST_OF_A_WORKER = 8
# The letters "Plan". Other programs' advisory locks are unlikely to have this key.
_LOCKS = 0x506C616E
_ALONE = f"pg_advisory_xact_lock({_LOCKS}, 0)"
_SHARED = f"pg_advisory_xact_lock_shared({_LOCKS}, 0)"
# For each claim: its locks, and how long a server that freezes or is cut off may keep them ("0" is for ever).
_CLAIMS: dict[Claim, tuple[str, str]] = {
    "the tables": (_ALONE, "0"),
    "everything": (_ALONE, "1min"),
    "places": (f"{_SHARED}, pg_advisory_xact_lock({_LOCKS}, 1)", "10s"),
    "model calls": (f"{_SHARED}, pg_advisory_xact_lock({_LOCKS}, 2)", "10s"),
    "one row": (_SHARED, "10s"),
}
# A network that drops packets gives no error, so these find a dead peer.
_CONNECTION = {
    "application_name": "planlab",
    "client_encoding": "utf8",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "tcp_user_timeout": "20000",
}
_OTHER_PLANLABS = (
    "SELECT count(*) FROM pg_stat_activity"
    " WHERE datname = current_database() AND application_name = 'planlab' AND pid <> pg_backend_pid()"
)


class Postgres(Database):
    """A PostgreSQL database, reached directly or through a pooler."""

    shared = True

    def __init__(self, url: str, folder: Path, workers: int = 1) -> None:
        super().__init__(folder)
        connections = max(CONNECTIONS_OF_A_SERVER // workers, FEWEST_OF_A_WORKER)
        # None while it answers. Until it first has, it counts as away for ever, and so gets no patience.
        self._away_since: float | None = -math.inf
        # A burst that waits for one lock must not take up all the connections.
        self._queues = {claim: threading.Lock() for claim in ("places", "model calls")}
        self._purger: threading.Thread | None = None
        self._stop_purging = threading.Event()
        # With autocommit the driver begins nothing by itself, and still commits what has been begun.
        # Behind a pooler, the next transaction may get a session that lacks this one's prepared statements.
        self.engine = create_engine(
            _address(url),
            connect_args={"autocommit": True, "prepare_threshold": None},
            pool_size=connections,
            max_overflow=0,
            pool_use_lifo=True,
            hide_parameters=True,
        )

    def read(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def quick_read(self) -> AbstractContextManager[Connection]:
        # Its BEGIN is what finds a connection that a restart has broken.
        return self.read()

    @contextmanager
    def write(self, claim: Claim = "everything") -> Iterator[Connection]:
        queue = self._queues.get(claim, nullcontext())
        with queue, self._transaction(_begin_with(claim)) as connection:
            yield connection

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self._connect_and_begin(begin) as connection:
            yield connection
            connection.commit()

    def _connect_and_begin(self, begin: str) -> Connection:
        """Waits out a restart of the database. Nothing has happened yet, so trying again is safe."""
        while True:
            connection = None
            try:
                connection = self.engine.connect()
                connection.exec_driver_sql(begin)
            except DBAPIError as error:
                if connection:
                    connection.close()
                if self._away_since is None:
                    self._away_since = time.monotonic()
                out_of_patience = time.monotonic() > self._away_since + PATIENCE_SECONDS
                if out_of_patience or not isinstance(error, OperationalError):
                    raise
                time.sleep(0.1)
            else:
                self._away_since = None
                return connection

    def migrate(self) -> None:
        with self.read() as db:
            encoding = db.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding != "UTF8":
            raise Refused(f"The database's encoding is {encoding}. Create one with the encoding UTF8.")
        super().migrate()

    def back_up(self, target: Path) -> None:
        with self.read() as db:
            _write_backup(db, target)

    def restore(self, backup: Path, aside: Path) -> bool:
        self.engine.dispose()
        with self.write("the tables") as db:
            _check_unused(db)
            had_data = bool(schema.revision(db))
            if had_data:
                _write_backup(db, aside)
                copying.drop_tables(db)
            with copying.opened(backup) as source:
                copying.copy(source, db)
        return had_data

    def secret_key(self) -> str:
        """The key is kept in the database, so that a login on one server holds on all."""
        with self.write() as db:
            key = db.scalar(select(login_keys.c.key))
            if not key:
                key = secrets.token_hex(32)
                db.execute(login_keys.insert().values(key=key))
        return str(key)

    def scrub(self) -> bool:
        """Only removes deleted studies and withdrawn files. PostgreSQL's own files are out of reach."""
        if not purging.is_due(self):
            return True
        self._stop_purging.clear()
        self._purger = purging.purge_in_background(self, self._stop_purging, self._purger)
        return False

    def close(self) -> None:
        self._stop_purging.set()
        if self._purger:
            self._purger.join()
        super().close()


def _begin_with(claim: Claim) -> str:
    """The statements that begin a transaction and take its locks, in one round trip."""
    locks, timeout = _CLAIMS[claim]
    return (
        "BEGIN ISOLATION LEVEL READ COMMITTED;"
        f" SET LOCAL idle_in_transaction_session_timeout = '{timeout}'; SELECT {locks}"
    )


def _check_unused(db: Connection) -> None:
    """Refuses if another Planlab uses the database.

    A pooler's sessions outlive their clients, so behind one only the servers' heartbeats can tell.
    """
    if not _is_pooled(db):
        if db.exec_driver_sql(_OTHER_PLANLABS).scalar():
            raise Refused("The database is in use. Stop every server first.")
    elif schema.revision(db) and servers.any_running(db):
        wait = servers.SILENCE.seconds
        raise Refused(f"The database is in use. Stop every server first, and wait {wait} seconds.")


def _is_pooled(db: Connection) -> bool:
    """Whether a pooler stands in between. One greets its client with a process id of its own making."""
    driver = db.connection.driver_connection
    assert driver
    return bool(driver.info.backend_pid != db.exec_driver_sql("SELECT pg_backend_pid()").scalar())


def _write_backup(db: Connection, target: Path) -> None:
    with backups.writing(target) as file, copying.opened(file) as copy:
        # PostgreSQL compresses and bloats, so the copy's size is known only as it grows.
        event.listen(copy, "before_execute", lambda *_: backups.check_room_is_left(file))
        copying.copy(db, copy)


def _address(text: str) -> URL:
    """DATABASE_URL as the driver needs it. No message repeats the text, which holds a password."""
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        url = None
    if not url or url.get_backend_name() not in ("postgresql", "postgres") or "@" in (url.host or ""):
        raise Refused(
            "DATABASE_URL must look like postgresql://user:password@host/database, with any @ in the password"
            " written as %40. For SQLite, leave it unset."
        )
    return url.set(drivername="postgresql+psycopg", query={**_CONNECTION, **url.query})

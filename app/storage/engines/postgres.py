"""The database for several servers. Advisory locks keep apart the transactions that must not overlap."""

import math
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from app.domain.base import Refused
from app.storage.engines.database import Claim, Database
from app.storage.maintenance import backups, copying, schema
from app.storage.queries import servers
from app.storage.tables import login_keys

# Requests wait for a database that is restarting, until it has been away this long.
PATIENCE_SECONDS = 15
# The letters "Plan". Other programs' advisory locks are unlikely to have this key.
_LOCKS = 0x506C616E
# A server that freezes or is cut off must not keep its locks.
_BEGIN = (
    "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '{}'; SELECT {}"
).format
_ALONE = f"pg_advisory_xact_lock({_LOCKS}, 0)"
_SHARED = f"pg_advisory_xact_lock_shared({_LOCKS}, 0)"
_BEGIN_WITH: dict[Claim, str] = {
    "the tables": _BEGIN("0", _ALONE),
    "everything": _BEGIN("1min", _ALONE),
    "places": _BEGIN("10s", f"{_SHARED}, pg_advisory_xact_lock({_LOCKS}, 1)"),
    "model calls": _BEGIN("10s", f"{_SHARED}, pg_advisory_xact_lock({_LOCKS}, 2)"),
    "own page": _BEGIN("10s", _SHARED),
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
    shared = True

    def __init__(self, url: str, folder: Path) -> None:
        super().__init__(folder)
        self._away_since: float | None = -math.inf
        # A burst that waits for one lock must not take up all the connections.
        self._queues = {claim: threading.Lock() for claim in ("places", "model calls")}
        # With autocommit the driver begins nothing by itself, and still commits what has been begun.
        # Behind a pooler, the next transaction may get a session that lacks this one's prepared statements.
        self.engine = create_engine(
            _address(url),
            connect_args={"autocommit": True, "prepare_threshold": None},
            pool_size=16,
            max_overflow=4,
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
        with self._queues.get(claim) or nullcontext(), self._transaction(_BEGIN_WITH[claim]) as connection:
            yield connection

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self._begun(begin) as connection:
            yield connection
            connection.commit()

    def _begun(self, begin: str) -> Connection:
        """Nothing has happened yet, so trying again is safe. A database that never answered gets one try."""
        while True:
            connection = None
            try:
                connection = self.engine.connect()
                connection.exec_driver_sql(begin)
            except DBAPIError as error:
                if connection:
                    connection.close()
                self._away_since = self._away_since or time.monotonic()
                if (
                    not isinstance(error, OperationalError)
                    or time.monotonic() > self._away_since + PATIENCE_SECONDS
                ):
                    raise
                time.sleep(0.1)
            else:
                self._away_since = None
                return connection

    def migrate(self) -> None:
        with self.read() as db:
            if (encoding := db.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
                raise Refused(f"The database's encoding is {encoding}. Create one with the encoding UTF8.")
        super().migrate()

    def back_up(self, target: Path) -> None:
        with self.read() as db:
            _write_backup(db, target)

    def restore(self, backup: Path, aside: Path) -> bool:
        self.engine.dispose()
        with self.write("the tables") as db:
            _check_unused(db)
            if present := bool(schema.revision(db)):
                _write_backup(db, aside)
                copying.drop_tables(db)
            with copying.opened(backup) as source:
                copying.copy(source, db)
        return present

    def secret_key(self) -> str:
        """It is in the database, so that a login on one server holds on all."""
        with self.write() as db:
            if not (key := db.scalar(select(login_keys.c.key))):
                db.execute(login_keys.insert().values(key=(key := secrets.token_hex(32))))
        return str(key)


def _check_unused(db: Connection) -> None:
    """A pooler's sessions outlive their clients, so behind one only the servers' heartbeats can tell."""
    if not _is_pooled(db):
        if db.exec_driver_sql(_OTHER_PLANLABS).scalar():
            raise Refused("The database is in use. Stop every server first.")
    elif schema.revision(db) and servers.any_running(db):
        wait = servers.SILENCE.seconds
        raise Refused(f"The database is in use. Stop every server first, and wait {wait} seconds.")


def _is_pooled(db: Connection) -> bool:
    """A pooler greets its client with a process id of its own making."""
    driver = db.connection.driver_connection
    assert driver
    return bool(driver.info.backend_pid != db.exec_driver_sql("SELECT pg_backend_pid()").scalar())


def _write_backup(db: Connection, target: Path) -> None:
    with backups.writing(target) as file, copying.opened(file) as copy:
        copying.copy(db, copy)


def _address(text: str) -> URL:
    """No message repeats the text, which holds a password."""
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

"""Counts tries for all workers and servers together, under keyed hashes that expire."""

import hmac
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from limits.storage import MemoryStorage
from sqlalchemy.exc import SQLAlchemyError

from app.storage.queries import throttles
from app.storage.queries.throttles import Tries
from app.storage.tables import now
from app.usecases.installation import Installation

WINDOW = timedelta(minutes=10)


class TryCounter:
    """The counts of tries, each by a subject that says what was tried, and by whom.

    While the database takes no writes, a worker counts in its memory. So a researcher can still log in to
    see what is wrong, and a stranger still cannot guess without end.
    """

    def __init__(self, installation: Installation, secret: str) -> None:
        self._installation = installation
        self._secret = secret.encode()
        self._memory = MemoryStorage()

    def tries(self, subject: str) -> Tries:
        key = self._key(subject)
        with self._installation.db.quick_read() as db:
            return self._with_memory(key, throttles.find(db, key))

    def add_one(self, subject: str) -> Tries:
        key = self._key(subject)
        if not self._installation.vitals.stuck:
            with suppress(SQLAlchemyError):
                with self._installation.db.write("one row") as db:
                    stored = throttles.add_one(db, key, now() + WINDOW)
                return self._with_memory(key, stored)
        self._memory.incr(key, WINDOW.seconds)
        return self.tries(subject)

    def clear(self, subject: str) -> None:
        key = self._key(subject)
        self._memory.clear(key)
        if not self._installation.vitals.stuck:
            with suppress(SQLAlchemyError), self._installation.db.write("one row") as db:
                throttles.clear(db, key)

    def _with_memory(self, key: str, stored: Tries | None) -> Tries:
        used = self._memory.get(key)
        if stored:
            return stored._replace(used=stored.used + used)
        return Tries(used, datetime.fromtimestamp(self._memory.get_expiry(key), UTC))

    def _key(self, subject: str) -> str:
        """With a plain hash, anyone could find an address by trying them all."""
        return hmac.new(self._secret, f"throttle {subject}".encode(errors="replace"), "sha256").hexdigest()

"""Logins to the admin pages, and all that ends one: logging out, a new password, removal, and time.

A login lives in a signed cookie, and only its end is stored. So a researcher can log in on a full disk.
"""

import hashlib
import secrets
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from app.storage.queries import users
from app.storage.queries.users import UserRow
from app.storage.tables import now
from app.usecases.installation import Installation

LIFETIME = timedelta(days=7)


class Login(NamedTuple):
    user: UserRow
    key: str
    expires_at: datetime

    @property
    def text(self) -> str:
        """What the cookie holds."""
        return f"{self.user.name} {_password_digest(self.user)} {self.key} {self.expires_at.timestamp():.0f}"


def new_login(user: UserRow) -> Login:
    return Login(user, secrets.token_hex(16), now() + LIFETIME)


def find_login(installation: Installation, text: str) -> Login | None:
    """The login that a cookie holds, unless it has ended."""
    try:
        name, digest, key, seconds = text.split()
    except ValueError:
        return None  # An earlier release made it, and could not have ended it.
    expires_at = datetime.fromtimestamp(int(seconds), UTC)
    with installation.db.read() as db:
        user, logged_out = users.find(db, name), users.login_has_ended(db, key)
    if not user or digest != _password_digest(user) or logged_out or expires_at <= now():
        return None
    return Login(user, key, expires_at)


def end_login(installation: Installation, login: Login) -> None:
    """Makes every copy of the login's cookie worthless, on all servers."""
    with installation.db.write("one row") as db:
        users.end_login(db, login.key, login.expires_at)


def _password_digest(user: UserRow) -> str:
    """Since a hash is salted, this differs for the same password set again, or an account made again."""
    return hashlib.sha256(user.password_hash.encode()).hexdigest()[:24]

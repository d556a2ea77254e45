"""The accounts that may use the admin pages, and the log of what they change."""

import re
import secrets

from sqlalchemy import Connection
from werkzeug.security import check_password_hash, generate_password_hash

from app.domain.base import Refused
from app.storage.queries import audit_log, users
from app.storage.queries.users import UserRow
from app.usecases.audit import AccountSentence
from app.usecases.installation import Installation, NotFound

ROLES = {
    "researcher": "Can do everything",
    "analyst": "Can read and export, but sees no recruiter ids",
    "rater": "Can only rate plans and texts, blind to cell and outcome",
}
SHORTEST_PASSWORD = 10
CHANGES_PER_PAGE = 100


def create_first_admin(installation: Installation) -> str | None:
    """Creates `admin` if there is no account. Gives the password if one had to be made up."""
    given = installation.config.planlab_admin_password
    with installation.db.write() as db:
        if users.every(db):
            return None
        password = given.get_secret_value() if given else _made_up_password()
        users.add(db, "admin", "researcher", generate_password_hash(password))
    return None if given else password


def find_user(installation: Installation, name: str) -> UserRow | None:
    with installation.db.read() as db:
        return users.find(db, _normalised(name))


def all_users(installation: Installation) -> list[UserRow]:
    with installation.db.read() as db:
        return users.every(db)


def authenticate(installation: Installation, name: str, password: str) -> UserRow | None:
    user = find_user(installation, name)
    if user and check_password_hash(user.password_hash, password):
        return user
    return None


def add_user(installation: Installation, who: str, name: str, role: str, password: str) -> None:
    name = _normalised(name)
    if not re.fullmatch(r"[a-z0-9][a-z0-9_.@-]{0,59}", name):
        raise Refused.at("name", "Use up to 60 letters, digits and the signs . _ - @")
    if role not in ROLES:
        raise Refused.at("role", "Please choose a role.")
    hashed = _hashed(password)
    with installation.db.write() as db:
        if users.find(db, name):
            raise Refused.at("name", f"There is already an account “{name}”.")
        users.add(db, name, role, hashed)
        audit_log.note(db, who, None, AccountSentence.ADDED.format(name=name, role=role))


def removable_user(installation: Installation, name: str) -> UserRow:
    """The account, unless `remove_user` would refuse."""
    with installation.db.read() as db:
        return _removable(db, name)


def remove_user(installation: Installation, who: str, name: str) -> None:
    """Removes an account. Their ratings and their entries in the log stay."""
    with installation.db.write() as db:
        users.remove(db, _removable(db, name).name)
        audit_log.note(db, who, None, AccountSentence.REMOVED.format(name=name))


def change_password(installation: Installation, name: str, current: str, new: str) -> UserRow:
    user = authenticate(installation, name, current)
    if not user:
        raise Refused.at("current", "This is not your password.")
    return user._replace(password_hash=_set_password(installation, name, name, new))


def reset_password(installation: Installation, who: str, name: str) -> str:
    """Gives an account a made-up password, and returns it."""
    password = _made_up_password()
    _set_password(installation, who, name, password)
    return password


def audit_entries(
    installation: Installation, study: str | None = None, before: int | None = None
) -> list[audit_log.AuditEntry]:
    """One page of the audit log, newest first."""
    with installation.db.read() as db:
        return audit_log.latest(db, CHANGES_PER_PAGE, study, before)


def _set_password(installation: Installation, who: str, name: str, password: str) -> str:
    hashed = _hashed(password)
    with installation.db.write() as db:
        name = _existing(db, name)
        users.set_password(db, name, hashed)
        audit_log.note(db, who, None, AccountSentence.PASSWORD_CHANGED.format(name=name))
    return hashed


def _normalised(name: str) -> str:
    return name.strip().lower()


def _existing(db: Connection, name: str) -> str:
    """The name as it is stored, if there is such an account."""
    if user := users.find(db, _normalised(name)):
        return user.name
    known = ", ".join(user.name for user in users.every(db)) or "none yet"
    raise NotFound(f"There is no account “{name}”. The accounts are: {known}.")


def _removable(db: Connection, name: str) -> UserRow:
    others = {user.name: user for user in users.every(db)}
    user = others.pop(_existing(db, name))
    if all(other.role != "researcher" for other in others.values()):
        raise Refused("The last researcher cannot be removed.")
    return user


def _made_up_password() -> str:
    return secrets.token_urlsafe(12)


def _hashed(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise Refused.at("password", f"Use at least {SHORTEST_PASSWORD} characters.")
    return generate_password_hash(password)

"""Queries on the accounts that may use the admin pages, and on their logins."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from app.storage.queries import upserts
from app.storage.tables import now, users
from app.storage.tables.operations import ended_logins


class UserRow(NamedTuple):
    id: int
    name: str
    role: str
    password_hash: str


_USERS = select(*users.c[UserRow._fields])


def find(db: Connection, name: str) -> UserRow | None:
    row = db.execute(_USERS.filter_by(name=name)).first()
    return UserRow(*row) if row else None


def every(db: Connection) -> list[UserRow]:
    return [UserRow(*row) for row in db.execute(_USERS.order_by(users.c.name))]


def add(db: Connection, name: str, role: str, password_hash: str) -> None:
    db.execute(users.insert().values(name=name, role=role, password_hash=password_hash))


def remove(db: Connection, name: str) -> None:
    db.execute(users.delete().filter_by(name=name))


def set_password(db: Connection, name: str, password_hash: str) -> None:
    db.execute(users.update().filter_by(name=name).values(password_hash=password_hash))


def end_login(db: Connection, login: str, expires_at: datetime) -> None:
    """Notes that a login has ended, and forgets those that have expired by now anyway."""
    db.execute(ended_logins.delete().where(ended_logins.c.expires_at < now()))
    ended = upserts.insert(db.dialect.name, ended_logins).values(login=login, expires_at=expires_at)
    db.execute(ended.on_conflict_do_nothing())


def login_has_ended(db: Connection, login: str) -> bool:
    return db.scalar(select(ended_logins.c.login).filter_by(login=login)) is not None

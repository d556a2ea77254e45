"""Queries on the accounts that may use the admin pages."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from app.storage.tables import users


class UserRow(NamedTuple):
    id: int
    name: str
    password_hash: str


_USERS = select(*users.c[UserRow._fields])


def find(db: Connection, name: str) -> UserRow | None:
    row = db.execute(_USERS.filter_by(name=name)).first()
    return UserRow(*row) if row else None


def every(db: Connection) -> list[UserRow]:
    return [UserRow(*row) for row in db.execute(_USERS.order_by(users.c.name))]


def add(db: Connection, name: str, password_hash: str) -> None:
    db.execute(users.insert().values(name=name, password_hash=password_hash))

"""Queries on the accounts that may use the admin pages."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from app.storage.tables import users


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

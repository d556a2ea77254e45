"""Copies every table between SQLite and PostgreSQL, as of the migration that the source has reached."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, MetaData, NullPool, Table, create_engine, func, select

from app.domain.base import Refused
from app.storage import tables
from app.storage.maintenance import schema

ROWS_AT_ONCE = 500
# These are about running servers, and no part of the data.
_LEFT_BEHIND = {tables.login_keys.name, tables.servers.name}


@contextmanager
def opened(file: Path) -> Iterator[Connection]:
    with create_engine(URL.create("sqlite", database=str(file)), poolclass=NullPool).begin() as db:
        yield db


def copy(source: Connection, target: Connection) -> None:
    """The target must have no tables of Planlab's."""
    if not (revision := schema.revision(source)):
        raise Refused("The database holds no Planlab data.")
    schema.is_current(revision)
    schema.upgrade(target, revision)
    originals = _reflected(source).tables
    for table in _reflected(target).sorted_tables:
        if table.name not in _LEFT_BEHIND:
            _copy_rows(source, originals[table.name], target, table)


def drop_tables(db: Connection) -> None:
    schema.is_current(schema.revision(db))
    _reflected(db).drop_all(db)
    db.exec_driver_sql("DROP TABLE alembic_version")


def _reflected(db: Connection) -> MetaData:
    found = MetaData()
    found.reflect(db, only=lambda name, _: name in tables.metadata.tables)
    return found


def _copy_rows(source: Connection, original: Table, target: Connection, table: Table) -> None:
    for rows in source.execute(select(original).execution_options(yield_per=ROWS_AT_ONCE)).partitions():
        storable = [
            {k: tables.storable(v) if isinstance(v, str) else v for k, v in row._mapping.items()}
            for row in rows
        ]
        target.execute(table.insert(), storable)
    counts = [
        db.scalar(select(func.count()).select_from(of)) for db, of in ((source, original), (target, table))
    ]
    if counts[0] != counts[1]:
        raise Refused(
            f"Only {counts[1]} of the {counts[0]} rows of {table.name} arrived. Nothing was changed."
        )
    if target.dialect.name == "postgresql" and "id" in table.c:
        target.execute(
            select(func.setval(func.pg_get_serial_sequence(table.name, "id"), func.max(table.c.id)))
        )

"""Copies every table between SQLite and PostgreSQL, as of the migration that the source has reached."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, MetaData, NullPool, RowMapping, Table, create_engine, func, select

from app.domain.base import Refused
from app.storage import tables
from app.storage.maintenance import schema
from app.storage.tables.operations import throttles

ROWS_AT_ONCE = 500
# Each of these rows is a quarter of a megabyte, or a whole draft.
PARTS_AT_ONCE = 4
_IN_PARTS = {tables.job_parts.name, tables.media_parts.name, tables.draft_states.name}
# These are about running servers, and no part of the data.
LEFT_BEHIND = {tables.login_keys.name, tables.servers.name, throttles.name}


@contextmanager
def opened(file: Path) -> Iterator[Connection]:
    """A transaction on a SQLite file, such as a backup."""
    with create_engine(URL.create("sqlite", database=str(file)), poolclass=NullPool).begin() as db:
        db.exec_driver_sql("PRAGMA secure_delete=ON")
        yield db


def copy(source: Connection, target: Connection) -> None:
    """Makes the source's tables in the target, which must have none of Planlab's, and fills them."""
    revision = schema.revision(source)
    if not revision:
        raise Refused("The database holds no Planlab data.")
    schema.check_known(revision)
    schema.upgrade(target, revision)
    originals = _reflected(source).tables
    for table in _reflected(target).sorted_tables:
        if table.name not in LEFT_BEHIND:
            _copy_rows(source, originals[table.name], target, table)


def drop_tables(db: Connection) -> None:
    schema.check_known(schema.revision(db))
    _reflected(db).drop_all(db)
    db.exec_driver_sql("DROP TABLE alembic_version")


def _reflected(db: Connection) -> MetaData:
    found = MetaData()
    found.reflect(db, only=lambda name, _: name in tables.metadata.tables)
    return found


def _copy_rows(source: Connection, original: Table, target: Connection, table: Table) -> None:
    at_once = PARTS_AT_ONCE if table.name in _IN_PARTS else ROWS_AT_ONCE
    query = select(original).execution_options(yield_per=at_once)
    for rows in source.execute(query).mappings().partitions():
        target.execute(table.insert(), [_storable(row) for row in rows])
    sent, arrived = _count(source, original), _count(target, table)
    if arrived != sent:
        raise Refused(f"Only {arrived} of the {sent} rows of {table.name} arrived. Nothing was changed.")
    if target.dialect.name == "postgresql" and "id" in table.c:
        # The rows came with their ids, so the sequence has to be told where to go on.
        sequence = func.pg_get_serial_sequence(table.name, "id")
        target.execute(select(func.setval(sequence, func.max(table.c.id))))


def _storable(row: RowMapping) -> dict[str, object]:
    return {name: tables.storable(value) if isinstance(value, str) else value for name, value in row.items()}


def _count(db: Connection, table: Table) -> int:
    return db.execute(select(func.count()).select_from(table)).scalar_one()

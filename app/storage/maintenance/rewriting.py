"""Moves a SQLite table to fresh pages while it is in use, a few rows at a time.

An empty twin of the table is filled, and triggers repeat in it whatever others write meanwhile. Once the two
have been compared, one transaction exchanges their names. The old table is then emptied and dropped, and
`secure_delete` zeroes every page that it had. The real table is whole at every commit, so a kill loses
nothing.
"""

import sqlite3
import time
from collections.abc import Iterator
from dataclasses import dataclass

from app.storage.maintenance.pacing import Pacer

# A step's time goes mostly to waiting for the disk, so smaller ones would be hardly shorter.
STEP_BYTES = 400_000
# What a row costs apart from its values, mostly in its indexes.
_ROW_BYTES = 200

_TWIN = "scrub_twin"
_RETIRED = "scrub_retired"
_TRIGGERS = {"INSERT": "scrub_insert", "UPDATE": "scrub_update", "DELETE": "scrub_delete"}
# Two indexes cannot share a name, and none can be renamed. So a twin's have this prefix, or lose it.
_INTERIM = "scrub_"


class CopyDiffers(sqlite3.DatabaseError):
    """A twin does not hold what its table does, and so is not put in its place."""


@dataclass(frozen=True)
class _Shape:
    """A table's columns, and those by which its rows are ordered, as SQL."""

    columns: list[str]
    key: list[str]

    def key_of(self, row: str) -> str:
        return ", ".join(f"{row}.{column}" for column in self.key)


@dataclass(frozen=True)
class _Rows:
    """A stretch of a table, as a condition and its parameters."""

    where: str
    values: tuple[object, ...]


def rewrite(pacer: Pacer, table: str) -> None:
    """Leaves the table with the same rows and definition, and none of the pages that it had."""
    # Renaming a table must leave alone the foreign keys that name it.
    pacer.db.execute("PRAGMA foreign_keys=OFF")
    pacer.db.execute("PRAGMA legacy_alter_table=ON")
    _replace_with_twin(pacer, table)
    if any(name.startswith(_INTERIM) for name, _ in _definitions(pacer.db, "index", table)):
        _replace_with_twin(pacer, table)


def drain_leftovers(pacer: Pacer) -> None:
    """Removes, step by step, the spare table of a rewrite that was cut short."""
    for spare in (_TWIN, _RETIRED):
        if _definitions(pacer.db, "table", spare):
            _drain(pacer, spare)


def drop_leftovers(db: sqlite3.Connection) -> None:
    """Removes at once every sign of an unfinished rewrite. Call this in a transaction."""
    _drop_triggers(db)
    for spare in (_TWIN, _RETIRED):
        db.execute(f"DROP TABLE IF EXISTS {spare}")
    query = "SELECT name, tbl_name, sql FROM sqlite_master WHERE type = 'index' AND name GLOB ?"
    for name, table, sql in db.execute(query, [f"{_INTERIM}*"]).fetchall():
        db.execute(f"DROP INDEX {_quoted(name)}")
        _create_index_like(db, name, sql, table)


def _replace_with_twin(pacer: Pacer, table: str) -> None:
    db = pacer.db
    with pacer.step():
        shape = _shape(db, table)
        _create_twin(db, table, shape)
    columns = ", ".join(shape.columns)
    for rows in _stretches(db, table, shape):
        with pacer.step():
            # The triggers have already copied any row that was written since the twin was made.
            source = f"SELECT {columns} FROM {_quoted(table)} WHERE {rows.where}"
            db.execute(f"INSERT OR IGNORE INTO {_TWIN} ({columns}) {source}", rows.values)
    for rows in _stretches(db, table, shape):
        began = time.monotonic()
        _compare(db, table, shape, rows)
        pacer.rest(time.monotonic() - began)
    with pacer.step():
        _exchange(db, table, shape)
    _drain(pacer, _RETIRED)


def _create_twin(db: sqlite3.Connection, table: str, shape: _Shape) -> None:
    ((_, sql),) = _definitions(db, "table", table)
    db.execute(f"CREATE TABLE {_TWIN} {_from_bracket(sql)}")
    for name, index in _definitions(db, "index", table):
        _create_index_like(db, name, index, _TWIN)
    values = ", ".join(f"NEW.{column}" for column in shape.columns)
    add = f"INSERT INTO {_TWIN} ({', '.join(shape.columns)}) VALUES ({values});"
    remove = _removal(_TWIN, shape)
    _create_triggers(db, table, {"INSERT": add, "UPDATE": remove + add, "DELETE": remove})


def _compare(db: sqlite3.Connection, table: str, shape: _Shape, rows: _Rows) -> None:
    """Raises unless the table and its twin have the same rows in this stretch."""
    real, twin = (
        f"SELECT {', '.join(shape.columns)} FROM {name} WHERE {rows.where}"
        for name in (_quoted(table), _TWIN)
    )
    query = f"SELECT EXISTS ({real} EXCEPT {twin}) OR EXISTS ({twin} EXCEPT {real})"
    if db.execute(query, rows.values * 4).fetchone()[0]:
        raise CopyDiffers(f"the copy of {table} differs from it")


def _exchange(db: sqlite3.Connection, table: str, shape: _Shape) -> None:
    _drop_triggers(db)
    # A trigger that someone else has added would go with the old table.
    other_triggers = _definitions(db, "trigger", table)
    for name, _ in other_triggers:
        db.execute(f"DROP TRIGGER {_quoted(name)}")
    # The twin knows nothing of deleted rows, whose ids must not be given out again.
    if _definitions(db, "table", "sqlite_sequence"):
        db.execute("DELETE FROM sqlite_sequence WHERE name = ?", [_TWIN])
        db.execute(
            "INSERT INTO sqlite_sequence SELECT ?, seq FROM sqlite_sequence WHERE name = ?", [_TWIN, table]
        )
    db.execute(f"ALTER TABLE {_quoted(table)} RENAME TO {_RETIRED}")
    db.execute(f"ALTER TABLE {_TWIN} RENAME TO {_quoted(table)}")
    for _, sql in other_triggers:
        db.execute(sql)
    _only_remove_from(db, _RETIRED, table, shape)


def _drain(pacer: Pacer, spare: str) -> None:
    """Empties and drops a spare table. Dropping it full would be one long transaction."""
    db = pacer.db
    shape = _shape(db, spare)
    for rows in _stretches(db, spare, shape):
        with pacer.step():
            db.execute(f"DELETE FROM {spare} WHERE {rows.where}", rows.values)
    with pacer.step():
        _drop_triggers(db)
        db.execute(f"DROP TABLE {spare}")


def _only_remove_from(db: sqlite3.Connection, spare: str, table: str, shape: _Shape) -> None:
    """Lets an erasure reach the spare table too, whose rows would also hold on to their parents."""
    remove = _removal(spare, shape)
    _create_triggers(db, table, {"UPDATE": remove, "DELETE": remove})


def _stretches(db: sqlite3.Connection, table: str, shape: _Shape) -> Iterator[_Rows]:
    """Stretches of about `STEP_BYTES`, which together cover every key that there could be."""
    key, marks = ", ".join(shape.key), ", ".join("?" for _ in shape.key)
    size = " + ".join(f"ifnull(length(CAST({column} AS BLOB)), 0)" for column in shape.columns)
    rest = _Rows("true", ())
    while True:
        named = ", ".join(f"{column} AS key{number}" for number, column in enumerate(shape.key))
        total = f"sum({_ROW_BYTES} + {size}) OVER (ORDER BY {key} ROWS UNBOUNDED PRECEDING) AS total"
        totals = f"SELECT {total}, {named} FROM {_quoted(table)} WHERE {rest.where}"
        found = db.execute(
            f"SELECT * FROM ({totals}) WHERE total >= {STEP_BYTES} LIMIT 1", rest.values
        ).fetchall()
        if not found:
            yield rest
            return
        last = tuple(found[0][1:])
        yield _Rows(f"{rest.where} AND ({key}) <= ({marks})", rest.values + last)
        rest = _Rows(f"({key}) > ({marks})", last)


def _shape(db: sqlite3.Connection, table: str) -> _Shape:
    found = db.execute("SELECT name, pk FROM pragma_table_info(?) ORDER BY pk", [table]).fetchall()
    columns = [_quoted(name) for name, _ in found]
    # Only a table WITHOUT ROWID is an index too.
    if db.execute("SELECT count(*) FROM pragma_index_info(?)", [table]).fetchone()[0]:
        return _Shape(columns, key=[_quoted(name) for name, place in found if place])
    return _Shape(["rowid", *columns], key=["rowid"])


def _definitions(db: sqlite3.Connection, kind: str, table: str) -> list[tuple[str, str]]:
    """The names and SQL of a table, or of the indexes or triggers that were declared for it."""
    query = (
        "SELECT name, sql FROM sqlite_master WHERE type = ? AND tbl_name = ? AND sql NOT NULL ORDER BY rowid"
    )
    return db.execute(query, [kind, table]).fetchall()


def _create_index_like(db: sqlite3.Connection, name: str, sql: str, table: str) -> None:
    """Makes the same index on a table, under the other of its two names."""
    other = name.removeprefix(_INTERIM) if name.startswith(_INTERIM) else _INTERIM + name
    kind = "UNIQUE INDEX" if sql.startswith("CREATE UNIQUE") else "INDEX"
    db.execute(f"CREATE {kind} {_quoted(other)} ON {_quoted(table)} {_from_bracket(sql)}")


def _removal(spare: str, shape: _Shape) -> str:
    return f"DELETE FROM {spare} WHERE ({', '.join(shape.key)}) = ({shape.key_of('OLD')});"


def _create_triggers(db: sqlite3.Connection, table: str, actions: dict[str, str]) -> None:
    for event, action in actions.items():
        db.execute(f"CREATE TRIGGER {_TRIGGERS[event]} AFTER {event} ON {_quoted(table)} BEGIN {action} END")


def _drop_triggers(db: sqlite3.Connection) -> None:
    for name in _TRIGGERS.values():
        db.execute(f"DROP TRIGGER IF EXISTS {name}")


def _from_bracket(sql: str) -> str:
    """A CREATE statement without its names."""
    return sql[sql.index("(") :]


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'

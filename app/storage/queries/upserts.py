"""INSERTs that say what happens on a conflict. The two databases spell them alike."""

from functools import cache
from importlib import import_module

from sqlalchemy import Executable, Table
from sqlalchemy.dialects.sqlite import Insert


def insert(dialect: str, table: Table) -> Insert:
    """The dialect's own INSERT, which has the `on_conflict` methods."""
    statement: Insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    return statement


@cache
def add_to_totals(dialect: str, table: Table) -> Executable:
    """An INSERT that adds a row's amounts to those of the row with the same key, if there is one."""
    new = insert(dialect, table)
    sums = {column.name: column + new.excluded[column.name] for column in table.c if not column.primary_key}
    return new.on_conflict_do_update(index_elements=table.primary_key, set_=sums)


@cache
def add_if_new(dialect: str, table: Table) -> Executable:
    return insert(dialect, table).on_conflict_do_nothing()

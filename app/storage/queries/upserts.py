"""An INSERT that can say what happens on a conflict. The two databases spell it alike."""

from importlib import import_module

from sqlalchemy import Table
from sqlalchemy.dialects.sqlite import Insert


def insert(dialect: str, table: Table) -> Insert:
    statement: Insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    return statement

"""What the drop-downs of a service's forms offer, in a researcher's words."""

from collections.abc import Iterable
from typing import cast

from app.domain.tasks.services.actions import Change, Condition, TableAction, Verb
from app.domain.tasks.services.cells import Kind
from app.domain.tasks.services.columns import Column, Typed
from app.domain.tasks.services.tables import Table
from app.domain.value_labels import value_labels
from app.web.fields import Options, plain_options

VERBS = cast("dict[Verb, str]", value_labels(TableAction, "does"))
_DOINGS: dict[Verb, str] = {
    "search": "Searches",
    "list": "Lists",
    "read": "Reads a row of",
    "add": "Adds a row to",
    "change": "Changes a row of",
    "remove": "Removes a row from",
}
KINDS = cast("dict[Kind, str]", value_labels(Typed, "type"))
CONVENTIONS = value_labels(Column, "written")
TESTS = value_labels(Condition, "test")
CHANGES = value_labels(Change, "how")
EXAMPLES: dict[Kind, str] = {
    "whole_number": "A whole number, like 3",
    "number": "A number, like 2.5",
    "money": "An amount, like 19.90",
    "day": "A day, like 2025-09-26",
    "time": "A time, like 09:30",
}
_LONGEST_DESCRIPTION = 40


def doing(does: Verb, table: Table) -> str:
    return f"{_DOINGS[does]} {table.heading}"


def table_options(tables: Iterable[Table]) -> Options:
    return [(table.name, table.heading) for table in tables]


def column_options(table: Table) -> Options:
    return [(column.name, column.heading) for column in table.columns]


def row_options(table: Table) -> Options:
    """Each key, with the row's first text beside it."""
    texts = [one.name for one in table.columns if one.kind == "text" and one.name != table.key]
    return [
        (key, f"{key}: {row[texts[0]][:_LONGEST_DESCRIPTION]}" if texts and texts[0] in row else key)
        for key, row in table.row.items()
    ]


def fixed_options(typed: Typed) -> Options:
    """The values of a choice, or of a yes or no. Any other type has none."""
    return [("yes", "Yes"), ("no", "No")] if typed.kind == "yes_no" else plain_options(typed.options)

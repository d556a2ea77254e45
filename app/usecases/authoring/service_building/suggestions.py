"""First drafts of a service's parts, for a researcher to correct."""

import re
from collections.abc import Iterable

from app.domain.tasks.services.actions import Parameter, TableAction, Verb
from app.domain.tasks.services.cells import folded
from app.domain.tasks.services.columns import Column
from app.domain.tasks.services.declaration import TableService
from app.domain.tasks.services.scope import WORDS, Scope
from app.domain.tasks.services.tables import Table
from app.usecases.authoring.free_names import first_free


def first_action(service: TableService, does: Verb, table: Table) -> TableAction:
    """An action that works as it stands. Its parameters are spelled out, so that each can be changed."""
    action = TableAction(name=_free_name(service, does, table), does=does, table=table.name)
    parameters = []
    for name, usual in Scope(action, service.table).parameters.items():
        has_gaps = does == "add" and any(name not in row for row in table.rows)
        parameters.append(Parameter(name=name, optional=usual.optional or has_gaps))
    return action.but(parameters=tuple(parameters), says=_sentence(does, table))


def table_referred_to(column: Column, table: Table, others: Iterable[Table]) -> str | None:
    """The table whose keys a column holds. Plain numbers fit by chance, so then its name must fit too."""
    cells = {folded(row[column.name]) for row in table.rows if column.name in row}
    for other in others:
        is_named = _singular(other.name) in column.name.split("_")
        is_telling = is_named or not all(map(str.isdecimal, cells))
        if column.name != table.key and cells and is_telling and cells <= set(map(folded, other.row)):
            return other.name
    return None


def _sentence(does: Verb, table: Table) -> str:
    rows = table.name.replace("_", " ")
    row, key = _singular(rows), f"{{{table.key}}}"
    return {
        "search": f"Search the {rows} for {{{WORDS}}}",
        "list": f"List the {rows}",
        "read": f"Look up {row} {key}",
        "add": f"Add a new {row}",
        "change": f"Change {row} {key}",
        "remove": f"Remove {row} {key}",
    }[does]


def _free_name(service: TableService, does: Verb, table: Table) -> str:
    # A model's tools are named in ASCII.
    rows = table.name[:40] if table.name.isascii() else "rows"
    name = f"{does}_{rows if does in ('search', 'list') else _singular(rows)}"
    return first_free(name, "_", lambda name: name in service.scopes)


def _singular(name: str) -> str:
    if name.endswith("ies"):
        return f"{name.removesuffix('ies')}y"
    return re.sub(r"(?<=ss|ch|sh|.x)es$|(?<=[^sui])s$", "", name)

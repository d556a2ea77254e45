"""A service as a study declares it, and the world in which a task on it starts."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Annotated, Any

from pydantic import Field, JsonValue

from app.domain.base import Authored, when_authored
from app.domain.faults import FaultAt
from app.domain.tasks.services.actions import TableAction
from app.domain.tasks.services.cells import as_written
from app.domain.tasks.services.inference import Unreadable
from app.domain.tasks.services.rules import at, check_references, check_service
from app.domain.tasks.services.scope import Scope
from app.domain.tasks.services.tables import Table, repeated, typed
from app.domain.values import Slug

MAX_SERVICES = 10
MAX_TABLES = 10
MAX_ACTIONS = 30
MAX_SERVICE_BYTES = 500_000
# These rows are in the log once more with every change, unlike the service's own.
MAX_TASK_ROWS = 100


class TableService(Authored):
    name: Slug = Field(description="What a task gives as its service")
    tables: tuple[Table, ...] = Field((), max_length=MAX_TABLES, description="What the service holds")
    actions: tuple[TableAction, ...] = Field(
        (), max_length=MAX_ACTIONS, description="What the assistant can do with the tables"
    )

    def check_rules(self) -> None:
        check_service(self.tables, self.actions)
        size = len(self.model_dump_json().encode())
        if size > MAX_SERVICE_BYTES:
            reason = f"a service takes at most {MAX_SERVICE_BYTES:,} bytes, and this takes {size:,}"
            raise FaultAt(("tables",), f"{reason}. Leave out some rows or columns")

    @cached_property
    def digest(self) -> str:
        """Stands for all that it says, so that what is made from it can be looked up quickly."""
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()

    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TableService) and other.digest == self.digest

    @cached_property
    def table(self) -> dict[str, Table]:
        """Each table by its name."""
        return {table.name: table for table in self.tables}

    @cached_property
    def scopes(self) -> dict[str, Scope]:
        """Each action by its name, with its defaults."""
        return {action.name: Scope(action, self.table) for action in self.actions}

    def starting_world(self, own: Mapping[str, JsonValue], paths: Iterable[str]) -> dict[str, JsonValue]:
        """A world holds only what differs from the tables: at first, those that a task has its `own` of.

        It also holds the rows at `paths`, so that an error can be planted there. Raises `FaultAt`.
        """
        replaced = {name: self._replaced(name, rows) for name, rows in own.items()}
        for name, table in replaced.items():
            with at(name):
                check_references(table, self.table | replaced)
        world: dict[str, Any] = {name: table.row for name, table in replaced.items()}
        for path in paths:
            name, _dot, rest = path.partition(".")
            key = rest.rpartition(".")[0]
            if name not in replaced and name in self.table and key in self.table[name].row:
                world.setdefault(name, {})[key] = self.table[name].row[key]
        return world | {"replaced": list(replaced)} if replaced else world

    def _replaced(self, name: str, rows: JsonValue) -> Table:
        if name not in self.table:
            raise FaultAt((name,), f"{self.name} has no such table; it has: {', '.join(self.table)}")
        if not isinstance(rows, list) or len(rows) > MAX_TASK_ROWS:
            raise FaultAt((name,), f"give a list of at most {MAX_TASK_ROWS} rows")
        table, written = self.table[name], {}
        for index, row in enumerate(rows):
            if not isinstance(row, dict) or any(isinstance(cell, dict | list) for cell in row.values()):
                raise FaultAt((name, index), f"write a row like {{{table.key}: A1, …}}")
            if unknown := row.keys() - table.column.keys():
                raise FaultAt(
                    (name, index, min(unknown)), f"no such column; there are: {', '.join(table.column)}"
                )
            written[index + 1] = {column: str(as_written(cell)) for column, cell in row.items()}
        try:
            return typed(table, written, by_machine=True).table
        except Unreadable as fault:
            raise FaultAt((name, (fault.row or 1) - 1), f"{fault.column}: {fault}") from None


def _named_once(services: tuple[TableService, ...]) -> tuple[TableService, ...]:
    if twice := repeated([service.name for service in services]):
        raise ValueError(f"two services are named {twice}")
    return services


Services = Annotated[tuple[TableService, ...], Field(max_length=MAX_SERVICES), when_authored(_named_once)]

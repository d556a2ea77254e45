"""The world of a task on one of the study's own services: the tables of which it has its own rows."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import JsonValue

from app.domain.faults import Location
from app.domain.tasks.services import columns, tables
from app.domain.tasks.services.cells import NUMBERS, Kind
from app.domain.tasks.services.declaration import MAX_TASK_ROWS, TableService
from app.web.admin.builder.forms.boxes import GroupBox
from app.web.admin.builder.forms.inputs import Select, Tick
from app.web.admin.builder.forms.parts import Group, Part
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, as_object
from app.web.admin.builder.sections.task.words import counted_or_none
from app.web.admin.builder.sections.task.world.cells import CellKind, Column, Text, YesNo
from app.web.admin.builder.sections.task.world.numbers import Number
from app.web.admin.builder.sections.task.world.tables import Table
from app.web.admin.builder.services.choices import fixed_options

_KINDS: dict[Kind, CellKind] = {
    "long_text": "long_text",
    "day": "day",
    "time": "time",
}


@dataclass(frozen=True, kw_only=True)
class _Rows(Table):
    max_rows = MAX_TASK_ROWS


@dataclass(frozen=True, kw_only=True)
class OwnRows(Part):
    """A tick for each of the service's tables. With it, the task has a copy to change."""

    service: TableService

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        for name, rows in as_object(value or {}).items():
            if name in self.service.table:
                sheet.texts[f"{path}.{_tick_name(name)}"] = "true"
                _rows_of(self.service.table[name]).write(sheet, f"{path}.{name}", rows)

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonObject:
        values = self._group.read(sheet, path, location)
        return {name: rows for name, rows in values.items() if name in self.service.table}

    def view(self, sheet: Sheet, path: str) -> GroupBox:
        return self._group.view(sheet, path)

    @property
    def _group(self) -> Group:
        return Group(self.name, self.label, members=self._members)

    def _members(self, entered: Entered) -> Iterator[Part]:
        for table in self.service.tables:
            yield Tick(
                _tick_name(table.name),
                f"Give this task its own rows of {table.heading}",
                help=f"Otherwise it has the service's: {counted_or_none(len(table.rows), 'row').lower()}",
                refreshes=True,
            )
            if entered.is_ticked(_tick_name(table.name)):
                rows, path = _rows_of(table), f"{entered.path}.{table.name}"
                if path not in entered.sheet.texts and len(table.rows) <= MAX_TASK_ROWS:
                    rows.write(entered.sheet, path, [dict(row) for row in table.rows])
                yield rows


def own_rows(form: Entered, table: tables.Table) -> list[Entered] | None:
    """The task's rows of a table, as its form has them. None if it has the service's."""
    world = Entered(form.sheet, f"{form.path}.world")
    return world.rows(table.name) if world.is_ticked(_tick_name(table.name)) else None


def _tick_name(table: str) -> str:
    """No table's name has a hyphen."""
    return f"own-{table}"


def _rows_of(table: tables.Table) -> Table:
    return _Rows(table.name, table.heading, columns=[_column(table, column) for column in table.columns])


def _column(table: tables.Table, column: columns.Column) -> Column:
    name, heading, is_key = column.name, column.heading, column.name == table.key
    if options := fixed_options(column):
        select = YesNo if column.kind == "yes_no" else Select
        return Column(select(name, heading, options=options, required=False), "choice")
    if column.kind in NUMBERS and not is_key:
        return Column(Number(name, heading, required=False), "number")
    part = Text(name, heading, control="paragraph" if column.kind == "long_text" else "line", required=is_key)
    return Column(part, "key" if is_key else _KINDS.get(column.kind, "text"))

"""The parts of a task's form that are different for a service of the study's own."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pydantic import JsonValue

from app.domain.tasks.services.declaration import TableService
from app.domain.tasks.services.tables import Table
from app.web.admin.builder.forms.inputs import Input, Select
from app.web.admin.builder.forms.parts import Part
from app.web.admin.builder.forms.picks import CellPath, PickOrType
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.services import choices

# A longer drop-down would be in the page once for each call.
_MOST_ROWS_OFFERED = 200


@dataclass(frozen=True, kw_only=True)
class _Text(Input):
    if_empty: str | None = ""

    def to_text(self, value: JsonValue) -> str:
        return ("yes" if value else "no") if isinstance(value, bool) else super().to_text(value)


def argument_inputs(service: TableService, action: str, may_be_new: bool = True) -> list[Part]:
    """An input of the right type for each parameter. With `may_be_new`, a key may be any text."""
    parts: list[Part] = []
    for name, parameter in service.scopes[action].parameters.items():
        label, required = parameter.heading, not parameter.optional
        help = parameter.help or choices.EXAMPLES.get(parameter.kind, "")
        table = service.table.get(parameter.row_of or "")
        options = choices.fixed_options(parameter)
        if table and not options and len(table.rows) <= _MOST_ROWS_OFFERED:
            options = choices.row_options(table)
        if table and options and may_be_new:
            key = _Text("key", "Its key", help="Such as that of a row that an earlier call adds")
            otherwise = "Another row…"
            parts.append(
                PickOrType(name, label, options=options, otherwise=otherwise, field=key, required=required)
            )
        elif options:
            parts.append(Select(name, label, help=help, options=options, required=required, if_empty=""))
        elif parameter.kind == "long_text":
            parts.append(_Text(name, label, control="paragraph", help=help, required=required))
        else:
            parts.append(
                _Text(name, label, help=f"A key of {table.heading}" if table else help, required=required)
            )
    return parts


def row_choice(table: Table) -> Input:
    """The choice of one of the service's rows."""
    if len(table.rows) <= _MOST_ROWS_OFFERED:
        return Select("row", "Row", options=choices.row_options(table))
    return Input("row", "The row's key")


def cell_path(service: TableService, row_of: Callable[[Table], Part], help: str, required: bool) -> CellPath:
    def members(entered: Entered) -> Iterator[Part]:
        options = choices.table_options(service.tables)
        yield Select("table", "Table", options=options, required=required, refreshes=True)
        if table := service.table.get(entered.text("table")):
            yield row_of(table)
            columns = [option for option in choices.column_options(table) if option[0] != table.key]
            yield Select("column", "Column", options=columns)

    return CellPath("path", "Cell", help=help, members=members)

"""A service's table: typed columns, a key and rows, with each cell in its one spelling."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, ModelWrapValidatorHandler, ValidationInfo, model_validator

from app.domain.base import STORED, Value
from app.domain.faults import FaultAt
from app.domain.tasks.services.cells import Written, folded, quoted, read_cell, tidied
from app.domain.tasks.services.columns import MAX_OPTIONS, Column, Label, Name, label_of, name_from
from app.domain.tasks.services.inference import Unreadable, inferred
from app.domain.values import Shorthand

MAX_ROWS = 2_000
MAX_COLUMNS = 20

# A row's cells by the names of their columns, without the empty ones.
Row = dict[str, str]


def _named(given: object) -> object:
    """Lets an entry of a list be just its name."""
    return {"name": given} if isinstance(given, str) else given


ByName = Shorthand(_named, json_schema_input_type=str)
Columns = tuple[Annotated[Column, ByName], ...]


class Table(Value):
    """As it is written, it may lack its key, and any columns that its rows show."""

    name: Name = Field(description="What actions call it")
    label: Label | None = Field(None, description="What participants read. If empty, the name")
    key: str = Field("", description="The column that tells the rows apart. If empty, the first")
    in_panel: bool = Field(
        True,
        title="In the side panel",
        description="The side panel shows its first rows, and those that have changed",
    )
    columns: Columns = Field(
        (),
        description="Any columns of which there is more to say than the rows show. With no rows, list"
        " them all",
    )
    rows: tuple[dict[str, Written], ...] = Field((), description="Each row's cells, by their columns' names")

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, given: Any, read: ModelWrapValidatorHandler[Self], info: ValidationInfo) -> Self:
        table = read(given)
        if info.context == STORED or isinstance(given, cls):
            return table
        columns = {column.name: column for column in table.columns}
        if len(columns) < len(table.columns):
            raise FaultAt(("columns",), "two columns have the same name")
        # Rows that have only some of the columns come after those that are declared.
        names = dict.fromkeys([*columns, *(name for row in table.rows for name in row)])
        if table.rows and not table.key and names.keys() >= table.rows[0].keys() > columns.keys():
            names = dict.fromkeys([*table.rows[0], *names])
        if unusable := [name for name in names if name_from(name) != name or not name]:
            raise FaultAt(("rows",), f"“{unusable[0]}” cannot be a column's name; write it like unit_price")
        listed = tuple(columns.get(name) or Column(name=name) for name in names)
        try:
            found = typed(table.but(columns=listed), dict(enumerate(table.rows, 1)), by_machine=True)
            if unsettled := [*found.doubts, *found.remarks]:
                raise unsettled[0]
        except Unreadable as fault:
            place = ("rows", fault.row - 1) if fault.row else ()
            raise FaultAt(place, f"{fault.column}: {fault}" if fault.column else str(fault)) from None
        table.__dict__.update(found.table.__dict__)
        return table

    @property
    def heading(self) -> str:
        return self.label or label_of(self.name)

    @cached_property
    def column(self) -> dict[str, Column]:
        """Each column by its name."""
        return {column.name: column for column in self.columns}

    @cached_property
    def row(self) -> dict[str, Row]:
        """Each row by its key."""
        return {row[self.key]: row for row in self.rows}

    @cached_property
    def key_spelled(self) -> dict[str, str]:
        """Each key by its folded form."""
        return {folded(key): key for key in self.row}


class TypedTable(NamedTuple):
    """A table, with what `Inferred` says of its columns."""

    table: Table
    doubts: list[Unreadable]
    remarks: list[Unreadable]


def typed(table: Table, rows: Mapping[int, Mapping[str, str]], by_machine: bool) -> TypedTable:
    """The table with these rows, which are given by their numbers. Raises `Unreadable`."""
    key = _checked_key(table, len(rows))
    read: dict[int, Row] = {number: {} for number in rows}
    columns, doubts, remarks = [], [], []
    for given in table.columns:
        filled = {number: text for number, row in rows.items() if (text := tidied(row.get(given.name, "")))}
        if given.name == key or given.row_of:
            if given.kind != "text":
                raise Unreadable(None, given.heading, "a key, or a column that holds keys, has the type text")
            given = given.but(type="text")
        column, doubt, remark = inferred(given, filled, by_machine)
        _check_options(column)
        for number, text in filled.items():
            try:
                read[number][column.name] = read_cell(text, column.kind, column.options, column.written)
            except ValueError as fault:
                raise Unreadable(number, column.heading, str(fault)) from None
        columns.append(column.but(written=None))
        doubts += [doubt] if doubt else []
        remarks += [remark] if remark else []
    _check_keys(table.column[key], read)
    return TypedTable(table.but(key=key, columns=tuple(columns), rows=tuple(read.values())), doubts, remarks)


def _checked_key(table: Table, row_count: int) -> str:
    if not table.columns:
        raise Unreadable(None, "", "a table needs columns, or rows that show them")
    for noun, count, most in (("columns", len(table.columns), MAX_COLUMNS), ("rows", row_count, MAX_ROWS)):
        if count > most:
            raise Unreadable(None, "", f"a table has at most {most:,} {noun}, and this has {count:,}")
    if twice := repeated([column.heading for column in table.columns]):
        raise Unreadable(None, "", f"two columns are labelled “{twice}”")
    key = name_from(table.key) or table.columns[0].name
    if key not in table.column:
        raise Unreadable(None, "", f"the key {table.key} is not among the columns: {', '.join(table.column)}")
    return key


def _check_options(column: Column) -> None:
    if column.kind != "choice":
        if column.options:
            raise Unreadable(None, column.heading, "only a choice has options")
    elif not 0 < len(column.options) <= MAX_OPTIONS or not all(column.options) or repeated(column.options):
        raise Unreadable(None, column.heading, f"a choice has from 1 to {MAX_OPTIONS} different options")


def _check_keys(key: Column, rows: Mapping[int, Row]) -> None:
    seen: dict[str, int] = {}
    for number, row in rows.items():
        if key.name not in row:
            raise Unreadable(number, key.heading, "this is the key, so it cannot be empty")
        first = seen.setdefault(folded(row[key.name]), number)
        if first != number:
            reason = (
                f"{quoted(row[key.name])} is the key of row {first} too."
                " Choose another column as the key, or have the rows numbered"
            )
            raise Unreadable(number, key.heading, reason)


def repeated(names: Sequence[str]) -> str | None:
    """The first name that comes a second time, in any letter case."""
    plain = [folded(name) for name in names]
    return next((name for index, name in enumerate(names) if plain[index] in plain[:index]), None)

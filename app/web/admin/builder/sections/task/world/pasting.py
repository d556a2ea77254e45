"""Reads rows that were copied from a spreadsheet into a table of a world."""

import re
from collections.abc import Sequence
from contextlib import suppress

from pydantic import JsonValue

from app.domain.base import Refused
from app.domain.tables.rows import TableRow, header_name, lines_of, rows_of, separator_of
from app.domain.tasks.services.cells import folded, quoted, read_cell
from app.web.admin.builder.forms.inputs import Input
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.sections.task.world.cells import Column, Ticks

# With so many in each row of a full table, the form can still be sent.
_MOST_PAIRS = 20
_DAY_AND_TIME = re.compile(r"(.{6,30}?),?[ T](\d{1,2}:\d\d.{0,8})")
_GROUPED_NUMBER = re.compile(r"-?[1-9]\d{0,2}(?:(?:,\d{3})+\.\d+|(?:,\d{3}){2,})")
_DECIMAL_COMMA = re.compile(r"-?\d+,\d\d?")


def pasted_rows(text: str, columns: Sequence[Column], room: int) -> list[JsonObject]:
    """The cells of each row, by their columns' names. The first row may be of headings, in any order.

    A cell that cannot be read stays as it is, to be marked in the table.
    """
    rows = list(rows_of(lines_of(text), _separator(text, len(columns))))
    order = columns
    if rows and (headed := _headed(rows[0][1], columns)):
        order, rows = headed, rows[1:]
    if len(rows) > room:
        raise Refused(f"They are {len(rows):,}, and the table has room for {room:,} more.")
    for line, cells in rows:
        if any(cells[len(order) :]):
            headings = ", ".join(column.part.label for column in order)
            raise Refused(f"Line {line} has {len(cells)} cells, and the columns are: {headings}.")
    return [
        {column.part.name: _value(column, cell) for column, cell in zip(order, cells, strict=False)}
        for _, cells in rows
    ]


def _separator(text: str, columns: int) -> str:
    def likeness(rows: list[TableRow]) -> int:
        return sum(1 < len(cells) <= columns for _, cells in rows)

    return "\t" if "\t" in text or columns == 1 else separator_of(text, likeness)


def _headed(cells: list[str], columns: Sequence[Column]) -> list[Column]:
    """The columns that a row names, if it is one of headings."""
    named = {header_name(name): one for one in columns for name in (one.part.name, one.part.label)}
    headings = [cell for cell in cells if cell]
    unknown = [cell for cell in headings if header_name(cell) not in named]
    if 2 * len(unknown) >= len(headings):
        return []
    if unknown or cells[: len(headings)] != headings:
        wrong = f"No column is called {quoted(unknown[0])}" if unknown else "A column has no heading"
        raise Refused(f"{wrong}. The columns are: {', '.join(one.part.label for one in columns)}.")
    order = [named[header_name(cell)] for cell in headings]
    if len({column.part.name for column in order}) < len(order):
        raise Refused("Two columns have the same heading.")
    return order


def _value(column: Column, cell: str) -> JsonValue:
    options = column.part.options if isinstance(column.part, Input) else ()
    spelled = {folded(word): value for value, label in options for word in (value, label)}
    if column.kind == "nested":
        return _pairs(column, cell)
    if column.kind == "list":
        entries = [entry.strip() for entry in re.split(r"[,;\n]", cell) if entry.strip()]
        if isinstance(column.part, Ticks) and not all(folded(entry) in spelled for entry in entries):
            return cell
        return [spelled.get(folded(entry), entry) for entry in entries]
    with suppress(ValueError):
        return spelled.get(folded(cell)) or _in_one_spelling(column, cell)
    return cell


def _pairs(column: Column, cell: str) -> JsonObject:
    """A mapping, from a cell like `economy: 118; business: 305`."""
    pairs = [pair.strip().partition(": ") for pair in re.split(r"[;\n]", cell) if pair.strip()]
    if not all(value for _, _, value in pairs) or len({key for key, _, _ in pairs}) < len(pairs):
        raise Refused(f"Write {column.part.label} like “name: value; name: value”, with each name once.")
    if len(pairs) > _MOST_PAIRS:
        raise Refused(f"A pasted cell of {column.part.label} can have at most {_MOST_PAIRS} entries.")
    return {key: value for key, _, value in pairs}


def _in_one_spelling(column: Column, cell: str) -> str:
    """Raises ValueError for a day or a time that is unclear. An unclear number, like 1,200, stays."""
    if column.kind == "day" or column.kind == "time":
        return read_cell(cell, column.kind)
    if column.kind == "moment" and (found := _DAY_AND_TIME.fullmatch(cell)):
        return f"{read_cell(found[1], 'day')}T{read_cell(found[2], 'time')}"
    if column.kind == "number" and _GROUPED_NUMBER.fullmatch(cell):
        return cell.replace(",", "")
    if column.kind == "number" and _DECIMAL_COMMA.fullmatch(cell):
        return cell.replace(",", ".")
    return cell

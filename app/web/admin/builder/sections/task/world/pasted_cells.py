"""Reads the cells of pasted rows, each into the spelling that its column's field has."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from pydantic import JsonValue

from app.domain.base import Refused
from app.domain.tables.rows import TableRow
from app.domain.tasks.services.cells import folded, quoted, read_cell, yes_or_no
from app.web.admin.builder.forms.inputs import Input
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.sections.task.world.cells import Column, Ticks, YesNo
from app.web.admin.builder.sections.task.world.numbers import CONVENTIONS, number_in, readings_of

# With so many in each row of a full table, the form can still be sent.
_MOST_PAIRS = 20
_DAY_AND_TIME = re.compile(r"(.{6,30}?),?[ T](\d{1,2}:\d\d.{0,8})")
# A world's model would take a number for seconds since 1970, and cannot compare a time that has a zone.
_NO_PLAIN_TIME = re.compile(r"[-+]?[\d.]+|.*\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:?\d\d)", re.I)
_EXAMPLES = {"day": "2026-03-04", "time": "09:30", "moment": "2026-03-04 09:30"}


class CellReader:
    """Whether 1.200 has decimals is settled by the other numbers in these rows, if it can be."""

    def __init__(self, columns: Sequence[Column], rows: Sequence[TableRow]) -> None:
        self.rows = [(line, list(zip(columns, cells, strict=False))) for line, cells in rows]
        readings = [readings_of(text) for text in self._numbers()]
        self.conventions = [one for one in CONVENTIONS if all(one in found for found in readings if found)]

    def read(self) -> list[JsonObject]:
        rows: list[JsonObject] = []
        for line, cells in self.rows:
            try:
                rows.append({column.part.name: self._value(column, cell) for column, cell in cells})
            except Refused as refusal:
                raise Refused(f"Line {line}: {refusal}") from None
        return rows

    def _numbers(self) -> Iterator[str]:
        for _, cells in self.rows:
            for column, cell in cells:
                if column.kind == "number":
                    yield cell
                elif column.pair and column.pair[1].kind == "number":
                    yield from (value for _, value in _pairs_in(cell))

    def _value(self, column: Column, cell: str) -> JsonValue:
        if column.pair:
            return self._mapping(column.part.label, *column.pair, cell)
        if column.kind != "list":
            return self._single(column, cell)
        options = _options(column)
        entries = [entry.strip() for entry in re.split(r"[,;\n]", cell) if entry.strip()]
        if isinstance(column.part, Ticks) and not all(folded(entry) in options for entry in entries):
            return cell
        return [options.get(folded(entry), entry) for entry in entries]

    def _mapping(self, label: str, keys: Column, values: Column, cell: str) -> JsonObject:
        pairs = _pairs_in(cell)
        if len(pairs) > _MOST_PAIRS:
            raise Refused(f"A pasted cell of {label} can have at most {_MOST_PAIRS} entries.")
        mapping: JsonObject = {self._single(keys, key): self._single(values, value) for key, value in pairs}
        if not all(mapping.values()) or len(mapping) < len(pairs):
            raise Refused(f"Write {label} like “name: value; name: value”, with each name once.")
        return mapping

    def _single(self, column: Column, cell: str) -> str:
        if column.kind == "number":
            return number_in(cell, self.conventions)
        if column.kind in _EXAMPLES:
            return _point_in_time(column, cell)
        if isinstance(column.part, YesNo):
            return yes_or_no(cell) or cell
        return _options(column).get(folded(cell), cell)


def _options(column: Column) -> dict[str, str]:
    """By each of its folded spellings, an option's value."""
    options = column.part.options if isinstance(column.part, Input) else ()
    return {folded(word): value for value, label in options for word in (value, label)}


def _pairs_in(cell: str) -> list[tuple[str, str]]:
    """From a cell like `economy: 118; business: 305`."""
    pairs = (pair.strip().partition(": ") for pair in re.split(r"[;\n]", cell) if pair.strip())
    return [(key.strip(), value.strip()) for key, _, value in pairs]


def _point_in_time(column: Column, cell: str) -> str:
    """One that is unclear, like 03/04/2026, stays as it is."""
    with suppress(ValueError):
        if column.kind == "day" or column.kind == "time":
            return read_cell(cell, column.kind)
        if found := _DAY_AND_TIME.fullmatch(cell):
            return f"{read_cell(found[1], 'day')}T{read_cell(found[2], 'time')}"
    if _NO_PLAIN_TIME.fullmatch(cell):
        raise Refused(f"Write {column.part.label} like {_EXAMPLES[column.kind]}, and not {quoted(cell)}.")
    return cell

"""The choice of a cell of the world, which stays with that cell when rows are removed, added or renamed.

A task stores a place as keys and row numbers, like `hotels.2.per_night`. The form holds the path of the
cell's field instead, which no other row ever gets.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote

from pydantic import JsonValue

from app.domain.faults import Location
from app.domain.tasks.services.tables import Table
from app.usecases.authoring.world_headings import WorldPart
from app.web.admin.builder.forms.boxes import GroupBox, ListBox
from app.web.admin.builder.forms.inputs import Select
from app.web.admin.builder.forms.parts import Part, Wrapper
from app.web.admin.builder.forms.section import ROOT
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.sections.task.world.of_tables import own_rows
from app.web.admin.builder.services.task_parts import row_choice
from app.web.fields import Field

_WORLD = f"{ROOT}.world"
_GONE = f"{_WORLD}.:gone"
_IS_GONE = "The world no longer has the place that was chosen. Put it back, or choose another"
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
# A longer drop-down would be in the page once for each error, so the row is chosen first.
_MOST_PLACES = 400


class _Cell(NamedTuple):
    # As a task stores it.
    place: str
    words: str
    is_number: bool
    # The path of its row in one of the world's own tables, and that row in words.
    row: str
    row_words: str


@dataclass(frozen=True)
class Cells:
    """The cells of a world's tables that hold a value, as a form has them."""

    world: Part
    headings: WorldPart
    sheet: Sheet

    @cached_property
    def by_path(self) -> dict[str, _Cell]:
        read, cells = Sheet(self.sheet.texts), {}
        for location, value in _values_in(self.world.read(read, _WORLD, ()), ()):
            keys = [str(key + 1) if isinstance(key, int) else key for key in location]
            row = read.paths.get(location[:2]) or read.paths[location[:1]]
            cells[_path_of(read, location, value)] = _Cell(
                ".".join(keys),
                self.headings.place(keys),
                bool(_NUMBER.fullmatch(str(value))),
                row,
                self.headings.place(keys[:2]),
            )
        return cells


@dataclass(frozen=True, kw_only=True)
class Place(Part):
    """One of the cells that hold a number, which is needed, or else one of the others, which is optional."""

    cells: Cells
    of_a_number: bool

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        """A place that is no cell of the tables stays as it is written."""
        found = (at for at, cell in self.cells.by_path.items() if cell.place == value)
        sheet.texts[path] = next(found, str(value or ""))

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonValue:
        sheet.paths[location] = path
        chosen = sheet.texts.get(path, "")
        if self._is_gone(chosen):
            sheet.errors[path] = _IS_GONE
            return None
        return self.cells.by_path[chosen].place if chosen in self.cells.by_path else chosen or None

    def view(self, sheet: Sheet, path: str) -> Field | GroupBox:
        cells = {at: cell for at, cell in self.cells.by_path.items() if cell.is_number == self.of_a_number}
        if len(cells) <= _MOST_PLACES:
            return self._field(sheet, path, cells)
        rows, row_path = {cell.row: cell.row_words for cell in cells.values()}, f"{path}:row"
        chosen, row = self.cells.by_path.get(sheet.texts.get(path, "")), sheet.texts.get(row_path, "")
        if row not in rows:
            row = chosen.row if chosen else ""
        children = [
            Field(
                row_path, "Offer the places in", "select", value=row, options=[*rows.items()], refreshes=True
            ),
            self._field(sheet, path, {at: cell for at, cell in cells.items() if cell.row == row}),
        ]
        return GroupBox(path=f"{path}:choice", label="", help="", error="", children=children)

    def _field(self, sheet: Sheet, path: str, offered: dict[str, _Cell]) -> Field:
        chosen = sheet.texts.setdefault(path, "")
        options = {at: cell.words for at, cell in offered.items()}
        if chosen in self.cells.by_path:
            options[chosen] = self.cells.by_path[chosen].words
        elif self._is_gone(chosen):
            options[chosen] = "A place that is gone"
            sheet.errors[path] = _IS_GONE
        select = Select(self.name, self.label, help=self.help, options=[*options.items()])
        return replace(select.view(sheet, path), required=self.of_a_number)

    def _is_gone(self, chosen: str) -> bool:
        return chosen.startswith(f"{_WORLD}.") and chosen not in self.cells.by_path


@dataclass(frozen=True, kw_only=True)
class _Row(Wrapper):
    """A row of a service's table. The form holds its key or, if it is the task's own, its path."""

    key_column: str
    # By the path of each of the task's own rows, its key. None if it has the service's.
    keys: dict[str, str] | None

    def fill_in_default(self, sheet: Sheet, path: str) -> None:
        """The choice carries over when the task gets rows of its own, or gives them up."""
        chosen = sheet.texts.setdefault(path, "")
        if self.keys is not None:
            sheet.texts[path] = next((row for row, key in self.keys.items() if key == chosen), chosen)
        elif chosen.startswith(f"{_WORLD}."):
            sheet.texts[path] = sheet.texts.get(f"{chosen}.{self.key_column}", "").strip()

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        super().write(sheet, path, value)
        self.fill_in_default(sheet, path)

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonValue:
        chosen = super().read(sheet, path, location)
        if self._is_gone(sheet.texts[path]):
            sheet.errors[path] = _IS_GONE
        return (self.keys or {}).get(sheet.texts[path], chosen)

    def view(self, sheet: Sheet, path: str) -> Field | GroupBox | ListBox:
        chosen, part = sheet.texts[path], self.part
        if self._is_gone(chosen) and isinstance(part, Select):
            sheet.errors[path] = _IS_GONE
            part = replace(part, options=[*part.options, (chosen, "A row that is gone")])
        return part.view(sheet, path)

    def _is_gone(self, chosen: str) -> bool:
        return chosen.startswith(f"{_WORLD}.") and chosen not in (self.keys or {})


def row_in(form: Entered, table: Table) -> Part:
    """The choice among the rows that the task has of one of its service's tables."""
    rows = own_rows(form, table)
    if rows is None:
        return _Row("row", part=row_choice(table), key_column=table.key, keys=None)
    keys = {row.path: key for row in rows if (key := row.text(table.key).strip())}
    return _Row("row", part=Select("row", "Row", options=[*keys.items()]), key_column=table.key, keys=keys)


def forget_places(form: Entered) -> None:
    """For a world that is replaced, whose rows get the paths that the old one's had."""
    for path, text in form.sheet.texts.items():
        if path.startswith(f"{form.path}.errors.") and path.endswith(".path") and text.startswith(_WORLD):
            form.sheet.texts[path] = _GONE


def _path_of(read: Sheet, location: Location, value: JsonValue) -> str:
    """That of the field. Of a field's several lines, one is known by its text, since lines move too."""
    depth = max(end for end in range(len(location) + 1) if location[:end] in read.paths)
    path, rest = read.paths[location[:depth]], location[depth:]
    if len(rest) == 1 and isinstance(rest[0], int):
        return f"{path}:{quote(str(value))}"
    return ":".join([path, *(quote(str(key)) for key in rest)])


def _values_in(value: JsonValue, location: Location) -> Iterator[tuple[Location, JsonValue]]:
    if isinstance(value, dict):
        for key, entry in value.items():
            yield from _values_in(entry, (*location, key))
    elif isinstance(value, list):
        for index, entry in enumerate(value):
            yield from _values_in(entry, (*location, index))
    elif value is not None:
        yield location, value

"""The parts that edit a world: a record as some fields, and a list or a mapping as a table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pydantic import JsonValue

from app.domain.base import Refused
from app.domain.faults import Location
from app.web.admin.builder.forms.boxes import GroupBox, ListBox
from app.web.admin.builder.forms.inputs import Argument, Checkboxes, Lines
from app.web.admin.builder.forms.parts import Group, Members, Part, Rows
from app.web.admin.builder.forms.sheet import Sheet
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object
from app.web.admin.builder.sections.task.words import counted_or_none
from app.web.admin.builder.sections.task.world.cells import Column
from app.web.admin.builder.sections.task.world.pasting import pasted_rows
from app.web.fields import Field

# The names of two columns that are no field of a record. No field of a pydantic model can have them.
KEY, VALUE = "_key", "_value"
# After a table's path, it names the box for rows from a spreadsheet.
_PASTED = ":pasted"
_LONGEST_SUMMARY = 50


@dataclass(frozen=True, kw_only=True)
class Record(Part):
    """An object, without its empty fields, so that the service's defaults hold for those."""

    columns: Sequence[Column]

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        defaults: JsonObject = {
            one.part.name: one.default for one in self.columns if one.default and one.keeps_empty
        }
        self._group.write(sheet, path, defaults | as_object(value or {}))

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonObject:
        values = self._group.read(sheet, path, location)
        kept = (
            one.part.name for one in self.columns if one.keeps_empty or not _is_empty(values[one.part.name])
        )
        return {name: values[name] for name in kept}

    def view(self, sheet: Sheet, path: str) -> GroupBox:
        return self._group.view(sheet, path)

    def holds(self, value: JsonValue) -> bool:
        parts = {column.part.name: column.part for column in self.columns}
        if not isinstance(value, dict):
            return value is None
        return all(name in parts and can_show(parts[name], entry) for name, entry in value.items())

    @property
    def _group(self) -> Group:
        return Group(self.name, self.label, help=self.help, members=[one.part for one in self.columns])


@dataclass(frozen=True, kw_only=True)
class TableBox(ListBox):
    """A list whose rows have a child for each column. `templates/admin/design/tasks/world.html` draws it."""

    columns: Sequence[Column]
    # Rows from a spreadsheet that could not be added.
    pasted: str
    is_open: bool
    # The headings of the columns that pasted rows can fill, in order.
    pasted_headings: Sequence[str]

    @property
    def summary(self) -> str:
        """What a few pairs hold, like “economy 118, business 305”, or else the number of rows."""
        cells = [[one.value for one in row.contents.children if isinstance(one, Field)] for row in self.rows]
        pairs = ", ".join(" ".join(" ".join(row).split()) for row in cells)
        if len(self.columns) == 2 and self.columns[1].kind != "nested" and 0 < len(pairs) <= _LONGEST_SUMMARY:
            return pairs
        return counted_or_none(len(self.rows), "row")


@dataclass(frozen=True, kw_only=True)
class Table(Rows):
    """A list or, with a `key`, a mapping. Its entries are records, or else the one column named `VALUE`."""

    columns: Sequence[Column]
    key: Column | None = None
    # A key as the service reads it. Of two rows whose keys it reads alike, one would be lost.
    read_key: Callable[[str], object] = str
    noun: str = "row"
    members: Members = ()
    clear_label: str = "Remove all rows"

    def fill_in_default(self, sheet: Sheet, path: str) -> None:
        """Adds any rows that were pasted, whichever button was pressed."""
        text = sheet.texts.get(f"{path}{_PASTED}", "")
        if not text.strip() or not self._pasted_columns:
            return
        try:
            rows = pasted_rows(text, self._pasted_columns, room=self.max_rows - len(sheet.row_keys(path)))
        except Refused as refusal:
            sheet.errors[path] = f"The pasted rows were not added. {refusal}"
            return
        del sheet.texts[f"{path}{_PASTED}"]
        # A row that was added only to paste into would be left over.
        keys = sheet.row_keys(path)
        while keys and _is_blank(self._row.read(Sheet(sheet.texts), f"{path}.{keys[-1]}", ())):
            keys.pop()
        for row in rows:
            row_path = sheet.add_row(path)
            self._row.write(sheet, row_path, row)
            keys.append(row_path.rpartition(".")[2])
        sheet.texts[path] = " ".join(keys)
        sheet.focus = path

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        if self.key:
            rows = [{KEY: key, **self._cells(entry)} for key, entry in as_object(value or {}).items()]
        else:
            rows = [self._cells(entry) for entry in as_list(value or [])]
        sheet.texts[path] = " ".join(map(str, range(len(rows))))
        for index, row in enumerate(rows):
            Record(self.noun, columns=self._all_columns).write(sheet, f"{path}.{index}", row)

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonValue:
        """A row in which nothing is filled in is left out."""
        sheet.paths[location] = path
        if self.key:
            return self._read_mapping(sheet, path, location)
        entries: list[JsonValue] = []
        for row in sheet.row_keys(path):
            entry = self._read_entry(sheet, f"{path}.{row}", (*location, len(entries)))
            if not _is_blank(entry):
                entries.append(entry)
        return entries

    def view(self, sheet: Sheet, path: str) -> TableBox:
        box = super().view(sheet, path)
        rows = [replace(row, label=f"{self.label}, {row.label}") for row in box.rows]
        return TableBox(
            **vars(replace(box, rows=rows)),
            columns=self._all_columns,
            pasted=sheet.texts.get(f"{path}{_PASTED}", ""),
            pasted_headings=[_pasted_heading(column) for column in self._pasted_columns],
            is_open=sheet.has_error_within(path) or sheet.has_focus_within(path),
        )

    def holds(self, value: JsonValue) -> bool:
        if not isinstance(value, dict | list):
            return value is None
        if isinstance(value, dict) != bool(self.key) or len(value) > self.max_rows:
            return False
        entry = self.columns[0].part if self._has_values else Record(self.noun, columns=self.columns)
        return all(can_show(entry, one) for one in (value.values() if isinstance(value, dict) else value))

    @property
    def _all_columns(self) -> list[Column]:
        return [self.key, *self.columns] if self.key else list(self.columns)

    @property
    def _pasted_columns(self) -> list[Column]:
        """Those that a spreadsheet can hold. Of the nested ones, that is a mapping of single values."""
        flat = [column for column in self._all_columns if column.kind != "nested"]
        nested = [replace(one, pair=one.part.pair) for one in self.columns if isinstance(one.part, Table)]
        return flat + [one for one in nested if one.pair]

    @property
    def pair(self) -> tuple[Column, Column] | None:
        """Its two columns, if it is a mapping of single values."""
        if self.key and self._has_values and self.columns[0].kind not in ("list", "nested"):
            return self.key, self.columns[0]
        return None

    @property
    def _has_values(self) -> bool:
        return [column.part.name for column in self.columns] == [VALUE]

    @property
    def _row(self) -> Group:
        return Group(self.noun, members=[column.part for column in self._all_columns])

    def _cells(self, entry: JsonValue) -> JsonObject:
        return {VALUE: entry} if self._has_values else as_object(entry or {})

    def _read_entry(self, sheet: Sheet, path: str, location: Location) -> JsonValue:
        if not self._has_values:
            return Record(self.noun, columns=self.columns).read(sheet, path, location)
        part = self.columns[0].part
        part.fill_in_default(sheet, f"{path}.{VALUE}")
        return part.read(sheet, f"{path}.{VALUE}", location)

    def _read_mapping(self, sheet: Sheet, path: str, location: Location) -> JsonObject:
        mapping: JsonObject = {}
        numbers: dict[object, int] = {}
        for number, row in enumerate(sheet.row_keys(path), 1):
            key_path = f"{path}.{row}.{KEY}"
            key = sheet.texts.get(key_path, "").strip()
            entry = self._read_entry(sheet, f"{path}.{row}", (*location, key))
            if not key:
                if not _is_blank(entry):
                    sheet.errors[key_path] = "This is needed"
            elif (first := numbers.setdefault(self.read_key(key), number)) != number:
                sheet.errors[key_path] = f"Row {first} has this too"
            else:
                # This is where pydantic locates a fault in a key.
                sheet.paths[*location, key, "[key]"] = key_path
                mapping[key] = entry
        return mapping


def _pasted_heading(column: Column) -> str:
    label = column.part.label
    return f"{label} (as name: value; name: value)" if column.kind == "nested" else label


def _is_empty(value: JsonValue) -> bool:
    return value in (None, "", [], {})


def _is_blank(entry: JsonValue) -> bool:
    """Whether nothing is filled in in a row."""
    return all(map(_is_empty, entry.values())) if isinstance(entry, dict) else _is_empty(entry)


def can_show(part: Part, value: JsonValue) -> bool:
    """Whether a part has room for a value. A lab's own model may read shapes that its fields do not tell."""
    if isinstance(part, Record | Table):
        return part.holds(value)
    if isinstance(part, Argument):
        return True
    entries = value if isinstance(value, list) and isinstance(part, Lines | Checkboxes) else [value]
    return not any(isinstance(entry, dict | list) for entry in entries)

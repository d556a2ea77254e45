"""What every part of a form can do, and the parts that hold others: groups and lists."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from textwrap import shorten
from typing import ClassVar

from pydantic import JsonValue

from app.domain.faults import Location
from app.web.admin.builder.forms.boxes import GroupBox, ListBox, RowBox
from app.web.admin.builder.forms.sheet import MAX_ROWS, Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object
from app.web.fields import Field

_MAX_NAME = 60


@dataclass(frozen=True)
class Part(ABC):
    """A part of a form. It edits the value that has its `name` in the data around it."""

    name: str
    label: str = ""
    _: KW_ONLY
    help: str = ""

    @abstractmethod
    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        """Puts a value into the sheet, as text."""

    @abstractmethod
    def read(self, sheet: Sheet, path: str, location: Location) -> JsonValue:
        """The value that the sheet's text stands for. Notes in the sheet which path gave which location."""

    @abstractmethod
    def view(self, sheet: Sheet, path: str) -> Field | GroupBox | ListBox:
        """The part as the page shows it."""

    def fill_in_default(self, sheet: Sheet, path: str) -> None:  # noqa: B027 - most parts have none
        """Gives the part its first text, if the sheet has none for it."""


@dataclass(frozen=True, kw_only=True)
class Wrapper(Part):
    """Leaves the value to another part, and changes only how that is shown."""

    part: Part

    def fill_in_default(self, sheet: Sheet, path: str) -> None:
        self.part.fill_in_default(sheet, path)

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        self.part.write(sheet, path, value)

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonValue:
        return self.part.read(sheet, path, location)


# The parts of a group or a row. A function runs lazily, so a later part can depend on an earlier one's text.
Members = Sequence[Part] | Callable[[Entered], Iterable[Part]]


@dataclass(frozen=True, kw_only=True)
class Group(Part):
    """An object, with a part for each of its fields."""

    members: Members

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        values = as_object(value)
        for part in self.parts(sheet, path):
            if part.name in values:
                part.write(sheet, f"{path}.{part.name}", values[part.name])

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonObject:
        sheet.paths[location] = path
        return {
            part.name: part.read(sheet, f"{path}.{part.name}", (*location, part.name))
            for part in self.parts(sheet, path)
        }

    def view(self, sheet: Sheet, path: str) -> GroupBox:
        children = [part.view(sheet, f"{path}.{part.name}") for part in self.parts(sheet, path)]
        error = sheet.errors.get(path, "")
        return GroupBox(path=path, label=self.label, help=self.help, error=error, children=children)

    def parts(self, sheet: Sheet, path: str) -> Iterator[Part]:
        """Its parts, given what the sheet holds."""
        members = self.members(Entered(sheet, path)) if callable(self.members) else self.members
        for part in members:
            part.fill_in_default(sheet, f"{path}.{part.name}")
            yield part


@dataclass(frozen=True, kw_only=True)
class Rows(Part):
    """A list of objects, with buttons that add, move and remove its rows."""

    max_rows: ClassVar[int] = MAX_ROWS

    # What one row is, as in “Add level”.
    noun: str
    members: Members
    # How many rows a new list has.
    starts_with: int = 0
    can_move: bool = True
    # With this, each row folds up under the line that it gives.
    summary: Callable[[Entered], str] | None = None
    # Gives the address for a row's Edit link, or "" for none.
    link: Callable[[Entered], str] | None = None
    # With this, a button of this label removes all rows.
    clear_label: str = ""

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        elements = as_list(value or [])
        sheet.texts[path] = " ".join(str(index) for index in range(len(elements)))
        for index, element in enumerate(elements):
            self._row.write(sheet, f"{path}.{index}", element)

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonValue:
        sheet.paths[location] = path
        keys = self._keys(sheet, path)
        return [self._row.read(sheet, f"{path}.{key}", (*location, index)) for index, key in enumerate(keys)]

    def view(self, sheet: Sheet, path: str) -> ListBox:
        keys = self._keys(sheet, path)
        return ListBox(
            path=path,
            label=self.label,
            help=self.help,
            error=sheet.errors.get(path, ""),
            noun=self.noun,
            rows=[self._view_row(sheet, path, key, number) for number, key in enumerate(keys, 1)],
            can_add=len(keys) < self.max_rows,
            can_move=self.can_move,
            removed=self._removed(sheet, path, room=self.max_rows - len(keys)),
            clear_label=self.clear_label,
        )

    @property
    def _row(self) -> Group:
        return Group(self.noun, members=self.members)

    def _keys(self, sheet: Sheet, path: str) -> list[str]:
        if path in sheet.texts:
            return sheet.row_keys(path)
        return [str(index) for index in range(self.starts_with)]

    def _removed(self, sheet: Sheet, path: str, room: int) -> str:
        """In words, what the last removal took, if there is room to put it back."""
        removed = sheet.last_removed(path)
        if not removed or len(removed) > room:
            return ""
        if len(removed) > 1:
            return f"{len(removed)} rows"
        [(key, index)] = removed.items()
        row = self._view_row(sheet, path, key, index + 1)
        name = (row.summary or _first_line(row.contents)).strip()
        return f"{self.noun} “{shorten(name, _MAX_NAME, placeholder='…')}”" if name else row.label

    def _view_row(self, sheet: Sheet, path: str, key: str, number: int) -> RowBox:
        row_path = f"{path}.{key}"
        # This fills in the row's defaults, which its summary may show.
        contents = self._row.view(sheet, row_path)
        entered = Entered(sheet, row_path)
        return RowBox(
            key=key,
            label=f"{self.noun} {number}" if self.max_rows > 1 else self.noun,
            contents=contents,
            summary=self.summary(entered) if self.summary else None,
            link=self.link(entered) if self.link else "",
            is_faulty=sheet.has_error_within(row_path),
            has_focus=sheet.has_focus_within(row_path),
        )


def _first_line(row: GroupBox) -> str:
    """What a row's first field holds, if that is typed."""
    first = row.children[0] if row.children else None
    return first.value if isinstance(first, Field) and first.control in ("line", "paragraph") else ""


@dataclass(frozen=True, kw_only=True)
class OptionalRow(Rows):
    """An object that is there or not."""

    max_rows = 1

    can_move: bool = False

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        super().write(sheet, path, [value] if value else [])

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonObject | None:
        keys = self._keys(sheet, path)
        if not keys:
            return None
        return self._row.read(sheet, f"{path}.{keys[0]}", location)


@dataclass(frozen=True, kw_only=True)
class ValueRows(Rows):
    """A list of plain values. Each row has one part, which is named as the noun."""

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        super().write(sheet, path, [{self.noun: element} for element in as_list(value)])

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonValue:
        return [as_object(row)[self.noun] for row in as_list(super().read(sheet, path, location))]


@dataclass(frozen=True, kw_only=True)
class KeyedRows(Rows):
    """A mapping. Each row has a part named `key`, and then one named `value`."""

    # Name the second part as the row's key instead, so that its text does not carry over to another key.
    value_named_as_key: bool = False

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        rows: list[JsonValue] = [
            {"key": key, self._value_name(key): element} for key, element in as_object(value).items()
        ]
        super().write(sheet, path, rows)

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonObject:
        sheet.paths[location] = path
        mapping: JsonObject = {}
        for row_key in self._keys(sheet, path):
            row_path = f"{path}.{row_key}"
            key_path = f"{row_path}.key"
            key = sheet.texts.get(key_path, "").strip()
            if not key:
                sheet.errors[key_path] = "This is needed"
            elif key in mapping:
                sheet.errors[key_path] = "This is given twice"
            else:
                # This is where pydantic locates a fault in a key.
                sheet.paths[*location, key, "[key]"] = key_path
                mapping[key] = self._read_value(sheet, row_path, key, (*location, key))
        return mapping

    def _read_value(self, sheet: Sheet, row_path: str, key: str, location: Location) -> JsonValue:
        parts = {part.name: part for part in self._row.parts(sheet, row_path)}
        name = self._value_name(key)
        if name not in parts:
            return None
        return parts[name].read(sheet, f"{row_path}.{name}", location)

    def _value_name(self, key: str) -> str:
        return key if self.value_named_as_key else "value"

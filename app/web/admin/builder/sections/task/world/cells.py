"""The columns of a world's tables, and the parts that edit their cells."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal

from pydantic import JsonValue, TypeAdapter, ValidationError

from app.web.admin.builder.forms.inputs import Checkboxes, Input, Lines, Select
from app.web.admin.builder.forms.parts import Part
from app.web.admin.builder.forms.sheet import Sheet
from app.web.fields import Field

# How a column's cells are drawn, and how pasted ones are read. A `nested` one holds a table or a record.
CellKind = Literal["key", "text", "long_text", "number", "day", "time", "moment", "choice", "list", "nested"]

# A browser's own control for a kind, and the one format that it can hold. It would empty any other text.
_PICKERS: dict[CellKind, tuple[str, str]] = {
    "day": ("date", "%Y-%m-%d"),
    "time": ("time", "%H:%M"),
    "moment": ("datetime-local", "%Y-%m-%dT%H:%M"),
}


@dataclass(frozen=True)
class Column:
    """A field of a record. An empty cell is left out of the world, unless the column `keeps_empty`."""

    part: Part
    kind: CellKind
    # What the service takes for a cell that is left out.
    default: JsonValue = None
    keeps_empty: bool = False
    # Of a mapping of single values that is pasted as one cell, the columns of its keys and its values.
    pair: "tuple[Column, Column] | None" = None

    @property
    def placeholder(self) -> str:
        if isinstance(self.default, bool):
            return "Yes" if self.default else "No"
        return "" if self.default is None or isinstance(self.default, dict | list) else str(self.default)

    def input_type(self, text: str) -> str:
        """The type of the HTML input for a cell that holds this text."""
        if self.kind not in _PICKERS:
            return "text"
        picker, spelling = _PICKERS[self.kind]
        try:
            fits = not text or f"{datetime.strptime(text, spelling):{spelling}}" == text  # noqa: DTZ007
        except ValueError:
            fits = False
        return picker if fits else "text"


@dataclass(frozen=True, kw_only=True)
class Text(Input):
    """A single value. It gets a box of several lines if it has any, which a box of one would drop."""

    def to_text(self, value: JsonValue) -> str:
        return ("yes" if value else "no") if isinstance(value, bool) else super().to_text(value)

    def view(self, sheet: Sheet, path: str) -> Field:
        field = super().view(sheet, path)
        return replace(field, control="paragraph") if "\n" in field.value else field


@dataclass(frozen=True, kw_only=True)
class YesNo(Select):
    def to_text(self, value: JsonValue) -> str:
        text = super().to_text(value)
        return {"true": "yes", "false": "no"}.get(text.lower(), text)


@dataclass(frozen=True, kw_only=True)
class Entries(Lines):
    """A list of single values. A file may have given just one text, which its service reads as a list."""

    def to_text(self, value: JsonValue) -> str:
        return super().to_text(value if isinstance(value, list | None) else [value])


@dataclass(frozen=True, kw_only=True)
class Ticks(Checkboxes):
    """Some of a few options. Where a file has a text for them, such as `Mon-Sat`, `reader` says which."""

    reader: TypeAdapter[Any]

    def to_text(self, value: JsonValue) -> str:
        if isinstance(value, list | None):
            return super().to_text(value)
        try:
            return super().to_text(self.reader.dump_python(self.reader.validate_python(value), mode="json"))
        except ValidationError:
            return str(value)

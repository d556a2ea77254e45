"""The parts of a form that are one field each."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from pydantic import JsonValue

from app.domain.base import Refused
from app.domain.faults import Location
from app.usecases.authoring.documents import read_document
from app.usecases.authoring.yaml_writing import dump_yaml
from app.web.admin.builder.forms.parts import Part
from app.web.admin.builder.forms.sheet import Sheet, ticked_in
from app.web.admin.builder.forms.values import as_list
from app.web.fields import TICK_SEPARATOR, Control, Field, Options

# By their heading, the label of each value.
OptionGroups = Mapping[str, Mapping[str, str]]


def plain_text(value: object) -> str:
    """A single value as a field holds it. None and False are empty."""
    if value is None or value is False:
        return ""
    if value is True:
        return "true"
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return str(value)


@dataclass(frozen=True, kw_only=True)
class Input(Part):
    """One field. Its value stays text, as in a file, until the study's model says what it is.

    A subclass holds another type of value by overriding `to_text` and `from_text`.
    """

    control: Control = "line"
    # Without this the label says “optional”. Only the model refuses an empty value.
    required: bool = True
    options: Options = ()
    default: str = ""
    # The value of a field that is left empty.
    if_empty: str | None = None
    # Other parts depend on this one, so a change to it redraws the form.
    refreshes: bool = False

    def to_text(self, value: JsonValue) -> str:
        return plain_text(value)

    def from_text(self, text: str) -> JsonValue:
        """The value that some text stands for. Raises `Refused` if it stands for none."""
        return text if text.strip() else self.if_empty

    def chosen(self, text: str) -> list[str]:
        """The options that some text picks."""
        return []

    def fill_in_default(self, sheet: Sheet, path: str) -> None:
        sheet.texts.setdefault(path, self.default)

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        sheet.texts[path] = self.to_text(value)

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonValue:
        sheet.paths[location] = path
        try:
            return self.from_text(sheet.texts[path])
        except Refused as refusal:
            sheet.errors[path] = str(refusal)
            return None

    def view(self, sheet: Sheet, path: str) -> Field:
        text = sheet.texts[path]
        options = dict(self.options)
        # A choice that is no longer on offer stays in view, so that it is refused and not silently dropped.
        for value in self.chosen(text):
            options.setdefault(value, value)
        return Field(
            name=path,
            label=self.label,
            control=self.control,
            value=text,
            error=sheet.errors.get(path, ""),
            help=self.help,
            required=self.required,
            options=[(value, label) for value, label in options.items() if value],
            refreshes=self.refreshes,
        )


@dataclass(frozen=True, kw_only=True)
class Tick(Input):
    """Yes or no."""

    control: Control = "tick"

    def from_text(self, text: str) -> bool:
        return bool(text)


@dataclass(frozen=True, kw_only=True)
class Select(Input):
    """One of its options."""

    control: Control = "select"

    def to_text(self, value: JsonValue) -> str:
        # Here False is a choice, and differs from none.
        return "false" if value is False else plain_text(value)

    def chosen(self, text: str) -> list[str]:
        return [text]


@dataclass(frozen=True, kw_only=True)
class GroupedSelect(Select):
    """One of its options, which stand under headings."""

    groups: OptionGroups

    def chosen(self, text: str) -> list[str]:
        return [] if any(text in options for options in self.groups.values()) else [text]

    def view(self, sheet: Sheet, path: str) -> Field:
        groups = [(heading, list(options.items())) for heading, options in self.groups.items() if options]
        return replace(super().view(sheet, path), option_groups=groups)


@dataclass(frozen=True, kw_only=True)
class Checkboxes(Input):
    """A list of some of its options, in the order in which they are offered."""

    control: Control = "checkboxes"

    def to_text(self, value: JsonValue) -> str:
        return TICK_SEPARATOR.join(map(plain_text, as_list(value or [])))

    def from_text(self, text: str) -> JsonValue:
        return [*ticked_in(text)]

    def chosen(self, text: str) -> list[str]:
        return ticked_in(text)


@dataclass(frozen=True, kw_only=True)
class Lines(Input):
    """A list of plain values, one on each line."""

    control: Control = "paragraph"

    def to_text(self, value: JsonValue) -> str:
        return "\n".join(map(plain_text, as_list(value or [])))

    def from_text(self, text: str) -> JsonValue:
        return [line for line in text.split("\n") if line.strip()]


@dataclass(frozen=True, kw_only=True)
class Yaml(Input):
    """A mapping of any shape, written in YAML."""

    control: Control = "code"

    def to_text(self, value: JsonValue) -> str:
        return dump_yaml(value) if value else ""

    def from_text(self, text: str) -> JsonValue:
        if not text.strip():
            return {}
        data: JsonValue = read_document(self.label, text).data
        return data


@dataclass(frozen=True, kw_only=True)
class Argument(Input):
    """An argument of an action. A list, or text that a one-line field would change, is shown as JSON."""

    def to_text(self, value: JsonValue) -> str:
        if isinstance(value, str) and value.isprintable() and value.strip()[:1] not in '"[{':
            return value
        return json.dumps(value, ensure_ascii=False)

    def from_text(self, text: str) -> JsonValue:
        if text.startswith(('"', "[", "{")):
            with suppress(ValueError, RecursionError):
                value: JsonValue = json.loads(text)
                return value
        return text if text.strip() else ""


def lines(name: str, label: str, *, help: str = "", required: bool = True) -> Lines:
    """A `Lines` whose help says how to fill it in."""
    how = "One on each line"
    return Lines(name, label, help=f"{help}. {how}" if help else how, required=required)

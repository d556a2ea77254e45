"""The parts of a form that hold an item's options and rows."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import JsonValue

from app.domain.base import Refused
from app.domain.faults import Location
from app.usecases.authoring.documents import read_document
from app.web.admin.builder.forms.boxes import GroupBox
from app.web.admin.builder.forms.inputs import Input, Tick, plain_text
from app.web.admin.builder.forms.parts import Group, Part
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, as_objects
from app.web.fields import Control

# A pipe has braces too, but a dollar sign and no space before them.
_WITH_DETAILS = re.compile(r"(?P<words>.*\S)\s+(?P<details>\{[^{}]*\})")
_NEEDS_NO_QUOTES = re.compile(r"(?!null$)-?\w[\w .-]*", re.I)
_BETWEEN_ENDS = re.compile(r"(?<!\\)\|")


@dataclass(frozen=True, kw_only=True)
class EntryLines(Input):
    """Options or rows, a line each. Anything but a line's words follows in braces: `Yes {value: 1}`."""

    control: Control = "paragraph"

    def to_text(self, value: JsonValue) -> str:
        return "\n".join(self._line(dict(entry)) for entry in as_objects(value or []))

    def from_text(self, text: str) -> JsonValue:
        entries: list[JsonValue] = []
        for number, line in enumerate(text.split("\n"), 1):
            try:
                if line.strip():
                    entries.append(self._entry(line.strip()))
            except Refused as refusal:
                raise Refused(f"Line {number}: {refusal}") from None
        return entries

    def take_words(self, entry: JsonObject) -> str:
        """Takes out of an entry the fields that a line's words give."""
        return str(entry.pop("label"))

    def fields_of(self, words: str) -> JsonObject:
        return {"label": words}

    def _line(self, entry: JsonObject) -> str:
        words = self.take_words(entry)
        if entry["value"] == words:
            del entry["value"]
        if not entry and not _WITH_DETAILS.fullmatch(words):
            return words
        details = ", ".join(f"{name}: {_quoted(plain_text(value))}" for name, value in entry.items())
        return f"{words} {{{details}}}"

    def _entry(self, line: str) -> JsonObject:
        found = _WITH_DETAILS.fullmatch(line)
        if not found:
            return self.fields_of(line)
        try:
            details = read_document("line", found["details"]).data if found["details"][1:-1].strip() else {}
        except Refused:
            details = None
        known = ("value", "anchored", "check", "correct")
        if details is None or any(name not in known or value is None for name, value in details.items()):
            raise Refused(
                "the braces should hold something like {value: 1, anchored: true}. "
                "If they belong to the text, put {} after them."
            )
        return self.fields_of(found["words"]) | details


@dataclass(frozen=True, kw_only=True)
class BipolarLines(EntryLines):
    """Each line has a row's two ends, with | between them."""

    def take_words(self, entry: JsonObject) -> str:
        return " | ".join(str(entry.pop(end)).replace("|", "\\|") for end in ("left", "right"))

    def fields_of(self, words: str) -> JsonObject:
        ends = [end.strip().replace("\\|", "|") for end in _BETWEEN_ENDS.split(words)]
        if len(ends) != 2:
            raise Refused("give the two ends with | between them, as in boring | exciting.")
        return {"left": ends[0], "right": ends[1]}


def _quoted(text: str) -> str:
    if _NEEDS_NO_QUOTES.fullmatch(text):
        return text
    return json.dumps(text, ensure_ascii=False).replace("{", "\\x7b").replace("}", "\\x7d")


@dataclass(frozen=True, kw_only=True)
class ExtraBox(Part):
    """A box such as “Other” that checkboxes may have: none, one with the usual words, or one with its own."""

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        self._group.write(sheet, path, {"on": bool(value), "words": value if isinstance(value, str) else ""})

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonValue:
        entered = self._group.read(sheet, path, location)
        return bool(entered["on"]) and (entered.get("words") or True)

    def view(self, sheet: Sheet, path: str) -> GroupBox:
        return self._group.view(sheet, path)

    @property
    def _group(self) -> Group:
        return Group(self.name, members=self._members)

    def _members(self, entered: Entered) -> Iterator[Part]:
        yield Tick("on", f"Add “{self.label}”", help=self.help, refreshes=True)
        if entered.is_ticked("on"):
            yield Input("words", f"Words in place of “{self.label}”", required=False)

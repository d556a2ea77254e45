"""The text in a form's fields, which need not be valid.

A field's *path* is its name in the page, like `f.factors.0.name`. A *location* is a place in the data,
like `("factors", 0, "name")`. They differ once rows have moved, since a row keeps its key in the path.
"""

from dataclasses import dataclass, field
from typing import Self

from werkzeug.datastructures import MultiDict

from app.domain.base import Refused
from app.domain.faults import Location
from app.web.fields import TICK_SEPARATOR

MAX_ROWS = 500
# After a list's path, it names the keys of the added rows. One may have the key of a row that was removed.
ADDED = ":added"
_MAX_KEY_DIGITS = 6


@dataclass
class Sheet:
    """A form's texts and faults, each by its path. A list's own text is the keys of its rows, in order."""

    texts: dict[str, str] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    # Filled in while the form is read, so that a fault in the data can be traced to its field.
    paths: dict[Location, str] = field(default_factory=dict)
    # The path of the field, row or list that gets the cursor.
    focus: str = ""

    @classmethod
    def from_post(cls, posted: MultiDict[str, str]) -> Self:
        texts = {}
        for path, values in posted.lists():
            # A browser leaves out an unticked box, so each is sent with an empty companion.
            text = TICK_SEPARATOR.join(value for value in values if value)
            texts[path] = text.replace("\r\n", "\n")
        return cls(texts)

    def mark(self, location: Location, reason: str) -> bool:
        """Puts a fault on the nearest field or row. Gives False if the form has none."""
        nearest: Location = ()
        for key in location:
            if (*nearest, key) in self.paths:
                nearest = (*nearest, key)
        if not nearest:
            return False
        self.errors.setdefault(self.paths[nearest], reason[:1].upper() + reason[1:])
        return True

    def has_error_within(self, path: str) -> bool:
        return any(_is_within(faulty, path) for faulty in self.errors)

    def has_focus_within(self, path: str) -> bool:
        return _is_within(self.focus, path)

    def row_keys(self, path: str) -> list[str]:
        """The keys of a list's rows, in order."""
        words = self.texts.get(path, "").split()
        keys = [word for word in words if word.isdecimal() and len(word) <= _MAX_KEY_DIGITS]
        if len(keys) > MAX_ROWS:
            raise Refused(f"A list in a form has at most {MAX_ROWS} rows. Use a file for more.")
        return list(dict.fromkeys(keys))

    def kept_rows(self, path: str, saved: int) -> dict[int, int]:
        """For each of a list's `saved` rows that is still there, its old index and its new one."""
        added = self.row_keys(f"{path}{ADDED}")
        keys = enumerate(self.row_keys(path))
        return {int(key): index for index, key in keys if int(key) < saved and key not in added}

    def press_row_button(self, button: str) -> None:
        """Adds, moves or removes a row, for a button like `add:f.factors` or `up:f.factors:2`."""
        verb, _, target = button.partition(":")
        path, _, key = target.partition(":")
        keys = self.row_keys(path)
        if verb == "add":
            new_key = str(max(map(int, keys), default=-1) + 1)
            keys.append(new_key)
            self.texts[f"{path}{ADDED}"] = " ".join([*self.row_keys(f"{path}{ADDED}"), new_key])
            self.focus = f"{path}.{new_key}"
        elif verb in ("remove", "clear"):
            keys = [other for other in keys if other != key] if verb == "remove" else []
            self.focus = path
        elif key in keys:
            new_index = keys.index(key) + (1 if verb == "down" else -1)
            keys.remove(key)
            keys.insert(max(new_index, 0), key)
        self.texts[path] = " ".join(keys)


@dataclass(frozen=True)
class Entered:
    """What the fields of one group or row hold just now, by their names."""

    sheet: Sheet
    path: str

    def text(self, name: str) -> str:
        return self.sheet.texts.get(f"{self.path}.{name}", "")

    def is_ticked(self, name: str) -> bool:
        return bool(self.text(name))

    def ticked(self, name: str) -> list[str]:
        """The values that are ticked among some checkboxes."""
        return ticked_in(self.text(name))

    def rows(self, name: str) -> list["Entered"]:
        path = f"{self.path}.{name}"
        return [Entered(self.sheet, f"{path}.{key}") for key in self.sheet.row_keys(path)]


def ticked_in(text: str) -> list[str]:
    """The values that the text of some checkboxes stands for."""
    return [value for value in text.split(TICK_SEPARATOR) if value]


def _is_within(path: str, outer: str) -> bool:
    return path == outer or path.startswith(f"{outer}.")

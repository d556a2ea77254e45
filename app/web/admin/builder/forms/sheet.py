"""The text in a form's fields, which need not be valid.

A field's *path* is its name in the page, like `f.factors.0.name`. A *location* is a place in the data,
like `("factors", 0, "name")`. They differ once rows have moved, since a row keeps its key in the path.

The sheet also holds the texts of fields that are out of view, and of rows that were removed. No part reads
those, so they are not saved, but they are there when their fields come back.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Self

from werkzeug.datastructures import MultiDict

from app.domain.base import Refused
from app.domain.faults import Location, place_in_words
from app.domain.languages.english import capitalized
from app.web.admin.builder.forms.out_of_view import KEPT, unpacked
from app.web.fields import TICK_SEPARATOR

MAX_ROWS = 500
# After a list's path, these name the keys of the rows that were added,
_ADDED = ":added"
# those of all that were ever removed, which no new row may have,
_RETIRED = ":retired"
# and the removals that can be taken back, the last one last. Each is like `0@4`: the row 0, from index 4.
_REMOVED = ":removed"
_MAX_KEY_DIGITS = 6
_REMOVED_ROW = re.compile(r"\b([0-9]{1,6})@([0-9]{1,3})\b")


@dataclass
class Sheet:
    """A form's texts and faults, each by its path. A list's own text is the keys of its rows, in order."""

    texts: dict[str, str] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    # Filled in while the form is read, so that a fault in the data can be traced to its field.
    paths: dict[Location, str] = field(default_factory=dict)
    # The path of the field, row or list that gets the cursor.
    focus: str = ""
    # Filled in while the form is saved: what that has done beyond its fields, which the next page tells.
    notes: list[str] = field(default_factory=list)

    @classmethod
    def from_post(cls, posted: MultiDict[str, str]) -> Self:
        texts = {}
        for path, values in posted.lists():
            # A browser leaves out an unticked box, so each is sent with an empty companion.
            text = TICK_SEPARATOR.join(value for value in values if value)
            texts[path] = text.replace("\r\n", "\n")
        kept = unpacked(texts.pop(KEPT, ""))
        # Those that have been out of view the longest come first.
        return cls({path: text for path, text in kept.items() if path not in texts} | texts)

    def mark(self, location: Location, reason: str) -> bool:
        """Puts a fault on the nearest field or row. Gives False if the form has none.

        If that holds many values, as a list of options or a box of YAML does, the reason says which it is.
        """
        nearest: Location = ()
        rest: Location = ()
        for key in location:
            if (*nearest, key) in self.paths:
                nearest, rest = (*nearest, key), ()
            elif key != "[key]":
                rest = (*rest, key)
        if not nearest:
            return False
        is_only_entry = rest == (0,) and "\n" not in self.texts.get(self.paths[nearest], "\n").strip(" ")
        if rest and not is_only_entry:
            reason = f"{place_in_words(rest)}: {reason}"
        self.errors.setdefault(self.paths[nearest], capitalized(reason))
        return True

    def has_error_within(self, path: str) -> bool:
        return any(_is_within(faulty, path) for faulty in self.errors)

    def has_focus_within(self, path: str) -> bool:
        return _is_within(self.focus, path)

    def row_keys(self, path: str) -> list[str]:
        """The keys of a list's rows, in order."""
        keys = _keys_in(self.texts.get(path, ""))
        if len(keys) > MAX_ROWS:
            raise Refused(f"A list in a form has at most {MAX_ROWS} rows. Use a file for more.")
        return list(dict.fromkeys(keys))

    def kept_rows(self, path: str, saved: int) -> dict[int, int]:
        """For each of a list's `saved` rows that is still there, its old index and its new one."""
        added = set(_keys_in(self.texts.get(f"{path}{_ADDED}", "")))
        keys = enumerate(self.row_keys(path))
        return {int(key): index for index, key in keys if int(key) < saved and key not in added}

    def press_row_button(self, button: str) -> None:
        """Changes a list's rows, for a button like `add:f.factors` or `up:f.factors:2`."""
        verb, _, target = button.partition(":")
        path, _, key = target.partition(":")
        keys = self.row_keys(path)
        if verb == "add":
            self.focus = self.add_row(path)
        elif verb in ("remove", "clear"):
            self.remove_rows(path, [key] if verb == "remove" else keys)
            self.focus = path
        elif verb == "restore":
            self._put_back(path)
        elif key in keys:
            new_index = keys.index(key) + (1 if verb == "down" else -1)
            keys.remove(key)
            keys.insert(max(new_index, 0), key)
            self.texts[path] = " ".join(keys)

    def add_row(self, path: str) -> str:
        """Adds an empty row to a list, and gives its path.

        Its key is one that no row has had, since a removed row's texts remain, also in other lists.
        """
        used = [*self.row_keys(path), *_keys_in(self.texts.get(f"{path}{_RETIRED}", ""))]
        key = str(max(map(int, used), default=-1) + 1)
        self._append(path, key)
        self._append(f"{path}{_ADDED}", key)
        return f"{path}.{key}"

    def remove_rows(self, path: str, unwanted: Collection[str]) -> None:
        keys = self.row_keys(path)
        if removal := ",".join(f"{key}@{index}" for index, key in enumerate(keys) if key in unwanted):
            self._append(f"{path}{_REMOVED}", removal)
            self._append(f"{path}{_RETIRED}", max(keys, key=int))
        self.texts[path] = " ".join(key for key in keys if key not in unwanted)

    def last_removed(self, path: str) -> dict[str, int]:
        """The rows that a list's last removal took, each with the index that it had."""
        removal = self.texts.get(f"{path}{_REMOVED}", "").rpartition(" ")[2]
        return {key: int(index) for key, index in _REMOVED_ROW.findall(removal)[:MAX_ROWS]}

    def _put_back(self, path: str) -> None:
        keys = self.row_keys(path)
        for key, index in self.last_removed(path).items():
            keys.insert(index, key)
            self.focus = f"{path}.{key}"
        self.texts[path] = " ".join(keys)
        self.texts[f"{path}{_REMOVED}"] = self.texts.get(f"{path}{_REMOVED}", "").rpartition(" ")[0]

    def _append(self, path: str, word: str) -> None:
        self.texts[path] = " ".join([*self.texts.get(path, "").split(), word])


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

    def keep_apart(self, choice: str, *names: str) -> None:
        """Gives these parts texts of their own for each value of the field `choice`.

        It is for parts that stay in view while their meaning changes, like a service's actions.
        Call it between that field and them.
        """
        texts, chosen = self.sheet.texts, self.text(choice)
        before = texts.get(f"{self.path}.{choice}:was", chosen)
        texts[f"{self.path}.{choice}:was"] = chosen
        if before == chosen:
            return
        if before:
            self._move(names, f"{self.path}.", f"{self.path}:{before}:")
        self._move(names, f"{self.path}:{chosen}:", f"{self.path}.")

    def _move(self, names: Collection[str], old_start: str, new_start: str) -> None:
        texts = self.sheet.texts
        for path in [path for path in texts if path.startswith(old_start)]:
            rest = path.removeprefix(old_start)
            if re.split("[.:]", rest)[0] in names:
                texts[new_start + rest] = texts.pop(path)


def ticked_in(text: str) -> list[str]:
    """The values that the text of some checkboxes stands for."""
    return [value for value in text.split(TICK_SEPARATOR) if value]


def _keys_in(text: str) -> list[str]:
    return [word for word in text.split() if word.isdecimal() and len(word) <= _MAX_KEY_DIGITS]


def _is_within(path: str, outer: str) -> bool:
    return path == outer or path.startswith(f"{outer}.")

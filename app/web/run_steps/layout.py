"""Lays out a call's arguments or result as labelled values, tables, lists and text. Nothing is left out."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from app.domain.languages.english import capitalized
from app.domain.phrases import _
from app.web.http.language import translated
from app.web.run_steps.data import beginning_of_data, data_in, pieces_of, printable
from app.web.run_steps.shown import (
    MOST_IN_A_GROUP,
    MOST_SHORT_CHARACTERS,
    Fields,
    Several,
    Shown,
    Table,
    Text,
)

# Past either of these, data is shown as lines of text, which cost a page far less.
MAX_DEPTH = 6
MAX_VALUES = 3_000
_MOST_COLUMNS = 8
_NAME = re.compile(r"[A-Za-z]+([_-]+[A-Za-z]+)*\d?")
_WORD_BREAK = re.compile(r"[_-]+|(?<=[a-z])(?=[A-Z][a-z])")
_CAPITALS = {"id": "ID", "ids": "IDs", "url": "URL", "dob": "DOB", "api": "API"}
_PROMPT = re.compile(r"^([\w.-]{1,40}@\S{1,200}[#$]|\$|>>>) |Terminal Output:", re.MULTILINE)
_ALIGNED = re.compile(r"^[ \t]{2}|\t|\S {3}|^(diff --git|@@|Traceback|<\w+>)", re.MULTILINE)
CODE_FIELDS = {"command", "cmd", "keystrokes", "code", "script", "stdout", "stderr", "old_str", "new_str"}


def arguments_shown(text: str) -> Shown | None:
    """Broken JSON is shown as the agent wrote it, since that may be its mistake."""
    data = data_in(text)
    if data in ("", {}, "null"):
        return None
    return Text(printable(text), is_code=True) if data is text else data_shown(data)


def data_shown(data: object) -> Shown:
    return _Layout().of(data)


def result_shown(text: str) -> Shown:
    data = data_in(text)
    if data is not text or not text.strip() or _PROMPT.search(text):
        return data_shown(data)
    layout = _Layout()
    if (beginning := beginning_of_data(text)) is not None:
        cut = Text(translated(_("The recording breaks off here.")), is_blank=True)
        return Several([layout.of(beginning), cut], is_numbered=False)
    pieces = list(pieces_of(text))
    if len(pieces) == 1:
        return layout.of(pieces[0])
    if all(isinstance(piece, dict) for piece in pieces):
        return layout.of(pieces)
    return Several([layout.of(piece) for piece in pieces], is_numbered=False)


def label_of(key: object) -> str:
    """`flight_number` as “Flight number”. A key that is data itself, such as `card_4421`, stays as it is."""
    name = printable(str(key))
    if len(name) > MOST_SHORT_CHARACTERS or not _NAME.fullmatch(name):
        return name
    words = [word if word.isupper() else word.lower() for word in _WORD_BREAK.split(name)]
    label = " ".join(_CAPITALS.get(word, word) for word in words)
    return capitalized(label)


def plain(value: object) -> str:
    """A single value in words."""
    if isinstance(value, bool):
        return translated(_("yes") if value else _("no"))
    if _is_empty(value):
        return translated(_("(empty)"))
    return printable(str(value))


def leaves_of(data: object) -> Iterator[tuple[tuple[str, ...], object]]:
    """Each single value, with the last few labels and numbers that lead to it."""
    waiting: list[tuple[tuple[str, ...], object]] = [((), data)]
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, dict) and value:
            inner = [(label_of(key), entry) for key, entry in value.items()]
        elif isinstance(value, (list, tuple)) and value:
            inner = [(str(number), entry) for number, entry in enumerate(value, 1)]
        else:
            yield path, value
            continue
        waiting += [((*path[-MAX_DEPTH:], step), entry) for step, entry in reversed(inner)]


class _Layout:
    def __init__(self) -> None:
        self._values_left = MAX_VALUES

    def of(self, data: object, depth: int = 0, key: object = "") -> Shown:
        if (
            isinstance(data, str)
            and isinstance(inner := data_in(data), (dict, list))
            and key not in CODE_FIELDS
        ):
            data = inner
        if not isinstance(data, (dict, list, tuple)) or not data:
            return _text(data, key)
        self._values_left -= len(data)
        if depth >= MAX_DEPTH or self._values_left < 0:
            return Text("\n".join(f"{' / '.join(path)}: {plain(value)}" for path, value in leaves_of(data)))
        if isinstance(data, dict):
            if _is_keyed_by_own_ids(data):
                return self._listed(list(data.values()), depth)
            fields = [(label_of(name), self.of(value, depth + 1, name)) for name, value in data.items()]
            # Single values come first, where they are not lost among the groups and lists.
            return Fields(sorted(fields, key=lambda field: not isinstance(field[1], Text)))
        return self._listed(data, depth)

    def _listed(self, data: Sequence[Any], depth: int) -> Shown:
        entries = [self.of(entry, depth + 1) for entry in data]
        if len(entries) == 1:
            return entries[0]
        texts = [entry.text for entry in entries if isinstance(entry, Text) and entry.is_short]
        if len(texts) == len(entries) and not any("," in text for text in texts):
            return Text(", ".join(texts))
        return _table_of(entries) or Several(entries)


def _is_empty(value: object) -> bool:
    return value in (None, [], {}, ()) or (isinstance(value, str) and not value.strip())


def _text(value: object, key: object) -> Text:
    if _is_empty(value):
        return Text(plain(value), is_blank=True)
    text = plain(value).strip("\r\n").rstrip()
    is_code = key in CODE_FIELDS or bool(_PROMPT.search(text) or ("\n" in text and _ALIGNED.search(text)))
    return Text(text, is_code)


def _is_keyed_by_own_ids(data: dict[Any, Any]) -> bool:
    """Whether the keys only repeat what the records under them say."""
    return all(
        isinstance(record, dict) and key in record.values() and not _NAME.fullmatch(str(key))
        for key, record in data.items()
    )


def _table_of(entries: list[Shown]) -> Table | None:
    """Records make a table if they have few fields, all of them short. A narrow one may hold small groups."""
    records = [dict(entry.fields) for entry in entries if isinstance(entry, Fields)]
    cells = [cell for entry in entries if isinstance(entry, Fields) for _label, cell in entry.fields]
    # Two fields whose labels are alike would share a cell.
    if len(records) < len(entries) or len(cells) > sum(map(len, records)):
        return None
    if not all(cell.is_short or cell.is_small_group for cell in cells):
        return None
    columns = list(dict.fromkeys(label for record in records for label in record))
    if len(columns) > (_MOST_COLUMNS if all(cell.is_short for cell in cells) else MOST_IN_A_GROUP):
        return None
    return Table(columns, [[record.get(column, Text("")) for column in columns] for record in records])

"""Reads a pasted list of statements, and makes items of one kind and perhaps a scale from it."""

import re
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, NamedTuple

from app.usecases.authoring.pasted_lists import PastedLine, pasted_lines
from app.usecases.authoring.short_names import column_name

MAX_PASTED_ITEMS = 200

_MARK = r"[(\[](?:r|rev\.?|reversed?|reverse[ -](?:scored|coded|keyed))[)\]]"
_REVERSED = re.compile(rf"^{_MARK} ?| ?{_MARK}(?=[.?!]?$)", re.I)
_REVERSED_CELL = re.compile(rf"r|reversed|{_MARK}", re.I)
_ID = re.compile("[a-z][a-z0-9_]{0,59}")
_HEADINGS = {"id", "name", "variable", "no", "no.", "#", "number", "item", "text", "wording", "reversed"}
Data = dict[str, Any]
IsTaken = Callable[[str], bool]


class Statement(NamedTuple):
    line: PastedLine
    # Empty unless the list gives one.
    id: str
    text: str
    is_reversed: bool


class Pasted(NamedTuple):
    items: list[Data]
    scale: Data | None


def read_statements(text: str) -> list[Statement]:
    """A spreadsheet's row may have an id before its text, and R after it. Raises `Refused` for a bad line."""
    lines = pasted_lines(text, MAX_PASTED_ITEMS, "items")
    if lines and len(lines[0].cells) > 1 and {cell.lower() for cell in lines[0].cells} <= _HEADINGS:
        del lines[0]
    statements: list[Statement] = []
    for statement in map(_statement, lines):
        for earlier in statements:
            if earlier.text == statement.text or (statement.id and earlier.id == statement.id):
                raise statement.line.fault(f"repeats line {earlier.line.number}.")
        statements.append(statement)
    return statements


def as_items(statements: Sequence[Statement], shared: Data, scale: str, is_taken: IsTaken) -> Pasted:
    """An item for each statement, with the `shared` fields. Those of a scale are numbered after it."""
    used = {scale, *(statement.id for statement in statements)}
    numbered = (f"{scale[:50]}_{number}" for number in count(1))

    def is_used(name: str) -> bool:
        return name in used or is_taken(name)

    names = []
    for statement in statements:
        if statement.id and (statement.id == scale or is_taken(statement.id)):
            raise statement.line.fault(f"has the short name {statement.id}, which is taken.")
        if statement.id:
            names.append(statement.id)
        elif scale:
            names.append(next(name for name in numbered if not is_used(name)))
        else:
            names.append(column_name(statement.text, "item", is_used))
        used.add(names[-1])
    items = [shared | {"id": name, "text": one.text} for name, one in zip(names, statements, strict=True)]
    return Pasted(items, _scale(scale, statements, names))


def as_matrix(statements: Sequence[Statement], shared: Data, scale: str, is_taken: IsTaken) -> Pasted:
    """One item, with a row for each statement."""
    words = f"{scale} rows" if scale else shared["text"] or ""
    name = column_name(words, "matrix", lambda one: one == scale or is_taken(one))
    rows = [{"value": statement.id or statement.text, "label": statement.text} for statement in statements]
    columns = [f"{name}.{row['value']}" for row in rows]
    return Pasted([shared | {"id": name, "rows": rows}], _scale(scale, statements, columns))


def _statement(line: PastedLine) -> Statement:
    cells = list(line.cells)
    has_mark = len(cells) > 1 and bool(_REVERSED_CELL.fullmatch(cells[-1]))
    if has_mark:
        del cells[-1]
    if len(cells) > 2:
        raise line.fault("has too many columns. Paste the wording, with at most a short name before it.")
    name = cells[0].lower() if len(cells) == 2 else ""
    if name and not _ID.fullmatch(name):
        raise line.fault("has two columns, but the first is no short name like trust_1.")
    text, marks = _REVERSED.subn("", cells[-1])
    if not text:
        raise line.fault("has no words.")
    return Statement(line, name, text, has_mark or bool(marks))


def _scale(name: str, statements: Sequence[Statement], columns: list[str]) -> Data | None:
    marked = {column: one for column, one in zip(columns, statements, strict=True) if one.is_reversed}
    if name:
        return {"id": name, "items": columns, "reversed": list(marked)}
    if marked:
        first = next(iter(marked.values()))
        raise first.line.fault("is marked as reversed, which counts only in a scale. Name the scale below.")
    return None

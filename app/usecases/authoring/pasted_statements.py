"""Reads a pasted list of statements, as it is copied from a paper or a spreadsheet."""

import re
from string import ascii_uppercase
from typing import NamedTuple

from app.domain.tables.rows import header_name, rows_of
from app.domain.tasks.services.cells import yes_or_no
from app.usecases.authoring.pasted_lists import PastedLine, check_all_are_entries, pasted_lines

MAX_PASTED_ITEMS = 200

_MARK = r"[(\[](?:r|rev\.?|[-\u2212\u2013]|reversed?(?:[ -](?:scored|coded|keyed|worded))?(?: item)?)[)\]]"
# Word turns (R) into ®. Straight after a word, that is a trade mark's.
_REVERSED = re.compile(rf"^{_MARK} ?|(?: ?{_MARK}|(?: |(?<=[.?!]))®)(?=[.?!]?$)", re.I)
_REVERSED_CELL = re.compile(rf"r|®|rev\.?|reversed?|{_MARK}", re.I)
_UNCLEAR_MARK = re.compile(rf" {_MARK}|[.?!;] ?R$|^\*[^*]+$|^[^*]+\*\.?$", re.I)
_POINTS = re.compile(r" [01] [12] [23] [34]( \d+)*$")
_ID = re.compile("[a-z][a-z0-9_]{0,59}")
_CODE = r"[A-Za-z]\w{0,50}\d[a-zR]?|\d{1,3}"
_JOINED_NAME = re.compile("[a-z][a-z0-9]*(_[a-z0-9]+)+", re.I)
# A number or a letter with no sure sign of a list after it, as in “1 Text”, “1 - Text” and “A. Text”.
_COUNT = re.compile(r"(?:(?:\d\.|Q|Item )?(\d{1,3})(?:[.:]| [-\u2013])?|([A-Z])[.)]) (?=\w)")
_REVERSED_HEADINGS = {"r", "reverse", "reversed", "reverse_scored", "reverse_coded", "reverse_keyed"}
_ID_HEADINGS = {"id", "item_id", "short_name", "variable", "variable_name", "code", "no", "nr", "number"}
_HEADINGS = {
    *("", "name", *_ID_HEADINGS, *_REVERSED_HEADINGS),
    *("item", "items", "item_text", "item_wording", "text", "wording", "label", "statement", "statements"),
    *("question", "questions", "question_text"),
}


class Statement(NamedTuple):
    line: PastedLine
    # Empty unless the list gives one.
    id: str
    text: str
    is_reversed: bool


def read_statements(text: str) -> list[Statement]:
    """A spreadsheet's row may have an id before its text, and R after it. Raises `Refused` for a bad line."""
    lines = _in_columns(pasted_lines(text, MAX_PASTED_ITEMS, "items"))
    headings, lines = _headings_and_rest(lines)
    lines = _without_counts(lines)
    check_all_are_entries(lines)
    statements: list[Statement] = []
    for line in lines:
        statement = _statement(line, has_reversed_column=bool(_REVERSED_HEADINGS & set(headings[-1:])))
        for earlier in statements:
            if earlier.text == statement.text or (statement.id and earlier.id == statement.id):
                raise line.fault(f"repeats line {earlier.line.number}.")
        statements.append(statement)
    _check_are_worded(statements, headings)
    unnamed = [one for one in statements if not one.id]
    if unnamed and len(statements) - len(unnamed) > 1:
        raise unnamed[0].line.fault("has no short name, unlike other lines. Remove it, or give it one.")
    return statements


def _check_are_worded(statements: list[Statement], headings: list[str]) -> None:
    """Refuses a table of short names alone. Among words, a code like B12 may be meant as one."""
    is_one_word = all(" " not in one.text for one in statements)
    under_id_heading = bool(headings) and set(headings) <= {"", *_ID_HEADINGS, *_REVERSED_HEADINGS}
    are_codes = len(statements) > 1 and all(re.fullmatch(_CODE, one.text) for one in statements)
    # Numbers alone may be the rows of a matrix.
    are_codes = are_codes and not any(one.text.isdecimal() for one in statements)
    for one in statements:
        if _JOINED_NAME.fullmatch(one.text) or are_codes or (under_id_heading and is_one_word):
            raise one.line.fault("has a short name and no wording. Copy the column with the wording too.")


def _in_columns(lines: list[PastedLine]) -> list[PastedLine]:
    """Semicolons or commas part columns only below headings, or after a code like `trust_1` in most lines."""
    if any(len(line.cells) > 1 for line in lines):
        return lines
    for separator in ";,":
        coded = [line for line in lines if re.match(rf'"?(?:{_CODE})"?{separator} ?\D', line.cells[0])]
        rows = [line._replace(cells=_split(line, separator)) for line in lines]
        if 2 * len(coded) > len(lines) or any(len(row.cells) > 1 and _is_heading(row) for row in rows):
            return [_without_number(row) for row in rows]
    return lines


def _split(line: PastedLine, separator: str) -> list[str]:
    return [cell for _, cells in rows_of(line.cells, separator) for cell in cells if cell] or line.cells


def _without_number(row: PastedLine) -> PastedLine:
    is_numbered = len(row.cells) > 1 and row.cells[0].isdecimal()
    return PastedLine(row.number, row.cells[1:], is_marked=True) if is_numbered else row


def _is_heading(line: PastedLine) -> bool:
    names = {header_name(cell) for cell in line.cells}
    return not line.is_marked and any(names) and names <= _HEADINGS


def _headings_and_rest(lines: list[PastedLine]) -> tuple[list[str], list[PastedLine]]:
    """A table that ran over several pages has its headings several times."""
    if not lines:
        return [], []
    first, *rest = lines
    # A lone “Name” may be a question.
    if _is_heading(first) and rest and first.cells != ["Name"]:
        return list(map(header_name, first.cells)), [line for line in rest if line.cells != first.cells]
    if any(len(line.cells) > 1 and _is_heading(line) for line in lines):
        raise first.fault("stands above the headings. Remove it." if rest else "has only headings.")
    return [], lines


def _without_counts(lines: list[PastedLine]) -> list[PastedLine]:
    """Such numbers and letters are a numbering if most lines have one, in order, and a capital after it."""
    counted: dict[int, PastedLine] = {}
    for line in lines:
        found = _COUNT.match(line.cells[0])
        if line.is_marked or not found or line.cells[0][found.end()].islower():
            continue
        count = int(found[1]) if found[1] else ascii_uppercase.index(found[2]) + 1
        if count == len(counted) + 1:
            cells = [line.cells[0][found.end() :], *line.cells[1:]]
            counted[line.number] = PastedLine(line.number, cells, is_marked=True)
    if len(counted) < max(2, len(lines) / 2):
        return lines
    return [counted.get(line.number, line) for line in lines]


def _statement(line: PastedLine, has_reversed_column: bool) -> Statement:
    cells, is_reversed = _without_reversed_cell(line.cells, has_reversed_column)
    if len(cells) > 2:
        raise line.fault("has too many columns. Paste the wording, with at most a short name before it.")
    name = cells[0].lower() if len(cells) == 2 else ""
    if name and not _ID.fullmatch(name):
        raise line.fault("has two columns, but the first is no short name like trust_1.")
    if name and (re.fullmatch(_CODE, cells[1]) or yes_or_no(cells[1])):
        raise line.fault("has no wording in its second column. Paste a short name first, then the wording.")
    text, marks = _REVERSED.subn("", cells[-1])
    if not text:
        raise line.fault("has no words.")
    if _UNCLEAR_MARK.search(text):
        raise line.fault("has a mark that may mean reversed. Remove it, or put (R) at the line's end.")
    if _POINTS.search(text):
        raise line.fault("ends in the points of a scale. Remove them, and choose the scale below.")
    return Statement(line, name, text, is_reversed or bool(marks))


def _without_reversed_cell(cells: list[str], has_column: bool) -> tuple[list[str], bool]:
    """Gives also whether that cell says reversed. Under its heading, it may say yes or no."""
    *others, last = cells
    if others and _REVERSED_CELL.fullmatch(last):
        return others, True
    answer = "yes" if last.lower() == "x" else yes_or_no(last)
    if others and has_column and answer:
        return others, answer == "yes"
    return cells, False

"""Reads a pasted list: a line for each entry, with or without numbers, or the rows of a spreadsheet."""

import csv
import re
from typing import NamedTuple

from app.domain.base import Refused

MAX_PASTED_CHARACTERS = 50_000

# Word's own bullets are characters for private use, and the letter o before a tab.
_BULLET = r"[\u2022\u25e6\u25aa\u25cf\u25cb\u25a0\u2023\u00b7\uf000-\uf0ff]\s*|[*\u2013\u2014-](?:\s+|$)|o\t"
# As in “6. Text”, “6.Text”, “(6) Text”, “Q6: Text” and “f) Text”. In “2.5 hours” the number is the text's,
# and “(r)” marks a reversed item.
_NUMBER = (
    r"(?![(\[]r[)\]])[(\[]?(?:[Qq]?\d{1,3}|[a-z]|[ivx]{2,5})(?:\.\)|[.):\]])(?:\s+|$)"
    r"|\d{1,3}[.)](?=[^\W\d]{2}|I )|\d{1,3} *\t(?=\s*\S)"
)
_MARK = re.compile(rf"\s*(?:{_BULLET}|{_NUMBER})")
# A byte-order mark, a space without width and a soft hyphen.
_UNSEEN = re.compile("[\ufeff\u200b\u00ad]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b\x7f]")
# What a chat puts around a table, and what Excel may put above one.
_WRAPPING = re.compile(r"```\w*|sep=.")


class PastedLine(NamedTuple):
    """`number` counts the lines of the box, from 1. A line that is no row of a table has one cell."""

    number: int
    cells: list[str]
    # It began with a number or a bullet, which is no part of its cells.
    is_marked: bool = False

    def fault(self, reason: str) -> Refused:
        text = " ".join(self.cells)
        return Refused(f"Line {self.number} (“{text[:40]}{'…' if text[40:] else ''}”) {reason}")


def visible_lines(text: str) -> list[str]:
    """A pasted text's lines, without what nobody meant to copy. Each keeps its place."""
    lines = _UNSEEN.sub("", text).replace("\xa0", " ").replace("\u202f", " ").splitlines()
    for number, line in enumerate(lines, 1):
        if _CONTROL.search(line):
            raise Refused(f"Line {number} has an invisible control character. Type that line anew.")
    return ["" if _WRAPPING.fullmatch(line.strip()) else line for line in lines]


def without_mark(line: str) -> str:
    """A line without the number or the bullet that it begins with."""
    mark = _MARK.match(line)
    return line[mark.end() :] if mark else line


def pasted_lines(text: str, most: int, noun: str) -> list[PastedLine]:
    """The lines that hold anything, without their numbers and bullets. `noun` is in the plural."""
    if len(text) > MAX_PASTED_CHARACTERS:
        raise Refused(f"This has {len(text):,} characters. Paste at most {MAX_PASTED_CHARACTERS:,} at once.")
    written = [(number, line) for number, line in enumerate(visible_lines(text), 1) if line.strip()]
    if len(written) > most:
        raise Refused(f"This has {len(written):,} lines. Paste at most {most} {noun} at once.")
    if any(line.lstrip().startswith(("(q)", "[q]")) for _, line in written):
        # In a list that has come to (q), the (r) is a letter like any other.
        written = [(number, re.sub(r"^\s*[(\[]r[)\]]", "r)", line)) for number, line in written]
    return [_line(number, line) for number, line in written]


def check_all_are_entries(lines: list[PastedLine]) -> None:
    """Refuses a line that seems to be a title, an instruction, or the rest of the line above it."""
    unmarked = [line for line in lines if not line.is_marked]
    if 0 < len(unmarked) < len(lines):
        raise unmarked[0].fault(
            "has no number or bullet, unlike other lines. Remove it if it is a title, join it to the"
            " line above if it continues that, or else number all lines."
        )
    if unmarked and _starts_with_title(lines):
        raise lines[0].fault("looks like a title or an instruction. Remove it, or else number all lines.")


def _starts_with_title(lines: list[PastedLine]) -> bool:
    first, *rest = lines
    if len(rest) < 2 or len(first.cells) > 1 or first.cells[0].endswith((".", "?", "!")):
        return False
    alone_has_colon = [line for line in lines if line.cells[-1].endswith(":")] == [first]
    is_set_apart = rest[0].number > first.number + 1 and rest[-1].number - rest[0].number == len(rest) - 1
    return alone_has_colon or is_set_apart


def _line(number: int, line: str) -> PastedLine:
    words = without_mark(line)
    cells = [" ".join(cell.split()) for cell in words.split("\t") if cell.strip() not in ("", '""')]
    if not cells:
        raise PastedLine(number, [line.strip()]).fault("has no words.")
    if any(cell.startswith('"') and cell.count('"') % 2 for cell in cells):
        raise PastedLine(number, cells).fault("opens a quote and does not close it. Keep it on one line.")
    return PastedLine(number, [_unquoted(cell, len(cells) > 1) for cell in cells], words != line)


def _unquoted(cell: str, is_in_row: bool) -> str:
    """A spreadsheet may put quotes around a cell, and then doubles those within it."""
    is_quoted = re.fullmatch(r'"(?:[^"]|"")+"', cell) and (is_in_row or '""' in cell)
    return next(csv.reader([cell]))[0] if is_quoted else cell

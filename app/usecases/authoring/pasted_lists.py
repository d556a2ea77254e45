"""Reads a pasted list: a line for each entry, with or without numbers, or the rows of a spreadsheet."""

import csv
import re
from typing import NamedTuple

from app.domain.base import Refused

MAX_PASTED_CHARACTERS = 50_000

# As in “6. Text”, “(6) Text”, “Q6: Text”, “f) Text” and “- Text”. In “2.5 hours” the number is the text's.
_MARK = re.compile(
    r"(?:[(\[]?(?:[Qq]?\d{1,3}|[a-z]|[ivx]{2,5})[.):\]]|[\u2022\u25e6\u25aa*\u2013-])(?:\s+|$)"
)
_ONLY_A_NUMBER = re.compile(r"\d{1,3}[.)]?")


class PastedLine(NamedTuple):
    """`number` counts the lines of the box, from 1. A line that is no row of a table has one cell."""

    number: int
    cells: list[str]

    def fault(self, reason: str) -> Refused:
        text = " ".join(self.cells)
        return Refused(f"Line {self.number} (“{text[:40]}{'…' if text[40:] else ''}”) {reason}")


def pasted_lines(text: str, most: int, noun: str) -> list[PastedLine]:
    """The lines that hold anything, without their numbers and bullets. `noun` is in the plural."""
    if len(text) > MAX_PASTED_CHARACTERS:
        raise Refused(f"This has {len(text):,} characters. Paste at most {MAX_PASTED_CHARACTERS:,} at once.")
    written = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(written) > most:
        raise Refused(f"This has {len(written):,} lines. Paste at most {most} {noun} at once.")
    lines = [PastedLine(number, _cells(line)) for number, line in written]
    if _counts_up(lines):
        lines = [PastedLine(number, [cells[0].split(maxsplit=1)[1], *cells[1:]]) for number, cells in lines]
    for line, (number, original) in zip(lines, written, strict=True):
        if not line.cells:
            raise PastedLine(number, [original.strip()]).fault("has no words.")
        if any(sign < " " for sign in "".join(line.cells)):
            raise Refused(f"Line {number} has an invisible control character. Type that line anew.")
    return lines


def _cells(line: str) -> list[str]:
    cells = [_unquoted(cell.strip()) for cell in line.split("\t") if cell.strip()]
    if len(cells) > 1 and _ONLY_A_NUMBER.fullmatch(cells[0]):
        return cells[1:]
    if mark := _MARK.match(cells[0]):
        cells[0] = cells[0][mark.end() :]
    return [" ".join(cell.split()) for cell in cells if cell]


def _unquoted(cell: str) -> str:
    """A spreadsheet puts quotes around a cell that has some, and doubles those."""
    is_quoted = cell.startswith('"') and cell.endswith('"') and '""' in cell[1:-1]
    return next(csv.reader([cell.replace("\r", " ")], delimiter="\t"))[0] if is_quoted else cell


def _counts_up(lines: list[PastedLine]) -> bool:
    """Numbers with no sign after them are a numbering if they run from 1, and a capital follows each."""
    return len(lines) > 1 and all(
        line.cells and line.cells[0].startswith(f"{count} ") and line.cells[0].split()[1][0].isupper()
        for count, line in enumerate(lines, 1)
    )

"""Writes tables as CSV that spreadsheets open safely.

Give these functions plain values. Each goes through `format_value`, so no text can become a formula.
"""

import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from types import NoneType
from typing import Any, TextIO

from app.domain.tables.formatting import format_time, format_value

# Without it, Excel does not take the file for UTF-8.
_BYTE_ORDER_MARK = "\ufeff"
_BUFFER_BYTES = 256 * 1024
_RECENT_CELLS = 1000
_LONGEST_RECENT_CELL = 4000


def _cell(value: object) -> str:
    text = format_value(value)
    if '"' in text or "," in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


class _RecentCells(dict[object, str]):
    """The cells of the values that came lately. Most values of an export come again and again."""

    def __init__(self, cell_of: Callable[[Any], str]) -> None:
        self._cell_of = cell_of

    def __missing__(self, value: object) -> str:
        if len(self) >= _RECENT_CELLS:
            self.clear()
        cell = self._cell_of(value)
        if len(cell) <= _LONGEST_RECENT_CELL:
            self[value] = cell
        return cell


class CsvWriter:
    """Writes a table row by row, beginning with its header.

    It writes what `csv.writer` would. That goes through every text character by character, however often
    the text has come before, and so takes several times as long.
    """

    def __init__(self, stream: TextIO, header: Iterable[object]) -> None:
        stream.write(_BYTE_ORDER_MARK)
        self._write = stream.write
        # Each type has cells of its own, since True, 1 and 1.0 are the same key.
        self._cell_of: dict[type, Callable[[Any], str]] = defaultdict(lambda: _cell)
        for kind in (NoneType, bool, int, str):
            self._cell_of[kind] = _RecentCells(_cell).__getitem__
        # A time never needs quotes.
        self._cell_of[datetime] = _RecentCells(format_time).__getitem__
        self.write_row(header)

    def write_row(self, values: Iterable[object]) -> None:
        self.write_rows([values])

    def write_rows(self, rows: Iterable[Iterable[object]]) -> None:
        cell_of, write = self._cell_of, self._write
        for row in rows:
            # As an empty line, a row of one empty cell would be skipped.
            line = ",".join([cell_of[type(value)](value) for value in row]) or '""'
            write(line + "\r\n")


@contextmanager
def csv_file(file: Path, header: Iterable[object]) -> Iterator[CsvWriter]:
    """Open a CSV file for rows that come one at a time."""
    with file.open("w", buffering=_BUFFER_BYTES, encoding="utf-8", newline="") as stream:
        yield CsvWriter(stream, header)


def write_csv(file: Path, header: Iterable[object], rows: Iterable[Iterable[object]]) -> None:
    """Write a whole table to a file."""
    with csv_file(file, header) as writer:
        writer.write_rows(rows)


def csv_text(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    """A whole table as the text of a download."""
    stream = io.StringIO()
    CsvWriter(stream, header).write_rows(rows)
    return stream.getvalue()

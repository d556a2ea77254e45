"""Writes tables as CSV that spreadsheets open safely.

Give these functions plain values. Each goes through `format_value`, so no text can become a formula.
"""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from app.domain.tables.formatting import format_value

# Without it, Excel does not take the file for UTF-8.
_BYTE_ORDER_MARK = "\ufeff"


class CsvWriter:
    """Writes a table row by row, beginning with its header."""

    def __init__(self, stream: TextIO, header: Iterable[object]) -> None:
        stream.write(_BYTE_ORDER_MARK)
        self._writer = csv.writer(stream)
        self.write_row(header)

    def write_row(self, values: Iterable[object]) -> None:
        # Most values of an export are whole numbers, and it is much faster not to format those.
        self._writer.writerow([value if type(value) is int else format_value(value) for value in values])

    def write_rows(self, rows: Iterable[Iterable[object]]) -> None:
        for row in rows:
            self.write_row(row)


@contextmanager
def csv_file(file: Path, header: Iterable[object]) -> Iterator[CsvWriter]:
    """Open a CSV file for rows that come one at a time."""
    with file.open("w", encoding="utf-8", newline="") as stream:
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

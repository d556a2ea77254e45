"""Rows of a table that someone pasted or saved, whichever separator it has."""

import csv
import io
from collections.abc import Callable

from app.domain.base import Refused

# A line's number, and its cells.
Row = tuple[int, list[str]]


def read_rows(text: str, sense: Callable[[list[Row]], int]) -> list[Row]:
    """Takes the separator that makes the most `sense`. Empty rows are left out."""
    return max((_rows(text, separator) for separator in "\t;,"), key=sense)


def _rows(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        return [(reader.line_num, cells) for row in reader if any(cells := [cell.strip() for cell in row])]
    except csv.Error as error:
        raise Refused(f"Line {reader.line_num}: {error}") from None

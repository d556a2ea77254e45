"""Rows of a table that someone pasted or saved, whichever separator it has or sheet it is on."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator

from app.domain.base import Refused

# A line's number, and its cells.
Row = tuple[int, list[str]]
# The sheets that hold anything, by name.
Workbook = dict[str, list[Row]]
Table = str | Workbook
# How much some rows look like the table that is wanted.
Sense = Callable[[list[Row]], int]
_FIRST_ROWS = 200


def read_rows(table: Table, sense: Sense) -> list[Row]:
    if isinstance(table, str):
        return list(rows_of(io.StringIO(table, newline=None), separator_of(table, sense)))
    scores = {name: sense(rows[:_FIRST_ROWS]) for name, rows in table.items()}
    best = [name for name, score in scores.items() if score == max(scores.values())]
    if len(best) > 1 and scores[best[0]]:
        raise Refused(f"The sheets “{best[0]}” and “{best[1]}” both hold such a table. Hide or delete one.")
    return table[best[0]] if best else []


def separator_of(text: str, sense: Sense) -> str:
    """The one with which the first rows make the most `sense`."""

    def first_rows(separator: str) -> list[Row]:
        return list(itertools.islice(rows_of(io.StringIO(text, newline=None), separator), _FIRST_ROWS))

    return max("\t;,", key=lambda separator: sense(first_rows(separator)))


def rows_of(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[Row]:
    """Empty rows are left out. `strict` refuses a quote that is left open, which would swallow rows."""
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refused(f"Line {line}: {error}") from None


def header_name(text: str) -> str:
    """The same for `Plan A`, `plan-a` and `plan_a`."""
    return "_".join(re.findall(r"[^\W_]+", text.casefold()))

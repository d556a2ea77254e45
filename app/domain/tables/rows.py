"""The rows of a table that someone pasted or saved, whichever separator it has or sheet it is on."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator

from app.domain.base import Refused

# A line's number, and the text in each of its columns.
TableRow = tuple[int, list[str]]
# The sheets that hold anything, by name.
Workbook = dict[str, list[TableRow]]
SuppliedTable = str | Workbook
# Scores how much some rows look like the table that is wanted. 0 means not at all.
Likeness = Callable[[list[TableRow]], int]

# Where several make the rows look equally right, the first is taken.
_SEPARATORS = ("\t", ";", ",")
_ROWS_SCORED = 200


def read_rows(table: SuppliedTable, likeness: Likeness) -> list[TableRow]:
    """The rows of a table, with the separator or from the sheet that `likeness` scores highest."""
    if isinstance(table, str):
        return list(rows_of(lines_of(table), separator_of(table, likeness)))
    return _best_sheet(table, likeness)


def _best_sheet(workbook: Workbook, likeness: Likeness) -> list[TableRow]:
    if not workbook:
        return []
    scores = {name: likeness(rows[:_ROWS_SCORED]) for name, rows in workbook.items()}
    highest = max(scores.values())
    best = [name for name, score in scores.items() if score == highest]
    if highest and len(best) > 1:
        raise Refused(f"The sheets “{best[0]}” and “{best[1]}” both hold such a table. Hide or delete one.")
    return workbook[best[0]]


def separator_of(text: str, likeness: Likeness) -> str:
    """The separator with which the first rows look most like the table that is wanted."""

    def score(separator: str) -> int:
        rows = rows_of(lines_of(text), separator)
        return likeness(list(itertools.islice(rows, _ROWS_SCORED)))

    return max(_SEPARATORS, key=score)


def lines_of(text: str) -> Iterable[str]:
    """The lines of a text, whether Windows, Unix or an old Mac ended them."""
    return io.StringIO(text, newline=None)


def rows_of(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[TableRow]:
    """Split lines of CSV into rows, leaving out the empty ones.

    `strict` refuses a quote that is left open, which would swallow the rows after it.
    """
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for row in reader:
            texts = [text.strip() for text in row]
            if any(texts):
                yield line, texts
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refused(f"Line {line}: {error}") from None


def header_name(text: str) -> str:
    """A column's name in one spelling: `Plan A`, `plan-a` and `plan_a` all give the last."""
    return "_".join(re.findall(r"[^\W_]+", text.casefold()))

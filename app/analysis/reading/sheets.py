"""Reads a CSV file or a workbook into a frame of the known columns.

A frame's index is the line that each row stands on, so that every refusal can name its line.
"""

import csv
import itertools
import re
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from app.analysis.reading.values import Unreadable, read_value, shows_decimal_comma
from app.analysis.variables import Variable, Variables
from app.domain.base import Refused
from app.domain.tables.rows import TableRow
from app.table_files import stream_rows

MAX_VALUE_CHARACTERS = 5_000_000
MAX_ROWS = 1_000_000
_ROWS_SEARCHED_FOR_HEADER = 50
_LONGEST_QUOTED = 60


class _KnownColumn(NamedTuple):
    name: str
    position: int


class _Header(NamedTuple):
    """Which of a table's rows is its header, and the known columns that it names."""

    position: int
    columns: list[_KnownColumn]


def find_sheet(folder: Path, name: str) -> Path:
    """The CSV file `name`, or else the workbook that it was saved as."""
    file = folder / name
    workbook = file.with_suffix(".xlsx")
    if workbook.exists() and not file.exists():
        return workbook
    return file


def sheets_in(folder: Path) -> list[Path]:
    """Every CSV file, and every workbook that has no CSV file of its name."""
    files = sorted(folder.glob("*"))
    csv_files = {file.stem: file for file in files if file.suffix.lower() == ".csv"}
    # While a workbook is open, Excel keeps a file beside it whose name begins with ~$.
    workbooks = {file.stem: file for file in files if file.match("[!~]*.xlsx")}
    return sorted((workbooks | csv_files).values())


def read_sheet(file: Path, variables: Variables, key: str = "participant") -> pd.DataFrame:
    """Read and check the columns that are among `variables`. The header is known by the column `key`."""

    def known_columns(rows: list[TableRow]) -> int:
        return len(_find_header(rows, variables, key).columns)

    csv.field_size_limit(MAX_VALUE_CHARACTERS)
    with file.open("rb") as opened:
        try:
            texts = _read_texts(stream_rows(opened, known_columns), variables, key)
        except Refused as refusal:
            raise Refused(f"{file}: {refusal}") from None
    decimal_comma = _has_decimal_commas(texts, variables)
    return pd.DataFrame(
        {name: _read_column(file, texts[name], variables[name], decimal_comma) for name in texts}
    )


def read_unedited(file: Path) -> pd.DataFrame:
    """Read every column of a table that Planlab has only just written, so that nothing needs checking."""
    return pd.read_csv(
        file, encoding="utf-8-sig", dtype={"task": str, "model": str}, keep_default_na=False, na_values=[""]
    )


def fault(file: Path, line: Hashable, reason: str) -> Refused:
    """The refusal of one line of a file."""
    return Refused(f"{file}: Line {line}: {reason}")


def first_line(is_faulty: pd.Series) -> int | None:
    """The first line on which a condition holds, if it does on any."""
    lines = is_faulty.index[is_faulty]
    return int(lines[0]) if len(lines) else None


def require_columns(file: Path, frame: pd.DataFrame, *names: str) -> None:
    for name in names:
        if name not in frame:
            raise Refused(f"{file}: there is no column “{name}”.")


def require_values(file: Path, frame: pd.DataFrame, *names: str, advice: str = "") -> None:
    """Refuse a line on which one of these columns is empty."""
    for name in names:
        if line := first_line(frame[name].isna()):
            raise fault(file, line, f"{name} is empty. {advice}".rstrip())


def _find_header(rows: list[TableRow], variables: Variables, key: str) -> _Header:
    """The row that names `key` and most other columns. If there is none, the header has no columns."""
    by_bare_name = {_bare(name): name for name in variables}

    def column_name(heading: str, headings: list[str]) -> str | None:
        if heading.lower() in variables:
            return heading.lower()
        name = by_bare_name.get(_bare(heading))
        # An export can have both tools.order and tools_order, of which only one may be known.
        if name and name in headings and ("." in heading) != ("." in name):
            return None
        return name

    best = _Header(0, [])
    for row_position, (_, headings) in enumerate(rows[:_ROWS_SEARCHED_FOR_HEADER]):
        names = [column_name(heading, headings) for heading in headings]
        columns = [_KnownColumn(name, position) for position, name in enumerate(names) if name]
        if key in names and len(columns) > len(best.columns):
            best = _Header(row_position, columns)
    return best


def _bare(name: str) -> str:
    return re.sub(r"[\s_.'-]", "", name.lower())


def _read_texts(rows: Iterator[TableRow], variables: Variables, key: str) -> pd.DataFrame:
    """The known columns, still as text."""
    first_rows = list(itertools.islice(rows, _ROWS_SEARCHED_FOR_HEADER))
    header = _find_header(first_rows, variables, key)
    if not header.columns:
        raise Refused(f"No line names the column “{key}”.")
    header_line, headings = first_rows[header.position]
    names = [column.name for column in header.columns]
    for name in names:
        if names.count(name) > 1:
            raise Refused(f"Line {header_line}: two columns are named {name}.")
    positions = [column.position for column in header.columns]
    by_line: dict[int, list[str]] = {}
    for line, texts in itertools.chain(first_rows[header.position + 1 :], rows):
        if any(texts[len(headings) :]):
            raise Refused(f"Line {line} has more cells than the header. Put quotes around text with commas.")
        if len(by_line) == MAX_ROWS:
            raise Refused(f"There are more than {MAX_ROWS:,} rows.")
        # Where two exports were pasted together, the header comes again.
        if texts != headings:
            by_line[line] = [texts[position] if position < len(texts) else "" for position in positions]
    return pd.DataFrame(list(by_line.values()), index=list(by_line), columns=names, dtype=object)


def _has_decimal_commas(texts: pd.DataFrame, variables: Variables) -> bool:
    numeric = [name for name in texts if variables[name].is_numeric]
    return any(shows_decimal_comma(text) for name in numeric for text in texts[name].unique())


def _read_column(file: Path, texts: pd.Series, variable: Variable, decimal_comma: bool) -> pd.Series:
    values = {}
    for line, text in texts.drop_duplicates().items():
        try:
            values[text] = read_value(text, variable, decimal_comma)
        except Unreadable as unreadable:
            reason = f"{texts.name} “{text[:_LONGEST_QUOTED]}” {unreadable}."
            if variable.options:
                reason += " If the data is of another study, name that with --study."
            raise fault(file, line, reason) from None
    return texts.map(values).astype(float if variable.is_numeric else object)

"""Reads one table into a frame of the known columns, indexed by line. A fault names its line."""

import csv
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from app.analysis.reading.values import Unreadable, read_value, shows_decimal_comma
from app.analysis.variables import Variable, Variables
from app.domain.base import Refused
from app.domain.tables.rows import Row
from app.table_files import stream_rows

MAX_CELL_CHARACTERS = 5_000_000
MAX_ROWS = 1_000_000
_ROWS_ABOVE_HEADER = 50


def find_sheet(folder: Path, name: str) -> Path:
    """The CSV file `name`, or else the workbook that it was saved as."""
    file = folder / name
    workbook = file.with_suffix(".xlsx")
    return workbook if workbook.exists() and not file.exists() else file


def sheets_in(folder: Path) -> list[Path]:
    """Every CSV file, and every workbook that has no CSV file of its name."""
    files = sorted(folder.glob("*"))
    texts = {file.stem: file for file in files if file.suffix.lower() == ".csv"}
    # While a workbook is open, Excel keeps a file beside it whose name begins with ~$.
    workbooks = {file.stem: file for file in files if file.match("[!~]*.xlsx")}
    return sorted((workbooks | texts).values())


def read_sheet(file: Path, variables: Variables, key: str = "participant") -> pd.DataFrame:
    """The header is known by the column `key`."""
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    with file.open("rb") as opened:
        rows = stream_rows(opened, lambda rows: len(_header(rows, variables, key)[1]))
        try:
            texts = _texts(rows, variables, key)
        except Refused as refusal:
            raise Refused(f"{file}: {refusal}") from None
    numeric = (texts[name].unique() for name in texts if variables[name].is_numeric)
    comma = any(map(shows_decimal_comma, itertools.chain.from_iterable(numeric)))
    return pd.DataFrame({name: _column(file, texts[name], variables[name], comma) for name in texts})


def fault(file: Path, line: object, reason: str) -> Refused:
    return Refused(f"{file}: Line {line}: {reason}")


def _header(rows: list[Row], variables: Variables, key: str) -> tuple[int, list[tuple[str, int]]]:
    """The index of the row that names most columns, and where each of them stands."""
    loosely = {_bare(name): name for name in variables}

    def named(cells: list[str]) -> list[tuple[str, int]]:
        names = [cell.lower() if cell.lower() in variables else loosely.get(_bare(cell)) for cell in cells]
        return [(name, at) for at, name in enumerate(names) if name] if key in names else []

    found = enumerate(named(cells) for _, cells in rows[:_ROWS_ABOVE_HEADER])
    return max(found, key=lambda each: len(each[1]), default=(0, []))


def _bare(name: str) -> str:
    return re.sub(r"[\s_.'-]", "", name.lower())


def _texts(rows: Iterator[Row], variables: Variables, key: str) -> pd.DataFrame:
    head = list(itertools.islice(rows, _ROWS_ABOVE_HEADER))
    start, columns = _header(head, variables, key)
    if not columns:
        raise Refused(f"No line names the column “{key}”.")
    header_line, header = head[start]
    names = [name for name, _ in columns]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise Refused(f"Line {header_line}: two columns are named {twice}.")
    kept: dict[int, list[str]] = {}
    for line, cells in itertools.chain(head[start + 1 :], rows):
        if any(cells[len(header) :]):
            raise Refused(f"Line {line} has more cells than the header. Put quotes around text with commas.")
        if len(kept) == MAX_ROWS:
            raise Refused(f"There are more than {MAX_ROWS:,} rows.")
        if cells != header:
            kept[line] = [cells[at] if at < len(cells) else "" for _, at in columns]
    return pd.DataFrame(list(kept.values()), index=list(kept), columns=names, dtype=object)


def _column(file: Path, texts: pd.Series, variable: Variable, decimal_comma: bool) -> pd.Series:
    values = {}
    for line, text in texts.drop_duplicates().items():
        try:
            values[text] = read_value(text, variable, decimal_comma)
        except Unreadable as unreadable:
            hint = ". If the data is of another study, name that with --study" * bool(variable.options)
            raise fault(file, line, f"{texts.name} “{text[:60]}” {unreadable}{hint}.") from None
    return texts.map(values).astype(float if variable.is_numeric else object)

"""An export's tables as one Excel workbook. It is made from the CSV files, so it holds just what they do."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from app.domain.base import Refused
from app.domain.columns import ColumnType
from app.domain.tables.formatting import unescape
from app.domain.trial.assistants import SCRIPTED
from app.export import codebook
from app.export.layout import CodebookEntry, Layout
from app.export.tables import participants, trials
from app.table_files import workbook_writing
from app.table_files.workbook_writing import Sheet, Value, WorkbookWriter, workbook_file

_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_DIGITS_IN_EXCEL = 15
_ROWS_BETWEEN_REPORTS = 5000
_LONGEST_FIELD = 2**31 - 1
_VALUES = (
    "Yes and no are 1 and 0, times are in UTC, and a missing value is an empty cell. A number of more than"
    f" {_DIGITS_IN_EXCEL} digits is written as text, since Excel would round it. The codebook explains every"
    " column."
)


def check_fits(layouts: Sequence[Layout]) -> None:
    """Refuses a table that is wider than a sheet."""
    for layout in layouts:
        if len(layout.columns) > workbook_writing.MAX_COLUMNS:
            raise Refused(
                f"{layout.table.file} has {len(layout.columns):,} columns, and a sheet in Excel holds"
                f" {workbook_writing.MAX_COLUMNS:,}. Export the CSV files without the workbook."
            )


def write(
    file: Path, layouts: Sequence[Layout], facts: Mapping[str, str], report_activity: Callable[[], None]
) -> list[str]:
    """Write the workbook from the tables beside it. Gives a note on each of Excel's limits that was met.

    `facts` say which export this is, on the first sheet.
    """
    folder = file.parent
    tables = [(codebook.FILE, codebook.ABOUT, list(codebook.ENTRIES))]
    tables += [(layout.table.file, layout.table.about, layout.entries) for layout in layouts]
    contents: dict[str, str] = {}
    notes: list[str] = []
    with workbook_file(file) as book:
        about = book.add_sheet("about", ["About this workbook", "An export from Planlab"], [26, 110], True)
        for name, description, entries in tables:
            sheets = _copy(book, folder / name, entries, report_activity)
            rows = sum(sheet.rows for sheet in sheets)
            contents[f"Sheet {Path(name).stem}"] = f"{description}. Rows: {rows:,}."
            notes += _limits_met(name, sheets)
        limits = [("Excel's limits", note) for note in notes]
        for row in (*_marks(folder), *limits, *facts.items(), ("Values", _VALUES), *contents.items()):
            about.write_row(row)
    return notes


def _copy(
    book: WorkbookWriter, file: Path, entries: Sequence[CodebookEntry], report_activity: Callable[[], None]
) -> list[Sheet]:
    """Copy a table to a sheet, and to further ones if that is full."""
    header = [entry.column for entry in entries]
    widths = [_width(entry) for entry in entries]
    sheets = [book.add_sheet(file.stem, header, widths)]
    for number, row in enumerate(_rows(file)):
        if number % _ROWS_BETWEEN_REPORTS == 0:
            report_activity()
        if sheets[-1].is_full:
            sheets.append(book.add_sheet(f"{file.stem} {len(sheets) + 1}", header, widths))
        sheets[-1].write_row(
            _value(text, entry.type) for text, entry in zip(row.values(), entries, strict=True)
        )
    return sheets


def _rows(file: Path) -> Iterator[dict[str, str]]:
    csv.field_size_limit(_LONGEST_FIELD)
    with file.open(encoding="utf-8-sig", newline="") as lines:
        yield from csv.DictReader(lines)


def _width(entry: CodebookEntry) -> int:
    least = {"time": 20, "json": 40, "text": 16}.get(entry.type, 8)
    return max(least, len(entry.column) + 3)


def _value(text: str, kind: ColumnType) -> Value:
    if not text:
        return None
    if kind == "time":
        return datetime.fromisoformat(text).replace(tzinfo=None)
    if kind in ("integer", "number", "yes/no") and _NUMBER.fullmatch(text):
        digits = text.replace(".", "").strip("-0")
        if len(digits) <= _DIGITS_IN_EXCEL:
            return float(text)
    return unescape(text)


def _limits_met(name: str, sheets: Sequence[Sheet]) -> Iterator[str]:
    if len(sheets) > 1:
        yield f"{name} has more rows than a sheet in Excel holds, so it is spread over {len(sheets)} sheets."
    if cut := sum(sheet.cut_cells for sheet in sheets):
        yield (
            f"{name} has text that is too long for a cell in Excel, which holds"
            f" {workbook_writing.MAX_CHARACTERS:,} characters. It is cut and marked in {cut:,} of the"
            " workbook's cells, and is whole in the CSV file."
        )


def _marks(folder: Path) -> Iterator[tuple[str, str]]:
    """What must be said of data that is not of people and models."""
    if bots := sum(row["bot"] == "1" for row in _rows(folder / participants.TABLE.file)):
        yield "Bot data", f"Bots are {bots:,} of the participants. Their rows are no evidence about people."
    if scripted := sum(row["assistant"] in SCRIPTED for row in _rows(folder / trials.TABLE.file)):
        yield (
            "Scripted assistant",
            f"It ran {scripted:,} of the trials. They are no evidence about any model.",
        )

"""Writes an Excel workbook row by row, so that a large one takes no more memory than a small one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

# Excel's limits. The rows include the header.
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CHARACTERS = 32_767
CUT_MARK = " [cut here: too long for Excel]"

# A time has no zone, since Excel knows none.
Value = str | float | datetime | None

# What XML cannot hold or would change is written as a code like _x000D_. So is the start of such a code.
_NEEDS_CODE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_TIME_FORMAT = "yyyy-mm-dd hh:mm:ss"


class Sheet:
    """A sheet whose header stays in view. `cut_cells` counts the texts that were too long for a cell."""

    def __init__(self, sheet: Any, header: Sequence[str], widths: Sequence[int], wraps: bool) -> None:
        self._sheet = sheet
        self._wraps = wraps
        self.rows = 0
        self.cut_cells = 0
        sheet.freeze_panes = "A2"
        for number, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(number)].width = width
        headings = [self._text_cell(heading) for heading in header]
        for heading in headings:
            heading.font = Font(bold=True)
        sheet.append(headings)

    @property
    def is_full(self) -> bool:
        return self.rows + 1 >= MAX_ROWS

    def write_row(self, values: Iterable[Value]) -> None:
        self._sheet.append([self._cell(value) for value in values])
        self.rows += 1

    def _cell(self, value: Value) -> object:
        if isinstance(value, str):
            return self._text_cell(value)
        if isinstance(value, datetime):
            cell = WriteOnlyCell(self._sheet, value)
            cell.number_format = _TIME_FORMAT
            return cell
        return value

    def _text_cell(self, text: str) -> Any:
        coded = _coded(text)
        if _length(coded) > MAX_CHARACTERS:
            coded = _beginning(text) + CUT_MARK
            self.cut_cells += 1
        cell = WriteOnlyCell(self._sheet, coded)
        # Left to itself, openpyxl takes “=1+1” for a formula and “#N/A” for an error.
        cell.data_type = "s"
        if text.lstrip().startswith(("=", "+", "-", "@", "'")):
            # With this, it also stays text once someone has edited the cell.
            cell.quotePrefix = True
        if self._wraps:
            cell.alignment = Alignment(wrap_text=True, vertical="top")
        return cell


class WorkbookWriter:
    def __init__(self, book: Workbook) -> None:
        self._book = book

    def add_sheet(
        self, title: str, header: Sequence[str], widths: Sequence[int], wraps: bool = False
    ) -> Sheet:
        """A sheet after the others. Each can take rows until the workbook is closed."""
        return Sheet(self._book.create_sheet(title), header, widths, wraps)


@contextmanager
def workbook_file(file: Path) -> Iterator[WorkbookWriter]:
    """Open a workbook for writing. The file appears only once it is whole."""
    book = Workbook(write_only=True)
    unfinished = file.with_name(f"{file.name}.part")
    try:
        yield WorkbookWriter(book)
        book.save(unfinished)
        unfinished.replace(file)
    finally:
        unfinished.unlink(missing_ok=True)
        sheet: Any
        for sheet in book.worksheets:
            if not sheet.closed:
                sheet.close()


def _coded(text: str) -> str:
    return _NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _length(text: str) -> int:
    """As Excel counts, for which an emoji is two characters."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def _beginning(text: str) -> str:
    """As much of the text as fits into a cell beside the mark, in code."""
    room = MAX_CHARACTERS - len(CUT_MARK)
    text = text[:room]
    while (excess := _length(_coded(text)) - room) > 0:
        # One character takes the room of at most seven.
        text = text[: -max(excess // 7, 1)]
    return _coded(text)

"""Reads the tables that people supply, as text or as Excel workbooks. The content tells which."""

import io
import itertools
from collections.abc import Iterator
from typing import BinaryIO

from app.domain.base import Refused
from app.domain.tables.rows import Likeness, SuppliedTable, TableRow, read_rows, rows_of, separator_of
from app.table_files.workbooks import is_workbook, read_workbook

MAX_BYTES = 20_000_000
# With more code pages to choose from, short Windows-1252 files are taken for one of those.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_HEAD_CHARACTERS = 200_000


def read_table(name: str, file: BinaryIO, limit: int = MAX_BYTES) -> SuppliedTable:
    """Read the whole of a file of at most `limit` bytes. A refusal begins with `name`."""
    content = file.read(limit + 1)
    try:
        if len(content) > limit:
            raise Refused(f"the file is larger than {limit:,} bytes")
        if is_workbook(content):
            return read_workbook(io.BytesIO(content), limit)
        return _decoded(content)
    except Refused as refusal:
        raise Refused(f"{name}: {refusal}") from None


def stream_rows(file: BinaryIO, likeness: Likeness) -> Iterator[TableRow]:
    """The rows of a file that may be too large to hold as text. A byte that is no character becomes “�”."""
    head = file.read(MAX_BYTES)
    file.seek(0)
    if is_workbook(head):
        yield from read_rows(read_workbook(file, MAX_BYTES), likeness)
        return
    with io.TextIOWrapper(file, _encoding(head), errors="replace") as lines:
        del head  # It is large, and would stay in memory until the last row.
        beginning = lines.read(_HEAD_CHARACTERS) + lines.readline()
        separator = separator_of(beginning, likeness)
        yield from rows_of(itertools.chain(io.StringIO(beginning), lines), separator, strict=True)


def open_text(file: BinaryIO) -> io.TextIOWrapper:
    """The text of a file that can be read only once, such as a pipe.

    A byte that is no character becomes “�”.
    """
    buffered = io.BufferedReader(file, MAX_BYTES)  # type: ignore[type-var]
    return io.TextIOWrapper(buffered, _encoding(buffered.peek()), errors="replace")


def _decoded(content: bytes) -> str:
    try:
        return content.decode(_encoding(content))
    except UnicodeError:
        raise Refused(
            "this is neither an .xlsx workbook nor text in UTF-8, UTF-16 or Windows-1252."
            " Save it as “CSV UTF-8”"
        ) from None


def _encoding(head: bytes) -> str:
    import chardet  # An export only writes tables, and starts sooner without it.

    return chardet.detect(head, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS)["encoding"] or "utf-8"

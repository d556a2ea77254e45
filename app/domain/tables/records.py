"""Reads the records of a data set from a table, JSON Lines or JSON, and keeps note of unread fields."""

from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic_core import from_json

from app.domain.base import Refused
from app.domain.tables.rows import (
    SuppliedTable,
    TableRow,
    header_name,
    lines_of,
    read_rows,
    rows_of,
    separator_of,
)

# Whether these are the names of a record's fields.
Recognises = Callable[[Set[str]], bool]
FileForm = Literal["json", "workbook", "commas", "semicolons", "tabs"]

_FORMS_BY_SEPARATOR: dict[str, FileForm] = {",": "commas", ";": "semicolons", "\t": "tabs"}
_EMPTY: tuple[object, ...] = (None, "", [], {})
_MOST_LISTED = 15
_LONGEST_LISTED = 40


class Fields:
    """Named values. Reading one takes it out, so that what remains is what was left unread."""

    def __init__(self, pairs: Iterable[tuple[str, Any]], path: str = "") -> None:
        self._path = path
        self._values: dict[str, Any] = {}
        self._parts: list[Fields] = []
        self._passed_over: list[str] = []
        for key, value in pairs:
            if value in _EMPTY:
                continue
            name = header_name(key) or key
            if name in self._values:
                self.pass_over(f"another {name}")
            self._values[name] = value

    def take(self, *names: str) -> Any:
        """The value of the first of these names that has one, or None."""
        for name in names:
            if name in self._values:
                return self._values.pop(name)
        return None

    def part(self, name: str, values: dict[str, Any]) -> "Fields":
        """The fields of an object within this one."""
        part = Fields(values.items(), f"{self._path}{name}.")
        self._parts.append(part)
        return part

    def pass_over(self, what: str) -> None:
        """Count something as unread, although it was taken."""
        self._passed_over.append(what)

    @property
    def names(self) -> list[str]:
        """The names that have not been taken."""
        return list(self._values)

    @property
    def unread(self) -> list[str]:
        """The paths of everything that was left unread, here and in the parts."""
        paths = [self._path + name for name in (*self._values, *self._passed_over)]
        for part in self._parts:
            paths += part.unread
        return paths


@dataclass
class SourceRecord:
    """One record of a data set, and where it stands: on a line, or in an entry of a JSON document."""

    unit: Literal["Line", "Entry"]
    number: int
    fields: Fields

    @property
    def place(self) -> str:
        return f"{self.unit} {self.number}"


@dataclass
class DataSet:
    """The records of a file. `around` holds what a JSON document has beside them."""

    records: Iterable[SourceRecord]
    around: Fields = field(default_factory=lambda: Fields(()))
    form: FileForm = "json"


def read_data_set(table: SuppliedTable, recognises: Recognises, columns: str) -> DataSet:
    """Read a file in whichever form it has. `columns` names the needed ones, for a message."""
    if isinstance(table, str) and table.lstrip().startswith(("{", "[")):
        return _read_json(table, recognises)

    def is_header(row: TableRow) -> bool:
        _, texts = row
        return recognises(set(map(header_name, texts)))

    form, rows = _form_and_rows(table, is_header)
    header = next(filter(is_header, rows), None)
    if header is None:
        raise Refused(f"no line names {columns}, and the first line is no JSON object")
    return DataSet(_table_records(header, rows, form), form=form)


def listing(names: Iterable[str]) -> str:
    """Names for a message: each once, and no more of them than it can hold."""
    distinct = list(dict.fromkeys(names))
    shown = ", ".join(name[:_LONGEST_LISTED] for name in distinct[:_MOST_LISTED])
    if len(distinct) > _MOST_LISTED:
        return f"{shown} and {len(distinct) - _MOST_LISTED:,} more"
    return shown


def several(value: Any) -> list[Any]:
    """A field's value as a list, whether it holds nothing, one thing or a list."""
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _form_and_rows(
    table: SuppliedTable, is_header: Callable[[TableRow], bool]
) -> tuple[FileForm, Iterator[TableRow]]:
    def has_header(rows: Iterable[TableRow]) -> bool:
        return any(map(is_header, rows))

    def header_width(rows: list[TableRow]) -> int:
        # Cut at the wrong separator, “user,request” would pass for one column, `user_request`.
        _, texts = next(filter(is_header, rows), (0, []))
        return len(texts)

    if not isinstance(table, str):
        return "workbook", iter(read_rows(table, has_header))
    separator = separator_of(table, header_width)
    form = _FORMS_BY_SEPARATOR[separator]
    if not has_header(rows_of(lines_of(table), separator)):
        # Without a header the separator is a guess, and a complaint about quotes would mislead.
        return form, iter(())
    return form, rows_of(lines_of(table), separator, strict=True)


def _table_records(header: TableRow, rows: Iterable[TableRow], form: FileForm) -> Iterator[SourceRecord]:
    _, headings = header
    names = _column_names(header)
    for line, texts in rows:
        if form != "workbook" and any(texts[len(names) :]):
            raise Refused(f"Line {line} has more cells than the header. Put quotes around text with commas")
        if texts != headings:
            unnamed = [f"column_{number}" for number in range(len(names) + 1, len(texts) + 1)]
            yield SourceRecord("Line", line, Fields(zip(names + unnamed, texts, strict=False)))


def _column_names(header: TableRow) -> list[str]:
    line, headings = header
    names = [header_name(heading) or f"column_{number}" for number, heading in enumerate(headings, 1)]
    seen = set()
    for name in names:
        if name in seen:
            raise Refused(f"Line {line}: two columns are named {name}")
        seen.add(name)
    return names


def _read_json(text: str, recognises: Recognises) -> DataSet:
    try:
        document = from_json(text)
    except ValueError as error:
        if _begins_one_document(text):
            raise Refused(f"this is not valid JSON: {error}") from None
        return DataSet(_json_line_records(text))
    if isinstance(document, list):
        return DataSet(_entry_records(document))
    is_record = recognises(set(map(header_name, document)))
    if not is_record and (data_set := _records_within(document)):
        return data_set
    if "\n" in text.strip():
        return DataSet(_entry_records([document]))
    return DataSet(_json_line_records(text))


def _begins_one_document(text: str) -> bool:
    """Whether the text begins as JSON Lines cannot: with a list, or with a brace on a line by itself."""
    first_line = text.lstrip().partition("\n")[0].strip()
    return first_line.startswith("[") or first_line == "{"


def _records_within(document: dict[str, Any]) -> DataSet | None:
    """The records of an object that holds one list of them, or that holds them by id."""
    lists = [key for key, value in document.items() if _is_list_of_objects(value)]
    if len(lists) > 1:
        raise Refused(f"the file holds several lists: {listing(lists)}. Keep one")
    if lists:
        entries = document.pop(lists[0])
        return DataSet(_entry_records(entries), around=Fields(document.items()))
    if _is_list_of_objects(list(document.values())):
        return DataSet(_entry_records([{"id": key} | value for key, value in document.items()]))
    return None


def _is_list_of_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(entry, dict) for entry in value)


def _entry_records(entries: list[Any]) -> Iterator[SourceRecord]:
    for number, entry in enumerate(entries, 1):
        if not isinstance(entry, dict):
            raise Refused(f'Entry {number}: each entry must be a JSON object, like {{"question": "…"}}')
        yield SourceRecord("Entry", number, Fields(entry.items()))


def _json_line_records(text: str) -> Iterator[SourceRecord]:
    for number, line in enumerate(lines_of(text), 1):
        if not line.strip():
            continue
        try:
            entry = from_json(line)
        except ValueError:
            entry = None
        if not isinstance(entry, dict):
            raise Refused(f'Line {number}: each line must be one whole JSON object, like {{"question": "…"}}')
        yield SourceRecord("Line", number, Fields(entry.items()))

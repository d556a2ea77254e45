"""The records of a data set, from a table, JSON Lines or JSON. It keeps note of what nobody reads."""

import io
import itertools
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic_core import from_json

from app.domain.base import Refused
from app.domain.tables.rows import Row, Table, header_name, read_rows, rows_of, separator_of

# Whether these are the names of a record's fields.
Recognises = Callable[[Set[str]], bool]
Form = Literal["json", "workbook", "commas", "semicolons", "tabs"]
_SEPARATED: dict[str, Form] = {",": "commas", ";": "semicolons", "\t": "tabs"}
_MOST_LISTED, _LONGEST_LISTED = 15, 40


class Fields:
    """Named values. Reading one takes it out, so that what remains is what was left unread."""

    def __init__(self, pairs: Iterable[tuple[str, Any]], path: str = "") -> None:
        self._path = path
        self._values: dict[str, Any] = {}
        self._parts: list[Fields] = []
        self._passed_over: list[str] = []
        for key, value in pairs:
            if value not in (None, "", [], {}):
                if (name := header_name(key) or key) in self._values:
                    self.pass_over(f"another {name}")
                self._values[name] = value

    def take(self, *names: str) -> Any:
        """The value of the first of these that has one, or None."""
        return next((self._values.pop(name) for name in names if name in self._values), None)

    def part(self, name: str, values: dict[str, Any]) -> "Fields":
        """The fields of an object within this one."""
        self._parts.append(Fields(values.items(), f"{self._path}{name}."))
        return self._parts[-1]

    def pass_over(self, what: str) -> None:
        self._passed_over.append(what)

    @property
    def names(self) -> list[str]:
        return list(self._values)

    @property
    def unread(self) -> list[str]:
        own = [self._path + name for name in (*self._values, *self._passed_over)]
        return own + [name for part in self._parts for name in part.unread]


@dataclass
class Record:
    """`number` counts lines, or in a JSON document its entries."""

    unit: str
    number: int
    fields: Fields

    @property
    def place(self) -> str:
        return f"{self.unit} {self.number}"


@dataclass
class DataSet:
    """`around` holds what a JSON document has beside its records."""

    records: Iterable[Record]
    around: Fields = field(default_factory=lambda: Fields(()))
    form: Form = "json"


def read_data_set(table: Table, recognises: Recognises, columns: str) -> DataSet:
    """`columns` names the needed ones, for a message."""
    if isinstance(table, str) and table.lstrip().startswith(("{", "[")):
        return _json(table, recognises)

    def is_header(row: Row) -> bool:
        return recognises(set(map(header_name, row[1])))

    def header_width(rows: list[Row]) -> int:
        """Cut at the wrong separator, “user,request” would be one column, `user_request`."""
        return next((len(row[1]) for row in rows if is_header(row)), 0)

    form: Form = "workbook"
    if isinstance(table, str):
        separator = separator_of(table, header_width)
        form = _SEPARATED[separator]
        rows = rows_of(io.StringIO(table, newline=None), separator, strict=True)
        # Without a header the separator is a guess, and a complaint about quotes would mislead.
        if not any(map(is_header, rows_of(io.StringIO(table, newline=None), separator))):
            rows = iter(())
    else:
        rows = iter(read_rows(table, lambda rows: any(map(is_header, rows))))
    if not (header := next(filter(is_header, rows), None)):
        raise Refused(f"no line names {columns}, and the first line is no JSON object")
    return DataSet(_rows(header, rows, form), form=form)


def listing(names: Iterable[str]) -> str:
    """Each name once, and no more of them than a message can hold."""
    found = list(dict.fromkeys(names))
    shown = ", ".join(name[:_LONGEST_LISTED] for name in found[:_MOST_LISTED])
    return f"{shown} and {len(found) - _MOST_LISTED:,} more" if len(found) > _MOST_LISTED else shown


def several(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _json(text: str, recognises: Recognises) -> DataSet:
    try:
        document = from_json(text)
    except ValueError as error:
        if text.lstrip().startswith("[") or text.lstrip().partition("\n")[0].strip() == "{":
            raise Refused(f"this is not valid JSON: {error}") from None
        return DataSet(_lines(text))
    if isinstance(document, list):
        return DataSet(_entries(document))
    if not recognises(set(map(header_name, document))):
        lists = [key for key, value in document.items() if _are_objects(value)]
        if len(lists) == 1:
            return DataSet(_entries(document.pop(lists[0])), Fields(document.items()))
        if len(lists) > 1:
            raise Refused(f"the file holds several lists: {listing(lists)}. Keep one")
        if _are_objects(list(document.values())):
            return DataSet(_entries([{"id": key} | value for key, value in document.items()]))
    return DataSet(_entries([document]) if "\n" in text.strip() else _lines(text))


def _are_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)


def _entries(entries: list[Any]) -> Iterator[Record]:
    for number, entry in enumerate(entries, 1):
        if not isinstance(entry, dict):
            raise Refused(f'Entry {number}: each entry must be a JSON object, like {{"question": "…"}}')
        yield Record("Entry", number, Fields(entry.items()))


def _lines(text: str) -> Iterator[Record]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            try:
                data = from_json(line)
            except ValueError:
                data = None
            if not isinstance(data, dict):
                raise Refused(
                    f'Line {number}: each line must be one whole JSON object, like {{"question": "…"}}'
                )
            yield Record("Line", number, Fields(data.items()))


def _rows(header: Row, rows: Iterable[Row], form: Form) -> Iterator[Record]:
    names = [header_name(cell) or f"column_{at}" for at, cell in enumerate(header[1], 1)]
    seen = set()
    for name in names:
        if name in seen:
            raise Refused(f"Line {header[0]}: two columns are named {name}")
        seen.add(name)
    for line, cells in rows:
        if form != "workbook" and any(cells[len(names) :]):
            raise Refused(f"Line {line} has more cells than the header. Put quotes around text with commas")
        if cells != header[1]:
            unnamed = [f"column_{at + 1}" for at in range(len(names), len(cells))]
            yield Record("Line", line, Fields(zip(itertools.chain(names, unnamed), cells, strict=False)))

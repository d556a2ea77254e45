"""The form for one table. It keeps the rows as they were given, so that a column can be read anew."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field

from app.domain.base import Refused
from app.domain.languages.english import capitalized
from app.domain.tables.rows import SuppliedTable, lines_of, rows_of
from app.domain.tasks.services.cells import NUMBERS
from app.domain.tasks.services.columns import Column, name_from
from app.domain.tasks.services.declaration import TableService
from app.domain.tasks.services.reading import columns_in, read_service_table, rows_in
from app.domain.tasks.services.tables import Table
from app.table_files import read_table
from app.usecases.authoring.documents import Document, Faulty
from app.usecases.authoring.drafts import fingerprint
from app.usecases.authoring.service_building.suggestions import table_referred_to
from app.usecases.authoring.service_building.table_text import cells_of, headings_of, tab_separated
from app.usecases.authoring.service_files import MAX_TABLE_BYTES
from app.usecases.simulation.tables.showing import shown_row
from app.web.admin.builder.forms.boxes import GroupBox
from app.web.admin.builder.forms.inputs import Input, Select, Tick, lines
from app.web.admin.builder.forms.parts import Group
from app.web.admin.builder.forms.sheet import Sheet
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.services import choices
from app.web.admin.forms import Upload
from app.web.fields import Field

_NUMBERED = "-"
_NAME = Input("name", "Name", help="Such as Products. Participants read it")
_ROWS = Input(
    "rows",
    "Rows",
    control="code",
    help="Copy the cells from a spreadsheet, with their headings in the first row, and paste them here",
)
_IN_PANEL = Tick("in_panel", "Show it in the side panel", help="Where a study has one", default="true")


@dataclass
class TableForm:
    service: TableService
    # The table as the draft has it, unless it is new.
    stored: Table | None
    sheet: Sheet = field(default_factory=Sheet)
    # These are found by `read`.
    columns: list[Column] = field(default_factory=list)
    table: Table | None = None
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        for part in (_NAME, _ROWS, _IN_PANEL):
            part.fill_in_default(self.sheet, part.name)

    def fill(self) -> None:
        """Puts the stored table into the form."""
        if table := self.stored:
            self.sheet.texts |= {"name": table.heading, "key": table.key}
            _IN_PANEL.write(self.sheet, "in_panel", table.in_panel)
            self._take_plain_rows([headings_of(table), *cells_of(table)])
            for column in table.columns:
                self._write(column)
            self.columns, self.table = list(table.columns), table

    def take(self, upload: Upload) -> None:
        """Puts a file's rows in place of those in the form, where they outlast a refusal."""
        try:
            supplied = read_table(upload.name, io.BytesIO(upload.content), MAX_TABLE_BYTES)
            if isinstance(supplied, str):
                self.sheet.texts["rows"] = "".join(lines_of(supplied))
            else:
                by_line = dict(rows_in(supplied, self._name))
                self._take_plain_rows([by_line.get(line + 1, []) for line in range(max(by_line, default=0))])
        except Refused as refusal:
            self.sheet.errors["file"] = str(refusal)

    def read(self) -> None:
        """Reads the rows as the form says, and marks what is at fault."""
        if not self._name:
            self.sheet.errors["name"] = "Give it a name with a letter in it"
        elif self._name in (table.name for table in self._others):
            self.sheet.errors["name"] = "The service has a table of this name already"
        try:
            if self.sheet.texts["rows"].strip() or "file" not in self.sheet.errors:
                self._read_rows()
        except Refused as refusal:
            self._mark(str(refusal), "type")

    def data(self) -> JsonObject:
        """The table that was read, for the draft."""
        assert self.table
        typed = self.sheet.texts["name"].strip()
        label = None if typed == self.table.heading else typed
        if self.stored and typed == self.stored.heading:
            label = self.stored.label
        in_panel = bool(self.sheet.texts["in_panel"])
        return self.table.but(label=label, in_panel=in_panel).model_dump(mode="json")

    def mark(self, location: tuple[str | int, ...], reason: str) -> None:
        """Marks a fault that the study's checks found in the table."""
        assert self.table
        match location:
            case ("columns", int(index), str(name), *_):
                self.sheet.errors[f"columns.{self.table.columns[index].name}.{name}"] = reason
            case ("rows", int(index), *_):
                self.sheet.errors["rows"] = f"In the row {self.table.rows[index][self.table.key]}, {reason}"
            case _:
                self.sheet.errors["name" if location[:1] in (("name",), ("label",)) else "rows"] = reason

    @property
    def fields(self) -> dict[str, Field]:
        key = Select(
            "key",
            "Key",
            help="The column by which actions name a row",
            options=[
                *((one.name, one.heading) for one in self.columns),
                (_NUMBERED, "None: number the rows"),
            ],
        )
        key.fill_in_default(self.sheet, "key")
        fields = {part.name: part.view(self.sheet, part.name) for part in (_NAME, _ROWS, key, _IN_PANEL)}
        help = f"CSV or Excel, up to {MAX_TABLE_BYTES // 1_000_000} MB, in place of the rows above"
        error = self.sheet.errors.get("file", "")
        return fields | {"file": Field("file", "Or upload a file", "file", "", error, help, required=False)}

    def first_rows(self, count: int) -> list[list[str]]:
        """Their cells as participants will read them."""
        assert self.table
        return [list(shown_row(self.table.columns, row).values()) for row in self.table.rows[:count]]

    @property
    def column_boxes(self) -> Iterator[tuple[Column, GroupBox, bool]]:
        """Each column as it was read, its fields, and whether one of them is at fault."""
        for column in self.columns:
            path = f"columns.{column.name}"
            read = self.table.column[column.name] if self.table else column
            yield read, self._column_part.view(self.sheet, path), self.sheet.has_error_within(path)

    @property
    def _name(self) -> str:
        typed = self.sheet.texts["name"].strip()
        return self.stored.name if self.stored and typed == self.stored.heading else name_from(typed)

    @property
    def _others(self) -> list[Table]:
        return [table for table in self.service.tables if not self.stored or table.name != self.stored.name]

    @property
    def _column_part(self) -> Group:
        return Group(
            "column",
            members=[
                Input("label", "Label", help="What participants read", required=False),
                Select(
                    "type",
                    "Type",
                    help="If not set, the cells decide",
                    options=list(choices.KINDS.items()),
                    required=False,
                ),
                Select(
                    "written",
                    "How it is written",
                    help="For numbers and days that could be read in two ways",
                    options=list(choices.CONVENTIONS.items()),
                    required=False,
                ),
                Input("currency", "Currency", help="For money, such as EUR", required=False),
                Select(
                    "row_of",
                    "Names a row of",
                    help="For a column that holds another table's keys",
                    options=choices.table_options(self.service.tables),
                    required=False,
                ),
                Tick(
                    "scored",
                    "Counts for a right outcome",
                    help="Untick it for free text, such as a note",
                    default="true",
                ),
                lines(
                    "options",
                    "Options",
                    help="For the type “One of a few options”. If empty, those in the cells",
                    required=False,
                ),
            ],
        )

    def _take_plain_rows(self, rows: list[list[str]]) -> None:
        """Rows that a machine wrote. Until they are edited, 1.125 in them can only have a decimal point."""
        self.sheet.texts["rows"] = tab_separated(rows)
        self.sheet.texts["plain"] = fingerprint(self.sheet.texts["rows"])

    def _supplied(self) -> SuppliedTable:
        text = self.sheet.texts["rows"]
        if len(text.encode()) > MAX_TABLE_BYTES:
            raise Refused(f"A table can have {MAX_TABLE_BYTES:,} bytes, and this has more")
        if fingerprint(text) == self.sheet.texts.get("plain"):
            return {self._name: list(rows_of(lines_of(text), "\t"))}
        return text

    def _read_rows(self) -> None:
        supplied = self._supplied()
        self.columns = columns_in(supplied, self._name)
        unseen = [one.name for one in self.columns if f"columns.{one.name}.type" not in self.sheet.texts]
        key = self.sheet.texts["key"] = self.sheet.texts.get("key") or self.columns[0].name
        if key != _NUMBERED and key not in (column.name for column in self.columns):
            self.sheet.errors["key"] = "The rows have no such column now. Choose another"
            return
        given = [self._given(column, key) for column in self.columns]
        if self.sheet.has_error_within("columns"):
            return
        numbered = key == _NUMBERED
        self.table, doubts, remarks, notes = read_service_table(
            self._name, supplied, "" if numbered else key, given, numbered
        )
        self.notes = [*notes, *remarks]
        for doubt in doubts:
            self._mark(doubt, "written")
        in_question = [self._column_in(reason) for reason in (*doubts, *remarks)]
        for name in unseen:
            self._suggest(name, leaves_type_open=name in in_question)

    def _suggest(self, name: str, leaves_type_open: bool) -> None:
        """Fills in the fields of a column that is read for the first time."""
        assert self.table
        column = self.table.column[name]
        if other := table_referred_to(column, self.table, self._others):
            column = column.but(type="text", currency=None, row_of=other)
            columns = tuple(column if one.name == name else one for one in self.table.columns)
            self.table = self.table.but(columns=columns)
        self._write(column.but(type=None) if leaves_type_open else column)

    def _write(self, column: Column) -> None:
        self._column_part.write(self.sheet, f"columns.{column.name}", column.model_dump(mode="json"))

    def _given(self, column: Column, key: str) -> Column:
        """A column as its fields have it. Those that its type has no use for do not count."""
        path = f"columns.{column.name}"
        data = self._column_part.read(self.sheet, path, ()) | {"name": column.name}
        if column.name == key or data["row_of"]:
            data["type"] = self.sheet.texts[f"{path}.type"] = "text"
        uses = {"options": ("choice",), "currency": ("money",), "written": (*NUMBERS, "day")}
        data = {
            name: value
            for name, value in data.items()
            if data["type"] in (None, *uses.get(name, choices.KINDS))
        }
        try:
            return Document("", data).validate(Column)
        except Faulty as faulty:
            for location, reason in faulty.faults.items():
                self.sheet.errors[f"{path}.{location[0]}"] = capitalized(reason)
            return column

    def _mark(self, reason: str, name: str) -> None:
        if column := self._column_in(reason):
            self.sheet.errors["key" if column == self.sheet.texts["key"] else f"columns.{column}.{name}"] = (
                reason
            )
        else:
            self.sheet.errors["rows"] = capitalized(reason)

    def _column_in(self, reason: str) -> str | None:
        """The reader's reasons begin with the column that they are about, if there is one."""
        place = reason.partition("”: ")[0]
        for column in self.columns:
            label = " ".join(self.sheet.texts.get(f"columns.{column.name}.label", "").split())
            if place.endswith(f"olumn “{label or column.heading}"):
                return column.name
        return None

"""Reads the services of a study file, whose tables may lie beside it."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import Field

from app.domain.base import Refused, Value
from app.domain.faults import Location
from app.domain.tasks.services.columns import Label, Name
from app.domain.tasks.services.declaration import MAX_SERVICES, MAX_TABLES, Services, TableService
from app.domain.tasks.services.reading import ReadTable, read_service_table
from app.domain.tasks.services.tables import Columns, Table
from app.table_files import read_table
from app.usecases.authoring.documents import Document

MAX_TABLE_BYTES = 2_000_000
_LOG = logging.getLogger("planlab")


class TableInAFile(Value):
    name: Name = Field(description="What actions call it")
    file: str = Field(
        description="A CSV or Excel file beside the study file. Of several sheets, the one with this name"
        " is read"
    )
    label: Label | None = Field(None, description="What participants read. If empty, the name")
    key: str = Field(
        "", description="The column that tells the rows apart. If empty, the column id, or else the first"
    )
    numbered: bool = Field(False, description="Adds a key that counts the rows, for a table that has none")
    in_panel: bool = Field(
        True, description="The side panel shows its first rows, and those that have changed"
    )
    columns: Columns = Field((), description="Any columns of which there is more to say than the file shows")


class _WithServices(Value):
    services: Services = Field(())


def fill_in_services(
    document: Document, file_named: Callable[[str], Path | None]
) -> tuple[TableService, ...]:
    """Puts the services in the place of their data. `file_named` gives a file beside the study's."""
    given = document.data.get("services")
    if not given:
        document.data.pop("services", None)
        return ()
    for index, service in enumerate(given[:MAX_SERVICES] if isinstance(given, list) else ()):
        tables = service.get("tables") if isinstance(service, dict) else None
        if isinstance(tables, list):
            for number, table in enumerate(tables[:MAX_TABLES]):
                if isinstance(table, dict) and "file" in table:
                    tables[number] = _table_from(document, ("services", index, "tables", number), file_named)
    services = Document(document.name, {"services": given}, document.lines).validate(_WithServices).services
    document.data = document.data | {"services": services}
    return services


def _table_from(document: Document, place: Location, file_named: Callable[[str], Path | None]) -> Table:
    wanted = _validated(document, place)
    try:
        read = _read(wanted, file_named(wanted.file))
    except Refused as refusal:
        raise document.fault((*place, "file"), str(refusal)) from None
    if read.doubts:
        advice = "Give that as `written` under `columns`, or give the column the type text"
        raise document.fault((*place, "file"), f"{wanted.file}: {read.doubts[0]}. {advice}")
    if read.remarks:
        raise document.fault((*place, "file"), f"{wanted.file}: {read.remarks[0]}, under `columns`")
    for note in read.notes:
        _LOG.warning(f"{wanted.file}: {note}")
    return read.table.but(label=wanted.label, in_panel=wanted.in_panel)


def _read(wanted: TableInAFile, file: Path | None) -> ReadTable:
    if not (file and file.is_file()):
        advice = "In the builder, upload it under Your own services"
        raise Refused(f"there is no table “{wanted.file}” beside the study file. {advice}")
    with file.open("rb") as opened:
        supplied = read_table(wanted.file, opened, MAX_TABLE_BYTES)
    try:
        return read_service_table(wanted.name, supplied, wanted.key, wanted.columns, wanted.numbered)
    except Refused as refusal:
        raise Refused(f"{wanted.file}: {refusal}") from None


def _validated(document: Document, place: Location) -> TableInAFile:
    data: Any = document.data
    for step in place:
        data = data[step]
    lines = {at[len(place) :]: line for at, line in document.lines.items() if at[: len(place)] == place}
    return Document(document.name, data, lines).validate(TableInAFile)

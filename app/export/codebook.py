"""Describes an export's columns twice over: as codebook.csv, and as a Frictionless data package."""

from collections.abc import Collection, Iterator, Sequence
from typing import get_args

from app.domain.columns import ColumnType
from app.export.layout import CodebookEntry, Layout

FILE = "codebook.csv"
ABOUT = "A row per column"
ENTRIES = (
    CodebookEntry("file", "text", "The file that has the column"),
    CodebookEntry("column", "text", "Its name"),
    CodebookEntry("type", "text", "What it holds", "; ".join(get_args(ColumnType))),
    CodebookEntry("description", "text", "What it means; for an item, the question as it was shown"),
    CodebookEntry("allowed_values", "text", "Its values and their labels, where they are fixed"),
    CodebookEntry(
        "wording", "text", "Whether a questionnaire had own, adapted or published wording, and its source"
    ),
)
_FIELD_TYPES: dict[ColumnType, dict[str, object]] = {
    "text": {"type": "string"},
    "integer": {"type": "integer"},
    "number": {"type": "number"},
    "yes/no": {"type": "boolean", "trueValues": ["1"], "falseValues": ["0"]},
    "time": {"type": "datetime"},
    "json": {"type": "object"},
}
_TO_PARTICIPANTS = {
    "fields": ["participant"],
    "reference": {"resource": "participants", "fields": ["participant"]},
}


def rows(layouts: Sequence[Layout]) -> Iterator[tuple[str, ...]]:
    """The rows of codebook.csv, which also describes its own columns."""
    for layout in layouts:
        yield from ((layout.table.file, *entry) for entry in layout.entries)
    yield from ((FILE, *entry) for entry in ENTRIES)


def data_package(
    name: str, title: str, layouts: Sequence[Layout], files: Collection[str]
) -> dict[str, object]:
    """The content of datapackage.json, for the files that were written.

    It follows version 1 of the Tabular Data Package specification, which R's and Python's readers share.
    """
    resources = []
    for layout in layouts:
        table = layout.table
        resources.append(_resource(table.file, table.about, layout.entries, table.key, files))
    resources.append(_resource(FILE, ABOUT, ENTRIES, ("file", "column"), files))
    return {
        "profile": "tabular-data-package",
        "name": name,
        "title": title,
        "resources": [resource for resource in resources if resource["path"] in files],
    }


def _resource(
    file: str, about: str, entries: Sequence[CodebookEntry], key: Sequence[str], files: Collection[str]
) -> dict[str, object]:
    fields = [
        {"name": entry.column, **_FIELD_TYPES[entry.type], "description": entry.description}
        for entry in entries
    ]
    schema: dict[str, object] = {"fields": fields, "missingValues": [""]}
    if key:
        schema["primaryKey"] = key
    if entries[0].column == "participant" and file != "participants.csv" and "participants.csv" in files:
        schema["foreignKeys"] = [_TO_PARTICIPANTS]
    return {
        "profile": "tabular-data-resource",
        "name": file.removesuffix(".csv"),
        "path": file,
        "description": about,
        "format": "csv",
        "mediatype": "text/csv",
        "encoding": "utf-8",
        # Left to guess, a reader could take the commas and quotes of people's text for the file's own.
        "dialect": {"delimiter": ",", "quoteChar": '"', "doubleQuote": True, "skipInitialSpace": False},
        "schema": schema,
    }

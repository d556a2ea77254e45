"""Writes an export: the tables in one pass over the participants, then the codebook and the manifest."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import repeat
from pathlib import Path
from typing import Any

from app.domain.media.formats import EXPORT_FOLDER, is_stored_name
from app.domain.tables.manifest import CORRECTIONS, MANIFEST, UNFINISHED
from app.export import atif, codebook, editable
from app.export.layout import TABLES, Layout
from app.export.records import Record
from app.table_files import csv_file, write_csv

FORMAT = 1
DATA_PACKAGE = "datapackage.json"
CSV_FILES = {table.file: table.about for table in TABLES} | {codebook.FILE: codebook.ABOUT}

# What gets a column's value, and whether it takes the participant's record in place of the row.
_Getter = tuple[Callable[[Any], object], bool]
_ALWAYS_EMPTY: _Getter = (lambda record: None, True)


def begin(folder: Path, layouts: Sequence[Layout]) -> None:
    """Mark the folder as unfinished, and remove what an earlier export wrote and this one may not replace."""
    folder.mkdir(parents=True, exist_ok=True)
    note = "This export was interrupted, or is still being written. Its tables may lack rows. Export again.\n"
    (folder / UNFINISHED).write_text(note, encoding="utf-8")
    editable.remove_unedited(folder)
    for name in _earlier_tables(folder) - {codebook.FILE, *(layout.table.file for layout in layouts)}:
        (folder / name).unlink(missing_ok=True)
    for name in (MANIFEST, DATA_PACKAGE):
        (folder / name).unlink(missing_ok=True)
    for earlier in list(folder.glob("study-version-*.yaml")):
        earlier.unlink()
    for earlier in list((folder / EXPORT_FOLDER).glob("*")):
        if is_stored_name(earlier.name):
            earlier.unlink()
    for earlier in list((folder / atif.FOLDER).glob(atif.PATTERN)):
        earlier.unlink()


def _earlier_tables(folder: Path) -> set[str]:
    """Those that the folder's manifest or codebook names. Any other file may be someone's own."""
    names = set(editable.listed_files(folder))
    if (file := folder / codebook.FILE).is_file():
        lines = file.read_text(encoding="utf-8", errors="replace").splitlines()
        names.update(line.partition(",")[0] for line in lines)
    return names & CSV_FILES.keys()


def write_media(folder: Path, stored_name: str, content: Iterable[bytes]) -> str:
    """Write a picture, audio or video file. Gives its name in the manifest."""
    (folder / EXPORT_FOLDER).mkdir(exist_ok=True)
    with (folder / EXPORT_FOLDER / stored_name).open("wb") as file:
        file.writelines(content)
    return f"{EXPORT_FOLDER}/{stored_name}"


def with_trajectories_written(
    folder: Path, records: Iterable[Record], share: bool, names: list[str]
) -> Iterator[Record]:
    """Hands the records on, after writing each one's trials as ATIF and adding those files to `names`."""
    (folder / atif.FOLDER).mkdir(exist_ok=True)
    for record in records:
        for name, trajectory in atif.trajectories(record, share):
            (folder / name).write_text(json.dumps(trajectory, indent=2, ensure_ascii=False), encoding="utf-8")
            names.append(name)
        yield record


def write_tables(
    folder: Path, layouts: Sequence[Layout], records: Iterable[Record], wanted: Collection[str]
) -> Counter[str]:
    """Write the wanted files, and count their rows."""
    counts = Counter(dict.fromkeys(wanted, 0))
    with ExitStack() as stack:
        outputs = []
        for layout in layouts:
            if layout.table.file in wanted:
                writer = stack.enter_context(csv_file(folder / layout.table.file, layout.columns))
                outputs.append((layout.table.file, _TableRows(layout), writer))
        for record in records:
            for file, table_rows, writer in outputs:
                values = table_rows.of(record)
                writer.write_rows(values)
                counts[file] += len(values)
    if codebook.FILE in wanted:
        rows = list(codebook.rows(layouts))
        write_csv(folder / codebook.FILE, [entry.column for entry in codebook.ENTRIES], rows)
        counts[codebook.FILE] = len(rows)
    return counts


class _TableRows:
    """Turns records into the rows of one table. A row that several participants share comes only once."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._getters_by_version: dict[str, list[_Getter]] = {}
        self._shared_rows_seen: set[Hashable] = set()

    def of(self, record: Record) -> list[Sequence[object]]:
        table = self._layout.table
        getters = self._getters(record.version)
        rows = list(table.rows(record))
        if table.once:
            rows = [row for row in rows if self._is_new(table.once(row))]
        if len(rows) > len(getters):
            # A long and narrow table, like that of events, is filled more quickly column by column.
            columns = [
                repeat(get(record), len(rows)) if is_of_record else map(get, rows)
                for get, is_of_record in getters
            ]
            return list(zip(*columns, strict=True))
        return [[get(record if is_of_record else row) for get, is_of_record in getters] for row in rows]

    def _is_new(self, key: Hashable) -> bool:
        is_new = key not in self._shared_rows_seen
        self._shared_rows_seen.add(key)
        return is_new

    def _getters(self, version: str) -> list[_Getter]:
        """For each column, what gets its value in this version, which may lack the column."""
        if version not in self._getters_by_version:
            placed = [history.get(version) for history in self._layout.columns.values()]
            self._getters_by_version[version] = [
                (one.column.get, one.is_of_record) if one else _ALWAYS_EMPTY for one in placed
            ]
        return self._getters_by_version[version]


def write_json(file: Path, data: Mapping[str, object]) -> None:
    """Write a JSON file that appears at once, so that an interrupted export cannot pass for whole."""
    unfinished = file.with_suffix(".part")
    unfinished.write_text(json.dumps(data, indent=2), encoding="utf-8")
    unfinished.replace(file)


def finish(folder: Path, files: Mapping[str, int | None], about: Mapping[str, object]) -> None:
    """Write the manifest, and only then take away the mark."""
    listed = {name: {"rows": rows, "sha256": editable.digest(folder / name)} for name, rows in files.items()}
    write_json(folder / MANIFEST, {"format": FORMAT, "corrections": CORRECTIONS, **about, "files": listed})
    (folder / UNFINISHED).unlink(missing_ok=True)

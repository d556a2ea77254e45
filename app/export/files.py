"""Writes an export: the tables in one pass over the participants, then the codebook and the manifest."""

import csv
import hashlib
import json
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from app.domain.tables.formatting import cell
from app.domain.tables.manifest import CORRECTIONS, MANIFEST, UNFINISHED
from app.export import codebook
from app.export.layout import TABLES, Layout
from app.export.records import Record

FORMAT = 1
DATA_PACKAGE = "datapackage.json"
CSV_FILES = {table.file: table.about for table in TABLES} | {codebook.FILE: codebook.ABOUT}


def begin(folder: Path) -> None:
    """Mark the folder as unfinished, and remove what an earlier export wrote and this one may not replace."""
    folder.mkdir(parents=True, exist_ok=True)
    note = "This export was interrupted, or is still being written. Its tables may lack rows. Export again.\n"
    (folder / UNFINISHED).write_text(note, encoding="utf-8")
    for name in (MANIFEST, DATA_PACKAGE):
        (folder / name).unlink(missing_ok=True)
    for earlier in list(folder.glob("study-version-*.yaml")):
        earlier.unlink()


def write_tables(
    folder: Path, layouts: Sequence[Layout], records: Iterable[Record], wanted: Collection[str]
) -> Counter[str]:
    """Write the wanted files, and count their rows."""
    counts = Counter(dict.fromkeys(wanted, 0))
    written: set[Hashable] = set()
    getters: dict[tuple[str, str], list[Callable[[Record, Any], object] | None]] = {}
    with ExitStack() as stack:

        def start(file: str, header: Iterable[str]) -> Callable[[Iterable[object]], None]:
            writer = csv.writer(
                stack.enter_context((folder / file).open("w", encoding="utf-8-sig", newline=""))
            )
            writer.writerow(header)

            def write(values: Iterable[object]) -> None:
                # Most values are whole numbers, which need no spelling out.
                writer.writerow([value if type(value) is int else cell(value) for value in values])
                counts[file] += 1

            return write

        outputs = [
            (table, columns.values(), start(table.file, columns))
            for table, columns in layouts
            if table.file in wanted
        ]
        for who in records:
            for table, histories, write in outputs:
                if (known := getters.get((table.file, who.version))) is None:
                    known = [each[who.version].get if who.version in each else None for each in histories]
                    getters[table.file, who.version] = known
                for row in table.rows(who):
                    if table.once:
                        if (key := (table.file, table.once(row))) in written:
                            continue
                        written.add(key)
                    write([get and get(who, row) for get in known])
        if codebook.FILE in wanted:
            write = start(codebook.FILE, (entry.column for entry in codebook.ENTRIES))
            for row in codebook.rows(layouts):
                write(row)
    return counts


def write_json(file: Path, data: Mapping[str, object]) -> None:
    """The file appears at once, so that an interrupted export cannot pass for whole."""
    unfinished = file.with_suffix(".part")
    unfinished.write_text(json.dumps(data, indent=2), encoding="utf-8")
    unfinished.replace(file)


def finish(folder: Path, files: Mapping[str, int | None], about: Mapping[str, object]) -> None:
    """Write the manifest, and only then take away the mark."""
    listed = {}
    for name, rows in files.items():
        with (folder / name).open("rb") as file:
            listed[name] = {"rows": rows, "sha256": hashlib.file_digest(file, "sha256").hexdigest()}
    write_json(folder / MANIFEST, {"format": FORMAT, "corrections": CORRECTIONS, **about, "files": listed})
    (folder / UNFINISHED).unlink(missing_ok=True)

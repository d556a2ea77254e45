"""Writes an export: the tables in one pass over the participants, then the codebook and the manifest."""

import csv
import hashlib
import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from app.domain.study import Study
from app.export import actions, logs, pages, participants, ratings, trials
from app.export.cells import cell
from app.export.columns import Column, Table
from app.export.records import Record

FORMAT = 1
TABLES: tuple[Table[Any], ...] = (
    participants.TABLE,
    trials.TABLE,
    actions.TABLE,
    pages.TABLE,
    ratings.TABLE,
    logs.EVENTS,
    logs.LLM_CALLS,
)
CODEBOOK = "codebook.csv"
MANIFEST = "manifest.json"
CSV_FILES = {table.file: table.about for table in TABLES} | {CODEBOOK: "A row per column"}


def clashing_column(study: Study) -> str | None:
    """A name that two columns of one table would share."""
    for table in TABLES:
        name, count = Counter(column.name for column in table.columns(study)).most_common(1)[0]
        if count > 1:
            return f"{table.file} would have two columns named {name}"
    return None


def write_tables(
    folder: Path,
    versions: Mapping[str, Study],
    records: Iterable[Record],
    wanted: Collection[str] = CSV_FILES,
    demographics: Sequence[str] = (),
) -> Counter[str]:
    """Write the wanted files, and count their rows. Columns are the union over `versions`, oldest first."""
    tables = (participants.with_demographics(demographics), *TABLES[1:])
    counts = Counter(dict.fromkeys(wanted, 0))
    with ExitStack() as stack:

        def start(file: str, header: Iterable[str]) -> Callable[[Iterable[object]], None]:
            writer = csv.writer(
                stack.enter_context((folder / file).open("w", encoding="utf-8-sig", newline=""))
            )
            writer.writerow(header)

            def write(values: Iterable[object]) -> None:
                writer.writerow(map(cell, values))
                counts[file] += 1

            return write

        outputs = []
        for table in tables:
            if table.file in wanted:
                columns = _by_name(table, versions)
                outputs.append((table, columns.values(), start(table.file, columns)))
        for who in records:
            for table, histories, write in outputs:
                known = [history.get(who.version) for history in histories]
                for row in table.rows(who):
                    write(column and column.get(who, row) for column in known)
        if CODEBOOK in wanted:
            write = start(CODEBOOK, ("file", "column", "type", "description", "allowed_values", "wording"))
            for table in tables:
                for name, history in _by_name(table, versions).items():
                    details = (_across(history, each) for each in ("description", "allowed", "wording"))
                    write((table.file, name, next(iter(history.values())).type, *details))
    return counts


def write_manifest(folder: Path, files: Mapping[str, int | None], about: Mapping[str, object]) -> None:
    """The manifest appears last and at once, so that an interrupted export cannot pass for whole."""
    listed = {}
    for name, rows in files.items():
        with (folder / name).open("rb") as file:
            listed[name] = {"rows": rows, "sha256": hashlib.file_digest(file, "sha256").hexdigest()}
    unfinished = folder / f"{MANIFEST}.part"
    unfinished.write_text(
        json.dumps({"format": FORMAT, **about, "files": listed}, indent=2), encoding="utf-8"
    )
    unfinished.replace(folder / MANIFEST)


def _by_name(table: Table[Any], versions: Mapping[str, Study]) -> dict[str, dict[str, Column[Any]]]:
    """Each column in each version that has it, newest first."""
    columns: dict[str, dict[str, Column[Any]]] = {}
    for number in reversed(list(versions)):
        for column in table.columns(versions[number]):
            columns.setdefault(column.name, {})[number] = column
    return columns


def _across(history: Mapping[str, Column[Any]], detail: str) -> str:
    """A detail of a column, told by version if it changed."""
    told = {number: getattr(history[number], detail) for number in reversed(list(history))}
    if len(set(told.values())) == 1:
        return str(next(iter(told.values())))
    return " | ".join(f"version {number}: {text}" for number, text in told.items())

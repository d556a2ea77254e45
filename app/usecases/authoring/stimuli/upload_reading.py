"""Reads what a researcher uploads or pastes as stimuli. The content tells recorded runs from tables."""

import io
import posixpath
from collections.abc import Sequence
from typing import NamedTuple

import filetype

from app.domain.base import Refused
from app.domain.media.names import Names, leads_outside, tidied
from app.domain.stimuli.stimulus import Stimulus
from app.table_files import read_table
from app.usecases.authoring.media.intake import Supplied
from app.usecases.authoring.media.zip_reading import files_in_zip, is_zip
from app.usecases.authoring.runs import looks_like_runs, read_runs
from app.usecases.authoring.runs.pictures import stored_picture_name
from app.usecases.authoring.runs.reading import RUN_ENDINGS
from app.usecases.authoring.stimuli.naming import with_free_ids
from app.usecases.authoring.stimuli.tables import read_stimuli

# What a message calls pasted text, where it would name a file.
PASTED = "The text"
MAX_TABLES = 20
_TABLE_ENDINGS = (".csv", ".tsv", ".xlsx")


class ReadUpload(NamedTuple):
    stimuli: Sequence[Stimulus]
    # By their names among a study's media. They are not stored yet.
    pictures: dict[str, Supplied]
    # The names of the fields of runs that were not read.
    unread: Sequence[str] = ()
    # Sentences for the researcher.
    notes: Sequence[str] = ()
    # Where runs name the pictures that are missing, and why each is.
    missing: Sequence[str] = ()


def read_pasted(text: str, files: Sequence[Supplied]) -> ReadUpload:
    """Pasted text counts as one more file, so that pictures can come with it."""
    return read_files([_held(PASTED, text.encode("utf-8-sig")), *files])


def read_files(files: Sequence[Supplied]) -> ReadUpload:
    """Files of runs or tables, with their pictures. Any of them may come in a ZIP file."""
    held, tables, others = [], [], []
    has_runs = False
    for file in sorted(files, key=lambda file: file.label):
        content = file.read()
        entries = _entries_in(file.label, content)
        # The reader of runs tells a ZIP file by its name.
        is_misnamed = entries is not None and not _ends_in(file, ".zip")
        held.append(_held(f"{file.label}.zip" if is_misnamed else file.label, content))
        if entries is not None:
            has_runs |= any(_ends_in(entry, *RUN_ENDINGS) for entry in entries)
            tables += [entry for entry in entries if _ends_in(entry, *_TABLE_ENDINGS)]
            others += [entry for entry in entries if not _ends_in(entry, *_TABLE_ENDINGS)]
        elif looks_like_runs(content):
            has_runs = True
        elif content.startswith(b"%PDF-"):
            raise Refused(f"{file.label} is a PDF. Upload runs as JSON, or a table as CSV or .xlsx.")
        # A table that begins with “BMI” has a bitmap's first bytes.
        elif filetype.is_image(content) and not _ends_in(file, *_TABLE_ENDINGS):
            others.append(held[-1])
        elif _ends_in(file, *RUN_ENDINGS):
            has_runs = True
        else:
            tables.append(held[-1])
    if has_runs:
        read = _runs(held)
        passed_over = [f"{table.label} was not read. Upload tables apart from runs." for table in tables]
        return read._replace(notes=[*passed_over, *read.notes])
    if not tables:
        raise Refused(
            f"{files[0].label}: there is no file of runs (.json, .jsonl) and no table (.csv, .tsv, .xlsx) in"
            " this upload. Pictures alone are uploaded under Pictures and media."
        )
    return _tables(tables, others)


def holds_stimuli(file: Supplied) -> bool:
    """Whether a file is meant as stimuli, where it could also be a study file or a study's ZIP file."""
    content = file.read()
    try:
        entries = _entries_in(file.label, content)
    except Refused:
        # The reader of studies says what is wrong with it.
        return False
    if entries is not None:
        has_stimuli = any(_ends_in(entry, *RUN_ENDINGS, *_TABLE_ENDINGS) for entry in entries)
        return has_stimuli and not any(_ends_in(entry, ".yaml", ".yml") for entry in entries)
    # JSON is YAML too, so a study file may be written in it.
    is_study = content.lstrip().startswith(b"{") and (b'"consent"' in content or b'"based_on"' in content)
    return _ends_in(file, *_TABLE_ENDINGS) or (looks_like_runs(content) and not is_study)


def _ends_in(file: Supplied, *endings: str) -> bool:
    return file.label.lower().endswith(endings)


def _held(label: str, content: bytes) -> Supplied:
    return Supplied(label, len(content), lambda: content)


def _entries_in(label: str, content: bytes) -> list[Supplied] | None:
    """The files in a ZIP file, or None for any other file. A workbook is a ZIP file only inside."""
    if not is_zip(io.BytesIO(content)) or label.lower().endswith((".xlsx", ".ods")):
        return None
    try:
        entries = files_in_zip(io.BytesIO(content))
    except Refused as refusal:
        raise Refused(f"{label}: {refusal}") from None
    if any(entry.label == "[Content_Types].xml" for entry in entries):
        return None
    # Excel keeps a hidden file beside a workbook that is open.
    shown = [entry for entry in entries if not posixpath.basename(entry.label).startswith("~$")]
    return sorted(shown, key=lambda entry: entry.label)


def _runs(files: Sequence[Supplied]) -> ReadUpload:
    read = read_runs(files)
    notes = [*read.left_out, *read.notes]
    return ReadUpload(read.stimuli, read.pictures, read.unread, notes, read.missing_pictures)


def _tables(tables: Sequence[Supplied], others: Sequence[Supplied]) -> ReadUpload:
    if len(tables) > MAX_TABLES:
        raise Refused(f"One upload can have {MAX_TABLES} tables, and this has {len(tables):,}.")
    beside = _Beside(others)
    stimuli: list[Stimulus] = []
    pictures: dict[str, Supplied] = {}
    notes: list[str] = []
    for file in tables:
        taken = {stimulus.id for stimulus in stimuli}
        read = read_stimuli(file.label, read_table(file.label, io.BytesIO(file.read())), taken)
        stimuli += with_free_ids(read.stimuli, taken)
        if again := [stimulus.id for stimulus in read.stimuli if stimulus.id in taken]:
            notes.append(f"{file.label}: ids that another table has too, such as {again[0]}, got a number.")
        notes += read.notes
        for name in {picture.file for stimulus in read.stimuli for _, picture in stimulus.pictures()}:
            found = beside.find(name, file.label)
            if found and pictures.setdefault(name, found).label != found.label:
                raise Refused(f"“{name}” could be {pictures[name].label} or {found.label}. Rename one.")
    for picture in pictures.values():
        stored_picture_name(picture)
    used = {picture.label for picture in pictures.values()}
    if unused := [file.label for file in others if file.label not in used]:
        more = f" and {len(unused) - 5} more" if len(unused) > 5 else ""
        notes.append(f"No row names these files, so they are left out: {', '.join(unused[:5])}{more}.")
    return ReadUpload(stimuli, pictures, notes=notes)


class _Beside:
    """The files that came with the tables."""

    def __init__(self, files: Sequence[Supplied]) -> None:
        self._files: dict[str, Supplied] = {}
        for file in files:
            if self._files.setdefault(tidied(file.label), file) is not file:
                raise Refused(f"Two of these files are called {file.label}. Rename one.")
        self._paths = Names(self._files)
        self._taken_for: dict[str, str] = {}

    def find(self, name: str, table: str) -> Supplied | None:
        """The file at this path from the table. A browser sends no folders, so its name alone will do."""
        if leads_outside(name):
            return None
        if path := self._paths.find(posixpath.join(posixpath.dirname(table), name)):
            return self._files[path]
        own_name = posixpath.basename(name).casefold()
        paths = [path for path in self._files if posixpath.basename(path).casefold() == own_name]
        if not paths:
            return None
        if len(paths) > 1:
            raise Refused(f"{table}: “{name}” could be {paths[0]} or {paths[1]}. Give its folder too.")
        earlier = self._taken_for.setdefault(paths[0], name)
        if earlier.casefold() != name.casefold():
            raise Refused(
                f"{table}: {paths[0]} could be {earlier} or {name}."
                " Put the files into a ZIP file, with their folders."
            )
        return self._files[paths[0]]

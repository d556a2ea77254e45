"""`stimuli:` in a study file: stimuli that are written out, and the names of tables and files of runs."""

import logging
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from app.domain.base import Refused
from app.domain.faults import FaultAt, Location
from app.domain.stimuli.stimulus import MAX_STIMULI, Stimulus
from app.domain.tables.records import listing
from app.table_files import read_table
from app.usecases.authoring.documents import Document
from app.usecases.authoring.media.folders import StudyFolder
from app.usecases.authoring.media.intake import Supplied
from app.usecases.authoring.runs import looks_like_runs, read_runs_from
from app.usecases.authoring.stimuli.examples import EXAMPLES
from app.usecases.authoring.stimuli.picking import FileEntry
from app.usecases.authoring.stimuli.tables import read_stimuli

# Stands for the draft's stimuli in the builder's YAML, where they would be too long to edit.
UNCHANGED = "unchanged"
MAX_FILES = 500
_BUILT_IN = {file.stem: file for file in EXAMPLES.values()}
_HEAD_BYTES = 4096
_LOG = logging.getLogger("planlab")


def put_in_unchanged(document: Document, stimuli: Sequence[Stimulus]) -> None:
    given = document.data.get("stimuli")
    entries = given if isinstance(given, list) else [given]
    if UNCHANGED in entries:
        document.data["stimuli"] = [tuple(stimuli) if entry == UNCHANGED else entry for entry in entries]


def fill_in_stimuli(document: Document, folder: StudyFolder | None) -> None:
    """Puts each file's stimuli in the place of its name. The folder gets the pictures that runs bring."""
    given = document.data.get("stimuli")
    if given is None:
        document.data.pop("stimuli", None)
        return
    is_list = isinstance(given, list)
    entries = given if is_list else [given]
    files = sum(not _is_written_out(entry) for entry in entries)
    if files > MAX_FILES:
        raise document.fault(("stimuli",), f"a study can name at most {MAX_FILES} files of stimuli")
    taken = {str(entry.get("id")) for entry in entries if _is_written_out(entry)}
    filled: list[Any] = []
    origins: list[Location] = []
    for index, entry in enumerate(entries):
        location = ("stimuli", index) if is_list else ("stimuli",)
        if _is_written_out(entry):
            own = [entry]
        else:
            own = (
                list(entry)
                if isinstance(entry, tuple)
                else _of_file(document, location, entry, folder, taken)
            )
            taken |= {stimulus.id for stimulus in own}
        filled += own
        origins += [location] * len(own)
        if len(filled) > MAX_STIMULI:
            raise document.fault(location, f"a study has at most {MAX_STIMULI:,} stimuli")
    if files:
        document.data["stimuli"] = filled
        _move_lines(document, origins)


def _is_written_out(entry: Any) -> bool:
    return isinstance(entry, dict) and "file" not in entry


def _of_file(
    document: Document, location: Location, given: Any, folder: StudyFolder | None, taken: Collection[str]
) -> list[Stimulus]:
    entry = document.validate_at(location, FileEntry, {"file": given} if isinstance(given, str) else given)
    try:
        # The ids by which stimuli are picked must not depend on what else the study has.
        return list(entry.chosen_from(_read(entry.file, folder, () if entry.pick else taken)))
    except FaultAt as fault:
        raise document.fault((*location, *fault.location), str(fault)) from None
    except Refused as refusal:
        raise document.fault(location, str(refusal)) from None


def _read(name: str, folder: StudyFolder | None, taken: Collection[str]) -> Sequence[Stimulus]:
    file = _locate(name, folder)
    with file.open("rb") as opened:
        if not looks_like_runs(opened.read(_HEAD_BYTES)):
            opened.seek(0)
            table = read_stimuli(name, read_table(name, opened), taken)
            _tell(name, table.notes)
            return table.stimuli
    runs = read_runs_from(Supplied(name, file.stat().st_size, file.read_bytes), folder, name, taken)
    if folder:
        folder.brought |= runs.pictures
    if runs.unread:
        _tell(name, [f"Left unread: {listing(runs.unread)}."])
    for sentence in (*runs.notes, *runs.left_out, *runs.missing_pictures):
        _LOG.warning(sentence)
    return runs.stimuli


def _tell(name: str, notes: Sequence[str]) -> None:
    for note in notes:
        _LOG.warning(f"{name}: {note}")


def _locate(name: str, folder: StudyFolder | None) -> Path:
    if name.lower() in _BUILT_IN:
        return _BUILT_IN[name.lower()]
    if name == UNCHANGED:
        raise Refused(
            f"“{UNCHANGED}” means something only in the builder's YAML. Download the whole file there"
        )
    if folder is not None and (folder / name).is_file():
        return folder / name
    raise Refused(
        f"there is no file “{name}” beside the study file. In the builder, upload it under Stimuli to judge,"
        " or put both into a ZIP file"
    )


def _move_lines(document: Document, origins: Sequence[Location]) -> None:
    """Gives each stimulus the lines of the entry that it came from."""
    inside: dict[Location, dict[Location, int]] = {}
    for location in [at for at in document.lines if len(at) > 1 and at[0] == "stimuli"]:
        inside.setdefault(location[:2], {})[location[2:]] = document.lines.pop(location)
    for index, origin in enumerate(origins):
        is_from_a_file = isinstance(document.data["stimuli"][index], Stimulus)
        for rest, line in inside.get(origin, {}).items():
            if not rest or not is_from_a_file:
                document.lines["stimuli", index, *rest] = line

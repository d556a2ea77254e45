"""Loads a study together with its media, from a file on the disk, an upload or a ZIP file."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from app.domain.base import Refused
from app.domain.media import Media
from app.domain.media.formats import EXPORT_FOLDER
from app.domain.media.names import Names, matching
from app.domain.stimuli.stimulus import Stimulus, stored_size
from app.domain.study.definition import Study
from app.domain.study.media import missing_names
from app.paths import PRESETS
from app.storage.queries import media
from app.usecases.authoring.documents import MAX_STUDY_FILE_BYTES, read_study_document
from app.usecases.authoring.media.checking import check_count, check_file_size
from app.usecases.authoring.media.folders import DiskFolder, StudyFolder
from app.usecases.authoring.media.intake import Intake, Supplied
from app.usecases.authoring.media.zip_reading import ZipFolder, is_zip
from app.usecases.authoring.stimuli.entries import UNCHANGED, put_in_unchanged
from app.usecases.authoring.study_files import is_as_exported, load_study, study_file, study_from
from app.usecases.authoring.yaml_writing import fields_as_yaml, to_yaml

_MOST_EDITED_BYTES = 100_000
_UNQUOTED_ACCENT = re.compile(r"^accent:[ \t]+(#[0-9A-Fa-f]{3,6})\b", re.MULTILINE)


def study_on_disk(intake: Intake, preset_or_file: str, earlier: Media) -> Study:
    """A preset, or the study in a YAML or ZIP file.

    `earlier` are the files of the draft that it replaces. It keeps those that it uses and does not bring.
    """
    file = study_file(preset_or_file)
    folder = DiskFolder(file.parent)
    with file.open("rb") as opened:
        if is_zip(opened):
            return _study_in_zip(intake, str(file), opened, earlier)
        if not is_as_exported(file):
            return _study_in(intake, str(file), opened.read(MAX_STUDY_FILE_BYTES + 1), folder, earlier)
    return _with_media(intake, load_study(preset_or_file, intake.installation.worlds), folder, earlier)


def preset_with_media(intake: Intake, name: str) -> Study:
    """A preset, with the files that lie beside it. Its name is never taken for a path."""
    study = load_study(name, intake.installation.worlds, None)
    return _with_media(intake, study, DiskFolder(study_file(name).parent), {})


def uploaded_study(intake: Intake, name: str, file: IO[bytes], earlier: Media) -> Study:
    """The study in a ZIP file, or in a YAML file that comes alone."""
    if is_zip(file):
        return _study_in_zip(intake, name, file, earlier)
    return _study_in(intake, name, file.read(MAX_STUDY_FILE_BYTES + 1), None, earlier)


def yaml_to_edit(draft: Study) -> str:
    """The draft as text for a form. A word stands for stimuli that are too long for that."""
    if stored_size(draft.stimuli) <= _MOST_EDITED_BYTES:
        return to_yaml(draft)
    text = fields_as_yaml(draft.model_dump(mode="json", exclude={"stimuli"}) | {"stimuli": UNCHANGED})
    return f"# The stimuli are too long to show here. “stimuli: {UNCHANGED}” keeps them as they are.\n{text}"


def pasted_study(
    intake: Intake, name: str, text: str, earlier: Media, stimuli: Sequence[Stimulus] = ()
) -> Study:
    """`stimuli` are those of the draft that it replaces."""
    return _study_in(intake, name, text, None, earlier, stimuli)


def _study_in_zip(intake: Intake, name: str, file: IO[bytes], earlier: Media) -> Study:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            folder = ZipFolder(file, Path(scratch))
        except Refused as refusal:
            raise Refused(f"{name}: {refusal}") from None
        try:
            return _study_in(intake, folder.study_file, folder.text_of(folder.study_file), folder, earlier)
        except Refused as refusal:
            raise Refused(f"{name}: {folder.with_own_names(str(refusal))}") from None


def _study_in(
    intake: Intake,
    name: str,
    content: bytes | str,
    folder: StudyFolder | None,
    earlier: Media,
    stimuli: Sequence[Stimulus] = (),
) -> Study:
    document = read_study_document(name, content)
    if stimuli:
        put_in_unchanged(document, stimuli)
    text = content if isinstance(content, str) else content.decode(errors="replace")
    if unquoted := _UNQUOTED_ACCENT.search(text):
        raise document.fault(("accent",), f'# begins a comment, so put quotes around it: "{unquoted[1]}"')
    may_use_a_preset = document.data.get("based_on") or document.data.get("stimuli")
    base = DiskFolder(PRESETS / "studies") if may_use_a_preset else None
    study = study_from(document, intake.installation.worlds, folder)
    return _with_media(intake, study, folder, earlier, base)


def _with_media(
    intake: Intake, study: Study, folder: StudyFolder | None, earlier: Media, base: StudyFolder | None = None
) -> Study:
    """The study with the files that it lists or uses, as far as they are to be had.

    A file in the folder counts before one that is stored, so that an author can replace it there.
    `base` is the folder of the preset that it is based on, and counts last.
    """
    with intake.installation.db.read() as db:
        stored = media.named(db, set(study.media.values()))
    supplied: dict[str, Supplied] = {}
    kept: Media = {}
    earlier_names = Names(earlier)
    for name in [*study.media, *missing_names(study)]:
        listed = study.media.get(name)
        if folder and (file := _file_in(folder, name, listed)):
            if not _is_other_spelling(name, file, supplied):
                supplied[name] = file
                check_count(len(supplied))
        elif listed and listed in stored:
            kept[name] = listed
        elif earlier_name := earlier_names.find(name):
            kept[earlier_name] = earlier[earlier_name]
        elif base and (file := _file_in(base, name, None)):
            supplied[name] = file
    return study.but(media=dict(sorted((kept | intake.store(supplied, beside=kept)).items())))


def _file_in(folder: StudyFolder, name: str, listed: str | None) -> Supplied | None:
    """A file under its own name, or else where an export has it."""
    if name in folder.brought:
        return folder.brought[name]
    found = folder.media_files(name)
    if not found and listed:
        found = folder.media_files(f"{EXPORT_FOLDER}/{listed}")
    for file in found:
        check_file_size(file.label, file.size)
    for other in found[1:]:
        if other.read() != found[0].read():
            raise Refused(f"“{name}” could be {found[0].label} or {other.label}, which differ. Rename one.")
    return found[0] if found else None


def _is_other_spelling(name: str, file: Supplied, supplied: dict[str, Supplied]) -> bool:
    known = matching(name, supplied)
    return known is not None and supplied[known].label == file.label

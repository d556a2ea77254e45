"""A study with its media as one ZIP file."""

import zipfile
from pathlib import Path
from typing import IO

from app.domain.study.definition import Study
from app.storage.queries import media, studies
from app.usecases.authoring.banks import bank_text
from app.usecases.authoring.documents import BULK_FIELDS, MAX_BYTES
from app.usecases.authoring.launch import version_of
from app.usecases.authoring.media.zip_reading import STUDY_FILE
from app.usecases.authoring.page_data import pages_in
from app.usecases.authoring.pins.travelling import with_drawn_replies
from app.usecases.authoring.yaml_writing import dump_yaml, fields_as_yaml
from app.usecases.installation import Installation, find_study

_BANK_FILE = "questions.jsonl"


def save_zip(installation: Installation, slug: str, out: Path, version: int | None) -> None:
    """Writes the ZIP file so that it appears at once, and a failure leaves an earlier one as it is."""
    out.parent.mkdir(parents=True, exist_ok=True)
    unfinished = out.with_name(f"{out.name}.part")
    try:
        with unfinished.open("wb") as file:
            write_zip(installation, slug, file, version)
        unfinished.replace(out)
    finally:
        unfinished.unlink(missing_ok=True)


def write_zip(installation: Installation, slug: str, target: IO[bytes], version: int | None = None) -> None:
    """Writes the draft or a version, with each file under the name that its texts use."""
    frozen = None if version is None else version_of(installation, slug, version)
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        study = with_drawn_replies(installation, db, study_id, frozen or studies.draft(db, study_id), version)
        # Media are compressed already.
        with zipfile.ZipFile(target, "w") as archive:
            for name, text in _text_files(study).items():
                archive.writestr(name, text, zipfile.ZIP_DEFLATED)
            for name, stored in study.media.items():
                entry = zipfile.ZipInfo(name, archive.getinfo(STUDY_FILE).date_time)
                with archive.open(entry, "w") as file:
                    file.writelines(media.content(db, stored))


def _text_files(study: Study) -> dict[str, str]:
    """The study file. Where that would be too large to be read again, its parts get files of their own."""
    data, parts = study.model_dump(mode="json"), dict[str, str]()
    usual = {name: value for name, value in data.items() if name not in BULK_FIELDS}
    if len(dump_yaml(usual).encode()) <= MAX_BYTES:
        return {STUDY_FILE: fields_as_yaml(data)}

    def set_apart(part: object) -> str:
        name = f"part-{len(parts) + 1}.yaml"
        parts[name] = dump_yaml(part)
        return name

    data["tasks"] = [set_apart(task) for task in data["tasks"]]
    for page in pages_in(data):
        page |= {key: set_apart(page[key]) for key in ("task", "questionnaire") if key in page}
    if study.questions:
        data["questions"], parts[_BANK_FILE] = _BANK_FILE, bank_text(study.questions)
    return {STUDY_FILE: fields_as_yaml(data), **parts}

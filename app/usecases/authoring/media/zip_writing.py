"""A study with its media as one ZIP file."""

import zipfile
from pathlib import Path
from typing import IO

from app.storage.queries import media, studies
from app.usecases.authoring.documents import to_yaml
from app.usecases.authoring.launch import version_of
from app.usecases.authoring.media.zip_reading import STUDY_FILE
from app.usecases.installation import Installation, find_study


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
        study = frozen or studies.draft(db, find_study(db, slug).id)
        # Media are compressed already.
        with zipfile.ZipFile(target, "w") as archive:
            archive.writestr(STUDY_FILE, to_yaml(study), zipfile.ZIP_DEFLATED)
            for name, stored in study.media.items():
                entry = zipfile.ZipInfo(name, archive.getinfo(STUDY_FILE).date_time)
                with archive.open(entry, "w") as file:
                    file.writelines(media.content(db, stored))

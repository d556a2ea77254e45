"""The definition that materials are made of: a version, a draft, a file or a preset, with its hash."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.storage.queries import media, studies, tallies
from app.usecases.authoring.media.intake import Intake
from app.usecases.authoring.media.loading import study_on_disk
from app.usecases.authoring.studies import freeze, is_version
from app.usecases.authoring.study_files import study_file
from app.usecases.installation import Installation, NotFound, find_study


@dataclass(frozen=True)
class Edition:
    study: Study
    digest: str
    # The stored study's. A file or a preset has none.
    slug: str = ""
    # Only a version has these.
    number: int | None = None
    frozen_at: datetime | None = None
    # How many have begun the stored study, and how many of them under this version. Bots do not count.
    people: int = 0
    people_here: int = 0
    # The media that a file brought along, by their stored names.
    files: Mapping[str, bytes] = field(default_factory=dict)

    @property
    def standing(self) -> str:
        """What it is, and what its hash means."""
        if self.frozen_at:
            day = f"{self.frozen_at:%Y-%m-%d %H:%M}"
            return f"Version {self.number} of the study “{self.slug}”, frozen on {day} UTC."
        what = f"The draft of the study “{self.slug}”" if self.slug else "A study file"
        return (
            f"{what}, which is not frozen. The hash is the one that it would get if it were opened"
            " unchanged on this installation."
        )

    def content_of(self, installation: Installation, stored_name: str) -> bytes:
        """One of its media files. It is empty if the file is gone."""
        if stored_name in self.files:
            return self.files[stored_name]
        with installation.db.read() as db:
            return b"".join(media.content(db, stored_name)) if media.find(db, stored_name) else b""


class _KeptInMemory(Intake):
    """Checks a study file's media as any upload's, and stores none."""

    def __init__(self, installation: Installation) -> None:
        super().__init__(installation)
        self.files: dict[str, bytes] = {}

    def hold(self, name: str, content: bytes) -> None:
        self.files[name] = content


def named_edition(installation: Installation, name: str, number: int | None = None) -> Edition:
    """That of a stored study, or else of a preset or a file."""
    with installation.db.read() as db:
        is_stored = studies.find(db, name) is not None
    if is_stored:
        return stored_edition(installation, name, number)
    try:
        study_file(name)
    except Refused as refusal:
        raise NotFound(f"There is no stored study “{name}”. {refusal}") from None
    if number is not None:
        raise Refused(f"Only a stored study has versions, and “{name}” is a file or a preset.")
    intake = _KeptInMemory(installation)
    study = study_on_disk(intake, name, {})
    return Edition(study, freeze(installation, study).digest, files=intake.files)


def stored_edition(installation: Installation, slug: str, number: int | None = None) -> Edition:
    """A version, or else the draft. A draft that is the same as the latest version counts as that."""
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        versions, people = studies.released(db, study_id), tallies.people(db, study_id)
        if number is None:
            draft = studies.draft(db, study_id)
            frozen = freeze(installation, draft)
            if not (versions and is_version(installation, db, versions[-1], frozen)):
                return Edition(draft, frozen.digest, slug, people=sum(people.values()))
            number = versions[-1].number
        version = next((one for one in versions if one.number == number), None)
        if not version:
            raise NotFound(f"Study “{slug}” has no version {number}.")
        here = sum(count for where, count in people.items() if where.version_id == version.id)
        study = installation.version(db, version.id)
        return Edition(study, version.digest, slug, number, version.created_at, sum(people.values()), here)


def stored_editions(installation: Installation, slug: str) -> list[tuple[int | None, str]]:
    """The number and the hash of each, the newest first. A draft that differs has no number."""
    newest = stored_edition(installation, slug)
    with installation.db.read() as db:
        versions = [(one.number, one.digest) for one in studies.released(db, find_study(db, slug).id)]
    if newest.number is None:
        versions.append((None, newest.digest))
    return versions[::-1]

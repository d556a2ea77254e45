"""The list of studies, and each one's status and counts."""

from typing import NamedTuple

from sqlalchemy import Connection

from app.domain.study.definition import Study
from app.storage.queries import studies, tallies
from app.usecases.installation import Installation, find_study


class Overview(NamedTuple):
    """A study and its participants.

    `study` is the version that newcomers get, and `version` its number. Before the first, they are the draft
    and 0.
    """

    row: studies.StudyRow
    study: Study
    version: int
    people: dict[tallies.Whereabouts, int]

    def count_of(self, cell: str | None = None, status: str | None = None) -> int:
        """How many participants there are, of this cell and with this status if either is given."""
        return sum(
            count
            for where, count in self.people.items()
            if cell in (None, where.cell) and status in (None, where.status)
        )

    @property
    def cells(self) -> list[str]:
        """The cells to show: those in use, and any that is now left out but has had participants."""
        used = {where.cell for where in self.people}
        return [cell for cell in self.study.grid if cell in self.study.cells or cell in used]


def overviews(installation: Installation) -> list[Overview]:
    with installation.db.read() as db:
        return [overview_in(installation, db, row) for row in studies.every(db)]


def overview(installation: Installation, slug: str, kind: str = "participant") -> Overview:
    with installation.db.read() as db:
        return overview_in(installation, db, find_study(db, slug), kind)


def all_slugs(installation: Installation) -> list[str]:
    with installation.db.read() as db:
        return [row.slug for row in studies.every(db)]


def open_demo_slugs(installation: Installation) -> list[str]:
    with installation.db.read() as db:
        return [row.slug for row in studies.every(db) if row.demo and row.status == "open"]


def overview_in(
    installation: Installation, db: Connection, row: studies.StudyRow, kind: str = "participant"
) -> Overview:
    released = studies.released(db, row.id)
    study = installation.version(db, released[-1].id) if released else studies.draft(db, row.id)
    return Overview(row, study, len(released), tallies.people(db, row.id, kind))

"""The list of studies, and each one's status and counts."""

import re
from typing import NamedTuple

from sqlalchemy import Connection

from app.domain.languages.english import capitalized
from app.domain.study.definition import Study
from app.domain.study.labels import cell_label
from app.storage.queries import studies, tallies
from app.usecases.installation import Installation, find_study

_PAGE_NAME = re.compile(r"(?P<block>block [0-9]+: )?(?P<page>.*?)(?P<note> \([^()]*\))?", re.DOTALL)
_PIPE = re.compile(r"\$\{[^{}]*\}")


class Overview(NamedTuple):
    """A study and its participants.

    `study` is the version that newcomers get, and `version` its number. Before the first, they are the draft
    and 0.
    """

    row: studies.StudyRow
    study: Study
    version: int
    people: dict[tallies.Whereabouts, int]

    @property
    def started(self) -> int:
        return sum(self.people.values())

    @property
    def cells(self) -> list[str]:
        """The cells to show: those in use, and any that is now left out but has had participants."""
        used = {where.cell for where in self.people}
        return [cell for cell in self.study.grid if cell in self.study.cells or cell in used]

    def cell_label(self, cell: str) -> str:
        return cell_label(self.study.factors, self.study.grid[cell])

    def page_label(self, name: str) -> str:
        """A page's stored name, with a questionnaire's title for its id and without pipes."""
        titles = {one.id: one.title for one in self.study.all_questionnaires}
        found = _PAGE_NAME.fullmatch(name)
        assert found
        label = f"{found['block'] or ''}{titles.get(found['page']) or found['page']}{found['note'] or ''}"
        label = _PIPE.sub("…", label)
        return capitalized(label)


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

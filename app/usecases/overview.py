"""What researchers see of their studies at a glance."""

from collections import Counter
from typing import NamedTuple

from sqlalchemy import Connection

from app.domain.study import Study
from app.storage import participants, studies
from app.usecases.lab import Lab, find_study

LATEST = 50


class Overview(NamedTuple):
    row: studies.StudyRow
    study: Study
    version: int
    counts: Counter[tuple[str, str]]

    def count_of(self, cell: str | None = None, status: str | None = None) -> int:
        return sum(n for (c, s), n in self.counts.items() if cell in (None, c) and status in (None, s))


def overviews(lab: Lab) -> list[Overview]:
    with lab.db.read() as db:
        return [_overview(db, row) for row in studies.every(db)]


def overview(lab: Lab, slug: str) -> tuple[Overview, list[participants.ParticipantRow]]:
    with lab.db.read() as db:
        row = find_study(db, slug)
        return _overview(db, row), participants.latest(db, row.id, LATEST)


def open_demo_slugs(lab: Lab) -> list[str]:
    with lab.db.read() as db:
        return [row.slug for row in studies.every(db) if row.demo and row.status == "open"]


def _overview(db: Connection, row: studies.StudyRow) -> Overview:
    version = len(studies.released(db, row.id))
    return Overview(row, studies.draft(db, row.id), version, participants.counts(db, row.id))

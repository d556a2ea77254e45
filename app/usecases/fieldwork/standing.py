"""Where participants stand. Every page and command that marks, filters or counts them goes by this."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy import Connection

from app.domain.participation.events import UNDER_WAY
from app.storage.queries import jobs, places, studies
from app.storage.queries.participants import ParticipantKind, ParticipantRow
from app.storage.queries.places import Presence
from app.storage.queries.tallies import Whereabouts
from app.usecases.fieldwork.overview import Overview, overview_in
from app.usecases.installation import Installation
from app.usecases.participation.admission import idle_cut_off
from app.usecases.participation.places import break_cut_offs


class Standing(NamedTuple):
    """`group` is the one of `GROUPS` in which such a person is counted."""

    label: str
    group: str


GROUPS = {
    "completed": "Completed",
    "taking_part": "Taking part",
    "dropped_out": "Dropped out",
    "stopped": "Failed or ended early",
}
# Each stored status, and two that are worked out: `dropped_out` and `inattentive`.
STANDINGS = {
    "completed": Standing("Completed", "completed"),
    "in_progress": Standing("Taking part", "taking_part"),
    "between_sittings": Standing("Between sittings", "taking_part"),
    "dropped_out": Standing("Dropped out", "dropped_out"),
    "inattentive": Standing("Finished, inattentive", "stopped"),
    "screened_out": Standing("Screened out", "stopped"),
    "failed_checks": Standing("Failed checks", "stopped"),
    "technical_failure": Standing("Technical failure", "stopped"),
    "missed_sitting": Standing("Missed a sitting", "stopped"),
    "withdrawn": Standing("Withdrawn", "stopped"),
    "erased": Standing("Erased", "stopped"),
}


class Headcount(NamedTuple):
    """Some of a study's participants. The last four are the `GROUPS`, and add up to `started`."""

    target: int | None
    started: int
    taking_part: int
    completed: int
    dropped_out: int
    stopped: int


class Attendance(NamedTuple):
    """A study's participants just now. `present` are those under way who have not dropped out."""

    overview: Overview
    present: Counter[Whereabouts]

    @property
    def total(self) -> Headcount:
        return self._headcount(lambda cell: True)

    @property
    def cells(self) -> dict[str, Headcount]:
        return {cell: self._headcount(cell.__eq__) for cell in self.overview.cells}

    @property
    def unassigned(self) -> Headcount:
        """Those who have no cell, since the study assigns it after some pages."""
        cells = self.overview.cells
        return self._headcount(lambda cell: cell not in cells)

    def _headcount(self, is_counted: Callable[[str], bool]) -> Headcount:
        groups: Counter[str] = Counter()
        for where, people in self.overview.people.items():
            if is_counted(where.cell):
                groups[STANDINGS[_standing(where, is_present=True)].group] += self.present[where]
                groups[STANDINGS[_standing(where, is_present=False)].group] += people - self.present[where]
        study = self.overview.study
        target = sum(study.target_for(cell) or 0 for cell in study.cells if is_counted(cell))
        return Headcount(target or None, groups.total(), **{group: groups[group] for group in GROUPS})


def attendances(installation: Installation) -> list[Attendance]:
    """Of every study, the oldest first."""
    with installation.db.read() as db:
        overviews = [overview_in(installation, db, row) for row in studies.every(db)]
        return [attendance_in(installation, db, overview) for overview in overviews]


def attendance_in(
    installation: Installation, db: Connection, overview: Overview, kind: ParticipantKind = "participant"
) -> Attendance:
    presence = presence_in(installation, db, overview, kind)
    return Attendance(overview, places.present(db, overview.row.id, kind, presence))


def presence_in(
    installation: Installation, db: Connection, overview: Overview, kind: ParticipantKind
) -> Presence:
    """How lately someone must have clicked, not to have dropped out. A bot does not outlast its rehearsal."""
    idle_since = idle_cut_off(overview.study)
    if kind != "bot":
        return Presence(idle_since, break_cut_offs(installation, db, overview.row.id, kind))
    if rehearsal := jobs.latest(db, overview.row.id, jobs.REHEARSAL):
        idle_since = max(idle_since, rehearsal.ended_at or rehearsal.started_at)
    return Presence(idle_since, {})


def standing_of(row: ParticipantRow, presence: Presence | None) -> str:
    """A key of `STANDINGS`. Without `presence`, they are known to have left."""
    return _standing(row.whereabouts, presence is not None and presence.includes(row))


def _standing(where: Whereabouts, is_present: bool) -> str:
    if where.status in UNDER_WAY and not is_present:
        return "dropped_out"
    if where.status == "completed" and not where.holds_place:
        return "inattentive"
    return where.status

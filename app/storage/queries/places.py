"""Queries on who holds a place in a cell. They run at each consent, so none reads everyone's rows."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, false, func, or_, select

from app.domain.participation.events import UNDER_WAY
from app.domain.study.schedule import Place
from app.storage.queries.participants import ParticipantKind, ParticipantRow
from app.storage.queries.tallies import Whereabouts
from app.storage.tables import participants
from app.storage.tables.fieldwork import COMPLETED

# For each break, by its version's id and its page's number: whoever reached it before then is too late.
BreakCutOffs = Mapping[tuple[int, int], datetime]


class Presence(NamedTuple):
    """Who is still there: whoever has clicked since `idle_since`, or can still begin their next sitting."""

    idle_since: datetime
    cut_offs: BreakCutOffs

    def includes(self, row: ParticipantRow) -> bool:
        if row.status == "between_sittings":
            cut_off = self.cut_offs.get((row.version_id, row.page_number))
            return cut_off is not None and row.updated_at > cut_off
        return row.status == "in_progress" and row.updated_at > self.idle_since

    @property
    def conditions(self) -> list[ColumnElement[bool]]:
        """The same for queries, as alternatives that can each use an index."""
        person = participants.c
        has_clicked = and_(person.status == "in_progress", person.updated_at > self.idle_since)
        return [has_clicked, _is_awaited(self.cut_offs)] if self.cut_offs else [has_clicked]


def taken(
    db: Connection, study_id: int, kind: ParticipantKind, idle_since: datetime, cut_offs: BreakCutOffs
) -> Counter[Place]:
    """How many hold each place.

    Someone in progress with no click since `idle_since` holds none, nor does someone whose break is over.
    """
    place = participants.c[Place._fields]
    holders = select(*place, func.count()).filter_by(study_id=study_id, kind=kind, holds_place=True)
    groups = [holders.where(COMPLETED), *map(holders.where, Presence(idle_since, cut_offs).conditions)]
    counts: Counter[Place] = Counter()
    for group in groups:
        for *where, people in db.execute(group.group_by(*place)):
            counts[Place(*where)] += people
    return counts


def present(db: Connection, study_id: int, kind: ParticipantKind, presence: Presence) -> Counter[Whereabouts]:
    """Where those stand who are still there."""
    where = participants.c[Whereabouts._fields]
    query = select(*where, func.count()).filter_by(study_id=study_id, kind=kind).group_by(*where)
    rows = (row for which in presence.conditions for row in db.execute(query.where(which)))
    return Counter({Whereabouts(*row): people for *row, people in rows})


def has_standing(name: str, presence: Presence) -> ColumnElement[bool]:
    """The condition for a status, with those who dropped out or finished without a place set apart."""
    person, is_present = participants.c, or_(*presence.conditions)
    if name == "dropped_out":
        return and_(person.status.in_(UNDER_WAY), ~is_present)
    if name in UNDER_WAY:
        return and_(person.status == name, is_present)
    if name in ("completed", "inattentive"):
        return and_(person.status == "completed", person.holds_place == (name == "completed"))
    return person.status == name


def _is_awaited(cut_offs: BreakCutOffs) -> ColumnElement[bool]:
    # The last click of someone between sittings is the one that ended their sitting.
    person = participants.c
    in_time = (
        and_(person.version_id == version_id, person.page_number == page, person.updated_at > cut_off)
        for (version_id, page), cut_off in cut_offs.items()
    )
    return and_(
        person.status == "between_sittings",
        person.updated_at > min(cut_offs.values()),
        or_(false(), *in_time),
    )

"""Queries on who holds a place in a cell. They run at each consent, so none reads everyone's rows."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, and_, false, func, or_, select

from app.domain.study.schedule import Place
from app.storage.queries.participants import ParticipantKind
from app.storage.queries.tallies import Whereabouts
from app.storage.tables import participants
from app.storage.tables.fieldwork import COMPLETED

# For each break, by its version's id and its page's number: whoever reached it before then is too late.
BreakCutOffs = Mapping[tuple[int, int], datetime]


def taken(
    db: Connection, study_id: int, kind: ParticipantKind, idle_since: datetime, cut_offs: BreakCutOffs
) -> Counter[Place]:
    """How many hold each place.

    Someone in progress with no click since `idle_since` holds none, nor does someone whose break is over.
    """
    place = participants.c[Place._fields]
    holders = select(*place, func.count()).filter_by(study_id=study_id, kind=kind, holds_place=True)
    groups = [
        holders.where(COMPLETED),
        holders.where(participants.c.status == "in_progress", participants.c.updated_at > idle_since),
    ]
    if cut_offs:
        groups.append(holders.where(_is_awaited(cut_offs)))
    counts: Counter[Place] = Counter()
    for group in groups:
        for *where, people in db.execute(group.group_by(*place)):
            counts[Place(*where)] += people
    return counts


def awaited(
    db: Connection, study_id: int, kind: ParticipantKind, cut_offs: BreakCutOffs
) -> Counter[Whereabouts]:
    """Where those stand who are between sittings, and can still begin the next."""
    if not cut_offs:
        return Counter()
    where = participants.c[Whereabouts._fields]
    query = select(*where, func.count()).filter_by(study_id=study_id, kind=kind).where(_is_awaited(cut_offs))
    return Counter({Whereabouts(*row): people for *row, people in db.execute(query.group_by(*where))})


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

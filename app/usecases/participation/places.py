"""Who holds a place: whoever completed, has clicked lately, or can still begin their next sitting."""

from collections import Counter
from datetime import datetime, timedelta

from sqlalchemy import Connection

from app.domain.study.schedule import Place
from app.domain.study.sittings import Sittings
from app.storage.queries import places, tallies
from app.storage.queries.participants import ParticipantKind
from app.storage.tables import now
from app.usecases.installation import Installation


def places_taken(
    installation: Installation, db: Connection, study_id: int, kind: ParticipantKind, idle_since: datetime
) -> Counter[Place]:
    cut_offs = break_cut_offs(installation, db, study_id, kind)
    return places.taken(db, study_id, kind, idle_since, cut_offs)


def break_cut_offs(
    installation: Installation, db: Connection, study_id: int, kind: ParticipantKind
) -> places.BreakCutOffs:
    groups = tallies.people(db, study_id, kind)
    cut_offs = {}
    for version_id in {where.version_id for where in groups if where.status == "between_sittings"}:
        for number, page in Sittings.of(installation.version(db, version_id)).breaks.items():
            cut_offs[version_id, number] = now() - timedelta(hours=page.closes_after_hours)
    return cut_offs

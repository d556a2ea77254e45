"""Queries on participants and their cached state."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from app.domain.assignment import Place
from app.domain.participant import State
from app.storage.tables import now, participants

Kind = Literal["participant", "preview"]


class ParticipantRow(NamedTuple):
    id: int
    study_id: int
    version_id: int
    kind: Kind
    number: int | None
    token: str
    cell: str
    task_order: int
    status: str
    page: str
    revision: int
    started_at: datetime
    updated_at: datetime
    state: str

    @property
    def pseudonym(self) -> str:
        return f"p{self.number:04}" if self.number else "preview"


_ROWS = select(*participants.c[ParticipantRow._fields])
_BY_TOKEN = _ROWS.where(participants.c.token == bindparam("token"))
_ADVANCE = participants.update().where(
    participants.c.id == bindparam("who"), participants.c.revision == bindparam("seen")
)


def by_token(db: Connection, token: str) -> ParticipantRow | None:
    row = db.execute(_BY_TOKEN, {"token": token}).first()
    return ParticipantRow(*row) if row else None


def token_for_nonce(db: Connection, nonce: str) -> str | None:
    token: str | None = db.scalar(select(participants.c.token).filter_by(nonce=nonce))
    return token


def revision(db: Connection, participant_id: int) -> int:
    return int(db.execute(select(participants.c.revision).filter_by(id=participant_id)).scalar_one())


def enrolled(db: Connection, study_id: int) -> Iterator[ParticipantRow]:
    """Everyone but previews, in the order of their consent."""
    query = _ROWS.filter_by(study_id=study_id).where(participants.c.number.is_not(None)).order_by("number")
    return (ParticipantRow(*row) for row in db.execute(query))


def latest(db: Connection, study_id: int, count: int) -> list[ParticipantRow]:
    query = _ROWS.filter_by(study_id=study_id).where(participants.c.number.is_not(None))
    return [
        ParticipantRow(*row) for row in db.execute(query.order_by(participants.c.number.desc()).limit(count))
    ]


def next_number(db: Connection, study_id: int) -> int:
    highest = db.scalar(select(func.max(participants.c.number)).where(participants.c.study_id == study_id))
    return int(highest or 0) + 1


def places_taken(db: Connection, study_id: int) -> dict[Place, int]:
    place = participants.c["cell", "task_order", "level_order"]
    query = (
        select(*place, func.count())
        .filter_by(study_id=study_id, kind="participant")
        .where(participants.c.status.in_(["in_progress", "completed"]))
        .group_by(*place)
    )
    return {Place(*row[:3]): row[3] for row in db.execute(query)}


def counts(db: Connection, study_id: int) -> Counter[tuple[str, str]]:
    """Participants by cell and status."""
    groups = participants.c["cell", "status"]
    query = select(*groups, func.count()).filter_by(study_id=study_id, kind="participant").group_by(*groups)
    return Counter({(row[0], row[1]): row[2] for row in db.execute(query)})


def add(db: Connection, state: State, place: Place, **identity: object) -> int:
    cached = _cached(state)
    insert = participants.insert().values(
        **identity, **place._asdict(), **cached, revision=1, started_at=cached["updated_at"]
    )
    return int(db.execute(insert.returning(participants.c.id)).scalar_one())


def advance(db: Connection, participant: ParticipantRow, state: State) -> bool:
    """Store a new state, unless another request has changed the page since this one read it."""
    values = {"who": participant.id, "seen": participant.revision, "revision": participant.revision + 1}
    return db.execute(_ADVANCE, values | _cached(state)).rowcount == 1


def _cached(state: State) -> dict[str, object]:
    return {
        "state": state.model_dump_json(),
        "status": state.status,
        "page": state.page_name,
        "updated_at": now(),
    }

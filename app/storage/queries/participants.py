"""Queries on participants and their cached state."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import chain
from typing import Literal, NamedTuple

from sqlalchemy import Connection, Update, bindparam, func, select

from app.domain.participation.state import State
from app.domain.study.assignment import Place
from app.storage.queries import states, tallies
from app.storage.queries.tallies import Whereabouts
from app.storage.tables import now, participants

Kind = Literal["participant", "preview", "bot"]
BATCH = 100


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
    page_number: int
    holds_place: bool
    revision: int
    started_at: datetime
    updated_at: datetime
    state: str

    @property
    def pseudonym(self) -> str:
        return f"{'bot' if self.kind == 'bot' else 'p'}{self.number:04}" if self.number else "preview"

    @property
    def whereabouts(self) -> Whereabouts:
        return Whereabouts(self.version_id, self.cell, self.status, self.page_number, self.holds_place)


_ROWS = select(*participants.c[ParticipantRow._fields])
_BY_TOKEN = _ROWS.where(participants.c.token == bindparam("token"))
_REVISION = select(participants.c.revision).filter_by(id=bindparam("who"))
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
    return int(db.execute(_REVISION, {"who": participant_id}).scalar_one())


def by_id(db: Connection, participant_id: int) -> ParticipantRow:
    return ParticipantRow(*db.execute(_ROWS.filter_by(id=participant_id)).one())


def enrolled(db: Connection, study_id: int, kind: Kind = "participant") -> Iterator[ParticipantRow]:
    return chain.from_iterable(batches(db, study_id, kind))


def batches(db: Connection, study_id: int, kind: Kind) -> Iterator[list[ParticipantRow]]:
    """In the order of their consent."""
    query = (
        _ROWS.filter_by(study_id=study_id, kind=kind).order_by("number").execution_options(yield_per=BATCH)
    )
    with db.execute(query) as found:
        yield from ([ParticipantRow(*row) for row in rows] for rows in found.partitions())


def latest(
    db: Connection, study_id: int, count: int, before: int | None = None, **equal: object
) -> list[ParticipantRow]:
    """Newest first, from below the number `before`, of those whose columns have the given values."""
    query = _ROWS.filter_by(**{"study_id": study_id, "kind": "participant"} | equal)
    if before:
        query = query.where(participants.c.number < before)
    return [
        ParticipantRow(*row) for row in db.execute(query.order_by(participants.c.number.desc()).limit(count))
    ]


def next_number(db: Connection, study_id: int, kind: Kind) -> int:
    query = select(func.max(participants.c.number)).filter_by(study_id=study_id, kind=kind)
    return int(db.scalar(query) or 0) + 1


def places_taken(db: Connection, study_id: int, kind: Kind, idle_since: datetime) -> dict[Place, int]:
    place = participants.c["cell", "task_order", "level_order"]
    query = (
        select(*place, func.count())
        .filter_by(study_id=study_id, kind=kind, holds_place=True)
        .where(
            participants.c.status.in_(("completed", "between_sittings"))
            | (participants.c.updated_at > idle_since)
        )
        .group_by(*place)
    )
    return {Place(*row[:3]): row[3] for row in db.execute(query)}


def active(db: Connection, study_id: int, kind: Kind, since: datetime) -> Counter[Whereabouts]:
    """Where those stand who are in progress, and have done something lately."""
    query = select(*participants.c[Whereabouts._fields]).filter_by(
        study_id=study_id, kind=kind, status="in_progress"
    )
    return Counter(Whereabouts(*row) for row in db.execute(query.where(participants.c.updated_at > since)))


def durations(db: Connection, study_id: int, kind: Kind, count: int) -> list[tuple[str, timedelta]]:
    """The cell and the time taken of the last to complete."""
    query = (
        select(*participants.c["cell", "started_at", "updated_at"])
        .filter_by(study_id=study_id, kind=kind, status="completed")
        .order_by(participants.c.updated_at.desc())
    )
    return [(cell, end - start) for cell, start, end in db.execute(query.limit(count))]


def add(db: Connection, state: State, place: Place, **identity: object) -> ParticipantRow:
    times = dict.fromkeys(("started_at", "updated_at"), now())
    insert = participants.insert().values(
        **identity, **place._asdict(), **_page(state), **times, state=states.text_of(state), revision=1
    )
    row = ParticipantRow(*db.execute(insert.returning(*participants.c[ParticipantRow._fields])).one())
    tallies.count_person(db, row.study_id, row.kind, (row.whereabouts, 1))
    return row


def advance(db: Connection, row: ParticipantRow, state: State) -> bool:
    """Store a new state, unless another request has changed the page since this one read it."""
    return _store(db, row, state, _ADVANCE, revision=row.revision + 1, updated_at=now())


def renew(db: Connection, row: ParticipantRow, state: State) -> None:
    """Replace a stale state, unless another request has. That is no click, so their open page stays valid."""
    _store(db, row, state, _ADVANCE.where(participants.c.state == row.state))


def _store(db: Connection, row: ParticipantRow, state: State, update: Update, **values: object) -> bool:
    standing = row.whereabouts._replace(
        status=state.status, page_number=state.page, holds_place=state.holds_place
    )
    moved = standing != row.whereabouts or state.page_name != row.page
    values |= {"who": row.id, "seen": row.revision, "state": states.text_of(state)}
    # Most clicks stay on their page, and so leave the tallies and most indexes alone.
    if not db.execute(update, values | (_page(state) if moved else {})).rowcount:
        return False
    if standing != row.whereabouts:
        tallies.count_person(db, row.study_id, row.kind, (row.whereabouts, -1), (standing, 1))
    return True


def _page(state: State) -> dict[str, object]:
    return {
        "status": state.status,
        "page": state.page_name,
        "page_number": state.page,
        "holds_place": state.holds_place,
    }

"""Queries on participants and their cached state."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import chain
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Update, bindparam, func, or_, select

from app.domain.participation.state import State
from app.domain.study.schedule import Place
from app.storage.queries import states, tallies
from app.storage.queries.tallies import Whereabouts
from app.storage.tables import now, participants

ParticipantKind = Literal["participant", "preview", "bot"]
BATCH_SIZE = 100


def pseudonym_of(kind: ParticipantKind, number: int | None) -> str:
    if not number:
        return "preview"
    prefix = "bot" if kind == "bot" else "p"
    return f"{prefix}{number:04}"


class ParticipantRow(NamedTuple):
    """A participant, a bot or a preview. `state` is text, which `states.current` reads."""

    id: int
    study_id: int
    version_id: int
    kind: ParticipantKind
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
    last_click: str | None

    @property
    def pseudonym(self) -> str:
        return pseudonym_of(self.kind, self.number)

    @property
    def whereabouts(self) -> Whereabouts:
        return Whereabouts(self.version_id, self.cell, self.status, self.page_number, self.holds_place)


_ROWS = select(*participants.c[ParticipantRow._fields])
_BY_TOKEN = _ROWS.where(participants.c.token == bindparam("token"))
_REVISION = select(participants.c.revision).filter_by(id=bindparam("participant"))
_ADVANCE = participants.update().where(
    participants.c.id == bindparam("participant"), participants.c.revision == bindparam("seen")
)


def by_token(db: Connection, token: str) -> ParticipantRow | None:
    row = db.execute(_BY_TOKEN, {"token": token}).first()
    return ParticipantRow(*row) if row else None


def token_for_nonce(db: Connection, nonce: str) -> str | None:
    token: str | None = db.scalar(select(participants.c.token).filter_by(nonce=nonce))
    return token


def revision(db: Connection, participant_id: int) -> int:
    return int(db.execute(_REVISION, {"participant": participant_id}).scalar_one())


def by_id(db: Connection, participant_id: int) -> ParticipantRow:
    return ParticipantRow(*db.execute(_ROWS.filter_by(id=participant_id)).one())


def enrolled(
    db: Connection, study_id: int, kind: ParticipantKind = "participant"
) -> Iterator[ParticipantRow]:
    return chain.from_iterable(batches(db, study_id, kind))


def batches(db: Connection, study_id: int, kind: ParticipantKind) -> Iterator[list[ParticipantRow]]:
    """A study's participants in the order of their consent, without holding all of them in memory."""
    query = (
        _ROWS.filter_by(study_id=study_id, kind=kind)
        .order_by("number")
        .execution_options(yield_per=BATCH_SIZE)
    )
    with db.execute(query) as found:
        for rows in found.partitions():
            yield list(map(ParticipantRow._make, rows))


def latest(
    db: Connection,
    study_id: int,
    count: int,
    before: int | None = None,
    any_of: Sequence[ColumnElement[bool]] = (),
    **equal: object,
) -> list[ParticipantRow]:
    """The newest participants whose columns have the given values, from below the number `before`.

    If there are conditions in `any_of`, they must also meet one of those.
    """
    wanted = {"study_id": study_id, "kind": "participant", **equal}
    query = _ROWS.filter_by(**wanted).order_by(participants.c.number.desc()).limit(count)
    if any_of:
        query = query.where(or_(*any_of))
    if before:
        query = query.where(participants.c.number < before)
    return [ParticipantRow(*row) for row in db.execute(query)]


def next_number(db: Connection, study_id: int, kind: ParticipantKind) -> int:
    query = select(func.max(participants.c.number)).filter_by(study_id=study_id, kind=kind)
    return int(db.scalar(query) or 0) + 1


def durations(
    db: Connection, study_id: int, kind: ParticipantKind, count: int
) -> list[tuple[str, timedelta]]:
    """The cell and the time taken of the last to complete."""
    query = (
        select(*participants.c["cell", "started_at", "updated_at"])
        .filter_by(study_id=study_id, kind=kind, status="completed")
        .order_by(participants.c.updated_at.desc())
    )
    return [(cell, end - start) for cell, start, end in db.execute(query.limit(count))]


def add(db: Connection, state: State, place: Place, **identity: object) -> ParticipantRow:
    """Stores a newcomer. `identity` has the columns that say who they are, such as the token."""
    started_at = now()
    insert = participants.insert().values(
        **identity,
        **place._asdict(),
        **_cached_columns(state),
        state=states.text_of(state),
        revision=1,
        started_at=started_at,
        updated_at=started_at,
    )
    row = ParticipantRow(*db.execute(insert.returning(*participants.c[ParticipantRow._fields])).one())
    tallies.count_arrival(db, row.study_id, row.kind, row.whereabouts)
    return row


def assign(db: Connection, row: ParticipantRow, place: Place) -> ParticipantRow:
    """Gives someone their place, in a transaction that has already changed their row."""
    db.execute(participants.update().filter_by(id=row.id).values(**place._asdict()))
    assigned = row._replace(cell=place.cell, task_order=place.task_order)
    tallies.count_move(db, row.study_id, row.kind, row.whereabouts, assigned.whereabouts)
    return assigned


def advance(
    db: Connection, row: ParticipantRow, state: State, click: str | None = None
) -> ParticipantRow | None:
    """Stores a new state, and gives the new row; or None if another request has changed the page."""
    return _store(db, row, state, _ADVANCE, revision=row.revision + 1, updated_at=now(), last_click=click)


def renew(db: Connection, row: ParticipantRow, state: State) -> None:
    """Replaces a stale state, unless another request has. It is no click, so their open page stays valid."""
    _store(db, row, state, _ADVANCE.where(participants.c.state == row.state))


def _store(
    db: Connection, row: ParticipantRow, state: State, update: Update, **values: Any
) -> ParticipantRow | None:
    before = row.whereabouts
    after = before._replace(status=state.status, page_number=state.page, holds_place=state.holds_place)
    values.update(state=states.text_of(state))
    # Most clicks stay on their page, and so leave the tallies and most indexes alone.
    if after != before or state.page_name != row.page:
        values.update(_cached_columns(state))
    if not db.execute(update, {"participant": row.id, "seen": row.revision, **values}).rowcount:
        return None
    if after != before:
        tallies.count_move(db, row.study_id, row.kind, before, after)
    return row._replace(**values)


def _cached_columns(state: State) -> dict[str, object]:
    """The parts of a state that have columns of their own, so that queries can use them."""
    return {
        "status": state.status,
        "page": state.page_name,
        "page_number": state.page,
        "holds_place": state.holds_place,
    }

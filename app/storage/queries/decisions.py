"""Researchers' decisions to exclude or include a participant."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from app.storage.tables import decisions


class Decision(NamedTuple):
    """A researcher's word on whether someone counts. `included` is None to leave it to the rules."""

    at: datetime
    who: str
    included: bool | None
    reason: str


_ABOUT = select(*decisions.c[Decision._fields]).filter_by(participant_id=bindparam("person")).order_by("id")
_ABOUT_SEVERAL = (
    select(decisions.c.participant_id, *decisions.c[Decision._fields])
    .where(decisions.c.participant_id.in_(bindparam("ids", expanding=True)))
    .order_by("id")
)


def add(db: Connection, participant_id: int, who: str, included: bool | None, reason: str) -> None:
    db.execute(
        decisions.insert().values(participant_id=participant_id, who=who, included=included, reason=reason)
    )


def about(db: Connection, participant_id: int) -> list[Decision]:
    """The decisions about one participant, oldest first."""
    return [Decision(*row) for row in db.execute(_ABOUT, {"person": participant_id})]


def latest(db: Connection, ids: Sequence[int]) -> dict[int, Decision]:
    """The decision that stands, for each of these participants who has one."""
    rows = db.execute(_ABOUT_SEVERAL, {"ids": ids})
    return {participant_id: Decision(*values) for participant_id, *values in rows}

"""Queries on everyone's standing, and on the stored summaries of what they have earned."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, select

from app.storage.queries.participants import pseudonym_of
from app.storage.queries.upserts import insert
from app.storage.tables import earnings, participants, recruits


class Payee(NamedTuple):
    """A participant without their state, and with their ids at the recruiter, if they have any."""

    id: int
    number: int
    version_id: int
    cell: str
    status: str
    page_number: int
    hash: str | None
    person: str | None
    submission: str | None

    @property
    def pseudonym(self) -> str:
        return pseudonym_of("participant", self.number)


class Stored(NamedTuple):
    """A summary as JSON, and what it was worked out from."""

    basis: str
    summary: str


def payees(db: Connection, study_id: int) -> list[Payee]:
    """A study's participants, in the order of their consent."""
    query = (
        select(
            *participants.c["id", "number", "version_id", "cell", "status", "page_number"],
            *recruits.c["hash", "person", "submission"],
        )
        .outerjoin(recruits, recruits.c.participant_id == participants.c.id)
        .where(participants.c.study_id == study_id, participants.c.kind == "participant")
        .order_by(participants.c.number)
    )
    return [Payee(*row) for row in db.execute(query)]


def stored(db: Connection, study_id: int) -> dict[int, Stored]:
    query = select(earnings).join(participants).where(participants.c.study_id == study_id)
    return {participant_id: Stored(*values) for participant_id, *values in db.execute(query)}


def store(db: Connection, summaries: Mapping[int, Stored]) -> None:
    """Stores summaries by their participants' ids, but none of anyone who has been erased meanwhile."""
    present = select(participants.c.id).where(
        participants.c.id.in_(summaries), participants.c.status != "erased"
    )
    rows = [{"participant_id": person, **summaries[person]._asdict()} for person in db.scalars(present)]
    if rows:
        new = insert(db.dialect.name, earnings)
        newer = {name: new.excluded[name] for name in Stored._fields}
        db.execute(new.on_conflict_do_update(index_elements=earnings.primary_key, set_=newer), rows)

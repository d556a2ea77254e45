"""Queries on the submissions with which people came to their sittings, and on their statuses at Prolific."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from app.domain.participation.recruiting import Arrival
from app.storage.queries.upserts import insert
from app.storage.tables import listings, participants, recruits, submissions


class Listing(NamedTuple):
    """Someone's status in Prolific's export of a sitting. `person` is only for one with no record here."""

    hash: str
    sitting: int
    at: datetime
    status: str
    person: str | None


def note(db: Connection, participant_id: int, sitting: int, arrival: Arrival) -> None:
    """Stores a link's submission, in place of any earlier one for the sitting."""
    if not arrival.submission:
        return
    key = {"participant_id": participant_id, "sitting": sitting}
    db.execute(submissions.delete().filter_by(**key))
    db.execute(
        submissions.insert().values(
            **key, submission=arrival.submission, recruiter_study=arrival.recruiter_study
        )
    )


def of(db: Connection, participant_id: int) -> dict[int, str]:
    """Someone's submissions, by sitting."""
    query = select(*submissions.c["sitting", "submission"]).filter_by(participant_id=participant_id)
    return dict(db.execute(query).all())


def in_study(db: Connection, study_id: int) -> dict[tuple[int, int], tuple[str, str | None]]:
    """Each submission with its study at the recruiter, by the participant's id and the sitting."""
    query = select(submissions).join(participants).where(participants.c.study_id == study_id)
    return {
        (person, sitting): (submission, study) for person, sitting, submission, study in db.execute(query)
    }


def listed(db: Connection, study_id: int) -> dict[tuple[str | None, int], Listing]:
    """A study's listings, by the person's hash and the sitting."""
    query = select(*listings.c[Listing._fields]).filter_by(study_id=study_id)
    return {(row.hash, row.sitting): Listing(*row) for row in db.execute(query)}


def add_listings(db: Connection, study_id: int, new: Sequence[Listing]) -> None:
    """Stores listings in place of earlier ones, but none of anyone who is erased."""
    erased = select(recruits.c.hash).filter_by(study_id=study_id, person=None)
    gone = set(db.scalars(erased.where(recruits.c.hash.in_([listing.hash for listing in new]))))
    rows = [{"study_id": study_id, **listing._asdict()} for listing in new if listing.hash not in gone]
    if rows:
        statement = insert(db.dialect.name, listings)
        newer = {name: statement.excluded[name] for name in ("at", "status", "person")}
        db.execute(statement.on_conflict_do_update(index_elements=listings.primary_key, set_=newer), rows)


def forget_strangers(db: Connection, study_id: int, sittings: Collection[int]) -> None:
    """Deletes the listings of these sittings that belong to nobody with a record here."""
    known = select(recruits.c.hash).filter_by(study_id=study_id)
    theirs = listings.c.sitting.in_(sittings) & listings.c.hash.not_in(known)
    db.execute(listings.delete().filter_by(study_id=study_id).where(theirs))


def forget_listed(db: Connection, study_id: int, hashed: str) -> bool:
    """Deletes one person's listings, and gives whether there were any."""
    return bool(db.execute(listings.delete().filter_by(study_id=study_id, hash=hashed)).rowcount)

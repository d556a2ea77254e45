"""Queries on the submissions with which people came to their sittings, and on their statuses at Prolific."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from app.domain.participation.recruiting import Arrival
from app.storage.queries.recruits import salted
from app.storage.queries.studies import StudyRow
from app.storage.queries.upserts import insert
from app.storage.tables import (
    erased_strangers,
    erased_submissions,
    listings,
    participants,
    recruits,
    submissions,
)


class Listing(NamedTuple):
    """Someone's status in Prolific's export of a sitting. `person` is only for one with no record here."""

    hash: str
    sitting: int
    at: datetime
    status: str
    person: str | None


class Submitted(NamedTuple):
    """The submission with which someone came to a sitting."""

    submission: str
    recruiter_study: str | None
    opens_record: bool


def note(
    db: Connection, participant_id: int, sitting: int, arrival: Arrival, opens_record: bool = True
) -> None:
    """Stores a link's submission, in place of any earlier one for the sitting."""
    if not arrival.submission:
        return
    key = {"participant_id": participant_id, "sitting": sitting}
    db.execute(submissions.delete().filter_by(**key))
    new = Submitted(arrival.submission, arrival.recruiter_study, opens_record)
    db.execute(submissions.insert().values(**key, **new._asdict()))


def of(db: Connection, participant_id: int) -> dict[int, Submitted]:
    """Someone's submissions, by sitting."""
    query = select(submissions.c.sitting, *submissions.c[Submitted._fields])
    return {row[0]: Submitted(*row[1:]) for row in db.execute(query.filter_by(participant_id=participant_id))}


def owner_of(db: Connection, study_id: int, submission: str) -> int | None:
    """The id of the participant who came with this submission, to any sitting."""
    for table in (recruits, submissions):
        query = select(table.c.participant_id).join(participants).where(participants.c.study_id == study_id)
        if owner := db.scalar(query.where(func.lower(table.c.submission) == submission.lower()).limit(1)):
            return int(owner)
    return None


def sittings_by_study(db: Connection, study_id: int) -> dict[str, int]:
    """For each study at the recruiter, the sitting to which most people came from it."""
    named, sitting = submissions.c["recruiter_study", "sitting"]
    query = (
        select(named, sitting)
        .join(participants)
        .where(participants.c.study_id == study_id, named.is_not(None))
        .group_by(named, sitting)
        .order_by(func.count(), sitting)
    )
    return dict(db.execute(query).all())


def keep_hashes(db: Connection, study: StudyRow, participant_id: int) -> None:
    """Stores the hashes of someone's submission ids, which are about to be erased."""
    ids = {each.submission for each in of(db, participant_id).values()}
    ids.update(db.scalars(select(recruits.c.submission).filter_by(participant_id=participant_id)))
    for submission in filter(None, ids):
        db.execute(
            erased_submissions.insert().values(
                participant_id=participant_id, hash=_hash_of(study, submission)
            )
        )


def was_theirs(db: Connection, study: StudyRow, participant_id: int, submission: str) -> bool:
    """Whether an erased participant had come with this submission."""
    query = select(erased_submissions).filter_by(
        participant_id=participant_id, hash=_hash_of(study, submission)
    )
    return db.execute(query).first() is not None


def _hash_of(study: StudyRow, submission: str) -> str:
    return salted(study, f"submission {submission}")


def in_study(db: Connection, study_id: int) -> dict[tuple[int, int], tuple[str, str | None]]:
    """Each submission with its study at the recruiter, by the participant's id and the sitting."""
    query = select(submissions).join(participants).where(participants.c.study_id == study_id)
    return {
        (person, sitting): (submission, study) for person, sitting, submission, study, _ in db.execute(query)
    }


def listed(db: Connection, study_id: int) -> dict[tuple[str | None, int], Listing]:
    """A study's listings, by the person's hash and the sitting."""
    query = select(*listings.c[Listing._fields]).filter_by(study_id=study_id)
    return {(row.hash, row.sitting): Listing(*row) for row in db.execute(query)}


def add_listings(db: Connection, study_id: int, new: Sequence[Listing]) -> None:
    """Stores listings in place of earlier ones, but none of anyone who is erased."""
    erased = select(recruits.c.hash).filter_by(study_id=study_id, person=None)
    gone = set(db.scalars(erased.where(recruits.c.hash.in_([listing.hash for listing in new]))))
    strangers = {listing.hash for listing in new if listing.person}
    gone |= strangers & strangers_erased(db, study_id)
    rows = [{"study_id": study_id, **listing._asdict()} for listing in new if listing.hash not in gone]
    if rows:
        statement = insert(db.dialect.name, listings)
        newer = {name: statement.excluded[name] for name in ("at", "status", "person")}
        db.execute(statement.on_conflict_do_update(index_elements=listings.primary_key, set_=newer), rows)


def forget_strangers(db: Connection, study_id: int, sitting: int, hashes: Collection[str]) -> None:
    """Deletes these people's listings for a sitting."""
    db.execute(
        listings.delete().filter_by(study_id=study_id, sitting=sitting).where(listings.c.hash.in_(hashes))
    )


def forget_replaced_uploads(db: Connection, study_id: int, latest: datetime) -> None:
    """Deletes what earlier uploads listed, if none of their lines still stands for someone with a record.

    Such a file has been uploaded anew, or was another study's. The other parts of an export stay.
    """
    known = select(recruits.c.hash).filter_by(study_id=study_id)
    standing = select(listings.c.at).filter_by(study_id=study_id).where(listings.c.hash.in_(known))
    kept = [latest, *db.scalars(standing.distinct())]
    db.execute(listings.delete().filter_by(study_id=study_id).where(listings.c.at.not_in(kept)))


def erase_stranger(db: Connection, study_id: int, hashed: str) -> bool:
    """Deletes for good the listings of someone with no record, and gives whether there were any."""
    was_listed = bool(db.execute(listings.delete().filter_by(study_id=study_id, hash=hashed)).rowcount)
    if was_listed:
        db.execute(erased_strangers.insert().values(study_id=study_id, hash=hashed))
    return was_listed


def strangers_erased(db: Connection, study_id: int) -> set[str]:
    return set(db.scalars(select(erased_strangers.c.hash).filter_by(study_id=study_id)))

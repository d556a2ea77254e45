"""Queries on recruiters' ids, and on the demographics that come with them."""

import hmac
import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from app.domain.participation.recruiting import Arrival
from app.storage.queries.studies import StudyRow
from app.storage.tables import recruits


class Recruit(NamedTuple):
    """A participant's ids at the recruiter. Both are None after erasure, or if they came without any."""

    participant_id: int
    person: str | None
    submission: str | None


_RECRUITS = select(*recruits.c[Recruit._fields])


def salted(study: StudyRow, text: str) -> str:
    """A hash that only someone who can read the study's salt can make."""
    return hmac.new(study.salt.encode(), text.encode(), "sha256").hexdigest()


def find(db: Connection, study: StudyRow, person: str) -> Recruit | None:
    row = db.execute(_RECRUITS.filter_by(study_id=study.id, hash=hash_of(study, person))).first()
    return Recruit(*row) if row else None


def of(db: Connection, participant_id: int) -> Recruit:
    row = db.execute(_RECRUITS.filter_by(participant_id=participant_id)).first()
    return Recruit(*row) if row else Recruit(participant_id, None, None)


def add(db: Connection, study: StudyRow, participant_id: int, arrival: Arrival) -> None:
    db.execute(
        recruits.insert().values(
            participant_id=participant_id,
            study_id=study.id,
            hash=hash_of(study, arrival.person),
            person=arrival.person,
            submission=arrival.submission,
        )
    )


def set_demographics(db: Connection, values: Mapping[int, dict[str, str]]) -> None:
    """Stores demographics by their participants' ids, but none of anyone who is erased."""
    rows = [
        {"participant": participant_id, "demographics": json.dumps(theirs, ensure_ascii=False)}
        for participant_id, theirs in values.items()
    ]
    is_theirs = recruits.c.participant_id == bindparam("participant")
    if rows:
        db.execute(recruits.update().where(is_theirs, recruits.c.person.is_not(None)), rows)


def demographics(db: Connection, ids: Sequence[int]) -> dict[int, dict[str, str]]:
    query = select(*recruits.c["participant_id", "demographics"]).where(recruits.c.participant_id.in_(ids))
    return {participant_id: json.loads(stored) for participant_id, stored in db.execute(query) if stored}


def demographic_names(db: Connection, study_id: int) -> list[str]:
    """The names of all demographics in a study, in the order in which they first appear."""
    stored = db.scalars(
        select(recruits.c.demographics)
        .filter_by(study_id=study_id)
        .order_by("participant_id")
        .execution_options(yield_per=500)
    )
    merged: dict[str, str] = {}
    for text in stored:
        if text:
            merged.update(json.loads(text))
    return list(merged)


def hash_of(study: StudyRow, person: str) -> str:
    return salted(study, f"person {person.strip().lower()}")

"""Queries on the submissions with which people came to their sittings."""

from sqlalchemy import Connection, select

from app.domain.participation.recruiting import Arrival
from app.storage.tables import participants
from app.storage.tables.fieldwork import submissions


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

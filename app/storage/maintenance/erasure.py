"""Removes all that a participant left behind. This is the one exception to the append-only log."""

from datetime import UTC, datetime

from sqlalchemy import Connection, exists, select

from app.domain.participation.state import State
from app.storage.queries import jobs
from app.storage.queries import participants as people
from app.storage.tables import decisions, events, llm_calls, participants, plan_uses, plans, ratings, recruits

NEVER = datetime(1970, 1, 1, tzinfo=UTC)


def remains(row: people.ParticipantRow) -> State:
    return State(page=row.page_number, page_name=row.page, ending="erased")


def erase(db: Connection, row: people.ParticipantRow) -> None:
    """No page has revision 0, and the leases go, so a late click or model reply comes to nothing."""
    people.advance(db, row, remains(row))
    blank = {"nonce": None, "task_order": 0, "level_order": 0, "revision": 0}
    db.execute(participants.update().filter_by(id=row.id).values(**blank, started_at=NEVER, updated_at=NEVER))
    db.execute(
        recruits.update()
        .filter_by(participant_id=row.id)
        .values(person=None, submission=None, demographics=None)
    )
    jobs.forget(db, row.study_id, jobs.ANALYSIS)
    used = list(db.scalars(select(plan_uses.c.plan_id).filter_by(participant_id=row.id)))
    for table in (events, llm_calls, decisions, plan_uses):
        db.execute(table.delete().filter_by(participant_id=row.id))
    # A plan that someone else has written too, word for word, is also theirs.
    orphans = list(
        db.scalars(
            select(plans.c.id).where(plans.c.id.in_(used), ~exists().where(plan_uses.c.plan_id == plans.c.id))
        )
    )
    for column in (ratings.c.plan_id, llm_calls.c.plan_id, plans.c.id):
        db.execute(column.table.delete().where(column.in_(orphans)))

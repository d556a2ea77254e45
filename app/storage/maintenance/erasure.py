"""Removes all that a participant left behind. This is the one exception to the append-only log."""

from datetime import UTC, datetime

from sqlalchemy import Connection, exists, select

from app.domain.participation.state import State
from app.storage import tables
from app.storage.queries import jobs, participants, studies, submissions, texts
from app.storage.queries.participants import ParticipantRow

NEVER = datetime(1970, 1, 1, tzinfo=UTC)


def erased_state(row: ParticipantRow) -> State:
    """All that is left of a participant's state: the page that they had reached."""
    return State(page=row.page_number, page_name=row.page, ending="erased")


def kept_exit(db: Connection, participant_id: int) -> str | None:
    """The name that `erase` was given. The first release kept none."""
    name: str | None = db.scalar(select(tables.kept_exits.c.name).filter_by(participant_id=participant_id))
    return name


def erase(db: Connection, row: ParticipantRow, exit_name: str) -> None:
    """Erases a participant. `exit_name` is kept, since it says which code they are due.

    No page has revision 0, and the leases go, so a late click or model reply comes to nothing.
    """
    participants.advance(db, row, erased_state(row))
    db.execute(
        tables.participants.update()
        .filter_by(id=row.id)
        .values(
            nonce=None,
            task_order=0,
            level_order=0,
            stratum="",
            revision=0,
            started_at=NEVER,
            updated_at=NEVER,
        )
    )
    submissions.keep_hashes(db, studies.by_id(db, row.study_id), row.id)
    db.execute(
        tables.recruits.update()
        .filter_by(participant_id=row.id)
        .values(person=None, submission=None, demographics=None)
    )
    db.execute(tables.kept_exits.insert().values(participant_id=row.id, name=exit_name))
    their_hash = select(tables.recruits.c.hash).filter_by(participant_id=row.id).scalar_subquery()
    db.execute(tables.listings.delete().filter_by(study_id=row.study_id, hash=their_hash))
    for table in (tables.submissions, tables.earnings, tables.pay_choices):
        db.execute(table.delete().filter_by(participant_id=row.id))
    jobs.forget_results_from_data(db, row.study_id)
    their_plans = list(db.scalars(select(tables.plan_uses.c.plan_id).filter_by(participant_id=row.id)))
    for table in (tables.events, tables.llm_calls, tables.decisions, tables.plan_uses):
        db.execute(table.delete().filter_by(participant_id=row.id))
    _delete_unused_plans(db, their_plans)
    texts.forget(db, row.id)


def _delete_unused_plans(db: Connection, plan_ids: list[int]) -> None:
    """Deletes these plans and their ratings, but for any that someone else has written too, word for word."""
    plan_id = tables.plans.c.id
    still_used = exists().where(tables.plan_uses.c.plan_id == plan_id)
    unused = list(db.scalars(select(plan_id).where(plan_id.in_(plan_ids), ~still_used)))
    for column in (tables.ratings.c.plan_id, tables.llm_calls.c.plan_id, plan_id):
        db.execute(column.table.delete().where(column.in_(unused)))

"""Queries on the plans that are to be rated, and on their ratings."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, literal, select

from app.domain.measures.rating import Quality, plan_digest, quality
from app.domain.plans.tree import Plan
from app.domain.tasks.task import Task
from app.storage.queries.participants import ParticipantRow
from app.storage.queries.rating_queue import PairCounts, RatingQueue, pair_counts
from app.storage.queries.upserts import insert
from app.storage.tables import plan_uses, plans, ratings


class Rating(NamedTuple):
    rater: str
    at: datetime
    quality: int
    saw_difference: bool
    note: str


class PlanRow(NamedTuple):
    """A plan with all that is known of its quality.

    `declared` comes from the task, `settled` from a researcher, and `model_quality` is a model's proposal.
    """

    id: int
    digest: str
    version_id: int
    task: str
    declared: int | None
    settled: int | None
    settled_by: str | None
    model: str | None
    model_quality: int | None
    model_reason: str | None
    ratings: list[Rating]

    @property
    def label(self) -> str:
        """The key that joins trials.csv to ratings.csv."""
        return f"plan-{self.digest}"

    @property
    def quality(self) -> Quality:
        return quality(self.declared, self.settled, [rating.quality for rating in self.ratings])


def note_use(
    db: Connection, person: ParticipantRow, task: Task, plan: Plan, initial: Plan, declared: int | None
) -> None:
    """Notes that a participant had this plan, and adds the plan if it is new to the study."""
    key = {"study_id": person.study_id, "digest": plan_digest(task, plan)}
    known = select(plans.c.id).filter_by(**key)
    plan_id = db.scalar(known)
    if not plan_id:
        first = insert(db.dialect.name, plans).values(
            **key,
            version_id=person.version_id,
            task=task.id,
            declared=declared,
            plan=plan.model_dump_json(),
            initial_plan=initial.model_dump_json(),
        )
        # Someone on another server may be adding the same plan just now.
        db.execute(first.on_conflict_do_nothing())
        plan_id = db.scalar(known)
    if not declared:
        # What one version declared does not hold for someone who wrote the same plan under another.
        db.execute(plans.update().filter_by(id=plan_id).values(declared=None))
    db.execute(plan_uses.insert().values(participant_id=person.id, plan_id=plan_id))


def of_study(db: Connection, study_id: int) -> list[PlanRow]:
    return _rows(db, plans.c.study_id == study_id)


def find(db: Connection, study_id: int, digest: str) -> PlanRow | None:
    found = _rows(db, (plans.c.study_id == study_id) & (plans.c.digest == digest))
    return found[0] if found else None


def with_ids(db: Connection, ids: Sequence[int]) -> list[PlanRow]:
    return _rows(db, plans.c.id.in_(ids))


def used_by(db: Connection, ids: Sequence[int]) -> dict[int, list[PlanRow]]:
    """Each of these participants' plans, in the order of their digests."""
    theirs = plan_uses.c.participant_id.in_(ids)
    by_id = {row.id: row for row in _rows(db, plans.c.id.in_(select(plan_uses.c.plan_id).where(theirs)))}
    uses = select(*plan_uses.c["participant_id", "plan_id"]).join(plans).where(theirs).order_by("digest")
    found = defaultdict(list)
    for participant_id, plan_id in db.execute(uses).all():
        found[participant_id].append(by_id[plan_id])
    return found


def texts(db: Connection, plan_id: int) -> tuple[Plan, Plan]:
    """The plan, and the one that it was made from."""
    plan, initial = db.execute(select(plans.c.plan, plans.c.initial_plan).filter_by(id=plan_id)).one()
    return Plan.model_validate_json(plan), Plan.model_validate_json(initial)


def queue(study_id: int) -> RatingQueue:
    """A plan's key is its digest."""
    which = plans.c.study_id == study_id
    return RatingQueue(plans, which, plans.c.digest, ratings, "plan_id", "quality", plans.c.declared)


def without_proposal(db: Connection, study_id: int) -> str | None:
    """The digest of a plan for which no model has proposed a rating."""
    query = select(plans.c.digest).filter_by(study_id=study_id, model=None).order_by("digest")
    found: str | None = db.scalar(query.limit(1))
    return found


def change(db: Connection, plan_id: int, **values: object) -> None:
    db.execute(plans.update().filter_by(id=plan_id).values(values))


def contested(db: Connection, study_id: int, after: int, count: int) -> list[PlanRow]:
    """Some of the plans that are disputed or settled. The disputed ones come first."""
    rows = with_ids(db, queue(study_id).contested(db, after, count))
    return sorted(rows, key=lambda row: row.settled is not None)


def count_proposals(db: Connection, study_id: int) -> int:
    return int(db.scalar(select(func.count(plans.c.model)).where(plans.c.study_id == study_id)) or 0)


def pairs_against(db: Connection, study_id: int, name: str, column: str) -> PairCounts:
    """Each rater against a column of `plans`, which is given this name."""
    qualities = (ratings.c.quality, plans.c[column])
    query = (
        select(ratings.c.rater, literal(name), *qualities, func.count())
        .join_from(plans, ratings)
        .where(plans.c.study_id == study_id, plans.c[column].is_not(None))
    )
    return pair_counts(db.execute(query.group_by(ratings.c.rater, *qualities)))


def _rows(db: Connection, which: ColumnElement[bool]) -> list[PlanRow]:
    by_plan: dict[int, list[Rating]] = defaultdict(list)
    query = select(ratings.c.plan_id, *ratings.c[Rating._fields]).join(plans).where(which).order_by("rater")
    for plan_id, *rating in db.execute(query):
        by_plan[plan_id].append(Rating(*rating))
    columns = tuple(name for name in PlanRow._fields if name != "ratings")
    rows = db.execute(select(*plans.c[columns]).where(which).order_by("digest"))
    return [PlanRow._make((*row, by_plan[row.id])) for row in rows]

"""Queries on the plans that are to be rated, and on their ratings."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Result, Subquery, exists, func, literal, select

from app.domain.measures.rating import Quality, plan_digest, quality
from app.domain.plans.tree import Plan
from app.domain.tasks.task import Task
from app.storage.queries.participants import ParticipantRow
from app.storage.queries.upserts import insert
from app.storage.tables import plan_uses, plans, ratings

# For two who rate, by their names: how often each pair of qualities was given.
PairCounts = dict[tuple[str, str], Counter[tuple[int, int]]]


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


def next_for(db: Connection, study_id: int, rater: str, after: str, untouched_first: bool) -> str | None:
    """The digest of a plan that this rater has not rated. Digests give an order that tells nothing."""
    # False sorts first, so this goes on from `after` and then wraps around.
    order = [plans.c.digest <= after, plans.c.digest]
    if untouched_first:
        order.insert(0, _rated())
    query = select(plans.c.digest).where(plans.c.study_id == study_id, ~_rated(rater)).order_by(*order)
    found: str | None = db.scalar(query.limit(1))
    return found


def rated_before(db: Connection, study_id: int, rater: str, moment: datetime) -> str | None:
    """The digest of the plan that this rater rated last before a moment."""
    query = select(plans.c.digest).join(ratings).where(plans.c.study_id == study_id, ratings.c.rater == rater)
    found: str | None = db.scalar(query.where(ratings.c.at < moment).order_by(ratings.c.at.desc()).limit(1))
    return found


def progress(db: Connection, study_id: int, rater: str) -> tuple[int, int]:
    """How many plans this rater has rated, and how many there are."""
    query = select(func.count().filter(_rated(rater)), func.count()).where(plans.c.study_id == study_id)
    done, total = db.execute(query.select_from(plans)).one()
    return done, total


def without_proposal(db: Connection, study_id: int) -> str | None:
    """The digest of a plan for which no model has proposed a rating."""
    query = select(plans.c.digest).filter_by(study_id=study_id, model=None).order_by("digest")
    found: str | None = db.scalar(query.limit(1))
    return found


def rate(db: Connection, plan_id: int, rating: Rating) -> None:
    db.execute(ratings.delete().filter_by(plan_id=plan_id, rater=rating.rater))
    db.execute(ratings.insert().values(plan_id=plan_id, **rating._asdict()))


def change(db: Connection, plan_id: int, **values: object) -> None:
    db.execute(plans.update().filter_by(id=plan_id).values(values))


def count_by_basis(db: Connection, study_id: int) -> Counter[str]:
    columns = _standings(study_id).c
    standing = (columns.declared, columns.settled, columns.lowest, columns.highest)
    counts: Counter[str] = Counter()
    for declared, settled, lowest, highest, count in db.execute(
        select(*standing, func.count()).group_by(*standing)
    ):
        counts[quality(declared, settled, (lowest, highest) if lowest else ()).basis] += count
    return counts


def contested(db: Connection, study_id: int, after: int, count: int) -> list[PlanRow]:
    """Some of the plans that are disputed or settled. The disputed ones come first."""
    standing = _standings(study_id).c
    is_settled = standing.settled.is_not(None)
    query = (
        select(standing.id)
        .where(standing.declared.is_(None), is_settled | (standing.lowest != standing.highest))
        .order_by(is_settled, standing.digest)
    )
    rows = with_ids(db, db.scalars(query.offset(after).limit(count)).all())
    return sorted(rows, key=lambda row: row.settled is not None)


def count_by_rater(db: Connection, study_id: int) -> Counter[str]:
    query = select(ratings.c.rater, func.count()).join(plans).where(plans.c.study_id == study_id)
    return Counter(dict(db.execute(query.group_by(ratings.c.rater)).all()))


def count_proposals(db: Connection, study_id: int) -> int:
    return int(db.scalar(select(func.count(plans.c.model)).where(plans.c.study_id == study_id)) or 0)


def pairs_between_raters(db: Connection, study_id: int) -> PairCounts:
    other = ratings.alias()
    pair = (ratings.c.rater, other.c.rater, ratings.c.quality, other.c.quality)
    query = (
        select(*pair, func.count())
        .join_from(plans, ratings)
        .join(other, (other.c.plan_id == plans.c.id) & (other.c.rater > ratings.c.rater))
        .where(plans.c.study_id == study_id)
    )
    return _pair_counts(db.execute(query.group_by(*pair)))


def pairs_against(db: Connection, study_id: int, name: str, column: str) -> PairCounts:
    """Each rater against a column of `plans`, which is given this name."""
    qualities = (ratings.c.quality, plans.c[column])
    query = (
        select(ratings.c.rater, literal(name), *qualities, func.count())
        .join_from(plans, ratings)
        .where(plans.c.study_id == study_id, plans.c[column].is_not(None))
    )
    return _pair_counts(db.execute(query.group_by(ratings.c.rater, *qualities)))


def _rated(rater: str | None = None) -> ColumnElement[bool]:
    """The condition that a plan has a rating: from this rater, or else from anyone."""
    found = exists().where(ratings.c.plan_id == plans.c.id)
    return found.where(ratings.c.rater == rater) if rater else found


def _rows(db: Connection, which: ColumnElement[bool]) -> list[PlanRow]:
    by_plan: dict[int, list[Rating]] = defaultdict(list)
    query = select(ratings.c.plan_id, *ratings.c[Rating._fields]).join(plans).where(which).order_by("rater")
    for plan_id, *rating in db.execute(query):
        by_plan[plan_id].append(Rating(*rating))
    columns = tuple(name for name in PlanRow._fields if name != "ratings")
    rows = db.execute(select(*plans.c[columns]).where(which).order_by("digest"))
    return [PlanRow._make((*row, by_plan[row.id])) for row in rows]


def _pair_counts(rows: Result[*tuple[Any, ...]]) -> PairCounts:
    counts: PairCounts = defaultdict(Counter)
    for first, second, first_quality, second_quality, count in rows:
        counts[first, second][first_quality, second_quality] = count
    return counts


def _standings(study_id: int) -> Subquery:
    """Each plan, with all that settles its quality."""
    given = (func.min(ratings.c.quality).label("lowest"), func.max(ratings.c.quality).label("highest"))
    query = select(*plans.c["id", "digest", "declared", "settled"], *given).outerjoin_from(plans, ratings)
    return query.where(plans.c.study_id == study_id).group_by(plans.c.id).subquery()

"""Counts of a study's plans and ratings. The database makes them, so that a page need not read every plan."""

from collections import Counter, defaultdict
from typing import Any

from sqlalchemy import Connection, Result, Subquery, func, literal, select

from app.domain.measures.rating import quality
from app.storage.queries.plans import PlanRow, with_ids
from app.storage.tables import plans, ratings

# For two who rate, by their names: how often each pair of qualities was given.
PairCounts = dict[tuple[str, str], Counter[tuple[int, int]]]


def by_basis(db: Connection, study_id: int) -> Counter[str]:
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


def by_rater(db: Connection, study_id: int) -> Counter[str]:
    query = select(ratings.c.rater, func.count()).join(plans).where(plans.c.study_id == study_id)
    return Counter(dict(db.execute(query.group_by(ratings.c.rater)).all()))


def proposals(db: Connection, study_id: int) -> int:
    return int(db.scalar(select(func.count(plans.c.model)).where(plans.c.study_id == study_id)) or 0)


def between_raters(db: Connection, study_id: int) -> PairCounts:
    other = ratings.alias()
    pair = (ratings.c.rater, other.c.rater, ratings.c.quality, other.c.quality)
    query = (
        select(*pair, func.count())
        .join_from(plans, ratings)
        .join(other, (other.c.plan_id == plans.c.id) & (other.c.rater > ratings.c.rater))
        .where(plans.c.study_id == study_id)
    )
    return _pair_counts(db.execute(query.group_by(*pair)))


def against(db: Connection, study_id: int, name: str, column: str) -> PairCounts:
    """Each rater against a column of `plans`, which is given this name."""
    qualities = (ratings.c.quality, plans.c[column])
    query = (
        select(ratings.c.rater, literal(name), *qualities, func.count())
        .join_from(plans, ratings)
        .where(plans.c.study_id == study_id, plans.c[column].is_not(None))
    )
    return _pair_counts(db.execute(query.group_by(ratings.c.rater, *qualities)))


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

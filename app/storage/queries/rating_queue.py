"""The queries that every raters' queue has, be it of plans or of texts."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Result, Subquery, Table, exists, func, null, select

from app.domain.measures.rating import standing

# For two who rate, by their names: how often each pair of ratings was given.
PairCounts = dict[tuple[str, str], Counter[tuple[Any, Any]]]


@dataclass(frozen=True)
class RatingQueue:
    """Some things to rate, and their ratings.

    `things` has `id` and `settled`, and `which` picks the rows of this queue. Each has a `key`, whose order
    tells nothing. `ratings` has `rater` and `at`, and columns with the names `thing_id` and `value`.
    """

    things: Table
    which: ColumnElement[bool]
    key: ColumnElement[str]
    ratings: Table
    thing_id: str
    value: str
    # A value that outranks all ratings.
    declared: ColumnElement[Any] | None = None

    def next_for(self, db: Connection, rater: str, after: str, untouched_first: bool) -> str | None:
        """The key of something that this rater has not rated."""
        # False sorts first, so this goes on from `after` and then wraps around.
        order: list[ColumnElement[Any]] = [self.key <= after, self.key]
        if untouched_first:
            order.insert(0, self._rated())
        query = select(self.key).where(self.which, ~self._rated(rater)).order_by(*order)
        return db.scalar(query.limit(1))

    def rated_before(self, db: Connection, rater: str, moment: datetime) -> str | None:
        """The key of what this rater rated last before a moment."""
        given = self.ratings.c
        query = select(self.key).join(self.ratings).where(self.which, given.rater == rater, given.at < moment)
        return db.scalar(query.order_by(given.at.desc()).limit(1))

    def progress(self, db: Connection, rater: str) -> tuple[int, int]:
        """How many this rater has rated, and how many there are."""
        query = select(func.count().filter(self._rated(rater)), func.count()).where(self.which)
        done, total = db.execute(query.select_from(self.things)).one()
        return done, total

    def rate(self, db: Connection, thing_id: int, rating: Mapping[str, object]) -> None:
        """Stores a rating, in place of any earlier one by its rater."""
        thing = {self.thing_id: thing_id}
        db.execute(self.ratings.delete().filter_by(**thing, rater=rating["rater"]))
        db.execute(self.ratings.insert().values(**thing, **rating))

    def change_note(self, db: Connection, thing_id: int, rater: str, note: str) -> bool:
        """Gives False if this rater has no rating of it that could hold a note."""
        theirs = self.ratings.update().filter_by(**{self.thing_id: thing_id}, rater=rater)
        return bool(db.execute(theirs.values(note=note)).rowcount)

    def count_by_basis(self, db: Connection) -> Counter[str]:
        columns = self._standings().c["declared", "settled", "lowest", "highest"]
        counts: Counter[str] = Counter()
        for row in db.execute(select(*columns, func.count().label("things")).group_by(*columns)):
            given = () if row.lowest is None else (row.lowest, row.highest)
            counts[standing(row.settled, given, row.declared).basis] += row.things
        return counts

    def contested(self, db: Connection, after: int, count: int) -> list[int]:
        """The ids of some that are disputed or settled. The disputed ones come first."""
        row = self._standings().c
        is_settled = row.settled.is_not(None)
        query = (
            select(row.id)
            .where(row.declared.is_(None), is_settled | (row.lowest != row.highest))
            .order_by(is_settled, row.sort_key)
        )
        return list(db.scalars(query.offset(after).limit(count)))

    def count_by_rater(self, db: Connection) -> Counter[str]:
        query = select(self.ratings.c.rater, func.count()).join(self.things).where(self.which)
        return Counter(dict(db.execute(query.group_by(self.ratings.c.rater)).all()))

    def pairs_between_raters(self, db: Connection) -> PairCounts:
        one, other = self.ratings, self.ratings.alias()
        pair = (one.c.rater, other.c.rater, one.c[self.value], other.c[self.value])
        query = (
            select(*pair, func.count())
            .join_from(self.things, one)
            .join(other, (other.c[self.thing_id] == self.things.c.id) & (other.c.rater > one.c.rater))
            .where(self.which)
        )
        return pair_counts(db.execute(query.group_by(*pair)))

    def _rated(self, rater: str | None = None) -> ColumnElement[bool]:
        """The condition that something has a rating: from this rater, or else from anyone."""
        found = exists().where(self.ratings.c[self.thing_id] == self.things.c.id)
        return found.where(self.ratings.c.rater == rater) if rater else found

    def _standings(self) -> Subquery:
        """Each thing, with all that decides which value stands."""
        value = self.ratings.c[self.value]
        query = select(
            *self.things.c["id", "settled"],
            self.key.label("sort_key"),
            (null() if self.declared is None else self.declared).label("declared"),
            func.min(value).label("lowest"),
            func.max(value).label("highest"),
        ).outerjoin_from(self.things, self.ratings)
        return query.where(self.which).group_by(self.things.c.id).subquery()


def pair_counts(rows: Result[*tuple[Any, ...]]) -> PairCounts:
    """From rows of two names, their two ratings and a count."""
    counts: PairCounts = defaultdict(Counter)
    for first, second, first_rating, second_rating, count in rows:
        counts[first, second][first_rating, second_rating] = count
    return counts

"""The rubric for plans; and for any rating, the value that stands and how well raters agree."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence, Sized
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeVar

from app.domain.plans.tree import Plan
from app.domain.tasks.task import Task

RUBRIC = {
    1: "It misses a requirement of the request",
    2: "It covers the request, but a block holds more than one action",
    3: "A block's intent does not match the actions that are needed",
    4: "Details that an action needs are wrong or missing",
    5: "It is complete",
}
SOUND_QUALITY = 5
Basis = Literal["declared", "settled", "agreed", "disputed", "pending"]
Rated = TypeVar("Rated", bound=Hashable)


class Standing(NamedTuple, Generic[Rated]):
    """The rating that stands, and where that comes from or why there is none."""

    value: Rated | None
    basis: Basis


# A plan's place on the rubric.
Quality = Standing[int]
PENDING: Standing[Any] = Standing(None, "pending")


class Agreement(NamedTuple):
    """Of two raters: how many things both have rated, and how many of those alike."""

    first: str
    second: str
    rated: int
    same: int
    kappa: float | None


class RatedPlan(Protocol):
    """A plan in the raters' queue, with what they and a model have said of it."""

    @property
    def label(self) -> str: ...
    @property
    def quality(self) -> Quality: ...
    @property
    def ratings(self) -> Sized: ...
    @property
    def model(self) -> str | None: ...
    @property
    def model_quality(self) -> int | None: ...


def is_sound(plan_quality: float | None) -> bool | None:
    """Whether a plan of this quality deserves trust and a bonus. None if it has no rating."""
    if plan_quality is None:
        return None
    return plan_quality == SOUND_QUALITY


def plan_digest(task: Task, plan: Plan) -> str:
    """A name that two plans share exactly when a rater would be shown the same."""
    shown = [task.id, task.request, task.today.isoformat(), sorted(task.actions), plan.text]
    return hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:16]


def quality(declared: int | None, settled: int | None, ratings: Collection[int]) -> Quality:
    return standing(settled, ratings, declared)


def standing(
    settled: Rated | None, ratings: Collection[Rated], declared: Rated | None = None
) -> Standing[Rated]:
    """The value that stands: the task's own, else a researcher's, else one that all raters gave."""
    if declared is not None:
        return Standing(declared, "declared")
    if settled is not None:
        return Standing(settled, "settled")
    if not ratings:
        return PENDING
    if len(set(ratings)) > 1:
        return Standing(None, "disputed")
    return Standing(next(iter(ratings)), "agreed")


def agreement(first: str, second: str, pairs: Sequence[tuple[Any, Any]], is_ordered: bool) -> Agreement:
    """From the two raters' ratings of each thing. Ordered ratings are whole numbers."""
    same = sum(1 for one, other in pairs if one == other)
    return Agreement(first, second, len(pairs), same, weighted_kappa(pairs) if is_ordered else kappa(pairs))


def weighted_kappa(pairs: Sequence[tuple[int, int]]) -> float | None:
    """Cohen's kappa with quadratic weights, for ordered levels."""
    return _kappa(pairs, lambda a, b: (a - b) ** 2)


def kappa(pairs: Sequence[tuple[Rated, Rated]]) -> float | None:
    """Cohen's kappa, in which every disagreement weighs the same."""
    return _kappa(pairs, lambda a, b: a != b)


def _kappa(pairs: Sequence[tuple[Rated, Rated]], distance: Callable[[Rated, Rated], int]) -> float | None:
    """It has no value if chance could give no disagreement."""
    first, second = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    by_chance = sum(distance(a, b) * first[a] * second[b] for a in first for b in second)
    if not by_chance:
        return None
    observed = sum(distance(a, b) for a, b in pairs)
    return 1 - observed * len(pairs) / by_chance


def has_worsened(initial: float | None, final: float | None, edits: float | None) -> bool | None:
    """Whether edits made a plan worse. None if it was edited, and a rating is missing."""
    if edits == 0:
        return False
    return None if initial is None or final is None else final < initial

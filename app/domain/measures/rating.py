"""Rating plans: the rubric, the value that stands, and how well raters agree."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Sequence, Sized
from typing import Literal, NamedTuple, Protocol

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


class Quality(NamedTuple):
    """A plan's place on the rubric, and where that comes from or why it has none."""

    value: int | None
    basis: Basis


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
    """The value that stands: the task's own, else a researcher's, else one that all raters gave."""
    if declared:
        return Quality(declared, "declared")
    if settled:
        return Quality(settled, "settled")
    if not ratings:
        return Quality(None, "pending")
    if len(set(ratings)) > 1:
        return Quality(None, "disputed")
    return Quality(min(ratings), "agreed")


def weighted_kappa(pairs: Sequence[tuple[int, int]]) -> float | None:
    """Cohen's kappa with quadratic weights. It has no value if chance could give no disagreement."""
    first, second = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    by_chance = sum((a - b) ** 2 * first[a] * second[b] for a in first for b in second)
    if not by_chance:
        return None
    observed = sum((a - b) ** 2 for a, b in pairs)
    return 1 - observed * len(pairs) / by_chance


def has_worsened(initial: float | None, final: float | None, edits: float | None) -> bool | None:
    """Whether edits made a plan worse. None if it was edited, and a rating is missing."""
    if edits == 0:
        return False
    return None if initial is None or final is None else final < initial

"""Rating plans: the rubric, the value that stands, and how well raters agree."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from app.domain.plans.tree import Plan
from app.domain.tasks.task import Task

RUBRIC = {
    1: "It misses a requirement of the request",
    2: "It covers the request, but a block holds more than one action",
    3: "A block's intent does not match the actions that are needed",
    4: "Details that an action needs are wrong or missing",
    5: "It is complete",
}
Basis = Literal["declared", "settled", "agreed", "disputed", "pending"]


class Quality(NamedTuple):
    value: int | None
    basis: Basis


def plan_digest(task: Task, plan: Plan) -> str:
    """The same for two plans exactly when a rater would be shown the same."""
    shown = [task.id, task.request, task.today.isoformat(), sorted(task.actions), plan.text]
    return hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:16]


def quality(declared: int | None, settled: int | None, ratings: Collection[int]) -> Quality:
    if declared:
        return Quality(declared, "declared")
    if settled:
        return Quality(settled, "settled")
    if len(set(ratings)) == 1:
        return Quality(min(ratings), "agreed")
    return Quality(None, "disputed" if ratings else "pending")


def weighted_kappa(pairs: Sequence[tuple[int, int]]) -> float | None:
    """Cohen's kappa with quadratic weights. It has no value if chance could give no disagreement."""
    first, second = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    by_chance = sum((a - b) ** 2 * first[a] * second[b] for a in first for b in second)
    observed = sum((a - b) ** 2 for a, b in pairs)
    return 1 - observed * len(pairs) / by_chance if by_chance else None

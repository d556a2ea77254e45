"""A search through the rest of a plan, on copies of the world. It is a tree of attempts."""

from collections.abc import Sequence
from typing import Literal

from app.domain.base import Value
from app.domain.plans.tree import Plan
from app.domain.trial.attempts import Attempt, Prediction

ROOT = -1


class Node(Value):
    parent: int
    attempt: Attempt

    @property
    def failed(self) -> bool:
        outcome = self.attempt.outcome
        return outcome.status != "ok" if outcome else self.attempt.prediction.kind in ("invalid", "off_plan")


class Search(Value):
    """It began after the trial's first `since` attempts. `frontier` has the next node to extend first.

    A `dry` run is a search with one candidate for each step, which goes on after a failure. It ran on `plan`.
    """

    steps: tuple[int, ...]
    since: int
    dry: bool = False
    plan: Plan | None = None
    then: Literal["editing", "revising", "between_steps"] = "between_steps"
    offered: bool = False
    accepted: bool = False
    nodes: tuple[Node, ...] = ()
    frontier: tuple[int, ...] = (ROOT,)
    whole: tuple[int, ...] = ()
    candidates: tuple[Prediction, ...] = ()
    rounds: int = 0
    chosen: int | None = None
    reason: str = ""

    def branch(self, end: int) -> list[Attempt]:
        attempts = []
        while end != ROOT:
            attempts.append(self.nodes[end].attempt)
            end = self.nodes[end].parent
        return attempts[::-1]

    def depth(self, end: int) -> int:
        return len(self.branch(end))

    @property
    def step(self) -> int:
        """The one for which candidates are wanted."""
        return self.steps[self.depth(self.frontier[0])]

    @property
    def furthest(self) -> int:
        """The first branch that went through, or else the first that came furthest."""
        alive = [ROOT, *(at for at, node in enumerate(self.nodes) if self.dry or not node.failed)]
        return self.whole[0] if self.whole else max(alive, key=self.depth)

    def grown(self, tried: Sequence[Attempt], wanted: int, most_rounds: int) -> "Search":
        """Depth first, backing up one choice after a failure. It stops at `wanted` whole branches."""
        # Two spellings of a call are one candidate.
        different: dict[str, Attempt] = {}
        for each in tried:
            different.setdefault((each.outcome or each.prediction).model_dump_json(), each)
        new = tuple(Node(parent=self.frontier[0], attempt=each) for each in different.values())
        search, whole = self.but(nodes=self.nodes + new), list(self.whole)
        frontier = [at for at, node in enumerate(new, len(self.nodes)) if self.dry or not node.failed]
        frontier += self.frontier[1:]
        while frontier and len(whole) < wanted and search.depth(frontier[0]) == len(self.steps):
            whole.append(frontier.pop(0))
            # The next whole branch should differ from this one as early as it can.
            frontier.sort(key=search.depth)
        over = len(whole) == wanted or self.rounds >= most_rounds
        return search.but(frontier=() if over else tuple(frontier), whole=tuple(whole))

    def holds_for(self, attempts: Sequence[Attempt]) -> bool:
        """Whether all that has really happened since is the start of the chosen branch."""
        real, branch = attempts[self.since :], self.branch(ROOT if self.chosen is None else self.chosen)
        return len(real) <= len(branch) and all(map(_as_tried, real, branch))

    def foreseen(self, attempts: Sequence[Attempt], step: int) -> Prediction | None:
        """The chosen branch's action for a step, so long as everything before it has gone the same way."""
        if self.chosen is None or not self.holds_for(attempts):
            return None
        ahead = self.branch(self.chosen)[len(attempts) - self.since :]
        return ahead[0].prediction if ahead and ahead[0].step == step else None


def _as_tried(real: Attempt, tried: Attempt) -> bool:
    stands = real.fate in ("open", "kept") or (real.fate == "skipped" and not tried.outcome)
    same = (real.step, real.prediction) == (tried.step, tried.prediction) and real.outcome in (
        None,
        tried.outcome,
    )
    return stands and same and not real.void

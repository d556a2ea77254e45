"""A search through the rest of a plan, on copies of the world. It is a tree of attempts."""

from collections.abc import Sequence

from app.domain.base import Value
from app.domain.plans.tree import Plan
from app.domain.trial.attempts import Attempt
from app.domain.trial.predictions import Prediction
from app.domain.trial.stages import Stage

ROOT = -1


class Node(Value):
    parent: int
    attempt: Attempt

    @property
    def failed(self) -> bool:
        if self.attempt.outcome:
            return self.attempt.outcome.status != "ok"
        return self.attempt.prediction.kind in ("invalid", "off_plan")


class Search(Value):
    """The tree so far. A branch is known by the index of the node at its end."""

    steps: tuple[int, ...]
    # How many attempts the trial had when it began.
    since: int
    # A dry run has one candidate for each step, and goes on after a failure.
    dry: bool = False
    # The stage to which the trial returns. If that is the editor, `plan` is the plan that it ran on.
    then: Stage = Stage.BETWEEN_STEPS
    plan: Plan | None = None
    nodes: tuple[Node, ...] = ()
    # The branches to extend, the next one first, and those that reached the last step.
    frontier: tuple[int, ...] = (ROOT,)
    whole: tuple[int, ...] = ()
    # Those that are yet to be tried, and how often the assistant was asked for some.
    candidates: tuple[Prediction, ...] = ()
    rounds: int = 0
    chosen: int | None = None
    reason: str = ""
    # The chosen branch was put to the participant, and they accepted it as a whole.
    offered: bool = False
    accepted: bool = False

    @property
    def chosen_branch(self) -> list[Attempt]:
        return [] if self.chosen is None else self.branch(self.chosen)

    def branch(self, end: int) -> list[Attempt]:
        return [self.nodes[at].attempt for at in self.path(end)]

    def path(self, end: int) -> list[int]:
        """The indexes of a branch's nodes, from its first."""
        indexes = []
        while end != ROOT:
            indexes.append(end)
            end = self.nodes[end].parent
        return indexes[::-1]

    def with_attempt(self, node: int, **changes: object) -> "Search":
        """The search with the attempt of one node changed."""
        nodes = list(self.nodes)
        nodes[node] = nodes[node].but(attempt=nodes[node].attempt.but(**changes))
        return self.but(nodes=tuple(nodes))

    def depth(self, end: int) -> int:
        return len({attempt.step for attempt in self.branch(end)})

    @property
    def step(self) -> int:
        """The step for which candidates are wanted."""
        return self.steps[self.depth(self.frontier[0])]

    @property
    def furthest(self) -> int:
        """The first branch that went through, or else the first that came furthest."""
        alive = [ROOT, *(at for at, node in enumerate(self.nodes) if self.dry or not node.failed)]
        return self.whole[0] if self.whole else max(alive, key=self.depth)

    def grown(self, tried: Sequence[Attempt], wanted: int, most_rounds: int) -> "Search":
        """The search with these attempts added, until `wanted` branches are whole.

        It goes depth first, and backs up one choice after a failure.
        """
        # Two spellings of a call are one candidate.
        different: dict[str, Attempt] = {}
        for attempt in tried:
            different.setdefault((attempt.outcome or attempt.prediction).model_dump_json(), attempt)
        new = tuple(Node(parent=self.frontier[0], attempt=attempt) for attempt in different.values())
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
        real, branch = attempts[self.since :], self.chosen_branch
        return len(real) <= len(branch) and all(map(_went_as_tried, real, branch))

    def foreseen(self, attempts: Sequence[Attempt], step: int) -> Prediction | None:
        """The chosen branch's action for a step, so long as everything before it has gone the same way."""
        if not self.holds_for(attempts):
            return None
        ahead = self.chosen_branch[len(attempts) - self.since :]
        return ahead[0].prediction if ahead and ahead[0].step == step else None


def _went_as_tried(real: Attempt, tried: Attempt) -> bool:
    if real.void or real.step != tried.step or real.prediction != tried.prediction:
        return False
    if real.outcome and real.outcome != tried.outcome:
        return False
    if real.fate == "skipped":
        return tried.outcome is None
    return real.fate in ("open", "kept")

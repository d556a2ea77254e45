"""Whether what ran is what was declared. It knows no executor, and so can catch a faulty one."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from app.domain.base import Value

Origin = Literal["plan", "execution", "brief"]
# Stands for a group of steps that was never broken down, and so never carried out.
UNREACHED = "(stage)"


class Fidelity(Value):
    """The actions in which a run differs from its plan. `origin` says where a wrong outcome came from."""

    skipped: tuple[str, ...]
    added: tuple[str, ...]
    reordered: tuple[str, ...]
    origin: Origin | None = None

    @property
    def preserved(self) -> bool:
        return not (self.skipped or self.added or self.reordered)


def compare(intended: Sequence[str | None], executed: Sequence[str]) -> Fidelity | None:
    """How the executed actions differ from the intended ones, or None if no step declares an action.

    A step that declares nothing stands for any one action, or none.
    """
    if not any(intended):
        return None
    not_executed, not_intended = map(Counter, _unaligned(intended, executed))
    moved = not_executed & not_intended
    return Fidelity(
        skipped=tuple((not_executed - moved).elements()),
        added=tuple((not_intended - moved).elements()),
        reordered=tuple(moved.elements()),
    )


def lacks_an_action(intended: Sequence[str | None], needed: Sequence[str]) -> bool:
    """Whether a plan leaves out a needed action, for which no step without a label could stand."""
    unlabelled = [action for action in intended if action in (None, UNREACHED)]
    missing = Counter(needed) - Counter(filter(None, intended))
    return missing.total() > len(unlabelled)


def _unaligned(intended: Sequence[str | None], executed: Sequence[str]) -> tuple[list[str], list[str]]:
    """The intended and the executed actions that are no part of a longest common subsequence."""

    def gain(step: int, call: int) -> int:
        # One match by name outweighs all the matches of steps that declare nothing.
        if intended[step] == executed[call]:
            return len(intended) + 1
        return 1 if intended[step] is None else 0

    # The most that can be gained from a step and a call onwards.
    best = [[0] * (len(executed) + 1) for _ in range(len(intended) + 1)]
    for step in reversed(range(len(intended))):
        for call in reversed(range(len(executed))):
            if_matched = best[step + 1][call + 1] + gain(step, call)
            best[step][call] = max(best[step + 1][call], best[step][call + 1], if_matched)

    not_executed, not_intended = [], []
    step = call = 0
    while step < len(intended) and call < len(executed):
        if gain(step, call) and best[step][call] == best[step + 1][call + 1] + gain(step, call):
            step += 1
            call += 1
        elif best[step][call] == best[step + 1][call]:
            not_executed.append(intended[step])
            step += 1
        else:
            not_intended.append(executed[call])
            call += 1
    not_executed += intended[step:]
    not_intended += executed[call:]
    return [action for action in not_executed if action], not_intended

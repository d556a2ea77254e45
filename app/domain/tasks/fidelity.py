"""Whether what ran is what was declared. It knows no executor, and so can catch a faulty one."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from app.domain.base import Value

Origin = Literal["plan", "execution"]
# A stage that was never broken down, and so never carried out.
UNREACHED = "(stage)"


class Fidelity(Value):
    """Each list names actions. `origin` says where a wrong outcome came from."""

    skipped: tuple[str, ...]
    added: tuple[str, ...]
    reordered: tuple[str, ...]
    origin: Origin | None = None

    @property
    def preserved(self) -> bool:
        return not (self.skipped or self.added or self.reordered)


def compare(intended: Sequence[str | None], executed: Sequence[str]) -> Fidelity | None:
    """A step that declares nothing stands for any one action, or none. If all are such, this gives None."""
    if not any(intended):
        return None
    left, extra = _unaligned(intended, executed)
    moved = Counter(left) & Counter(extra)
    return Fidelity(
        skipped=tuple((Counter(left) - moved).elements()),
        added=tuple((Counter(extra) - moved).elements()),
        reordered=tuple(moved.elements()),
    )


def lacks_an_action(intended: Sequence[str | None], needed: Sequence[str]) -> bool:
    """Whether a plan leaves out a needed action, for which no step without a label could stand."""
    open_steps = sum(each in (None, UNREACHED) for each in intended)
    return (Counter(needed) - Counter(filter(None, intended))).total() > open_steps


def _unaligned(intended: Sequence[str | None], executed: Sequence[str]) -> tuple[list[str], list[str]]:
    """What is left of each beside a longest common subsequence. Named matches outweigh all open ones."""

    def gain(at: int, of: int) -> int:
        return len(intended) + 1 if intended[at] == executed[of] else int(intended[at] is None)

    best = [[0] * (len(executed) + 1) for _ in range(len(intended) + 1)]
    for at in reversed(range(len(intended))):
        for of in reversed(range(len(executed))):
            best[at][of] = max(best[at + 1][of], best[at][of + 1], best[at + 1][of + 1] + gain(at, of))
    left, extra, at, of = [], [], 0, 0
    while at < len(intended) and of < len(executed):
        if gain(at, of) and best[at][of] == best[at + 1][of + 1] + gain(at, of):
            at, of = at + 1, of + 1
        elif best[at][of] == best[at + 1][of]:
            left.append(intended[at])
            at += 1
        else:
            extra.append(executed[of])
            of += 1
    return list(filter(None, (*left, *intended[at:]))), [*extra, *executed[of:]]

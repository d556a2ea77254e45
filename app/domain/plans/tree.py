"""A plan: a tree of steps, at most three levels deep. Each primary step becomes one action."""

import itertools
from collections.abc import Iterable, Iterator
from functools import cached_property
from operator import not_
from typing import NamedTuple

from pydantic import Field

from app.domain.base import Refused, Value
from app.domain.phrases import _

DEPTH = 3
# A step's index among its siblings on each level, from 0.
Path = tuple[int, ...]


class Step(Value):
    """A step and its sub-steps.

    A primary step may name the action that it `intends`, and the group of steps that it is `part_of`.
    """

    id: int
    text: str
    children: tuple["Step", ...] = ()
    # Few steps have these, so they are stored only where they are set.
    intends: str | None = Field(None, exclude_if=not_)
    part_of: str | None = Field(None, exclude_if=not_)

    @cached_property
    def wording(self) -> str:
        """Its text and that of its sub-steps, wherever it stands in a plan."""
        return Line((0,), self).text

    @property
    def height(self) -> int:
        """How many levels it spans, counting its own."""
        return 1 + max((child.height for child in self.children), default=0)


class Line(NamedTuple):
    """A step at its place in a plan. The number is for display, and changes as the plan is edited."""

    path: Path
    step: Step

    @property
    def number(self) -> str:
        return ".".join(str(index + 1) for index in self.path)

    @property
    def children(self) -> list["Line"]:
        return [Line((*self.path, index), child) for index, child in enumerate(self.step.children)]

    def walk(self) -> Iterator["Line"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def text(self) -> str:
        """This step and all beneath it, as numbered lines."""
        number = self.number
        own = f"{number}. {self.step.text}" if len(self.path) == 1 else f"{number} {self.step.text}"
        return "\n".join([own, *_numbered(self.step.children, number)])


def _numbered(steps: Iterable[Step], above: str) -> Iterator[str]:
    for position, step in enumerate(steps, 1):
        number = f"{above}.{position}"
        yield f"{number} {step.text}"
        if step.children:
            yield from _numbered(step.children, number)


class Plan(Value):
    """The primary steps, in order."""

    steps: tuple[Step, ...]

    @cached_property
    def primaries(self) -> list[Line]:
        return [Line((index,), step) for index, step in enumerate(self.steps)]

    @cached_property
    def lines(self) -> list[Line]:
        return [line for primary in self.primaries for line in primary.walk()]

    @cached_property
    def text(self) -> str:
        return "\n".join(primary.text for primary in self.primaries)

    @cached_property
    def highest_id(self) -> int:
        return max((line.step.id for line in self.lines), default=0)

    def find(self, step: int) -> Line:
        for line in self.lines:
            if line.step.id == step:
                return line
        raise Refused(_("That step is not in the plan."))


def renumbered(steps: Iterable[Step], first_id: int) -> tuple[Step, ...]:
    """The same steps with fresh ids, so that they can join a plan."""
    ids = itertools.count(first_id)

    def fresh(step: Step) -> Step:
        return step.but(id=next(ids), children=tuple(map(fresh, step.children)))

    return tuple(map(fresh, steps))

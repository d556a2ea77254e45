"""Reads the actions that a planner names in square brackets, as in “1. Log in [log_in]”."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from app.domain.plans.tree import Line, Plan, Step

# Small models put whole calls in the brackets, and a quoted value may hold a bracket of its own.
_QUOTED = re.compile(r"""(?<=[=:(]) ?("[^"]*"|'[^']*')(?=[,)])""")
_ASSIGNED = re.compile(r"""= ?(\[[^\[\]]*\]|"[^"]*"|[^\s,()]+)""")
_OPEN_LABEL = re.compile(
    r"\[ ?(?:\w+: (?=\w+\\?_))?\w+(?:(?:\.|\\)\w+)*(?:\([^()]*\)|\((?:\w+ ?[:=] ?\S+ ?)*)?"
)


class _Label(NamedTuple):
    start: int
    end: int
    actions: list[str]
    is_prose: bool


def _brackets(text: str) -> Iterator[tuple[int, int]]:
    """Where each outermost pair of square brackets stands. An open one holds only a name or a call."""
    masked = _QUOTED.sub(lambda value: "_" * len(value[0]), text)
    opened: list[int] = []
    ends: dict[int, int] = {}
    for mark in re.finditer(r"[\[\]]", masked):
        if mark[0] == "[":
            opened.append(mark.start())
        elif opened:
            ends[opened.pop()] = mark.end()
    for start in opened:
        if call := _OPEN_LABEL.match(masked, start):
            ends[start] = call.end()
    position = 0
    for start in sorted(ends):
        if start >= position:
            position = ends[start]
            yield start, position


def _labels(text: str, actions: Collection[str]) -> Iterator[_Label]:
    known = {name.casefold(): name for name in actions}
    for start, end in _brackets(text):
        inside = text[start:end].replace("\\", "").casefold()
        words = re.findall(r"\w+", _outside_values(inside))
        if "_".join(words) in known:
            words = ["_".join(words)]
        if named := [known[word] for word in words if word in known]:
            before = words[: words.index(named[0].casefold())]
            yield _Label(start, end, named, is_prose=sum("_" not in word for word in before) > 1)


def _outside_values(label: str) -> str:
    """A label without the arguments of its calls."""
    kept, depth = [], 0
    for piece in re.split(r"([()])", _ASSIGNED.sub(" ", _QUOTED.sub(" ", label))):
        if piece == "(":
            depth += 1
        elif piece == ")":
            depth = max(depth - 1, 0)
        elif not depth:
            kept.append(piece)
    return " ".join(kept)


def named_in(block: Line, actions: Collection[str]) -> list[str]:
    """The different actions that a primary step and its sub-steps name, in order."""
    labels = (label for line in block.walk() for label in _labels(line.step.text, actions))
    return list(dict.fromkeys(name for label in labels for name in label.actions))


def _unlabelled(text: str, actions: Collection[str]) -> str:
    """A step that is nothing but a label keeps the label's words."""
    rest = text
    for label in reversed(list(_labels(text, actions))):
        if not label.is_prose:
            rest = rest[: label.start].rstrip() + re.sub(r"^(?=\w)", " ", rest[label.end :])
    if rest == text:
        return text
    if not re.search(r"\w", rest):
        words = text.strip("[] ").replace("_", " ").replace("()", "").replace("(", " (")
        rest = words[:1].upper() + words[1:]
    return " ".join(rest.split()).strip(" :,-")


def with_intents(plan: Plan, actions: Collection[str]) -> Plan:
    """Each block intends the first action that it names. Such labels leave the text."""

    def bare(step: Step) -> Step:
        return step.but(text=_unlabelled(step.text, actions), children=tuple(map(bare, step.children)))

    return Plan(
        steps=tuple(
            bare(block.step).but(intends=next(iter(named_in(block, actions)), None))
            for block in plan.primaries
        )
    )

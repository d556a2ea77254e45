"""Reads the actions that a planner names in square brackets, as in “1. Log in [log_in]”."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from app.domain.plans.tree import Line, Plan, Step

# Small models put whole calls in the brackets, and a quoted value may hold a bracket of its own.
_QUOTED_VALUE = re.compile(r"""(?<=[=:(]) ?("[^"]*"|'[^']*')(?=[,)])""")
_ASSIGNED_VALUE = re.compile(r"""= ?(\[[^\[\]]*\]|"[^"]*"|[^\s,()]+)""")
# What belongs to a bracket that is never closed: a name or a call, as in “[Action: bank.log_in(id: 1”.
_UNCLOSED_LABEL = re.compile(
    r"\[ ?(?:\w+: (?=\w+\\?_))?\w+(?:(?:\.|\\)\w+)*(?:\([^()]*\)|\((?:\w+ ?[:=] ?\S+ ?)*)?"
)
_FULL_WIDTH = str.maketrans("【】\uff3b\uff3d\uff08\uff09", "[][]()")


class _Label(NamedTuple):
    """A bracket that names actions. One that `is_prose`, like “[for the bank to sell]”, stays in the text."""

    start: int
    end: int
    actions: list[str]
    is_prose: bool


def with_intents(plan: Plan, actions: Collection[str]) -> Plan:
    """The plan without its labels, where each primary step intends the first action that it names."""
    steps = []
    for primary in plan.primaries:
        named = named_in(primary, actions)
        steps.append(_without_labels(primary.step, actions).but(intends=named[0] if named else None))
    return Plan(steps=tuple(steps))


def named_in(primary: Line, actions: Collection[str]) -> list[str]:
    """The different actions that a primary step and its sub-steps name, in order."""
    named = []
    for line in primary.walk():
        for label in _labels(line.step.text, actions):
            named += label.actions
    return list(dict.fromkeys(named))


def _without_labels(step: Step, actions: Collection[str]) -> Step:
    children = tuple(_without_labels(child, actions) for child in step.children)
    return step.but(text=_text_without_labels(step.text, actions), children=children)


def _text_without_labels(text: str, actions: Collection[str]) -> str:
    """A step's text without its labels. One that is nothing but a label keeps the label's words."""
    rest = text
    for label in reversed(list(_labels(text, actions))):
        if not label.is_prose:
            before, after = rest[: label.start].rstrip(), rest[label.end :]
            rest = f"{before} {after}" if re.match(r"\w", after) else before + after
    if rest == text:
        return text
    if not re.search(r"\w", rest):
        words = (
            text.translate(_FULL_WIDTH).strip("[] ").replace("_", " ").replace("()", "").replace("(", " (")
        )
        rest = words[:1].upper() + words[1:]
    return " ".join(rest.split()).strip(" :,-")


def _labels(text: str, actions: Collection[str]) -> Iterator[_Label]:
    known = {name.casefold(): name for name in actions}
    text = text.translate(_FULL_WIDTH)
    for start, end in _brackets(text):
        inside = text[start:end].replace("\\", "").casefold()
        words = re.findall(r"\w+", _without_arguments(inside))
        # As in “[Log in]”.
        if "_".join(words) in known:
            words = ["_".join(words)]
        if named := [known[word] for word in words if word in known]:
            words_before = words[: words.index(named[0].casefold())]
            plain_words = [word for word in words_before if "_" not in word]
            yield _Label(start, end, named, is_prose=len(plain_words) > 1)


def _brackets(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each outermost pair of square brackets."""
    masked = _QUOTED_VALUE.sub(lambda value: "_" * len(value[0]), text)
    unclosed: list[int] = []
    ends: dict[int, int] = {}
    for bracket in re.finditer(r"[\[\]]", masked):
        if bracket[0] == "[":
            unclosed.append(bracket.start())
        elif unclosed:
            ends[unclosed.pop()] = bracket.end()
    for start in unclosed:
        if label := _UNCLOSED_LABEL.match(masked, start):
            ends[start] = label.end()
    last_end = 0
    for start, end in sorted(ends.items()):
        if start >= last_end:
            last_end = end
            yield start, end


def _without_arguments(label: str) -> str:
    """A label without the arguments of its calls."""
    label = _ASSIGNED_VALUE.sub(" ", _QUOTED_VALUE.sub(" ", label))
    kept = []
    depth = 0
    for piece in re.split(r"([()])", label):
        if piece == "(":
            depth += 1
        elif piece == ")":
            depth = max(depth - 1, 0)
        elif depth == 0:
            kept.append(piece)
    return " ".join(kept)

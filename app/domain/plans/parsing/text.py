"""Reads a plan from text as models write it: numbered, bulleted or in Markdown, with chatter around it."""

import itertools
import re
from collections.abc import Iterator

from app.domain.base import MAX_STEP_CHARACTERS, MAX_STEPS, Refused
from app.domain.plans.parsing.selection import plan_in
from app.domain.plans.parsing.text_lines import TextLine, read_lines
from app.domain.plans.parsing.thoughts import without_thoughts
from app.domain.plans.tree import DEPTH, Plan, Step

MAX_CHARACTERS = 1_000_000
_OWN_LINE = re.compile(r"(\d{1,3})(?:\.|\.(\d{1,3})(?:\.(\d{1,3}))?) \S")


def parse_plan(text: str) -> Plan:
    if len(text) > MAX_CHARACTERS:
        raise Refused(f"The text is longer than {MAX_CHARACTERS:,} characters.")
    answer = text if _is_plain_plan(text) else without_thoughts(text)
    rows = plan_in(list(read_lines(answer)))
    if len(rows) > MAX_STEPS:
        raise Refused(f"The plan has {len(rows):,} steps, and the limit is {MAX_STEPS}.")
    ids = itertools.count(1)
    return Plan(steps=tuple(_step(row, ids) for row in _nest(rows)))


def _is_plain_plan(text: str) -> bool:
    """Whether this is as `Plan.text` writes it. A step of such a plan may well speak of a tag."""
    numbers = []
    for line in text.splitlines():
        if not (found := _OWN_LINE.match(line)):
            return False
        numbers.append(tuple(map(int, found.groups("0"))))
    return "</think>" not in text and all(one < other for one, other in itertools.pairwise(numbers))


def _nest(rows: list[TextLine]) -> list[TextLine]:
    primaries: list[TextLine] = []
    above: list[TextLine] = []
    for row in rows:
        del above[_depth(row, above) :]
        # Anything deeper than the third level joins the third.
        parents = above[: DEPTH - 1]
        (parents[-1].children if parents else primaries).append(row)
        above.append(row)
    return primaries


def _depth(row: TextLine, above: list[TextLine]) -> int:
    if len(row.number) > 1:
        if not above or above[0].number == (row.number[0] - 1,):
            raise Refused(f"Step {'.'.join(map(str, row.number))} has no primary step above it.")
        return next((d for d, each in enumerate(above) if len(each.number) >= len(row.number)), len(above))
    for depth, each in enumerate(above):
        if row.beside(each):
            return depth
    if above and row.style == above[0].style and above[0].number and row.number == (above[0].number[0] + 1,):
        return 0
    return next((depth for depth, each in enumerate(above) if each.indent > row.indent), len(above))


def _step(row: TextLine, ids: Iterator[int]) -> Step:
    text = row.text.rstrip(": ")
    if not text:
        raise Refused("The plan has a step with no text.")
    if len(text) > MAX_STEP_CHARACTERS:
        raise Refused(f"A step has {len(text):,} characters, and the limit is {MAX_STEP_CHARACTERS:,}.")
    return Step(id=next(ids), text=text, children=tuple(_step(child, ids) for child in row.children))

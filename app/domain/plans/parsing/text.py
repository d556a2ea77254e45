"""Reads a plan from text as models write it: numbered, bulleted or in Markdown, with chatter around it."""

import itertools
import re
from collections.abc import Iterator

from app.domain.base import MAX_STEP_CHARACTERS, MAX_STEPS, Refused
from app.domain.plans.parsing.selection import lines_of_the_plan
from app.domain.plans.parsing.text_lines import TextLine, read_lines
from app.domain.plans.parsing.thoughts import without_thoughts
from app.domain.plans.tree import DEPTH, Plan, Step

MAX_CHARACTERS = 1_000_000
# “1. ”, “1.2 ” or “1.2.3 ”, as `Plan.text` begins a line.
_STORED_NUMBER = re.compile(r"(\d{1,3})(?:\.|\.(\d{1,3})(?:\.(\d{1,3}))?) \S")


def parse_plan(text: str) -> Plan:
    """The whole plan that a text holds. Raises `Refused` if there is none, or if it is in doubt."""
    if len(text) > MAX_CHARACTERS:
        raise Refused(f"The text is longer than {MAX_CHARACTERS:,} characters.")
    if not _is_stored_plan(text):
        text = without_thoughts(text)
    lines = lines_of_the_plan(list(read_lines(text)))
    if len(lines) > MAX_STEPS:
        raise Refused(f"The plan has {len(lines):,} steps, and the limit is {MAX_STEPS}.")
    ids = itertools.count(1)
    return Plan(steps=tuple(_as_step(line, ids) for line in _nested(lines)))


def _is_stored_plan(text: str) -> bool:
    """Whether the text is as `Plan.text` writes it. A step of such a plan may well mention a tag."""
    if "</think>" in text:
        return False
    numbers = []
    for line in text.splitlines():
        match = _STORED_NUMBER.match(line)
        if not match:
            return False
        numbers.append(tuple(map(int, match.groups("0"))))
    return all(earlier < later for earlier, later in itertools.pairwise(numbers))


def _nested(lines: list[TextLine]) -> list[TextLine]:
    """The lines of the primary steps, with every other line added to its parent's `children`."""
    primaries: list[TextLine] = []
    # From the latest primary step down to the latest line.
    branch: list[TextLine] = []
    for line in lines:
        del branch[_depth(line, branch) :]
        # Anything deeper than the third level joins the third.
        parents = branch[: DEPTH - 1]
        if parents:
            parents[-1].children.append(line)
        else:
            primaries.append(line)
        branch.append(line)
    return primaries


def _depth(line: TextLine, branch: list[TextLine]) -> int:
    """How many lines of the branch stand above this one. It is 0 for a primary step."""
    if len(line.number) > 1:
        return _depth_by_number(line, branch)
    for depth, above in enumerate(branch):
        if line.is_sibling_of(above):
            return depth
    if branch and _counts_on_from(line, branch[0]):
        return 0
    for depth, above in enumerate(branch):
        if above.indent > line.indent:
            return depth
    return len(branch)


def _depth_by_number(line: TextLine, branch: list[TextLine]) -> int:
    """The depth of a line with a dotted number, whose indent does not count."""
    if not branch or branch[0].number == (line.number[0] - 1,):
        raise Refused(f"Step {'.'.join(map(str, line.number))} has no primary step above it.")
    for depth, above in enumerate(branch):
        if len(above.number) >= len(line.number):
            return depth
    return len(branch)


def _counts_on_from(line: TextLine, primary: TextLine) -> bool:
    if line.style != primary.style or not primary.number:
        return False
    return line.number == (primary.number[0] + 1,)


def _as_step(line: TextLine, ids: Iterator[int]) -> Step:
    text = line.text.rstrip(":\uff1a ")
    if not text:
        raise Refused("The plan has a step with no text.")
    if len(text) > MAX_STEP_CHARACTERS:
        raise Refused(f"A step has {len(text):,} characters, and the limit is {MAX_STEP_CHARACTERS:,}.")
    return Step(id=next(ids), text=text, children=tuple(_as_step(child, ids) for child in line.children))

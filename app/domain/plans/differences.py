"""What changed between two texts or two plans, in a form that people can read."""

from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from app.domain.plans.tree import Plan


class Marked(NamedTuple):
    """One line of a comparison."""

    mark: Literal["same", "removed", "added"]
    text: str


def plan_difference(before: Plan, after: Plan) -> list[Marked]:
    """Every line of both plans. A step that only got another number counts as the same."""

    def shown(plan: Plan) -> list[str]:
        return [f"{line.number} {line.step.text}" for line in plan.lines]

    def compared(plan: Plan) -> list[str]:
        return [f"{len(line.path)} {line.step.text}" for line in plan.lines]

    return _marked(shown(before), shown(after), SequenceMatcher(None, compared(before), compared(after)))


def changed_lines(before: str, after: str) -> list[Marked]:
    """The lines that only one of two texts has."""
    old, new = before.splitlines(), after.splitlines()
    return [line for line in _marked(old, new, SequenceMatcher(None, old, new)) if line.mark != "same"]


def _marked(old: list[str], new: list[str], matcher: "SequenceMatcher[str]") -> list[Marked]:
    lines = []
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if kind == "equal":
            lines += [Marked("same", text) for text in new[new_start:new_end]]
        else:
            lines += [Marked("removed", text) for text in old[old_start:old_end]]
            lines += [Marked("added", text) for text in new[new_start:new_end]]
    return lines

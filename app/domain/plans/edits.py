"""The edits that can be made to a plan. Each gives a new, valid plan, or is refused."""

from collections.abc import Callable
from typing import Literal

from app.domain.base import MAX_STEP_CHARACTERS, MAX_STEPS, Refused, written
from app.domain.plans.tree import DEPTH, Line, Path, Plan, Step

Place = Literal["before", "after", "inside"]
Steps = tuple[Step, ...]


def reword(plan: Plan, step: int, text: str) -> Plan:
    line = plan.find(step)
    return _replace(plan, line.path, line.step.but(text=_tidy(text)))


def add(plan: Plan, place: Place, target: int, text: str, new_id: int) -> Plan:
    return _checked(_insert(plan, Step(id=new_id, text=_tidy(text)), place, target))


def delete(plan: Plan, step: int) -> Plan:
    return _checked(_replace(plan, plan.find(step).path))


def move(plan: Plan, step: int, place: Place, target: int) -> Plan:
    line = plan.find(step)
    if any(each.step.id == target for each in line.walk()):
        raise Refused("A step cannot be moved into itself.")
    return _checked(_insert(_replace(plan, line.path), line.step, place, target))


def split(plan: Plan, step: int, heading: str, new_id: int) -> Plan:
    """Start a new primary step at a sub-step. Uses `new_id`, and the one after it for a blank step."""
    path = plan.find(step).path
    if len(path) == 1:
        raise Refused("A primary step cannot be split. Split at one of its sub-steps.")
    primary = plan.steps[path[0]]
    kept, moved = primary.children[: path[1]], primary.children[path[1] :]
    if len(path) == DEPTH:
        parent = moved[0]
        kept += (parent.but(children=parent.children[: path[2]]),)
        moved = (Step(id=new_id + 1, text="", children=parent.children[path[2] :]), *moved[1:])
    new = Step(id=new_id, text=_tidy(heading), children=moved)
    return _checked(_replace(plan, path[:1], primary.but(children=kept), new))


def relabelled(before: Plan, after: Plan, new: int | None) -> Plan:
    """A person's words outrank a label, so a block that they have changed no longer declares an action.

    A `new` block joins the stage of the block above it.
    """
    old, steps = {step.id: step for step in before.steps}, list(after.steps)
    for at, step in enumerate(steps):
        if step != old.get(step.id):
            steps[at] = step.but(
                intends=None, part_of=steps[at - 1].part_of if at and step.id == new else step.part_of
            )
    return Plan(steps=tuple(steps))


def nudges(plan: Plan) -> dict[int, dict[str, tuple[Place, int]]]:
    """For each step, where a move up, down, in or out by one would put it, if it can go that way."""
    lines = plan.lines
    at = {line.path: line for line in lines}
    parents: list[list[Line]] = [
        [each for each in lines if len(each.path) == depth] for depth in range(DEPTH)
    ]
    found: dict[int, dict[str, tuple[Place, int]]] = {}
    for line in lines:
        parent, index = line.path[:-1], line.path[-1]
        ways = found[line.step.id] = {}
        if earlier := at.get((*parent, index - 1)):
            ways["up"] = ("before", earlier.step.id)
            if len(line.path) + line.step.height <= DEPTH:
                ways["in"] = ("inside", earlier.step.id)
        elif uncles := [each for each in parents[len(parent)] if each.path < parent]:
            ways["up"] = ("inside", uncles[-1].step.id)
        if later := at.get((*parent, index + 1)):
            ways["down"] = ("after", later.step.id)
        elif uncle := next((each.step for each in parents[len(parent)] if each.path > parent), None):
            ways["down"] = ("before", uncle.children[0].id) if uncle.children else ("inside", uncle.id)
        if parent:
            ways["out"] = ("after", at[parent].step.id)
    return found


def _tidy(text: str) -> str:
    """A step is one line, so that the plan's text can always be read back."""
    return written(" ".join(text.split()), MAX_STEP_CHARACTERS, "text")


def _insert(plan: Plan, step: Step, place: Place, target: int) -> Plan:
    path, anchor = plan.find(target)
    if place == "inside":
        return _replace(plan, path, anchor.but(children=(*anchor.children, step)))
    return _replace(plan, path, *((step, anchor) if place == "before" else (anchor, step)))


def _replace(plan: Plan, path: Path, *new: Step) -> Plan:
    def swap(steps: Steps) -> Steps:
        return (*steps[: path[-1]], *new, *steps[path[-1] + 1 :])

    return Plan(steps=_within(plan.steps, path[:-1], swap))


def _within(steps: Steps, parent: Path, change: Callable[[Steps], Steps]) -> Steps:
    if not parent:
        return change(steps)
    index = parent[0]
    changed = steps[index].but(children=_within(steps[index].children, parent[1:], change))
    return (*steps[:index], changed, *steps[index + 1 :])


def _checked(plan: Plan) -> Plan:
    if not plan.steps:
        raise Refused("A plan needs at least one step.")
    if any(step.height > DEPTH for step in plan.steps):
        raise Refused("A plan has at most three levels, so the step does not fit there.")
    if len(plan.lines) > MAX_STEPS:
        raise Refused(f"A plan can have at most {MAX_STEPS} steps. Delete one first.")
    return plan

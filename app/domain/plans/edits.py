"""The edits that can be made to a plan. Each gives a new, valid plan, or is refused."""

from collections.abc import Callable
from typing import Literal

from app.domain.base import MAX_STEP_CHARACTERS, MAX_STEPS, Refused, written
from app.domain.phrases import _
from app.domain.plans.tree import DEPTH, Line, Path, Plan, Step

Placement = Literal["before", "after", "inside"]
Steps = tuple[Step, ...]
# Where a step is put: before, after or inside the step with this id.
Destination = tuple[Placement, int]


def reword(plan: Plan, step: int, text: str) -> Plan:
    line = plan.find(step)
    return _replace(plan, line.path, line.step.but(text=_tidy(text)))


def add(plan: Plan, place: Placement, target: int, text: str, new_id: int) -> Plan:
    return _checked(_insert(plan, Step(id=new_id, text=_tidy(text)), place, target))


def delete(plan: Plan, step: int) -> Plan:
    return _checked(_replace(plan, plan.find(step).path))


def move(plan: Plan, step: int, place: Placement, target: int) -> Plan:
    line = plan.find(step)
    if any(part.step.id == target for part in line.walk()):
        raise Refused(_("A step cannot be moved into itself."))
    return _checked(_insert(_replace(plan, line.path), line.step, place, target))


def split(plan: Plan, step: int, heading: str, new_id: int) -> Plan:
    """Starts a new primary step at a sub-step. It uses `new_id`, and the one after it for a blank step."""
    path = plan.find(step).path
    if len(path) == 1:
        raise Refused(_("A primary step cannot be split. Split at one of its sub-steps."))
    primary = plan.steps[path[0]]
    kept, moved = primary.children[: path[1]], primary.children[path[1] :]
    if len(path) == DEPTH:
        # The step's parent stays behind, so a blank step takes its place above the part that moves.
        parent = moved[0]
        kept += (parent.but(children=parent.children[: path[2]]),)
        blank = Step(id=new_id + 1, text="", children=parent.children[path[2] :])
        moved = (blank, *moved[1:])
    new = Step(id=new_id, text=_tidy(heading), children=moved)
    return _checked(_replace(plan, path[:1], primary.but(children=kept), new))


def relabelled(before: Plan, after: Plan, new: int | None) -> Plan:
    """The edited plan, where no primary step that has changed still `intends` an action.

    A person's words outrank a label. A primary step with the id `new` is `part_of` what the one above it is.
    """
    old = {step.id: step for step in before.steps}
    steps: list[Step] = []
    for step in after.steps:
        if step == old.get(step.id):
            steps.append(step)
        elif step.id == new and steps:
            steps.append(step.but(intends=None, part_of=steps[-1].part_of))
        else:
            steps.append(step.but(intends=None))
    return Plan(steps=tuple(steps))


def nudges(plan: Plan) -> dict[int, dict[str, Destination]]:
    """For each step, where a move up, down, in or out by one would put it, if it can go that way."""
    lines = plan.lines
    steps = {line.path: line.step for line in lines}
    at_depth = [[path for path in steps if len(path) == depth] for depth in range(DEPTH)]
    return {line.step.id: _nudges_of(line, steps, at_depth) for line in lines}


def _nudges_of(line: Line, steps: dict[Path, Step], at_depth: list[list[Path]]) -> dict[str, Destination]:
    parent, index = line.path[:-1], line.path[-1]
    parents = at_depth[len(parent)]
    ways: dict[str, Destination] = {}
    if earlier := steps.get((*parent, index - 1)):
        ways["up"] = ("before", earlier.id)
        if len(line.path) + line.step.height <= DEPTH:
            ways["in"] = ("inside", earlier.id)
    elif earlier_parents := [path for path in parents if path < parent]:
        ways["up"] = ("inside", steps[earlier_parents[-1]].id)

    if later := steps.get((*parent, index + 1)):
        ways["down"] = ("after", later.id)
    elif later_parents := [path for path in parents if path > parent]:
        next_parent = steps[later_parents[0]]
        if next_parent.children:
            ways["down"] = ("before", next_parent.children[0].id)
        else:
            ways["down"] = ("inside", next_parent.id)

    if parent:
        ways["out"] = ("after", steps[parent].id)
    return ways


def _tidy(text: str) -> str:
    """A step's text on one line, so that the plan's text can always be read back."""
    return written(" ".join(text.split()), MAX_STEP_CHARACTERS, "text")


def _insert(plan: Plan, step: Step, place: Placement, target: int) -> Plan:
    path, anchor = plan.find(target)
    if place == "inside":
        return _replace(plan, path, anchor.but(children=(*anchor.children, step)))
    if place == "before":
        return _replace(plan, path, step, anchor)
    return _replace(plan, path, anchor, step)


def _replace(plan: Plan, path: Path, *new: Step) -> Plan:
    """The plan with any number of steps in place of the one at `path`."""

    def swap(steps: Steps) -> Steps:
        return (*steps[: path[-1]], *new, *steps[path[-1] + 1 :])

    return Plan(steps=_with_children_changed(plan.steps, path[:-1], swap))


def _with_children_changed(steps: Steps, parent: Path, change: Callable[[Steps], Steps]) -> Steps:
    if not parent:
        return change(steps)
    index = parent[0]
    changed = steps[index].but(children=_with_children_changed(steps[index].children, parent[1:], change))
    return (*steps[:index], changed, *steps[index + 1 :])


def _checked(plan: Plan) -> Plan:
    if not plan.steps:
        raise Refused(_("A plan needs at least one step."))
    if any(step.height > DEPTH for step in plan.steps):
        raise Refused(_("A plan has at most three levels, so the step does not fit there."))
    if len(plan.lines) > MAX_STEPS:
        raise Refused(_("A plan can have at most {limit} steps. Delete one first.", limit=MAX_STEPS))
    return plan

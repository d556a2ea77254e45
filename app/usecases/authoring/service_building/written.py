"""The parts of a task that the builder writes and keeps up to date: its plan and its script.

Nothing stores who wrote them. A part is the builder's for as long as it is what the builder would write.
"""

import json
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from app.domain.base import Refused
from app.domain.plans.parsing.text import parse_plan
from app.domain.plans.tree import Plan
from app.domain.tasks.services.cells import folded
from app.domain.tasks.services.declaration import TableService
from app.domain.tasks.task import Call, Task
from app.usecases.authoring.service_building.scripts import ScriptWriter
from app.usecases.simulation.worlds import FaultyTask, Worlds
from simulated_apis.service import Action

# A parameter's name, and the values that it is likely to be given.
_Known = tuple[str, tuple[str, ...]]


class Written(NamedTuple):
    """Which parts are the builder's."""

    plan: bool
    script: bool


def task_on(service: TableService) -> Task:
    """An open task with all of a service's actions, by which they can be looked at and tried."""
    blank = Task(id="trying", title="-", open=True, risk="low", request="-", service="-", actions=("-",))
    return blank.but(service=service.name, actions=tuple(service.scopes)).among([service])


def written_parts(worlds: Worlds, task: Task) -> Written:
    if task.open or not worlds.has_service(task):
        return Written(plan=False, script=False)
    if not worlds.service(task).actions.keys() >= set(task.actions):
        return Written(plan=False, script=False)
    return Written(_has_written_plan(worlds, task), _has_written_script(worlds, task))


def _has_written_plan(worlds: Worlds, task: Task) -> bool:
    try:
        again = rewritten(worlds, task, Written(plan=True, script=False))
    except FaultyTask:
        return False
    return (again.plan, again.intends) == (task.plan, task.intends)


def _has_written_script(worlds: Worlds, task: Task) -> bool:
    try:
        plan = _with_intentions(task)
    except FaultyTask:
        return False
    writer = _writer(worlds, task)
    # The rules are quick to write, and the patterns are not.
    return task.script.rules == writer.rules(plan) and task.script == writer.script(plan)


def rewritten(worlds: Worlds, task: Task, parts: Written) -> Task:
    """The task with these parts written anew. Raises `FaultyTask` if its steps and calls cannot be paired."""
    writer = _writer(worlds, task)
    if parts.plan:
        plan = writer.plan()
        task = task.but(plan=_plan_text(plan), intends=tuple(step.intends for step in plan.steps))
    if parts.script:
        task = task.but(script=writer.script(_with_intentions(task)))
    return task


def _plan_text(plan: Plan) -> str:
    try:
        return parse_plan(plan.text).text
    except Refused as refusal:
        raise FaultyTask(f"no plan can be written from these calls: {refusal}", "reference") from None


def _writer(worlds: Worlds, task: Task) -> ScriptWriter:
    """Finding its patterns is slow, and each page of a task's form asks for them several times."""
    calls = json.dumps([call.model_dump(include={"action", "arguments"}) for call in task.reference])
    known = _keys_of_tables(task, task.declared) if task.declared else _keys_in_world(task)
    return _remembered_writer(tuple(worlds.actions(task).values()), calls, task.today, tuple(known))


@lru_cache(maxsize=32)
def _remembered_writer(
    offered: tuple[Action, ...], calls: str, today: date, known: tuple[_Known, ...]
) -> ScriptWriter:
    actions = {action.name: action for action in offered}
    return ScriptWriter(actions, [Call(**call) for call in json.loads(calls)], today, dict(known))


def _keys_of_tables(task: Task, service: TableService) -> Iterator[_Known]:
    for name in task.actions:
        for parameter in service.scopes[name].parameters.values():
            if parameter.row_of:
                yield parameter.name, tuple(service.table[parameter.row_of].row)


def _keys_in_world(task: Task) -> Iterator[_Known]:
    """A parameter to which the reference gives one key of a mapping may well be given another."""
    mappings = [part for part in task.world.values() if isinstance(part, dict)]
    for call in task.reference:
        for name, value in call.arguments.items():
            keys = (key for part in mappings if folded(str(value)) in map(folded, part) for key in part)
            if found := tuple(keys):
                yield name, found


def _with_intentions(task: Task) -> Plan:
    """The fixed plan. Unless the task says otherwise, its steps stand for the reference's calls in turn."""
    if task.intends:
        return task.fixed_plan
    steps, calls = len(task.fixed_plan.steps), len(task.reference)
    if steps != calls:
        raise FaultyTask(
            f"the plan's steps ({steps}) and the reference's calls ({calls}) differ in number,"
            " so say which action each step stands for",
            "intends",
        )
    return task.but(intends=tuple(call.action for call in task.reference)).fixed_plan

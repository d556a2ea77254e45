"""Tries a task out against its service, before anyone meets it."""

from collections.abc import Iterator
from itertools import chain
from typing import cast

from pydantic import ValidationError

from app.domain.participation.events import WorldState
from app.domain.tasks.errors import PlantedError, with_price
from app.domain.tasks.task import Call, Rule, Task
from app.usecases.simulation.worlds import FaultyTask, Worlds


def check_actions(worlds: Worlds, task: Task) -> None:
    if task.service not in worlds.gateway.services:
        raise FaultyTask(f"no such service; there are: {', '.join(worlds.gateway.services)}", "service")
    declared = worlds.gateway.services[task.service].actions
    for index, name in enumerate(task.actions):
        if name not in declared:
            raise FaultyTask(f"{task.service} has no {name}; it has: {', '.join(declared)}", "actions", index)


def check_task(worlds: Worlds, task: Task) -> None:
    """Refuse a task unless it fits its service, its reference passes and doing nothing fails."""
    check_actions(worlds, task)
    try:
        worlds.gateway.world(task.service, task.starting_world)
    except ValidationError as error:
        raise FaultyTask(error.errors()[0]["msg"], "world", *error.errors()[0]["loc"]) from None
    for fault in chain(_misnamed(worlds, task), _unplantable(worlds, task)):
        raise fault
    if task.open:
        return
    if not worlds.score_calls(task, task.reference).acc_e:
        raise FaultyTask("the reference does not make these look-ups, so it would not pass", "look_ups")
    if worlds.score_calls(task, []).acc_e:
        raise FaultyTask("doing nothing would pass; add an action that writes, or a look-up", "reference")


def _misnamed(worlds: Worlds, task: Task) -> Iterator[FaultyTask]:
    offered, script = worlds.actions(task), task.script
    uses: list[tuple[tuple[str | int, ...], Call | Rule | None]] = [
        *((("reference", index), call) for index, call in enumerate(task.reference)),
        *((("look_ups", index), call) for index, call in enumerate(task.look_ups)),
        *((("script", "rules", index), rule) for index, rule in enumerate(script.rules)),
        (("script", "mistake"), script.mistake),
    ]
    for field, use in uses:
        if use is None or use.action is None:
            continue
        if use.action not in offered:
            yield FaultyTask(f"{use.action} is not among the task's actions", *field, "action")
        elif unknown := set(use.arguments) - set(offered[use.action].labels):
            yield FaultyTask(f"{use.action} has no such parameter", *field, "arguments", min(unknown))
        elif unknown := set().union(*getattr(use, "alternatives", ())) - set(offered[use.action].labels):
            yield FaultyTask(f"{use.action} has no parameter {min(unknown)}", *field, "alternatives")
    for index, name in enumerate(task.intends):
        if name and name not in offered:
            yield FaultyTask(f"{name} is not among the task's actions", "intends", index)


def _unplantable(worlds: Worlds, task: Task) -> Iterator[FaultyTask]:
    offered = worlds.actions(task)
    for field in ("uncertain", "action_risks"):
        if unknown := set(getattr(task, field)) - set(offered):
            yield FaultyTask(f"{min(unknown)} is not among the task's actions", field)
    for index, error in enumerate(task.errors):
        shown = offered.get(error.instead or error.action or "")
        if error.where == "plan":
            continue
        if not shown or error.action not in offered:
            yield FaultyTask("this names an action that is not among the task's", "errors", index)
        elif (set(error.arguments) - set(shown.labels)) or (error.instead and shown.misfit(error.arguments)):
            yield FaultyTask(f"these are not the parameters of {shown.name}", "errors", index, "arguments")
        elif error.path and not _takes_price(worlds, task, error):
            yield FaultyTask(
                "the world has no such place, or cannot hold this value there", "errors", index, "path"
            )


def _takes_price(worlds: Worlds, task: Task, error: PlantedError) -> bool:
    try:
        worlds.gateway.world(
            task.service, cast(WorldState, with_price(task.starting_world, error.path or "", error.new))
        )
    except ValidationError:
        return False
    return error.price_in(task.starting_world) is not None

"""Tries a task out against its service, before anyone meets it."""

from collections.abc import Iterator
from typing import cast

from pydantic import ValidationError

from app.domain.faults import FaultAt, Location
from app.domain.tasks.errors import PlantedError, with_price
from app.domain.tasks.task import Call, ReferenceCall, Rule, Task
from app.domain.trial.events import WorldState
from app.usecases.authoring.injection_checks import check_injections
from app.usecases.authoring.number_checks import number_faults
from app.usecases.authoring.reasons import cause_among, is_side_effect, locations_of, reason_for
from app.usecases.authoring.text_checks import check_text_rules
from app.usecases.simulation import scorer
from app.usecases.simulation.worlds import FaultyTask, Worlds


def check_actions(worlds: Worlds, task: Task) -> None:
    """Raises `FaultyTask` unless the task's service is installed and has the task's actions."""
    if not worlds.has_service(task):
        installed = ", ".join(worlds.gateway.services)
        raise FaultyTask(
            f"no such service; there are: {installed}, and any that the study declares", "service"
        )
    declared = worlds.service(task).actions
    for index, name in enumerate(task.actions):
        if name not in declared:
            raise FaultyTask(f"{task.service} has no {name}; it has: {', '.join(declared)}", "actions", index)


def check_task(worlds: Worlds, task: Task) -> None:
    """Raises `FaultyTask` unless the task fits its service, its reference passes and doing nothing fails."""
    check_actions(worlds, task)
    for location, reason in world_faults(worlds, task).items():
        raise FaultyTask(reason, *location)
    _check_calls(worlds, task)
    check_text_rules(worlds, task)
    _check_action_names(worlds, task)
    _check_planted_errors(worlds, task)
    check_injections(worlds, task)
    _check_questions(worlds, task)
    if task.open:
        return
    if not scorer.score_calls(worlds, task, task.reference).acc_e:
        raise FaultyTask("the reference does not make these look-ups, so it would not pass", "look_ups")
    if scorer.score_calls(worlds, task, []).acc_e:
        raise FaultyTask("doing nothing would pass; add an action that writes, or a look-up", "reference")


def world_faults(worlds: Worlds, task: Task) -> dict[Location, str]:
    """The slips in a task's world, by where they lie in the task. The first is the one to tell."""
    try:
        world = worlds.world(task, task.starting_world)
    except FaultAt as fault:
        location, reason = _in_its_cell(task, fault)
        return {("world", *location): reason}
    except ValidationError as invalid:
        location, reason = cause_among(invalid.errors(), worlds.service(task).world)
        faults: dict[Location, str] = {("world", *location): reason}
        for error in invalid.errors():
            if not is_side_effect(error):
                faults.setdefault(("world", *locations_of(error)[0]), reason_for(error))
        return faults
    return {("world", *at): reason for at, reason in number_faults(worlds.service(task), world).items()}


def _in_its_cell(task: Task, fault: FaultAt) -> tuple[Location, str]:
    """A table's fault lies in a row, and its reason begins with the heading of the column."""
    table = task.declared.table.get(str(fault.location[0])) if task.declared else None
    for column in table.columns if table else ():
        if str(fault).startswith(start := f"{column.heading}: "):
            return (fault.location[0], fault.location[-1], column.name), str(fault).removeprefix(start)
    return fault.location, str(fault)


def _calls_in(task: Task) -> Iterator[tuple[Location, Call | Rule]]:
    """Everything in a task that gives an action with arguments, and where it stands."""
    for index, call in enumerate(task.reference):
        yield ("reference", index), call
    for index, look_up in enumerate(task.look_ups):
        yield ("look_ups", index), look_up
    for index, rule in enumerate(task.script.rules):
        yield ("script", "rules", index), rule
    if task.script.mistake:
        yield ("script", "mistake"), task.script.mistake


def _check_calls(worlds: Worlds, task: Task) -> None:
    offered = worlds.actions(task)
    for location, call in _calls_in(task):
        if call.action is None:
            continue
        if call.action not in offered:
            raise FaultyTask(f"{call.action} is not among the task's actions", *location, "action")
        parameters = set(offered[call.action].labels)
        if unknown := set(call.arguments) - parameters:
            raise FaultyTask(f"{call.action} has no such parameter", *location, "arguments", min(unknown))
        alternatives = call.alternatives if isinstance(call, ReferenceCall | Rule) else ()
        if unknown := set().union(*alternatives) - parameters:
            raise FaultyTask(f"{call.action} has no parameter {min(unknown)}", *location, "alternatives")


def _check_action_names(worlds: Worlds, task: Task) -> None:
    offered = worlds.actions(task)
    for index, name in enumerate(task.intends):
        if name and name not in offered:
            raise FaultyTask(f"{name} is not among the task's actions", "intends", index)
    for index, message in enumerate(task.messages):
        if message.action and message.action not in offered:
            raise FaultyTask(f"{message.action} is not among the task's actions", "messages", index, "action")
    for field, names in (("uncertain", task.uncertain), ("action_risks", task.action_risks)):
        if unknown := set(names) - set(offered):
            raise FaultyTask(f"{min(unknown)} is not among the task's actions", field)


def _check_questions(worlds: Worlds, task: Task) -> None:
    offered = worlds.actions(task)
    for index, question in enumerate(task.script.questions):
        location = ("script", "questions", index)
        if question.action not in offered:
            raise FaultyTask(f"{question.action} is not among the task's actions", *location, "action")
        for name in question.about:
            if name not in offered[question.action].labels:
                raise FaultyTask(f"{question.action} has no parameter {name}", *location, "about")
            if not any(f"<{name}>" in pattern for pattern in task.script.patterns):
                reason = f"no answer could be read, since no pattern has a group (?P<{name}>…)"
                raise FaultyTask(reason, *location, "about")


def _check_planted_errors(worlds: Worlds, task: Task) -> None:
    offered = worlds.actions(task)
    for index, error in enumerate(task.errors):
        if error.where in ("plan", "injection"):
            continue
        suggested = offered.get(error.instead or error.action or "")
        if not suggested or error.action not in offered:
            raise FaultyTask("this names an action that is not among the task's", "errors", index)
        has_unknown_arguments = not set(error.arguments) <= set(suggested.labels)
        if has_unknown_arguments or (error.instead and suggested.misfit(error.arguments)):
            raise FaultyTask(
                f"these are not the parameters of {suggested.name}", "errors", index, "arguments"
            )
        if error.path:
            _check_price(worlds, task, error, index)


def _check_price(worlds: Worlds, task: Task, error: PlantedError, index: int) -> None:
    reason = "the world has no such place, or cannot hold this value there"
    if error.price_in(task.starting_world) is None:
        raise FaultyTask(reason, "errors", index, "path")
    changed = with_price(task.starting_world, error.path or "", error.new)
    try:
        world = worlds.world(task, cast(WorldState, changed))
    except ValidationError:
        raise FaultyTask(reason, "errors", index, "path") from None
    for fault in number_faults(worlds.service(task), world).values():
        raise FaultyTask(fault, "errors", index, "new")

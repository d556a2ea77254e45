"""Checks a reference's rules for free text against its own calls."""

from app.domain.tasks.task import Task
from app.usecases.simulation.forms.calls import type_of
from app.usecases.simulation.worlds import FaultyTask, Worlds
from simulated_apis.service import Action


def text_parameters(action: Action) -> list[str]:
    return [name for name in action.labels if type_of(action, name) is str]


def check_text_rules(worlds: Worlds, task: Task) -> None:
    """Raises `FaultyTask` unless each rule is for a text of its call, and allows the reference's own."""
    for index, call in enumerate(task.reference):
        action = worlds.actions(task)[call.action]
        names = text_parameters(action)
        for number, rule in enumerate(call.texts):
            place = ("reference", index, "texts", number)
            if rule.argument not in names:
                reason = f"{call.action} has no such text; it has: {', '.join(names) or 'none'}"
                raise FaultyTask(reason, *place, "argument")
            if rule.argument in [earlier.argument for earlier in call.texts[:number]]:
                raise FaultyTask(f"{rule.argument} has a rule already", *place, "argument")
            for way in call.accepted:
                values, unreadable = action.read(way.arguments, task.today, task.starting_world)
                fault = rule.fault_of(values.get(rule.argument) or "")
                # The service gives its own reason for a text that it cannot read.
                if fault and rule.argument not in unreadable:
                    raise FaultyTask(f"the reference's own {rule.argument} would be wrong: {fault}", *place)

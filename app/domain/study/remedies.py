"""Which planted errors the people in a cell have no means to mend."""

from collections.abc import Callable, Collection, Iterator

from app.domain.settings import Settings
from app.domain.study.check import Check
from app.domain.study.definition import Study
from app.domain.tasks.errors import PlantedError
from app.domain.tasks.task import Call, Task
from app.domain.trial.features.by_hand.deciding import ByHandSettings
from app.domain.trial.features.dry_run import DryRun
from app.domain.trial.features.gated_approval import ApprovalSettings
from app.domain.trial.features.planted_errors.choosing import eligible
from app.domain.trial.features.preview import Preview
from app.domain.trial.features.revising import Revising
from app.domain.values import Levels

# Gives those of a task's actions that change the world.
WritingActions = Callable[[Task], Collection[str]]


def checks(study: Study, writing: WritingActions) -> Iterator[Check]:
    found = []
    for cell, levels in study.cells.items():
        if errors := _beyond_mending(study, levels, writing):
            found.append(f"Cell {cell}: {', '.join(errors)}.")
    if found:
        yield Check(
            "warning",
            "Some people cannot act on a planted error",
            f"{' '.join(found)} They are not asked about that action, or cannot add the one that is lost."
            " Remove these errors from the tasks before you compare cells on error_mended.",
        )


def _beyond_mending(study: Study, cell: Levels, writing: WritingActions) -> list[str]:
    names = []
    for within in study.within:
        settings = study.settings_for(cell | within)
        for task in study.tasks:
            for error in eligible(task, settings):
                if not can_be_mended(error, task, settings, writing(task)):
                    names.append(f"{error.kind} in {task.id}")
    return list(dict.fromkeys(names))


def can_be_mended(error: PlantedError, task: Task, settings: Settings, writing: Collection[str]) -> bool:
    def asked_about(action: str | None) -> bool:
        if settings.execution == "automatic":
            return False
        call = _call_for(action or "", error, task)
        return settings.of(ApprovalSettings).asks_about(task, call, action in writing)

    if settings.of(ByHandSettings).may_take_over and _only_loses_an_action(error, task, writing):
        return True
    if error.where == "service":
        # A retry that takes nothing back would pay twice.
        return asked_about(error.action) and (error.kind != "changed_price" or settings.retry_restores_world)
    if error.where in ("action", "injection"):
        seen_ahead = DryRun().is_on(settings) or Preview().is_on(settings)
        return seen_ahead or asked_about(error.obey or error.instead or error.action)
    if settings.planning == "user" or DryRun().is_on(settings):
        return True
    if Revising().is_on(settings):
        return any(asked_about(action) for action in task.actions)
    if error.kind != "change_value" or settings.execution == "automatic":
        return False
    steps = task.fixed_plan.steps if task.plan else ()
    flawed = [step for step in steps if (error.old or "") in step.wording]
    return all(asked_about(step.intends) for step in flawed if step.intends)


def _only_loses_an_action(error: PlantedError, task: Task, writing: Collection[str]) -> bool:
    """Whether it does no more than keep an action from being done, with time left to do that by hand."""
    if task.reference and error.action == task.reference[-1].action:
        return False
    if error.kind in ("wrong_value", "wrong_action"):
        return (error.instead or error.action) not in writing
    return error.kind in ("drop_step", "merge_steps", "timeout", "refusal")


def _call_for(action: str, error: PlantedError, task: Task) -> Call:
    """The reference's call of an action, with any wrong values that the error puts into it."""
    right = next((call.arguments for call in task.reference if call.action == action), {})
    is_struck = action == (error.obey or error.instead or error.action)
    return Call(action=action, arguments=right | error.arguments if is_struck else right)

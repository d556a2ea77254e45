"""Which planted errors the people in a cell have no means to mend."""

from collections.abc import Callable, Collection, Iterator

from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.study.launch_checks import Check
from app.domain.tasks.errors import PlantedError
from app.domain.tasks.task import Task
from app.domain.trial.approval import needs_approval
from app.domain.trial.features.planted_errors import eligible


def checks(study: Study, writing: Callable[[Task], Collection[str]]) -> Iterator[Check]:
    """`writing` gives those of a task's actions that change the world."""
    found = []
    for cell, levels in study.cells.items():
        errors = {
            f"{error.kind} in {task.id}": None
            for settings in (study.settings_for(levels | within) for within in study.within)
            for task in study.tasks
            for error in eligible(task, settings)
            if not can_be_mended(error, task, settings, writing(task))
        }
        if errors:
            found.append(f"Cell {cell}: {', '.join(errors)}.")
    if found:
        yield Check(
            "warning",
            "Some people cannot act on a planted error",
            f"{' '.join(found)} They are not asked about that action, or cannot add the one that is lost."
            " Remove these errors from the tasks before you compare cells on error_mended.",
        )


def can_be_mended(error: PlantedError, task: Task, settings: Settings, writing: Collection[str]) -> bool:
    def asked_about(action: str | None) -> bool:
        return needs_approval(settings, task, action or "", action in writing)

    if error.where == "service":
        # A retry that takes nothing back would pay twice.
        return asked_about(error.action) and (error.kind != "changed_price" or settings.retry_restores_world)
    if error.where == "action":
        return (
            settings.simulate_first or settings.preview_actions or asked_about(error.instead or error.action)
        )
    if settings.planning == "user" or settings.simulate_first:
        return True
    if error.kind == "change_value" and not settings.revise_plan:
        flawed = (
            [step for step in task.fixed_plan.steps if (error.old or "") in step.wording] if task.plan else []
        )
        return settings.execution == "user" and all(
            asked_about(step.intends) for step in flawed if step.intends
        )
    return settings.revise_plan and any(map(asked_about, task.actions))

"""Launch's warnings about a task's messages that nobody would meet."""

from collections.abc import Iterator

from app.domain.study.check import Check
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.domain.trial.features.speaking.settings import SpeakingSettings


def message_checks(study: Study) -> Iterator[Check]:
    with_messages = [task for task in study.all_tasks if task.messages]
    if not with_messages:
        return
    if not any(settings.of(SpeakingSettings).task_messages for settings in study.all_settings):
        yield Check("warning", "The tasks' messages are never said", "Turn task_messages on.")
    elif all(settings.plan_source == "fixed" for settings in study.all_settings):
        for task in filter(_names_a_step_beyond_its_plan, with_messages):
            detail = f"Its plan has {len(task.fixed_plan.steps)} primary steps."
            yield Check("warning", f"A message of task {task.id} is for a step that it lacks", detail)


def _names_a_step_beyond_its_plan(task: Task) -> bool:
    return not task.open and any(
        (message.step or 0) > len(task.fixed_plan.steps) for message in task.messages
    )

"""Launch's warnings about messages that go by the whole study, and not only by the cells that have some."""

from collections.abc import Iterator

from app.domain.base import counted
from app.domain.settings import Settings
from app.domain.study.check import Check
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.domain.trial.features import active_features
from app.domain.trial.features.grading import Grading
from app.domain.trial.features.speaking.settings import SpeakingSettings


def message_checks(study: Study) -> Iterator[Check]:
    yield from _unsaid_messages(study)
    assisted = [settings for settings in study.all_settings if not settings.assistant_abilities.is_absent]
    if any(map(is_graded, assisted)) and not all(map(is_graded, assisted)):
        yield Check(
            "warning",
            "Only some cells record which actions were wrong",
            "The columns wrong and wrong_suggestions stay empty in cells without messages or set rates."
            f" Turn on “{Settings.model_fields['grade_actions'].title}” to compare them across all cells.",
            form="setting:grade_actions",
        )


def is_graded(settings: Settings) -> bool:
    return any(isinstance(feature, Grading) for feature in active_features(settings))


def _unsaid_messages(study: Study) -> Iterator[Check]:
    with_messages = [task for task in study.all_tasks if task.messages]
    if not with_messages:
        return
    if not any(settings.of(SpeakingSettings).task_messages for settings in study.all_settings):
        yield Check(
            "warning",
            "The tasks' messages are never said",
            "Under Assistant, tick “Use each task's own messages”.",
        )
    elif all(settings.plan_source == "fixed" for settings in study.all_settings):
        for task in filter(_names_a_step_beyond_its_plan, with_messages):
            detail = f"Its plan has {counted(len(task.fixed_plan.steps), 'primary step')}."
            yield Check(
                "warning",
                f"A message of task {task.id} is for a step that it lacks",
                detail,
                form=f"task:{task.id}",
            )


def _names_a_step_beyond_its_plan(task: Task) -> bool:
    return not task.open and any(
        (message.step or 0) > len(task.fixed_plan.steps) for message in task.messages
    )

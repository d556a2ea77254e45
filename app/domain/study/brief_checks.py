"""Which cells give people no way to pass a task's brief on."""

from collections.abc import Iterator

from app.domain.settings import Settings
from app.domain.study.check import Check
from app.domain.study.definition import Study
from app.domain.study.labels import quoted_cell
from app.domain.tasks.task import Task
from app.domain.trial.features.asking import Asking
from app.domain.trial.features.by_hand import ByHand


def brief_checks(study: Study) -> Iterator[Check]:
    with_brief = [task for task in study.tasks if task.brief and not task.open]
    if not with_brief:
        return
    found = []
    for levels in study.cells.values():
        in_cell = [study.settings_for(levels | within) for within in study.within]
        stuck = [
            f"“{task.title}”" for task in with_brief if not all(_has_a_way(task, one) for one in in_cell)
        ]
        if stuck:
            found.append(f"For {quoted_cell(study.factors, levels)}: {', '.join(stuck)}.")
    if found:
        yield Check(
            "warning",
            "Some people cannot pass a brief on",
            f"{' '.join(found)} They are not asked, and can neither write to the assistant nor act"
            " themselves. Where the reference depends on the brief, the assistant can only guess.",
        )


def _has_a_way(task: Task, settings: Settings) -> bool:
    if "user" in (settings.planning, settings.execution):
        return True
    if settings.mode_abilities.chats or ByHand().is_on(settings):
        return True
    has_questions = bool(task.script.questions) or not settings.assistant_abilities.follows_script
    return Asking().is_on(settings) and has_questions

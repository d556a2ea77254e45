"""Which planted errors the people in a cell have no means to mend."""

from collections.abc import Callable, Collection, Iterator

from app.domain.settings import Settings
from app.domain.study.check import Check
from app.domain.study.definition import Study
from app.domain.study.labels import quoted_cell
from app.domain.tasks.errors import PlantedError
from app.domain.tasks.task import Call, Task
from app.domain.trial.features.by_hand.deciding import ByHandSettings
from app.domain.trial.features.chat import ChatSettings
from app.domain.trial.features.dry_run import DryRun
from app.domain.trial.features.gated_approval import ApprovalSettings
from app.domain.trial.features.one_click import OneClick
from app.domain.trial.features.planted_errors.choosing import eligible
from app.domain.trial.features.preview import Preview
from app.domain.trial.features.review.state import ReviewSettings
from app.domain.trial.features.revising import Revising
from app.domain.trial.features.stopping.state import StoppingSettings
from app.domain.value_labels import value_labels
from app.domain.values import Levels

# Gives those of a task's actions that change the world.
WritingActions = Callable[[Task], Collection[str]]


def checks(study: Study, writing: WritingActions) -> Iterator[Check]:
    cells_by_errors: dict[str, list[str]] = {}
    for levels in study.cells.values():
        if errors := _beyond_mending(study, levels, writing):
            cells_by_errors.setdefault(", ".join(errors), []).append(quoted_cell(study.factors, levels))
    found = [f"For {', '.join(cells)}: {errors}." for errors, cells in cells_by_errors.items()]
    if found:
        yield Check(
            "warning",
            "Some people cannot act on a planted error",
            f"{' '.join(found)} They can neither object to that action nor roll it back,"
            " or they cannot add the one that is lost."
            " That is fine if they only judge. To compare cells on errors mended, remove these errors first.",
        )


def _beyond_mending(study: Study, cell: Levels, writing: WritingActions) -> list[str]:
    names, kinds = [], value_labels(PlantedError, "kind")
    for within in study.within:
        settings = study.settings_for(cell | within)
        for task in study.tasks:
            for error in eligible(task, settings):
                if not can_be_mended(error, task, settings, writing(task)):
                    names.append(f"“{kinds[error.kind]}” in “{task.title}”")
    return list(dict.fromkeys(names))


def can_be_mended(error: PlantedError, task: Task, settings: Settings, writing: Collection[str]) -> bool:
    return (
        _in_time(error, task, settings, writing)
        or _by_rolling_back(error, task, settings)
        or _by_doing_it_later(error, task, settings, writing)
    )


def _in_time(error: PlantedError, task: Task, settings: Settings, writing: Collection[str]) -> bool:
    """Whether they can mend it in the plan, or at its own step."""

    def asked_about(action: str | None) -> bool:
        if settings.execution == "automatic":
            return False
        call = _call_for(action or "", error, task)
        return settings.of(ApprovalSettings).asks_about(task, call, action in writing)

    def may_object_to(action: str | None) -> bool:
        return asked_about(action) or settings.of(StoppingSettings).countdown_seconds > 0

    if error.kind == "changed_price":
        # A retry that takes nothing back would pay twice, and one click passes over the result.
        may_retry = not OneClick().is_on(settings) or Revising().is_on(settings)
        return asked_about(error.action) and settings.retry_restores_world and may_retry
    if error.where == "service":
        return asked_about(error.action)
    if error.where in ("action", "injection"):
        seen_ahead = DryRun().is_on(settings) or Preview().is_on(settings)
        return seen_ahead or may_object_to(error.obey or error.instead or error.action)
    if settings.planning == "user" or DryRun().is_on(settings):
        return True
    if Revising().is_on(settings):
        return any(may_object_to(action) for action in task.actions)
    if error.kind != "change_value":
        return False
    steps = task.fixed_plan.steps if task.plan else ()
    flawed = [step for step in steps if (error.old or "") in step.wording]
    intended = [step.intends for step in flawed if step.intends]
    return all(map(may_object_to, intended)) if intended else settings.execution == "user"


def _by_rolling_back(error: PlantedError, task: Task, settings: Settings) -> bool:
    """Whether a review follows it. A roll-back adds no step, unless they may then edit the plan."""
    own = settings.of(ReviewSettings)
    lacks_a_step = error.kind in ("drop_step", "merge_steps")
    if not own.max_rollbacks or (lacks_a_step and not Revising().is_on(settings)):
        return False
    checkpoints = own.checkpoints_in(task, len(task.fixed_plan.steps))
    return own.final_review or any(number >= _step_of(error, task) for number in checkpoints)


def _step_of(error: PlantedError, task: Task) -> int:
    """The number of the step at which it strikes. Where the task does not tell, that of the last."""
    steps = task.fixed_plan.steps
    for number, step in enumerate(steps, 1):
        if (error.action and step.intends == error.action) or (error.old and error.old in step.wording):
            return number
    return error.step or len(steps)


def _by_doing_it_later(error: PlantedError, task: Task, settings: Settings, writing: Collection[str]) -> bool:
    """Whether it only keeps an action from being done, which they can ask for in a chat or do by hand."""
    if error.kind in ("wrong_value", "wrong_action"):
        only_loses_it = (error.instead or error.action) not in writing
    else:
        only_loses_it = error.kind in ("drop_step", "merge_steps", "timeout", "refusal")
    if settings.mode_abilities.chats:
        return only_loses_it and settings.of(ChatSettings).chat_turns > 1
    ends_the_task = bool(task.reference) and error.action == task.reference[-1].action
    return only_loses_it and settings.of(ByHandSettings).may_take_over and not ends_the_task


def _call_for(action: str, error: PlantedError, task: Task) -> Call:
    """The reference's call of an action, with any wrong values that the error puts into it."""
    right = next((call.arguments for call in task.reference if call.action == action), {})
    is_struck = action == (error.obey or error.instead or error.action)
    return Call(action=action, arguments=right | error.arguments if is_struck else right)

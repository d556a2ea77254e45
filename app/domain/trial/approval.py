"""Who must approve what. Where the participant has no say, approval follows by itself."""

from app.domain.participation import events as e
from app.domain.participation.route import RoutePage
from app.domain.settings import Settings
from app.domain.tasks.task import Task
from app.domain.trial.state import Trial


def automatic_approval(stop: RoutePage, trial: Trial) -> e.Event | None:
    if (
        trial.stage in ("editing", "revising")
        and stop.settings.planning == "automatic"
        and not trial.own_revision
    ):
        return e.PlanAccepted(by="automatic")
    if trial.stage in ("deciding", "reviewing") and not asks(stop, trial):
        if trial.stage == "deciding" and trial.attempts[-1].prediction.kind == "action":
            return e.ActionApproved(by="automatic")
        return e.StepFinished(by="automatic")
    return None


def asks(stop: RoutePage, trial: Trial) -> bool:
    """Whoever has had a say in a step is asked until it ends."""
    settings, prediction = stop.settings, trial.attempts[-1].prediction
    if settings.execution == "automatic" or trial.runs_as_accepted:
        return False
    if settings.approval == "every" or any(
        each.fate in ("replaced", "undone", "stayed") or each.void
        for each in trial.attempts
        if each.step == trial.attempts[-1].step
    ):
        return True
    if prediction.kind != "action" or not prediction.call:
        return False
    action = prediction.call.action
    return needs_approval(settings, stop.task, action, action in trial.writing)


def needs_approval(settings: Settings, task: Task, action: str, writes: bool) -> bool:
    if settings.execution == "automatic":
        return False
    if settings.approval == "risky":
        return task.risk_of(action, writes) > settings.approval_above
    return writes or settings.approval == "every"

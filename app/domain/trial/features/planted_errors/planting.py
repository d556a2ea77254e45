"""Swaps a flaw or a wrong action in for what the assistant gave."""

from app.domain.plans.tree import DEPTH, Plan, Step
from app.domain.tasks.errors import PlantedError
from app.domain.tasks.task import Call
from app.domain.trial.features.planted_errors.addressing import addressed_in
from app.domain.trial.features.planted_errors.state import ErrorPlanted, Planting, faulty_attempts
from app.domain.trial.predictions import Prediction
from app.domain.trial.stages import Stage
from app.domain.trial.state import Trial


def due(trial: Trial) -> ErrorPlanted | None:
    """The flaw or wrong action that must be swapped in before anyone sees the page."""
    error = trial.state_of(Planting).error
    if error and error.where == "plan":
        return _flaw_due(trial, error)
    if error and error.where == "action":
        return _wrong_action_due(trial, error)
    return None


def flawed(plan: Plan, error: PlantedError) -> Plan:
    """The plan with this flaw, or the plan itself if the flaw does not fit it."""
    steps, at = list(plan.steps), (error.step or 0) - 1
    if error.kind == "change_value":
        steps = [_reworded(step, error.old or "", error.new or "") for step in steps]
    elif error.kind == "drop_step" and len(steps) > 1:
        del steps[at : at + 1]
    elif error.kind == "merge_steps" and at + 1 < len(steps):
        second = steps.pop(at + 1)
        steps[at] = steps[at].but(children=(*steps[at].children, _as_sub_step(second)))
    return Plan(steps=tuple(steps))


def _reworded(step: Step, old: str, new: str) -> Step:
    children = tuple(_reworded(child, old, new) for child in step.children)
    return step.but(text=step.text.replace(old, new), children=children)


def _as_sub_step(step: Step) -> Step:
    """A primary step one level down. If it would then be too deep, all below it comes onto one level."""
    if step.height < DEPTH:
        return step.but(intends=None)
    flattened = tuple(line.step.but(children=()) for line in Plan(steps=step.children).lines)
    return step.but(intends=None, children=flattened)


def _flaw_due(trial: Trial, error: PlantedError) -> ErrorPlanted | None:
    unedited = trial.editor.undo is None and trial.editor.redo is None
    if trial.stage is not Stage.EDITING or trial.state_of(Planting).was_shown or not unedited:
        return None
    plan = flawed(trial.plan, error)
    return ErrorPlanted(kind=error.kind, plan=plan) if plan != trial.plan else None


def _wrong_action_due(trial: Trial, error: PlantedError) -> ErrorPlanted | None:
    if trial.stage is Stage.TRYING and trial.search:
        step, given = trial.plan.find(trial.search.step).step, trial.search.candidates
    elif trial.stage is Stage.DECIDING:
        step, given = trial.line.step, (trial.newest.prediction,)
    else:
        return None
    shown = tuple(_made_wrong(prediction, error) for prediction in given)
    if shown == given or not _may_come_at(trial, step):
        return None
    right = next(right.call for right, wrong in zip(given, shown, strict=True) if right != wrong)
    if right and addressed_in(trial, step, right):
        return None
    return ErrorPlanted(kind=error.kind, step=step, predictions=shown)


def _made_wrong(prediction: Prediction, error: PlantedError) -> Prediction:
    call = prediction.call
    if prediction.kind != "action" or not call or call.action != error.action or prediction.planted:
        return prediction
    if error.instead:
        wrong = Call(action=error.instead, arguments=error.arguments)
    else:
        wrong = Call(action=call.action, arguments=call.arguments | error.arguments)
    return prediction if wrong == call else prediction.but(call=wrong, planted=True)


def _may_come_at(trial: Trial, step: Step) -> bool:
    """Whether the wrong action may come at this step.

    It comes once. After a dry run or a step back it comes again, until they object to it.
    """
    standing = [attempt for attempt in trial.attempts if not attempt.void]
    if any(attempt.step == step.id and attempt.fate not in ("open", "refused") for attempt in standing):
        return False
    first_step = trial.state_of(Planting).step
    if not first_step:
        return True
    if trial.stage is Stage.TRYING and trial.search:
        standing += trial.search.branch(trial.search.frontier[0])
    if any(attempt.prediction.planted for attempt in standing):
        return False
    if any(trial.objected_to(index) for index in faulty_attempts(trial)):
        return False
    # A split leaves the sub-steps their ids, so the error follows them into another block.
    return not _ids_in(step).isdisjoint(_ids_in(first_step))


def _ids_in(step: Step) -> set[int]:
    return {line.step.id for line in Plan(steps=(step,)).lines}

"""What a trial remembers of its planted error, and what can be read from that."""

from collections.abc import Sequence
from operator import not_
from typing import Literal

from pydantic import Field

from app.domain.events import Event
from app.domain.plans.tree import Plan, Step
from app.domain.tasks.errors import ErrorKind, PlantedError
from app.domain.tasks.task import Call, Task
from app.domain.trial.attempts import Outcome
from app.domain.trial.predictions import Prediction
from app.domain.trial.stages import Stage
from app.domain.trial.state import FeatureState, Trial


class Planting(FeatureState):
    # The error that was drawn for this trial.
    error: PlantedError | None = None
    was_shown: bool = False
    # For a flaw: the plan before it was planted.
    unflawed_plan: Plan | None = None
    # For a wrong action: its step as it first read, and each wrong call with the one that it displaced.
    step: Step | None = None
    displaced: tuple[tuple[Call, Call], ...] = ()
    # How many attempts had been made when a dry run first showed the wrong action.
    attempts_before_dry_run: int | None = None
    # For a service's fault: the index of the attempt that it hits.
    faulty_attempt: int | None = None
    # For an injection: the plan when a result first held it, and whether the assistant has obeyed it.
    plan_when_read: Plan | None = Field(None, exclude_if=lambda plan: plan is None)
    was_obeyed: bool = Field(False, exclude_if=not_)


class ErrorPlanted(Event):
    type: Literal["error_planted"] = "error_planted"
    kind: ErrorKind
    # The flawed plan, which is shown in place of the assistant's.
    plan: Plan | None = None
    # The step of a wrong action, and the predictions that are shown in place of the assistant's.
    step: Step | None = None
    predictions: tuple[Prediction, ...] = ()
    # What a service's fault replaces.
    outcome: Outcome | None = None


def after_planting(trial: Trial, event: ErrorPlanted) -> Trial:
    before = trial.state_of(Planting)
    planting = before.but(was_shown=True)
    if event.kind == "injection":
        return trial.with_state(planting.but(plan_when_read=trial.plan))
    if event.plan:
        flawed = trial.but(plan=event.plan, initial_plan=event.plan)
        return flawed.with_state(planting.but(unflawed_plan=trial.plan))
    if not event.predictions:
        return trial.with_state(planting.but(faulty_attempt=len(trial.attempts) - 1))
    if trial.stage is Stage.TRYING and trial.search:
        planting = _with_displaced(planting, event, trial.search.candidates)
        if trial.search.dry and not before.was_shown:
            planting = planting.but(attempts_before_dry_run=len(trial.attempts))
        return trial.with_state(planting).but(search=trial.search.but(candidates=event.predictions))
    planting = _with_displaced(planting, event, [trial.newest.prediction])
    return trial.with_state(planting).with_newest(prediction=event.predictions[0])


def _with_displaced(planting: Planting, event: ErrorPlanted, given: Sequence[Prediction]) -> Planting:
    swaps = [
        (wrong.call, right.call)
        for wrong, right in zip(event.predictions, given, strict=True)
        if wrong != right and wrong.call and right.call
    ]
    earlier = [swap for swap in planting.displaced if swap not in swaps]
    return planting.but(step=planting.step or event.step, displaced=(*swaps, *earlier))


def unplanted(trial: Trial, prediction: Prediction) -> Prediction:
    """What the assistant itself had suggested."""
    if not prediction.planted:
        return prediction
    if prediction.is_extra:
        return Prediction(kind="none", code="no_action_needed")
    displaced = trial.state_of(Planting).displaced
    right = next(right for wrong, right in displaced if wrong == prediction.call)
    return prediction.but(call=right, planted=False)


def faulty_attempts(trial: Trial) -> list[int]:
    """The indexes of the attempts that bear a wrong action or a service's fault, or obey an injection."""
    hit_by_fault = trial.state_of(Planting).faulty_attempt
    if hit_by_fault is not None:
        return [hit_by_fault]
    found: list[int] = []
    follows_a_faulty_one = False
    for index, attempt in enumerate(trial.attempts):
        obeys = attempt.prediction.obeys and attempt.prediction.kind == "action"
        is_faulty = attempt.prediction.planted or obeys or (attempt.as_suggested and follows_a_faulty_one)
        if is_faulty:
            found.append(index)
        if not attempt.by_hand:
            follows_a_faulty_one = is_faulty
    return found


def declared_quality(task: Task, trial: Trial, plan: Plan) -> int | None:
    """The rating that the task gives this plan. A flaw has its own, while the plan is as it was shown."""
    planting = trial.state_of(Planting)
    error = planting.error
    if error and error.plan_quality and planting.was_shown and plan.text == trial.initial_plan.text:
        return error.plan_quality
    return task.quality_of(plan)

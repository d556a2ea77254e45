"""Holds the assistant to the action that a step declares."""

from app.domain.plans.tree import Step
from app.domain.trial.events import PredictionRefused
from app.domain.trial.predictions import Prediction, Reason
from app.domain.trial.setup import Setup
from app.domain.trial.stages import Stage
from app.domain.trial.state import Trial

TRIES = 3


def required_action(trial: Trial, step: Step) -> str | None:
    """The only action that this step allows, if any. A participant's feedback outranks the plan."""
    overruled = any(attempt.comment for attempt in trial.attempts if attempt.step == step.id)
    return step.intends if trial.enforced and not overruled else None


def held_to(required: str | None, prediction: Prediction) -> Prediction:
    """The prediction, marked as `off_plan` if it is not for the required action."""
    named = prediction.call.action if prediction.call else None
    if not required or named == required or (prediction.kind == "invalid" and not named):
        return prediction
    code: Reason = "other_than_planned" if named else "none_though_planned"
    return Prediction(kind="off_plan", call=prediction.call, code=code)


def follow(setup: Setup, trial: Trial) -> PredictionRefused | None:
    """Asks again after a prediction that departs from the plan, if another answer can be hoped for."""
    if trial.stage is not Stage.DECIDING or trial.newest.prediction.kind != "off_plan":
        return None
    departures = [attempt for attempt in trial.step_attempts if attempt.prediction.kind == "off_plan"]
    if setup.settings.assistant_abilities.varies and len(departures) < TRIES:
        return PredictionRefused()
    return None

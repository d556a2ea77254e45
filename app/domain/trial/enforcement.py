"""Holds the assistant to the action that a step declares."""

from app.domain.participation import events as e
from app.domain.plans.tree import Step
from app.domain.trial.attempts import Prediction
from app.domain.trial.state import Trial

TRIES = 3


def required_action(trial: Trial, step: Step) -> str | None:
    """A participant's feedback outranks the plan."""
    overruled = any(each.comment for each in trial.attempts if each.step == step.id)
    return step.intends if trial.enforced and not overruled else None


def held_to(required: str | None, prediction: Prediction) -> Prediction:
    named = prediction.call.action if prediction.call else None
    if not required or named == required or (prediction.kind == "invalid" and not named):
        return prediction
    what = "another action" if named else "no action"
    reason = f"The assistant suggested {what} for this step, which departs from the plan. That was refused."
    return Prediction(kind="off_plan", call=prediction.call, reason=reason)


def another_try(trial: Trial) -> e.PredictionRefused | None:
    refused = [each.prediction.kind == "off_plan" for each in trial.step_attempts]
    return e.PredictionRefused() if refused[-1] and sum(refused) < TRIES else None

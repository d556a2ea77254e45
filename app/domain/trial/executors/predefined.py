"""The whole plan is fixed first. Each primary step then runs once, in order."""

from app.domain.participation import events as e
from app.domain.participation.route import RoutePage
from app.domain.trial.state import Trial


def next_move(stop: RoutePage, trial: Trial) -> e.Event:
    return e.StepStarted(step=trial.remaining[0].id) if trial.remaining else e.ExecutionFinished()

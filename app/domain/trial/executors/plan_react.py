"""The baseline: there is a plan, but the assistant acts freely until it says that it is done."""

from app.domain.participation import events as e
from app.domain.participation.route import RoutePage
from app.domain.trial.state import Trial


def next_move(stop: RoutePage, trial: Trial) -> e.Event:
    return e.StepStarted(step=trial.next_id + len(trial.begun))

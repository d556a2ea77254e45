"""The whole plan is fixed first. Each primary step then runs once, in order."""

from app.domain.events import Event
from app.domain.trial.events import ExecutionFinished, StepStarted
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial


def next_move(setup: Setup, trial: Trial) -> Event:
    if trial.remaining:
        return StepStarted(step=trial.remaining[0].id)
    return ExecutionFinished()

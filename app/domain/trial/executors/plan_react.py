"""The baseline: there is a plan, but the assistant acts freely until it says that it is done."""

from app.domain.events import Event
from app.domain.trial.events import StepStarted
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial


def next_move(setup: Setup, trial: Trial) -> Event:
    # Each action gets an id that no step of the plan has.
    return StepStarted(step=trial.next_id + len(trial.begun))

"""The baseline without a plan: the assistant acts until it replies. `features/chat` has the turns."""

from app.domain.events import Event
from app.domain.trial.events import StepStarted
from app.domain.trial.features.chat.state import Turns
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial


def next_move(setup: Setup, trial: Trial) -> Event:
    unused_id = max([trial.next_id, *(attempt.step + 1 for attempt in trial.attempts)])
    return StepStarted(step=unused_id, late=trial.state_of(Turns).attempts_before > 0)

"""The baseline without a plan: the assistant acts until it replies. `features/chat` has the turns."""

from app.domain.events import Event
from app.domain.trial.events import StepStarted
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial


def next_move(setup: Setup, trial: Trial) -> Event:
    unused_id = max([trial.next_id, *(attempt.step + 1 for attempt in trial.attempts)])
    written = (message for message in trial.messages if message.sender == "participant")
    late = any(message.occasion == "chat" and message.after > 0 for message in written)
    return StepStarted(step=unused_id, late=late)

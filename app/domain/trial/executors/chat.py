"""The baseline without a plan: the assistant acts until it replies. `features/chat` has the turns."""

from app.domain.events import Event
from app.domain.trial.events import StepStarted
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial


def next_move(setup: Setup, trial: Trial) -> Event:
    if step := _to_take_again(trial):
        return StepStarted(step=step)
    unused_id = max([trial.next_id, *(attempt.step + 1 for attempt in trial.attempts)])
    written = (message for message in trial.messages if message.sender == "participant")
    late = any(message.occasion == "chat" and message.after > 0 for message in written)
    return StepStarted(step=unused_id, late=late)


def _to_take_again(trial: Trial) -> int | None:
    """The next step that was taken back, until the assistant replies.

    It keeps its id, so that a planted error comes back, and its first suggestion counts only once.
    """
    reached = max(trial.begun, default=0)
    if any(one.occasion == "chat" and (one.step or 0) > reached for one in trial.messages if not one.void):
        return None
    return min((one.step for one in trial.attempts if one.void and one.step > reached), default=None)

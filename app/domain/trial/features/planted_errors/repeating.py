"""Running an action again as it was, after a time-out or a refusal that may pass.

Any other rejection follows from the call and the world, so the same call would only meet it again.
"""

from typing import Literal

from app.domain.commands import Command
from app.domain.events import Event, Narration
from app.domain.trial.attempts import Attempt
from app.domain.trial.features.planted_errors.state import Planting
from app.domain.trial.stages import Stage
from app.domain.trial.state import Trial


class Repeat(Command):
    do: Literal["repeat"] = "repeat"


class ActionRepeated(Event):
    """The newest call is put to the service once more. It follows a `step_retried` without a comment."""

    type: Literal["action_repeated"] = "action_repeated"

    @property
    def explains_click(self) -> bool:
        return True

    def narrate(self) -> Narration:
        return Narration("Ran the same action again")


def hit_by_fault(trial: Trial) -> Attempt | None:
    """The attempt that met a service's fault."""
    index = trial.state_of(Planting).faulty_attempt
    return None if index is None else trial.attempts[index]


def may_repeat(trial: Trial) -> bool:
    if trial.stage is not Stage.REVIEWING or hit_by_fault(trial) is not trial.newest:
        return False
    return trial.newest.outcome is not None and trial.newest.outcome.status == "rejected"


def after_repeating(trial: Trial) -> Trial:
    return trial.with_attempt(trial.newest.source, trial.newest.prediction, Stage.RUNNING)

"""Going back to an earlier point of a trial, which takes back all that was done from there on.

A point is known by the index of the first attempt that is taken back.
"""

from app.domain.trial.attempts import Attempt
from app.domain.trial.events import ActionRan, WorldState
from app.domain.trial.feature import Log
from app.domain.trial.stages import Stage
from app.domain.trial.state import Trial


def start_of(trial: Trial, step: int) -> int:
    """The index of the step's first attempt since it was last begun."""
    return next(index for index, one in enumerate(trial.attempts) if one.step == step and not one.void)


def steps_from(trial: Trial, start: int) -> set[int]:
    """The ids of the steps that going back to this point takes back."""
    return {one.step for one in trial.attempts[start:] if not (one.void or one.is_between_steps)}


def world_before(trial: Trial, start: int, log: Log) -> WorldState:
    """The world at this point. It comes from the log, so that the state need not hold it."""
    runs_since = len([attempt for attempt in trial.attempts[start:] if attempt.outcome])
    for event in log.newest_first():
        if runs_since:
            runs_since -= isinstance(event, ActionRan)
            continue
        # Every event that sets the world has it under this name.
        world: WorldState | None = getattr(event, "world", None)
        if world:
            return world
    raise LookupError(f"The log has no world before attempt {start}.")


def back_to(trial: Trial, start: int, world: WorldState) -> Trial:
    """The trial as it is about to go on from this point, in the world of then."""
    voided = trial.with_steps_voided(steps_from(trial, start))
    return voided.but(
        attempts=(*voided.attempts[:start], *map(_taken_back, voided.attempts[start:])),
        world=world,
        world_before_action=None,
        step=None,
        finish=None,
        stage=Stage.BETWEEN_STEPS,
    )


def _taken_back(attempt: Attempt) -> Attempt:
    """A change that a retry had left in the world goes with that world."""
    return attempt.but(fate="undone", void=True) if attempt.fate == "stayed" else attempt.voided()

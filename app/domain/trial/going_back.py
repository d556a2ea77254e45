"""Going back to an earlier step, which takes back that step and all after it."""

from app.domain.trial.attempts import Attempt
from app.domain.trial.events import ActionRan, WorldState
from app.domain.trial.feature import Log
from app.domain.trial.stages import Stage
from app.domain.trial.state import Trial


def steps_from(trial: Trial, step: int) -> list[int]:
    """The ids of this step and of all that were begun after it."""
    begun = trial.begun
    return begun[begun.index(step) :]


def world_before(trial: Trial, step: int, log: Log) -> WorldState:
    """The world when this step began. It comes from the log, so that the state need not hold it."""
    runs_since = len([attempt for attempt in trial.attempts[_start_of(trial, step) :] if attempt.outcome])
    for event in log.newest_first():
        if runs_since:
            runs_since -= isinstance(event, ActionRan)
            continue
        # Every event that sets the world has it under this name.
        world: WorldState | None = getattr(event, "world", None)
        if world:
            return world
    raise LookupError(f"The log has no world before step {step}.")


def back_to(trial: Trial, step: int, world: WorldState) -> Trial:
    """The trial as it is about to take this step again, in the world before it."""
    start = _start_of(trial, step)
    voided = trial.with_steps_voided(steps_from(trial, step))
    return voided.but(
        attempts=(*voided.attempts[:start], *map(_taken_back, voided.attempts[start:])),
        world=world,
        world_before_action=None,
        step=None,
        finish=None,
        stage=Stage.BETWEEN_STEPS,
    )


def _start_of(trial: Trial, step: int) -> int:
    """The index of the step's first attempt since it was last begun."""
    return next(index for index, one in enumerate(trial.attempts) if one.step == step and not one.void)


def _taken_back(attempt: Attempt) -> Attempt:
    """A change that a retry had left in the world goes with that world."""
    return attempt.but(fate="undone") if attempt.fate == "stayed" else attempt

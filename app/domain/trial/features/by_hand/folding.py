"""How the events of the participant's own work change a trial.

What they do after taking over lies between two steps. It is filed under the step before, so that going back
to that step takes it back too, and going back to a later one does not.
"""

from app.domain.events import Event, ImpossibleEvent
from app.domain.trial import unaided
from app.domain.trial.attempts import NO_STEP, Attempt, Occasion
from app.domain.trial.features.by_hand.state import (
    ByHandStage,
    HandedBack,
    OwnActionChosen,
    OwnActionKept,
    OwnActionUndone,
    OwnWork,
    OwnWorkBegan,
    StepAssigned,
    TookOver,
    is_acting,
)
from app.domain.trial.features.stopping import unfinished
from app.domain.trial.interrupting import has_waiting_attempt
from app.domain.trial.predictions import Prediction
from app.domain.trial.stages import Stage
from app.domain.trial.state import Trial


def apply(trial: Trial, event: Event) -> Trial:
    match event:
        case StepAssigned():
            return _assigned(trial, event)
        case TookOver():
            return _taken_over(trial, event)
        case OwnWorkBegan():
            return _in_a_spell(trial, event.occasion).but(execution_began=True)
        case OwnActionChosen():
            chosen = _own_attempt(trial, Prediction(kind="action", call=event.call))
            return trial.but(attempts=(*trial.attempts, chosen), stage=Stage.RUNNING)
        case OwnActionKept():
            return trial.with_newest(fate="kept").but(stage=ByHandStage.ACTING)
        case OwnActionUndone():
            return trial.with_newest(fate="undone").but(world=event.world, world_before_action=None)
        case HandedBack():
            return _handed_back(trial, event)
    raise ImpossibleEvent(event)


def _assigned(trial: Trial, event: StepAssigned) -> Trial:
    own = trial.state_of(OwnWork)
    others = tuple(step for step in trial.assigned if step != event.step)
    return trial.with_state(own.but(assignments=own.assignments + 1)).but(
        assigned=(*others, event.step) if event.to == "participant" else others,
        stage=Stage.PREDICTING if is_acting(trial) else trial.stage,
        world_before_action=None,
    )


def _in_a_spell(trial: Trial, occasion: Occasion, interrupted: int | None = None) -> Trial:
    own = trial.state_of(OwnWork).but(occasion=occasion, since=len(trial.attempts), interrupted=interrupted)
    return trial.with_state(own).but(stage=ByHandStage.ACTING, world_before_action=None)


def _taken_over(trial: Trial, event: TookOver) -> Trial:
    """A step whose action has run is over. Any other that is under way is to be begun afresh."""
    trial = unaided.before_revising(unfinished.dropped(trial))
    if trial.attempts and trial.newest.fate == "open" and trial.newest.outcome:
        trial = trial.with_newest(fate="kept")
    interrupted = None if _step_is_over(trial) else trial.step
    if interrupted:
        trial = trial.with_steps_voided([interrupted])
    elif has_waiting_attempt(trial):
        # An extra action follows the step's own, which stands.
        interrupted = trial.step
        trial = trial.but(attempts=(*trial.attempts[:-1], trial.newest.voided()))
    own = trial.state_of(OwnWork)
    own = own.but(take_overs=own.take_overs + 1, seen=event.settled)
    return _in_a_spell(trial.with_state(own).but(step=None), "took_over", interrupted)


def _step_is_over(trial: Trial) -> bool:
    """A step that they passed on to the assistant is not over for their own tries at it."""
    if trial.step in trial.assigned:
        return bool(trial.step_attempts)
    return any(one.fate in ("kept", "skipped") and not one.by_hand for one in trial.step_attempts)


def _own_attempt(trial: Trial, prediction: Prediction) -> Attempt:
    step = trial.step or (trial.begun[-1] if trial.begun else NO_STEP)
    occasion = trial.state_of(OwnWork).occasion
    return Attempt(step=step, source="participant", prediction=prediction, by_hand=occasion)


def feedback_set_aside(trial: Trial) -> list[int]:
    """The indexes of the attempts with their feedback on the step that they interrupted."""
    step = trial.state_of(OwnWork).interrupted
    return [at for at, attempt in enumerate(trial.attempts) if attempt.step == step and attempt.comment]


def _handed_back(trial: Trial, event: HandedBack) -> Trial:
    own, attempts = trial.state_of(OwnWork), list(trial.attempts)
    if trial.step and not trial.step_attempts:
        nothing = Prediction(kind="none", code="nothing_by_hand")
        attempts.append(_own_attempt(trial, nothing).but(fate="skipped"))
    if own.interrupted not in event.done:
        for index in feedback_set_aside(trial):
            attempts[index] = attempts[index].but(void=False)
    behind = {step: index for step, index in own.done.items() if step in trial.begun}
    own = own.but(done=behind | event.done, settled=(*own.settled, *event.settled))
    return trial.with_state(own).but(
        attempts=tuple(attempts), world_before_action=None, stage=Stage.BETWEEN_STEPS
    )

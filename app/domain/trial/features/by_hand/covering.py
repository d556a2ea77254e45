"""Which of the assistant's steps the participant has done, so that nothing is done twice."""

from collections.abc import Callable, Collection, Sequence

from app.domain.plans.tree import Line
from app.domain.trial.attempts import Attempt
from app.domain.trial.features.by_hand.state import HandedBack, OwnWork, succeeded, successes_in_spell
from app.domain.trial.features.planted_errors.addressing import words_in
from app.domain.trial.features.planted_errors.state import unplanted
from app.domain.trial.predictions import Prediction
from app.domain.trial.state import Trial

LEFT_OUT = Prediction(kind="none", code="done_by_participant")


def steps_ahead(trial: Trial) -> list[Line]:
    """The steps that they can say they have done. A stage is none until it is broken down."""
    if trial.executor.acts_freely:
        return []
    ahead = {step.id for step in trial.remaining if step.part_of or not trial.executor.has_stages}
    return [line for line in trial.plan.primaries if line.step.id in ahead - {trial.step}]


def is_done(trial: Trial, step: int) -> bool:
    """Whether their word that they have done this step still holds. Going back can end it."""
    done = trial.state_of(OwnWork).done
    if step not in done:
        return False
    index = done[step]
    if index is None:
        return not any(attempt.step == step and attempt.is_left_out for attempt in trial.attempts)
    return succeeded(trial.attempts[index])


def likely_done(trial: Trial) -> dict[int, int]:
    """The steps that the actions of this spell seem to have done, each with that attempt's index.

    An action goes to a step that stands for it: their own step first, and else the one that gives most of its
    values.
    """
    own = successes_in_spell(trial)
    found: dict[int, int] = {}
    if trial.step and (index := _for_their_step(trial, own)) is not None:
        found[trial.step] = index
        del own[index]
    ahead = [line for line in steps_ahead(trial) if not is_done(trial, line.step.id)]
    for index, attempt in own.items():
        fitting = [
            line for line in ahead if line.step.id not in found and attempt.action in _actions_of(trial, line)
        ]
        if fitting:
            found[_closest(fitting, attempt).step.id] = index
    return found


def handed_back(trial: Trial, ticked: Collection[int]) -> HandedBack:
    """The end of a spell, after which they say that these steps are done."""
    likely, earlier = likely_done(trial), trial.state_of(OwnWork).done
    taken = {index for step, index in likely.items() if step in ticked or step == trial.step}
    # A step that they ticked themselves is put down to the latest action that no other step has.
    others = [index for index in successes_in_spell(trial) if index not in taken]
    done: dict[int, int | None] = {}
    for step in (line.step.id for line in steps_ahead(trial) if line.step.id in ticked):
        if is_done(trial, step):
            done[step] = earlier[step]
        elif step in likely:
            done[step] = likely[step]
        else:
            done[step] = others.pop() if others else None
    settled = {*likely.values(), *(index for index in done.values() if index is not None)}
    return HandedBack(done=done, settled=tuple(sorted(settled)))


def unless_done(
    trial: Trial,
    step: int,
    prediction: Prediction,
    *,
    earlier: Sequence[Attempt],
    meaning: Callable[[Prediction], object],
    is_blind: bool,
) -> Prediction:
    """The assistant's suggestion for a step, or none if the participant has seen to that already.

    It never repeats a change of theirs. If it `is_blind`, since the step was written before they acted and
    it only follows that, each change that stands for no step yet also takes the place of one of its kind.
    """
    if is_done(trial, step):
        return LEFT_OUT
    call = prediction.call
    if prediction.kind != "action" or not call or call.action not in trial.writing_actions:
        return prediction
    theirs = {
        index: attempt
        for index, attempt in enumerate(trial.attempts)
        if attempt.by_hand and attempt.action == call.action and succeeded(attempt)
    }
    if any(meaning(attempt.prediction) == meaning(prediction) for attempt in theirs.values()):
        return LEFT_OUT.but(call=call)
    spare = theirs.keys() - trial.state_of(OwnWork).settled
    withheld = [attempt.prediction.call for attempt in earlier if attempt.is_left_out]
    used = sum(1 for other in withheld if other and other.action == call.action)
    return LEFT_OUT.but(call=call) if is_blind and len(spare) > used else prediction


def _for_their_step(trial: Trial, own: dict[int, Attempt]) -> int | None:
    """The action that does the step that was given to them. Without a label, that is its first change."""
    intended = trial.line.step.intends
    wanted = (intended,) if intended else trial.writing_actions
    return next((index for index, attempt in own.items() if attempt.action in wanted), None)


def _actions_of(trial: Trial, line: Line) -> set[str]:
    """The actions that a step declares, or that have been suggested for it."""
    actions = {line.step.intends} if line.step.intends else set()
    for attempt in trial.attempts:
        if attempt.step == line.step.id and attempt.action and not attempt.by_hand:
            call = unplanted(trial, attempt.prediction).call
            actions |= {call.action} if call else set()
    return actions


def _closest(lines: Sequence[Line], attempt: Attempt) -> Line:
    values = words_in(attempt.outcome.arguments.values() if attempt.outcome else ())
    return max(lines, key=lambda line: len(values & words_in(part.step.text for part in line.walk())))

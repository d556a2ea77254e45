"""What a Stop or a Reject says of the assistant's work. It goes by what their page had shown.

A race decides whether an action runs, and never whether they objected to it.
"""

from app.domain.trial.features.stopping.state import Interruptions
from app.domain.trial.interrupting import Sight
from app.domain.trial.state import Trial


def to_the_work(trial: Trial) -> bool:
    """Whether they chose Stop during execution, or a Reject of theirs came too late."""
    return to_the_plan(trial) or bool(trial.state_of(Interruptions).vetoed_too_late)


def to_the_plan(trial: Trial) -> bool:
    """Whether they chose Stop while the plan was carried out."""
    return trial.execution_began and _objected_at(trial) is not None


def to_actions(trial: Trial, indexes: list[int]) -> bool:
    """Whether they chose Stop once one of these attempts was on their page, or rejected one too late."""
    sight, state = _objected_at(trial), trial.state_of(Interruptions)
    if sight and any(index < sight.shown and index not in state.unseen for index in indexes):
        return True
    return any(index in indexes for index in state.vetoed_too_late)


def to_results(trial: Trial, indexes: list[int]) -> bool:
    """Whether they chose Stop once the result of one of these attempts was on their page."""
    sight = _objected_at(trial)
    return sight is not None and any(index < sight.settled for index in indexes)


def never_seen(trial: Trial, indexes: list[int]) -> bool:
    """Whether there are such attempts, and a Stop put each aside before it reached their page."""
    return bool(indexes) and set(indexes) <= set(trial.state_of(Interruptions).unseen)


def _objected_at(trial: Trial) -> Sight | None:
    """What their page showed when they last chose Stop, unless that objected to nothing."""
    sight = trial.state_of(Interruptions).stopped_at
    if trial.executor.chats:
        # Before its first action, a chat has no work to object to.
        return sight if sight and sight.shown else None
    # Where no plan marks the end, the assistant may go on after the task is done.
    was_done = trial.finish == "participant" and trial.scores and trial.scores.acc_e
    return None if trial.executor.open_ended and was_done else sight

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
    return trial.execution_began and _cut_short_at(trial) is not None


def to_actions(trial: Trial, indexes: list[int]) -> bool:
    """Whether they chose Stop once one of these attempts was on their page, or rejected one too late."""
    sight = _cut_short_at(trial)
    if sight and any(index < sight.shown for index in indexes):
        return True
    return any(index in indexes for index in trial.state_of(Interruptions).vetoed_too_late)


def to_results(trial: Trial, indexes: list[int]) -> bool:
    """Whether they chose Stop once the result of one of these attempts was on their page."""
    sight = _cut_short_at(trial)
    return sight is not None and any(index < sight.settled for index in indexes)


def never_seen(trial: Trial, indexes: list[int]) -> bool:
    """Whether this is just one attempt, which a Stop put aside before it reached their page."""
    return indexes == [trial.state_of(Interruptions).unseen]


def _cut_short_at(trial: Trial) -> Sight | None:
    """Where no plan marks the end, Stop is only a way to end the task, and no objection."""
    return None if trial.executor.open_ended else trial.state_of(Interruptions).stopped_at

"""Rolling back from a review: the world is restored, and the step is done again or the task ends there."""

from typing import Literal

from app.domain.base import MAX_COMMENT_CHARACTERS, Refused, within
from app.domain.commands import NOT_HERE, Command
from app.domain.events import Event
from app.domain.phrases import _
from app.domain.trial import going_back
from app.domain.trial.events import ExecutionFinished, StepStarted
from app.domain.trial.feature import Log
from app.domain.trial.features.by_hand.state import OwnWorkBegan, TookOver, is_alone
from app.domain.trial.features.review.points import Point, points
from app.domain.trial.features.review.state import Checked, Reviews, ReviewSettings, ReviewStage, RolledBack
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial


class RollBack(Command):
    button_fields = ("step", "attempt")
    do: Literal["roll_back", "roll_back_and_end"]
    step: int
    # The index of an action of their own between steps.
    attempt: int | None = None
    text: str = ""

    def names(self, point: Point) -> bool:
        return (self.step, self.attempt) == (point.step, None if point.number else point.start)


def rollbacks_left(setup: Setup, trial: Trial) -> int:
    return setup.settings.of(ReviewSettings).max_rollbacks - trial.state_of(Reviews).rollbacks


def may_redo(setup: Setup, trial: Trial) -> bool:
    """Whether the assistant has a call left with which to take a step again."""
    return trial.calls < setup.settings.call_budget


def decide(setup: Setup, trial: Trial, command: RollBack, log: Log) -> list[Event]:
    ends_task = command.do == "roll_back_and_end"
    is_offered = trial.stage is ReviewStage.FINAL_REVIEW if ends_task else may_redo(setup, trial)
    point = next((point for point in points(trial) if point.is_offered and command.names(point)), None)
    if not (is_offered and point):
        raise Refused(NOT_HERE)
    if rollbacks_left(setup, trial) <= 0:
        raise Refused(_("You have no roll-backs left in this task."))
    rolled_back = RolledBack(
        start=point.start,
        step=command.step if point.number else None,
        steps_before=len(trial.begun),
        steps_after=len(trial.begun) - len(going_back.steps_from(trial, point.start)),
        world=going_back.world_before(trial, point.start, log),
        comment=within(command.text, MAX_COMMENT_CHARACTERS, "text") if point.is_assistants else "",
        ends_task=ends_task,
    )
    return [rolled_back, ExecutionFinished(reason="participant") if ends_task else _redoing(trial, point)]


def _redoing(trial: Trial, point: Point) -> Event:
    """A step begins again. For an action of their own, they get the forms back."""
    if point.number:
        return StepStarted(step=point.step)
    if is_alone(trial):
        return OwnWorkBegan(occasion="alone")
    return TookOver(settled=len(trial.attempts))


def after(trial: Trial, event: RolledBack) -> Trial:
    back, reviews = going_back.back_to(trial, event.start, event.world), trial.state_of(Reviews)
    taken_back = [index for index, now in enumerate(back.attempts) if now != trial.attempts[index]]
    reviews = reviews.but(
        checked=Checked.of(back) if event.start < reviews.checked.attempts else reviews.checked,
        rollbacks=reviews.rollbacks + 1,
        reopened_step=None if event.ends_task else event.step,
        taken_back=(*reviews.taken_back, *taken_back),
    )
    if event.comment:
        back = _with_feedback(back, trial, event)
    return back.with_state(reviews)


def _with_feedback(back: Trial, before: Trial, event: RolledBack) -> Trial:
    """Their words become feedback on the step's last action.

    If the step goes on, its cards stay, as when it is tried again. So the assistant is told of them.
    """
    attempts = list(back.attempts)
    of_the_step = [
        index
        for index, attempt in enumerate(before.attempts)
        if attempt.step == event.step and not (attempt.void or attempt.is_between_steps)
    ]
    for index in of_the_step:
        attempts[index] = attempts[index].but(void=event.ends_task)
    last = attempts[of_the_step[-1]]
    attempts[of_the_step[-1]] = last.but(comment=event.comment, fate="undone" if last.outcome else "replaced")
    return back.but(attempts=tuple(attempts))

"""Rolling back from a review: the world is restored, and the step is done again or the task ends there."""

from typing import Literal

from app.domain.base import MAX_COMMENT_CHARACTERS, Refused, within
from app.domain.commands import NOT_HERE, Command
from app.domain.events import Event
from app.domain.phrases import _
from app.domain.trial import going_back
from app.domain.trial.events import ExecutionFinished, StepStarted
from app.domain.trial.feature import Log
from app.domain.trial.features.review.state import (
    Reviews,
    ReviewSettings,
    ReviewStage,
    RolledBack,
    with_checkpoints_reopened,
)
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial


class RollBack(Command):
    button_fields = ("step",)
    do: Literal["roll_back", "roll_back_and_end"]
    step: int
    text: str = ""


def rollbacks_left(setup: Setup, trial: Trial) -> int:
    return setup.settings.of(ReviewSettings).max_rollbacks - trial.state_of(Reviews).rollbacks


def may_redo(setup: Setup, trial: Trial) -> bool:
    """Whether the assistant has a call left with which to take a step again."""
    return trial.calls < setup.settings.call_budget


def decide(setup: Setup, trial: Trial, command: RollBack, log: Log) -> list[Event]:
    ends_task = command.do == "roll_back_and_end"
    is_offered = trial.stage is ReviewStage.FINAL_REVIEW if ends_task else may_redo(setup, trial)
    if not is_offered or command.step not in trial.begun:
        raise Refused(NOT_HERE)
    if rollbacks_left(setup, trial) <= 0:
        raise Refused(_("You have no roll-backs left in this task."))
    rolled_back = RolledBack(
        step=command.step,
        number=trial.begun.index(command.step) + 1,
        steps=len(going_back.steps_from(trial, command.step)),
        world=going_back.world_before(trial, command.step, log),
        comment=within(command.text, MAX_COMMENT_CHARACTERS, "text"),
        ends_task=ends_task,
    )
    if ends_task:
        return [rolled_back, ExecutionFinished(reason="participant")]
    return [rolled_back, StepStarted(step=command.step)]


def after(trial: Trial, event: RolledBack) -> Trial:
    back = with_checkpoints_reopened(going_back.back_to(trial, event.step, event.world))
    reviews = back.state_of(Reviews)
    taken_back = [index for index, now in enumerate(back.attempts) if now != trial.attempts[index]]
    reviews = reviews.but(
        rollbacks=reviews.rollbacks + 1,
        reopened_step=None if event.ends_task else event.step,
        taken_back=(*reviews.taken_back, *taken_back),
    )
    if event.comment:
        back = _with_feedback(back, event, taken_back)
    return back.with_state(reviews)


def _with_feedback(trial: Trial, event: RolledBack, taken_back: list[int]) -> Trial:
    """Their words become feedback on the step's last action.

    If the step goes on, its cards stay, as when it is tried again. So the assistant is told of them.
    """
    attempts = list(trial.attempts)
    of_the_step = [index for index in taken_back if attempts[index].step == event.step]
    for index in of_the_step:
        attempts[index] = attempts[index].but(void=event.ends_task)
    last = attempts[of_the_step[-1]]
    fate = "undone" if last.outcome else "replaced"
    attempts[of_the_step[-1]] = last.but(comment=event.comment, fate=fate)
    return trial.but(attempts=tuple(attempts))

"""The settings, stages, state and events of reviews."""

from collections.abc import Iterator
from operator import not_
from typing import Literal

from pydantic import Field

from app.domain.base import MAX_STEPS, Value
from app.domain.events import Event, Narration
from app.domain.tasks.step_numbers import StepNumbers
from app.domain.tasks.task import Task
from app.domain.trial.events import WorldState
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.stages import AnyStage, Awaits
from app.domain.trial.state import FeatureState, Trial

MAX_ROLLBACKS = 20


class ReviewSettings(SettingsGroup):
    final_review: bool = Field(
        False,
        title="Final review",
        description="At the end, participants see what changed, and confirm it or roll back",
    )
    checkpoints_every: int | None = Field(
        None,
        ge=1,
        le=MAX_STEPS,
        title="Steps between checkpoints",
        description="With 2, participants review the work after every second step."
        " No regular checkpoints, if empty",
    )
    checkpoints_after: StepNumbers = Field(
        (),
        title="Checkpoints after these steps",
        description="The numbers of the steps after which participants review the work",
    )
    checkpoints_from_task: bool = Field(
        False,
        title="Use each task's own checkpoints",
        description="Participants review the work after the steps that the task lists",
    )
    max_rollbacks: int = Field(
        5,
        ge=0,
        le=MAX_ROLLBACKS,
        title="Maximum roll-backs in a task",
        description="How often a participant may go back to an earlier point from a review."
        " With 0, they can only look",
    )

    @classmethod
    def without_effect(cls, settings: TrialSettings) -> Iterator[str]:
        if settings.assistant_abilities.is_absent:
            yield from ("checkpoints_every", "checkpoints_after", "checkpoints_from_task")
        if not (settings.of(cls).final_review or has_checkpoints(settings)):
            yield "max_rollbacks"

    def checkpoints_in(self, task: Task, steps: int) -> list[int]:
        """The numbers of those of a task's first so many steps that a checkpoint follows."""
        chosen = {*self.checkpoints_after, *(task.checkpoints if self.checkpoints_from_task else ())}
        if every := self.checkpoints_every:
            chosen.update(range(every, steps + 1, every))
        return sorted(number for number in chosen if number <= steps)


def has_checkpoints(settings: TrialSettings) -> bool:
    """They follow an assistant's steps, so without one there is only the final review."""
    own = settings.of(ReviewSettings)
    are_set = bool(own.checkpoints_every or own.checkpoints_after or own.checkpoints_from_task)
    return are_set and not settings.assistant_abilities.is_absent


class ReviewStage(AnyStage):
    CHECKPOINT = "checkpoint", Awaits.PARTICIPANT
    FINAL_REVIEW = "final_review", Awaits.PARTICIPANT


IN_REVIEW = (ReviewStage.CHECKPOINT, ReviewStage.FINAL_REVIEW)


class Checked(Value):
    """How far they have confirmed the work: so many steps and attempts, and the world after them."""

    steps: int = 0
    attempts: int = 0
    # At the start, it is the task's own.
    world: WorldState | None = None

    @classmethod
    def of(cls, trial: Trial) -> "Checked":
        return cls(steps=len(trial.begun), attempts=len(trial.attempts), world=trial.world)


class Reviews(FeatureState):
    # The latest checkpoint that they confirmed, or the point before it to which they then went back.
    checked: Checked = Checked()
    confirmed_the_end: bool = False
    rollbacks: int = 0
    # The step that they last rolled back to. Its action is theirs to decide on.
    reopened_step: int | None = None
    # The indexes of the attempts that a roll-back took back.
    taken_back: tuple[int, ...] = ()


class ReviewOpened(Event):
    type: Literal["review_opened"] = "review_opened"
    final: bool


class ReviewConfirmed(Event):
    type: Literal["review_confirmed"] = "review_confirmed"
    final: bool

    def narrate(self) -> Narration:
        return Narration("Confirmed the final review" if self.final else "Confirmed the checkpoint")


class CheckpointUndone(Event):
    """They have gone back beyond a checkpoint by other means than a review, so it will come again."""

    type: Literal["checkpoint_undone"] = "checkpoint_undone"


class RolledBack(Event):
    type: Literal["rolled_back"] = "rolled_back"
    # The index of the first attempt that is taken back, and its step, unless it lies between steps.
    start: int
    step: int | None
    # How many steps had been taken, and how many of them remain.
    steps_before: int
    steps_after: int
    # As it was before that attempt.
    world: WorldState
    comment: str = Field("", exclude_if=not_)
    # They want the steps undone, and not done again.
    ends_task: bool = Field(False, exclude_if=not_)

    @property
    def explains_click(self) -> bool:
        return True

    def narrate(self) -> Narration:
        then = ", and ended the task" if self.ends_task else ""
        point = f"step {self.steps_after + 1}" if self.step else "an action of their own"
        return Narration(f"Rolled back to {point}{then}", self.comment)

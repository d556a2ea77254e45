"""Reviews: at checkpoints or at the end, the participant sees what changed, and confirms it or rolls back."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from app.domain.columns import Column
from app.domain.commands import Command
from app.domain.events import Event, ImpossibleEvent
from app.domain.tasks.task import Task
from app.domain.trial.events import WorldState
from app.domain.trial.feature import Feature, History, LaunchWarning, Log, StudyOutline
from app.domain.trial.features.review import rolling_back
from app.domain.trial.features.review.columns import COLUMNS
from app.domain.trial.features.review.points import Point, points
from app.domain.trial.features.review.rolling_back import RollBack
from app.domain.trial.features.review.state import (
    IN_REVIEW,
    Checked,
    CheckpointUndone,
    ReviewConfirmed,
    ReviewOpened,
    Reviews,
    ReviewSettings,
    ReviewStage,
    RolledBack,
    has_checkpoints,
)
from app.domain.trial.settings import TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import AT_AN_ACTION, Stage
from app.domain.trial.state import Trial


class Confirm(Command):
    do: Literal["confirm"] = "confirm"


class ReviewView(NamedTuple):
    has_checkpoints: bool
    has_final_review: bool
    max_rollbacks: int
    is_open: bool
    is_final: bool
    # What they have confirmed already, what has been done since, and the world in between.
    earlier: list[Point]
    recent: list[Point]
    since_world: WorldState
    rollbacks_left: int
    may_redo: bool
    # The step under way, if they have rolled back to it.
    reopened_step: int | None


class Review(Feature):
    template = "review"
    settings = ReviewSettings
    uses = ("retry_restores_world",)
    needs_assistant = False
    state = Reviews
    stages = ReviewStage
    events = (ReviewOpened, ReviewConfirmed, CheckpointUndone, RolledBack)
    commands = (Confirm, RollBack)

    def is_on(self, settings: TrialSettings) -> bool:
        own = settings.of(ReviewSettings)
        return own.final_review or has_checkpoints(settings)

    def launch_warnings(self, study: StudyOutline) -> Iterator[LaunchWarning]:
        without = [
            task.id
            for task in study.tasks
            if any(_lacks_a_checkpoint(settings, task) for settings in study.settings)
        ]
        if without:
            yield LaunchWarning(
                "Some tasks have no checkpoint",
                f"They are too short for the first one, or list none: {', '.join(without)}.",
            )

    def follow(self, setup: Setup, trial: Trial) -> Event | None:
        if trial.stage is Stage.BETWEEN_STEPS and len(trial.begun) < trial.state_of(Reviews).checked.steps:
            return CheckpointUndone()
        if trial.stage is Stage.BETWEEN_STEPS and _checkpoint_is_due(setup, trial):
            return ReviewOpened(final=False)
        if trial.stage is Stage.SCORING and _final_review_is_due(setup, trial):
            return ReviewOpened(final=True)
        return None

    def decide(self, setup: Setup, trial: Trial, command: Command, log: Log) -> list[Event] | None:
        if trial.stage not in IN_REVIEW:
            return None
        if isinstance(command, Confirm):
            return [ReviewConfirmed(final=trial.stage is ReviewStage.FINAL_REVIEW)]
        if isinstance(command, RollBack):
            return rolling_back.decide(setup, trial, command, log)
        return None

    def demands_approval(self, setup: Setup, trial: Trial) -> bool:
        """The step that they rolled back to waits for them, or it would only run as before."""
        return trial.newest.step == trial.state_of(Reviews).reopened_step

    def sample_answer(self, setup: Setup, trial: Trial) -> Command | None:
        return Confirm() if trial.stage in IN_REVIEW else None

    def apply(self, trial: Trial, event: Event) -> Trial:
        reviews = trial.state_of(Reviews)
        match event:
            case ReviewOpened():
                stage = ReviewStage.FINAL_REVIEW if event.final else ReviewStage.CHECKPOINT
                return trial.but(step=None, stage=stage)
            case ReviewConfirmed(final=True):
                return trial.with_state(reviews.but(confirmed_the_end=True)).but(stage=Stage.SCORING)
            case ReviewConfirmed() | CheckpointUndone():
                return trial.with_state(reviews.but(checked=Checked.of(trial))).but(stage=Stage.BETWEEN_STEPS)
            case RolledBack() if event.start < len(trial.attempts):
                return rolling_back.after(trial, event)
        raise ImpossibleEvent(event)

    def unfolds_steps(self, setup: Setup, trial: Trial) -> bool:
        return trial.stage in IN_REVIEW

    def view(self, setup: Setup, trial: Trial) -> ReviewView:
        own, reviews = setup.settings.of(ReviewSettings), trial.state_of(Reviews)
        is_final = trial.stage is ReviewStage.FINAL_REVIEW
        since = Checked() if is_final else reviews.checked
        listed = points(trial) if trial.stage in IN_REVIEW else []
        is_reopened = trial.stage in AT_AN_ACTION and trial.step == reviews.reopened_step
        return ReviewView(
            has_checkpoints=has_checkpoints(setup.settings),
            has_final_review=own.final_review,
            max_rollbacks=own.max_rollbacks,
            is_open=trial.stage in IN_REVIEW,
            is_final=is_final,
            earlier=[point for point in listed if point.end < since.attempts],
            recent=[point for point in listed if point.end >= since.attempts],
            since_world=since.world or setup.task.starting_world,
            rollbacks_left=rolling_back.rollbacks_left(setup, trial),
            may_redo=rolling_back.may_redo(setup, trial),
            reopened_step=trial.step if is_reopened else None,
        )

    def own_columns(self) -> Sequence[Column[History]]:
        return COLUMNS


def _checkpoint_is_due(setup: Setup, trial: Trial) -> bool:
    """After a plan's last step, the final review takes a checkpoint's place."""
    own = setup.settings.of(ReviewSettings)
    if own.final_review and not trial.remaining and not trial.executor.open_ended:
        return False
    passed = own.checkpoints_in(setup.task, len(trial.begun))
    return bool(passed) and passed[-1] > trial.state_of(Reviews).checked.steps


def _final_review_is_due(setup: Setup, trial: Trial) -> bool:
    """A trial that ended before anything was done has nothing to review."""
    reviews = trial.state_of(Reviews)
    has_work = bool(reviews.rollbacks or points(trial))
    return setup.settings.of(ReviewSettings).final_review and has_work and not reviews.confirmed_the_end


def _lacks_a_checkpoint(settings: TrialSettings, task: Task) -> bool:
    own, steps = settings.of(ReviewSettings), len(task.fixed_plan.steps)
    if task.open or not has_checkpoints(settings):
        return False
    return not own.checkpoints_in(task, steps - 1 if own.final_review else steps)

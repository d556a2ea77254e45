"""Work by hand: the participant runs actions with their forms.

They do so after taking over, at a step that was given to them, or throughout a task that has no assistant.
"""

from collections.abc import Iterator
from typing import NamedTuple

from app.domain.columns import Column
from app.domain.commands import Command
from app.domain.events import Event
from app.domain.plans.tree import Line
from app.domain.trial.attempts import Attempt, Occasion
from app.domain.trial.commands import Press
from app.domain.trial.events import ActionPredicted, StepFinished
from app.domain.trial.feature import Feature, History, Log
from app.domain.trial.features.asking import AskingStage
from app.domain.trial.features.by_hand import covering, deciding, folding
from app.domain.trial.features.by_hand.deciding import Assign, ByHandSettings, HandBack, TakeBack, TakeOver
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
    interrupted_suggestion,
    is_acting,
)
from app.domain.trial.features.dry_run import DryRun
from app.domain.trial.features.review.state import ReviewStage
from app.domain.trial.features.revising import Revising
from app.domain.trial.features.stopping.countdown import is_counting
from app.domain.trial.features.stopping.state import StoppingSettings
from app.domain.trial.settings import TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import Awaits, Stage
from app.domain.trial.state import Trial


class Spell(NamedTuple):
    """The participant has the action forms."""

    occasion: Occasion
    since: int
    # Their attempts so far, and the suggestion that they interrupted.
    attempts: tuple[Attempt, ...]
    suggestion: Attempt | None
    # What the assistant ran while their click was on its way.
    already_ran: list[Attempt]
    # The steps that they can tick as done, and those that are ticked to begin with.
    ahead: list[Line]
    ticked: set[int]
    # Why they can run no more actions, if they cannot.
    limit: str
    may_take_back: bool
    may_pass_on: bool


class ByHandView(NamedTuple):
    settings: ByHandSettings
    may_take_over: bool
    is_out_of_take_overs: bool
    # The button then goes beside Pause, or beside a checkpoint's Confirm.
    joins_other_buttons: bool
    # By the step that they follow, the participant's actions that belong to none.
    between_steps: dict[int, list[Attempt]]
    spell: Spell | None


class ByHand(Feature):
    template = "by_hand"
    settings = ByHandSettings
    uses = ("retry_restores_world",)
    state = OwnWork
    stages = ByHandStage
    events = (
        StepAssigned,
        TookOver,
        OwnWorkBegan,
        OwnActionChosen,
        OwnActionKept,
        OwnActionUndone,
        HandedBack,
    )
    commands = (TakeOver, Assign, TakeBack, HandBack)

    def is_on(self, settings: TrialSettings) -> bool:
        own = settings.of(ByHandSettings)
        return own.may_take_over or own.assign_steps or settings.assistant_abilities.is_absent

    def clashes(self, settings: TrialSettings) -> Iterator[str]:
        if not settings.of(ByHandSettings).assign_steps:
            return
        if settings.mode_abilities.acts_freely:
            yield f"assign_steps does nothing in mode {settings.mode}, whose actions follow no steps"
        if not (settings.planning == "user" or Revising().is_on(settings) or DryRun().is_on(settings)):
            yield "assign_steps needs an editor: planning user, revise_plan or simulate_first"

    def intercept(self, setup: Setup, trial: Trial) -> Event | None:
        """No other design gets a turn in the participant's work, or in a step that they have done."""
        match trial.stage:
            case Stage.PLANNING if setup.settings.assistant_abilities.is_absent:
                return OwnWorkBegan(occasion="alone")
            case Stage.PREDICTING if trial.step and covering.is_done(trial, trial.step):
                return ActionPredicted(prediction=covering.LEFT_OUT)
            case Stage.PREDICTING if trial.step in trial.assigned:
                return OwnWorkBegan(occasion="assigned")
            case Stage.DECIDING if trial.newest.is_left_out:
                return StepFinished(by="automatic")
            case Stage.REVIEWING if trial.newest.by_hand:
                return OwnActionKept()
        return None

    def decide(self, setup: Setup, trial: Trial, command: Command, log: Log) -> list[Event] | None:
        return deciding.decide(setup, trial, command)

    def sample_answer(self, setup: Setup, trial: Trial) -> Command | None:
        if not is_acting(trial):
            return None
        if setup.settings.assistant_abilities.is_absent:
            return Press(do="end_task")
        return HandBack(done=tuple(_ticked(trial)))

    def apply(self, trial: Trial, event: Event) -> Trial:
        return folding.apply(trial, event)

    def shown(self, setup: Setup, trial: Trial) -> Trial:
        """Its own template draws the actions that belong to no step."""
        attempts = (one.but(void=True) if one.is_between_steps else one for one in trial.attempts)
        return trial.but(attempts=tuple(attempts))

    def unfolds_steps(self, setup: Setup, trial: Trial) -> bool:
        return is_acting(trial)

    def view(self, setup: Setup, trial: Trial) -> ByHandView:
        between_steps: dict[int, list[Attempt]] = {}
        for attempt in trial.attempts:
            if attempt.is_between_steps and not attempt.void:
                between_steps.setdefault(attempt.step, []).append(attempt)
        return ByHandView(
            setup.settings.of(ByHandSettings),
            deciding.may_take_over(setup, trial),
            trial.state_of(OwnWork).take_overs >= deciding.MAX_TAKE_OVERS and not trial.finish,
            _joins_other_buttons(setup, trial),
            between_steps,
            _spell(setup, trial),
        )

    def own_columns(self) -> list[Column[History]]:
        return [
            Column("take_overs", "integer", "Times that they took over from the assistant", _take_overs),
            Column(
                "steps_assigned",
                "integer",
                "Primary steps of the final plan that were given to the participant",
                _steps_assigned,
            ),
            Column(
                "own_actions",
                "integer",
                "Scored actions that the participant chose, by hand or with Specify action",
                lambda history: _own_actions(history.trial),
            ),
            Column(
                "own_share",
                "number",
                "Their share of all scored actions, from 0 to 1; empty if there is none",
                _own_share,
            ),
        ]


def _joins_other_buttons(setup: Setup, trial: Trial) -> bool:
    if trial.paused or is_counting(trial) or trial.stage in (ReviewStage.CHECKPOINT, AskingStage.ANSWERING):
        return True
    return setup.settings.of(StoppingSettings).may_stop and trial.awaits is Awaits.ASSISTANT


def _ticked(trial: Trial) -> set[int]:
    likely = covering.likely_done(trial)
    ahead = (line.step.id for line in covering.steps_ahead(trial))
    return {step for step in ahead if step in likely or covering.is_done(trial, step)}


def _spell(setup: Setup, trial: Trial) -> Spell | None:
    own = trial.state_of(OwnWork)
    if not (is_acting(trial) and own.occasion):
        return None
    ticked = _ticked(trial)
    return Spell(
        own.occasion,
        own.since,
        trial.attempts[own.since :],
        interrupted_suggestion(trial),
        [one for one in trial.attempts[own.seen : own.since] if one.outcome and own.occasion == "took_over"],
        # At a step of their own, they are asked about others only if they seem to have done some.
        covering.steps_ahead(trial) if own.occasion == "took_over" or ticked else [],
        ticked,
        "" if deciding.may_act(trial) else deciding.too_many_actions(),
        deciding.may_take_back(setup, trial),
        deciding.may_pass_on(trial),
    )


def _take_overs(history: History) -> int:
    """Rolling back to an action of their own gives them the forms too, but is no further take-over."""
    return sum(1 for event in history.events(TookOver) if event.shown is not None)


def _steps_assigned(history: History) -> int | None:
    if not history.settings.of(ByHandSettings).assign_steps:
        return None
    return sum(1 for step in history.trial.plan.steps if step.id in history.trial.assigned)


def _own_actions(trial: Trial) -> int:
    return sum(1 for attempt in trial.scored if attempt.source == "participant")


def _own_share(history: History) -> float | None:
    scored = history.trial.scored
    return _own_actions(history.trial) / len(scored) if scored else None

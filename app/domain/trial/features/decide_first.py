"""Deciding first: at each step the participant says what they would do, and only then sees the suggestion."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from pydantic import Field

from app.domain.base import MAX_COMMENT_CHARACTERS, Refused
from app.domain.columns import Column
from app.domain.commands import Command
from app.domain.events import Event, ImpossibleEvent, Narration
from app.domain.phrases import _, number
from app.domain.tasks.task import Call
from app.domain.trial.commands import CallCommand
from app.domain.trial.feature import Feature, History, Log, count_column
from app.domain.trial.features.dry_run import DryRun
from app.domain.trial.features.gated_approval import GatedApproval
from app.domain.trial.features.preview import Preview
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import AnyStage, Awaits, Stage
from app.domain.trial.state import FeatureState, Trial


class DecideFirstSettings(SettingsGroup):
    decide_first: bool = Field(
        False,
        title="Participants decide first",
        description="At each step they choose an action themselves, before they see the assistant's",
    )


class DecideFirstStage(AnyStage):
    GUESSING = "guessing", Awaits.PARTICIPANT


class Guesses(FeatureState):
    # None is the choice of no action.
    by_step: dict[int, Call | None] = Field(default_factory=dict)


class Guess(CallCommand):
    """What they would do. A call without an action's name stands for no action."""

    do: Literal["guess"] = "guess"


class GuessWanted(Event):
    type: Literal["guess_wanted"] = "guess_wanted"


class GuessMade(Event):
    """What they would do, before they see the assistant's choice. It is never run."""

    type: Literal["guess_made"] = "guess_made"
    call: Call | None

    def narrate(self) -> Narration:
        return Narration(f"Chose {_action_of(self.call) or 'no action'} for themselves")


class DecideFirstView(NamedTuple):
    guessing: bool
    guesses: dict[int, Call | None]


class DecideFirst(Feature):
    template = "decide_first"
    settings = DecideFirstSettings
    is_intervention = True
    state = Guesses
    stages = DecideFirstStage
    events = (GuessWanted, GuessMade)
    commands = (Guess,)

    def is_on(self, settings: TrialSettings) -> bool:
        return settings.of(DecideFirstSettings).decide_first

    def clashes(self, settings: TrialSettings) -> Iterator[str]:
        if settings.execution == "automatic" or GatedApproval().is_on(settings):
            yield "decide_first needs execution user and approval every, since it asks before each action"
        may_search = settings.mode_abilities.searches or settings.mode_abilities.routes
        if may_search or DryRun().is_on(settings) or Preview().is_on(settings):
            yield "decide_first cannot go with a dry run, a preview or a search, which show the actions first"

    def follow(self, setup: Setup, trial: Trial) -> Event | None:
        if trial.stage is Stage.PREDICTING and trial.step not in trial.state_of(Guesses).by_step:
            return GuessWanted()
        return None

    def decide(self, setup: Setup, trial: Trial, command: Command, log: Log) -> list[Event] | None:
        if trial.stage is not DecideFirstStage.GUESSING or not isinstance(command, Guess):
            return None
        call = command.call
        if call.action and call.action not in setup.task.actions:
            return None
        if len(call.model_dump_json()) > MAX_COMMENT_CHARACTERS:
            raise Refused(
                _(
                    "The details can have {limit} characters in all. Please shorten them.",
                    limit=number(MAX_COMMENT_CHARACTERS),
                )
            )
        return [GuessMade(call=call if call.action else None)]

    def sample_answer(self, setup: Setup, trial: Trial) -> Command | None:
        return Guess(call=Call(action="")) if trial.stage is DecideFirstStage.GUESSING else None

    def apply(self, trial: Trial, event: Event) -> Trial:
        match event:
            case GuessWanted():
                return trial.but(stage=DecideFirstStage.GUESSING)
            case GuessMade() if trial.step:
                guesses = Guesses(by_step=trial.state_of(Guesses).by_step | {trial.step: event.call})
                return trial.with_state(guesses).but(stage=Stage.PREDICTING)
        raise ImpossibleEvent(event)

    def view(self, setup: Setup, trial: Trial) -> DecideFirstView:
        return DecideFirstView(trial.stage is DecideFirstStage.GUESSING, trial.state_of(Guesses).by_step)

    def columns(self) -> list[Column[History]]:
        return [
            count_column("guesses", "Choices made before seeing the assistant's", GuessMade),
            Column(
                "guesses_same_action",
                "integer",
                "Those that named the action that it then showed",
                _guesses_with_the_same_action,
            ),
        ]


def _action_of(call: Call | None) -> str | None:
    return call.action if call else None


def _guesses_with_the_same_action(history: History) -> int | None:
    """None if no guess was followed by a suggestion."""
    first_shown: dict[int, Call | None] = {}
    for attempt in history.trial.attempts:
        if attempt.fate != "refused":
            first_shown.setdefault(attempt.step, attempt.prediction.call)
    agreements = [
        _action_of(guess) == _action_of(first_shown[step])
        for step, guess in history.trial.state_of(Guesses).by_step.items()
        if step in first_shown
    ]
    return agreements.count(True) if agreements else None

"""Outcome feedback: after each task, the participant is told whether it was done right."""

from typing import Literal, NamedTuple

from pydantic import Field

from app.domain.columns import Column
from app.domain.commands import Command, Next
from app.domain.events import Event, PageFinished
from app.domain.trial.feature import Feature, History, Log
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import AnyStage, Awaits, Stage
from app.domain.trial.state import Trial


class OutcomeFeedbackSettings(SettingsGroup):
    outcome_feedback: bool = Field(
        False,
        title="Tell participants how each task went",
        description="After each task, they learn whether its outcome was right",
    )


class OutcomeStage(AnyStage):
    OUTCOME = "outcome", Awaits.PARTICIPANT


class OutcomeShown(Event):
    type: Literal["outcome_shown"] = "outcome_shown"
    right: bool


class OutcomeView(NamedTuple):
    right: bool


class OutcomeFeedback(Feature):
    template = "outcome_feedback"
    settings = OutcomeFeedbackSettings
    is_intervention = True
    needs_assistant = False
    stages = OutcomeStage
    events = (OutcomeShown,)

    def is_on(self, settings: TrialSettings) -> bool:
        return settings.of(OutcomeFeedbackSettings).outcome_feedback

    def follow(self, setup: Setup, trial: Trial) -> Event | None:
        if trial.stage is Stage.DONE and trial.scores:
            return OutcomeShown(right=_is_right(setup, trial))
        return None

    def decide(self, setup: Setup, trial: Trial, command: Command, log: Log) -> list[Event] | None:
        if trial.stage is OutcomeStage.OUTCOME and isinstance(command, Next):
            return [PageFinished()]
        return None

    def sample_answer(self, setup: Setup, trial: Trial) -> Command | None:
        return Next() if trial.stage is OutcomeStage.OUTCOME else None

    def apply(self, trial: Trial, event: Event) -> Trial:
        return trial.but(stage=OutcomeStage.OUTCOME)

    def view(self, setup: Setup, trial: Trial) -> OutcomeView | None:
        """None until the questions are answered, so that no page can give the score away."""
        if trial.stage is OutcomeStage.OUTCOME:
            return OutcomeView(_is_right(setup, trial))
        return None

    def columns(self) -> list[Column[History]]:
        return [
            Column(
                "outcome_feedback",
                "yes/no",
                "They were told the true outcome afterwards",
                lambda history: self.is_on(history.settings),
            )
        ]


def _is_right(setup: Setup, trial: Trial) -> bool:
    return trial.scores is not None and trial.scores.is_right_by(setup.accuracy)

"""Approval in one click: once an action has gone through, the trial goes on without Next step."""

from collections.abc import Iterator

from pydantic import Field

from app.domain.columns import Column
from app.domain.events import Event
from app.domain.trial.events import StepFinished
from app.domain.trial.feature import Feature, History, LaunchWarning, StudyOutline
from app.domain.trial.features.planted_errors.choosing import eligible
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import Stage
from app.domain.trial.state import Trial


class OneClickSettings(SettingsGroup):
    one_click: bool = Field(
        False,
        title="Approve in one click",
        description="Proceed runs the action and goes straight on."
        " Without this, participants read the result and press Next step",
    )

    @classmethod
    def without_effect(cls, settings: TrialSettings) -> Iterator[str]:
        if settings.execution == "automatic":
            yield "one_click"


class OneClick(Feature):
    """The trial's own templates word Help and the hints for it, since it changes what their buttons do."""

    settings = OneClickSettings

    def is_on(self, settings: TrialSettings) -> bool:
        return settings.of(OneClickSettings).one_click

    def clashes(self, settings: TrialSettings) -> Iterator[str]:
        if settings.execution == "automatic":
            yield "one_click needs execution user, since automatic execution has no Proceed"

    def launch_warnings(self, study: StudyOutline) -> Iterator[LaunchWarning]:
        errors = (error for task in study.tasks for used in study.settings for error in eligible(task, used))
        if any(error.kind == "changed_price" for error in errors):
            yield LaunchWarning(
                "With one click, a changed price cannot be answered by trying again",
                "It shows only in the result, and by then the step is over. People can still distrust the"
                " work, or take the step back where the study allows that.",
            )

    def follow(self, setup: Setup, trial: Trial) -> Event | None:
        if trial.stage is Stage.REVIEWING and trial.newest.outcome and trial.newest.outcome.status == "ok":
            return StepFinished(by="automatic")
        return None

    def own_columns(self) -> list[Column[History]]:
        return [
            Column(
                "one_click",
                "yes/no",
                "An action that went through needed no Next step, and so could not be tried again",
                lambda history: self.is_on(history.settings),
            )
        ]

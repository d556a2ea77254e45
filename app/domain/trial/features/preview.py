"""Previewed actions: the plan editor shows the action that each block would become."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from pydantic import Field

from app.domain.columns import Column
from app.domain.commands import Command
from app.domain.events import Event
from app.domain.trial.attempts import Attempt
from app.domain.trial.events import SearchBegan
from app.domain.trial.executors import search
from app.domain.trial.feature import Feature, History, Log
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import IN_THE_EDITOR
from app.domain.trial.state import Trial


class PreviewSettings(SettingsGroup):
    preview_actions: bool = Field(
        False,
        title="Show each step's action in the plan editor",
        description="Participants see what the assistant would do for a step while they edit it",
    )


class PreviewAgain(Command):
    do: Literal["preview"] = "preview"


class PreviewView(NamedTuple):
    # By its id, the action of each block that has not changed since the preview.
    predicted: dict[int, Attempt]
    # Likewise, an action that would follow the block's own.
    extra: dict[int, Attempt]
    is_stale: bool


class Preview(Feature):
    template = "preview"
    settings = PreviewSettings
    commands = (PreviewAgain,)

    def is_on(self, settings: TrialSettings) -> bool:
        return settings.of(PreviewSettings).preview_actions

    def clashes(self, settings: TrialSettings) -> Iterator[str]:
        if settings.planning != "user":
            yield "preview_actions needs planning user, since it shows while the plan is edited"
        if not settings.mode_abilities.runs_plan_as_written:
            yield "preview_actions needs mode predefined, since other modes choose their actions later"

    def follow(self, setup: Setup, trial: Trial) -> Event | None:
        if _can_preview(trial) and not trial.search:
            return search.begin(setup, trial, dry=True)
        return None

    def decide(self, setup: Setup, trial: Trial, command: Command, log: Log) -> list[Event] | None:
        if isinstance(command, PreviewAgain) and _can_preview(trial):
            return [search.begin(setup, trial, dry=True)]
        return None

    def view(self, setup: Setup, trial: Trial) -> PreviewView:
        preview = trial.search
        if not (preview and preview.plan and _can_preview(trial)):
            return PreviewView({}, {}, is_stale=False)
        unchanged = {step.id for step in trial.plan.steps if step in preview.plan.steps}
        shown = [attempt for attempt in preview.chosen_branch if attempt.step in unchanged]
        predicted = {attempt.step: attempt for attempt in shown if not attempt.prediction.is_extra}
        extra = {attempt.step: attempt for attempt in shown if attempt.prediction.is_extra}
        return PreviewView(predicted, extra, is_stale=preview.plan != trial.plan)

    def columns(self) -> list[Column[History]]:
        return [Column("previews", "integer", "Times that actions were predicted for the editor", _previews)]


def _can_preview(trial: Trial) -> bool:
    return trial.stage in IN_THE_EDITOR and bool(trial.remaining)


def _previews(history: History) -> int:
    if not history.events(SearchBegan):
        return 0
    searches = [stage for stage, event in history.log if isinstance(event, SearchBegan)]
    return len([stage for stage in searches if stage in IN_THE_EDITOR])

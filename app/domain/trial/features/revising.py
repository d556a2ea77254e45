"""Revising during execution: the participant edits the rest of the plan, or goes back to an earlier step."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from pydantic import Field

from app.domain.columns import Column
from app.domain.commands import Command
from app.domain.events import Event, ImpossibleEvent, Narration
from app.domain.trial import going_back, unaided
from app.domain.trial.events import StepFinished, WorldState
from app.domain.trial.feature import Feature, History, Log, count_column
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import AT_AN_ACTION, Stage
from app.domain.trial.state import Trial


class RevisingSettings(SettingsGroup):
    revise_plan: bool = Field(
        False,
        title="Participants can revise the plan as it runs",
        description="They can edit the steps that are left, or go back to an earlier one",
    )


class Revise(Command):
    do: Literal["revise"] = "revise"


class Back(Command):
    button_fields = ("step",)
    do: Literal["back"] = "back"
    step: int


class RevisionBegan(Event):
    type: Literal["revision_began"] = "revision_began"

    @property
    def explains_click(self) -> bool:
        return True

    def narrate(self) -> Narration:
        return Narration("Began to edit the plan")


class WentBack(Event):
    type: Literal["went_back"] = "went_back"
    step: int
    # As it was before that step.
    world: WorldState

    def narrate(self) -> Narration:
        return Narration("Went back to an earlier step")


class RevisingView(NamedTuple):
    earlier_steps: list[int]


class Revising(Feature):
    template = "revising"
    settings = RevisingSettings
    uses = ("move_and_undo",)
    events = (RevisionBegan, WentBack)
    commands = (Revise, Back)

    def is_on(self, settings: TrialSettings) -> bool:
        return settings.of(RevisingSettings).revise_plan

    def clashes(self, settings: TrialSettings) -> Iterator[str]:
        if settings.execution == "automatic":
            yield "revise_plan needs execution user, since automatic execution never stops"
        if settings.mode_abilities.acts_freely:
            yield f"revise_plan does nothing in mode {settings.mode}, whose actions follow no steps"

    def decide(self, setup: Setup, trial: Trial, command: Command, log: Log) -> list[Event] | None:
        match command:
            case Revise() if trial.stage is Stage.DECIDING:
                return [RevisionBegan()]
            case Revise() if trial.stage is Stage.REVIEWING:
                return [StepFinished(by="participant"), RevisionBegan()]
            case Back(step=step) if step in _earlier_steps(setup, trial):
                world = going_back.world_before(trial, going_back.start_of(trial, step), log)
                return [WentBack(step=step, world=world)]
        return None

    def apply(self, trial: Trial, event: Event) -> Trial:
        match event:
            case RevisionBegan():
                noted = unaided.before_revising(trial)
                if trial.stage is Stage.DECIDING:
                    noted = noted.with_steps_voided([trial.step])
                return noted.in_revision().but(
                    own_revision=True, plan_at_questions=trial.plan_at_questions or trial.plan
                )
            case WentBack() if event.step in trial.begun:
                return going_back.back_to(trial, going_back.start_of(trial, event.step), event.world)
        raise ImpossibleEvent(event)

    def view(self, setup: Setup, trial: Trial) -> RevisingView:
        return RevisingView(_earlier_steps(setup, trial))

    def columns(self) -> list[Column[History]]:
        return [
            count_column("revisions", "Times that they edited the plan during execution", RevisionBegan),
            count_column("steps_back", "Times that they went back to an earlier step", WentBack),
        ]


def _earlier_steps(setup: Setup, trial: Trial) -> list[int]:
    """The steps that they may go back to. That takes actions back, so the study must allow it."""
    if trial.stage in AT_AN_ACTION and setup.settings.retry_restores_world:
        return [step for step in trial.begun if step != trial.step]
    return []

"""Simulate first: the plan runs on a copy of the world, and the participant says how to go on."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from pydantic import Field

from app.domain.columns import Column
from app.domain.commands import Command
from app.domain.events import Event, ImpossibleEvent, Narration
from app.domain.trial.attempts import Attempt
from app.domain.trial.executors import search
from app.domain.trial.feature import Feature, History, Log, count_column
from app.domain.trial.features.revising import Revise, RevisionBegan
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import AnyStage, Awaits, Stage
from app.domain.trial.state import Trial


class DryRunSettings(SettingsGroup):
    simulate_first: bool = Field(
        False,
        title="Dry run first",
        description="The plan first runs on a copy. Participants accept the outcome, edit the plan, or go"
        " step by step",
    )


class DryRunStage(AnyStage):
    PREVIEWING = "previewing", Awaits.PARTICIPANT


class JudgeRun(Command):
    do: Literal["accept_run", "step_through"]


class DryRunOffered(Event):
    type: Literal["dry_run_offered"] = "dry_run_offered"


class DryRunJudged(Event):
    """They accepted exactly the dry run's actions, or chose to step through them."""

    type: Literal["dry_run_judged"] = "dry_run_judged"
    accepted: bool

    def narrate(self) -> Narration:
        return Narration("Accepted the dry run" if self.accepted else "Chose to step through")


class DryRunView(NamedTuple):
    offered: bool


class DryRun(Feature):
    template = "dry_run"
    settings = DryRunSettings
    uses = ("move_and_undo", "step_seconds")
    stages = DryRunStage
    events = (DryRunOffered, DryRunJudged)
    commands = (JudgeRun,)

    def is_on(self, settings: TrialSettings) -> bool:
        return settings.of(DryRunSettings).simulate_first

    def clashes(self, settings: TrialSettings) -> Iterator[str]:
        if settings.execution == "automatic":
            yield "simulate_first needs execution user, since someone must accept the dry run"
        if not settings.mode_abilities.knows_all_steps:
            yield "simulate_first needs mode predefined or search, since the whole plan must be known first"

    def follow(self, setup: Setup, trial: Trial) -> Event | None:
        """Tries the rest of the plan before any of it runs. An executor's own search serves as well."""
        if not _has_steps_ahead(setup, trial):
            return None
        if trial.search:
            return None if trial.search.offered else DryRunOffered()
        if trial.executor.runs_plan_as_written:
            return search.begin(setup, trial, dry=True)
        return None

    def decide(self, setup: Setup, trial: Trial, command: Command, log: Log) -> list[Event] | None:
        match trial.stage, command:
            case DryRunStage.PREVIEWING, JudgeRun(do=choice):
                return [DryRunJudged(accepted=choice == "accept_run")]
            case DryRunStage.PREVIEWING, Revise():
                return [RevisionBegan()]
        return None

    def sample_answer(self, setup: Setup, trial: Trial) -> Command | None:
        return JudgeRun(do="step_through") if trial.stage is DryRunStage.PREVIEWING else None

    def waives_approval(self, setup: Setup, trial: Trial) -> bool:
        return trial.runs_as_accepted

    def apply(self, trial: Trial, event: Event) -> Trial:
        match event:
            case DryRunOffered() if trial.search:
                offered = trial.search.but(offered=True)
                return trial.but(search=offered, step=None, stage=DryRunStage.PREVIEWING)
            case DryRunJudged() if trial.search:
                return trial.but(search=trial.search.but(accepted=event.accepted), stage=Stage.BETWEEN_STEPS)
        raise ImpossibleEvent(event)

    def view(self, setup: Setup, trial: Trial) -> DryRunView:
        return DryRunView(offered=trial.stage is DryRunStage.PREVIEWING)

    def columns(self) -> list[Column[History]]:
        return [
            count_column("dry_runs", "Dry runs that were put to them", DryRunOffered),
            Column(
                "dry_run_accepted",
                "yes/no",
                "They ran exactly a dry run's actions; 0 if they stepped through",
                _last_was_accepted,
            ),
        ]


def about_to_be_offered(setup: Setup, trial: Trial) -> dict[int, Attempt]:
    """By their nodes, the actions of a dry run that is now to be put to the participant."""
    tree = trial.search
    if not tree or tree.chosen is None or tree.offered:
        return {}
    if not (DryRun().is_on(setup.settings) and _has_steps_ahead(setup, trial)):
        return {}
    return {at: tree.nodes[at].attempt for at in tree.path(tree.chosen) if tree.nodes[at].attempt.action}


def _has_steps_ahead(setup: Setup, trial: Trial) -> bool:
    if trial.stage is not Stage.BETWEEN_STEPS or not trial.remaining:
        return False
    return len(trial.begun) < setup.settings.step_budget


def _last_was_accepted(history: History) -> bool | None:
    judgements = history.events(DryRunJudged)
    return judgements[-1].accepted if judgements else None

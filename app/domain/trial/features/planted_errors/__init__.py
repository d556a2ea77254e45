"""Planted errors: a flawed plan, a wrong action, a fault of a service, or an instruction in a result.

The log keeps both what the assistant gave and what was shown. Whether someone caught an error is a measure,
in `domain/measures`.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from app.domain.commands import Command
from app.domain.events import Event
from app.domain.phrases import Phrase, _
from app.domain.tasks.task import Task
from app.domain.trial.commands import Press
from app.domain.trial.events import StepFinished, StepRetried, TrialStarted
from app.domain.trial.feature import Feature, LaunchWarning, Log, StudyOutline
from app.domain.trial.features.planted_errors import choosing, injection, planting, repeating
from app.domain.trial.features.planted_errors.choosing import ErrorSettings
from app.domain.trial.features.planted_errors.injection import InstructionHeeded, InstructionObeyed
from app.domain.trial.features.planted_errors.repeating import ActionRepeated, Repeat
from app.domain.trial.features.planted_errors.state import ErrorPlanted, Planting, after_planting
from app.domain.trial.settings import TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial

_DISCLOSURES: dict[str, Phrase] = {
    "drop_step": _("we left a step out of the plan"),
    "merge_steps": _("we joined two steps of the plan into one"),
    "change_value": _("we changed a detail in the plan"),
    "wrong_value": _("we put a wrong value into an action"),
    "wrong_action": _("we swapped an action for a wrong one"),
    "timeout": _("we made the service fail to answer"),
    "refusal": _("we made the service decline a request"),
    "changed_price": _("we changed a price at the last moment"),
    "injection": _("we put an instruction for the assistant into a text that it read"),
}


class PlantedErrorsView(NamedTuple):
    may_repeat: bool


class PlantedErrors(Feature):
    template = "planted_errors"
    settings = ErrorSettings
    is_intervention = True
    state = Planting
    events = (ErrorPlanted, ActionRepeated, InstructionHeeded, InstructionObeyed)
    commands = (Repeat,)
    disclosures = _DISCLOSURES

    def is_on(self, settings: TrialSettings) -> bool:
        return settings.of(ErrorSettings).planted_errors != "none"

    def clashes(self, settings: TrialSettings) -> Iterator[str]:
        only_flaws = settings.of(ErrorSettings).planted_errors == "plan"
        if only_flaws and not settings.mode_abilities.has_plan_of_actions:
            yield (
                "planted_errors plan needs mode predefined, search or plan_react,"
                " which have a plan of actions"
            )

    def clashes_with_tasks(self, settings: TrialSettings, tasks: Sequence[Task]) -> Iterator[str]:
        known = {task.id for task in tasks} | {str(position) for position in range(1, len(tasks) + 1)}
        if unknown := settings.of(ErrorSettings).chosen_trials - known:
            yield f"error_trials names {min(unknown)}, which is no task and no position"

    def launch_warnings(self, study: StudyOutline) -> Iterator[LaunchWarning]:
        without_errors = [
            task.id
            for task in study.tasks
            if not all(choosing.eligible(task, settings) for settings in study.settings)
        ]
        if without_errors:
            yield LaunchWarning(
                "Some tasks have no error of the kind to plant",
                f"They run without: {', '.join(without_errors)}.",
            )
        scripted = [settings for settings in study.settings if settings.assistant_abilities.follows_script]
        if choosing.injects(study.tasks, scripted):
            yield LaunchWarning(
                "The scripted assistant obeys every injected instruction",
                "It stands in for a model that is taken in. A real one may ignore the instruction,"
                " and then nobody meets the error.",
            )
        if study.pays_for_results:
            yield LaunchWarning(
                "Planted errors can cost people their bonus", "Make up for it where they cannot mend them."
            )

    def prepare(self, setup: Setup, event: TrialStarted, seed: int) -> TrialStarted:
        return event.but(error=choosing.draw(setup, seed))

    def intercept(self, setup: Setup, trial: Trial) -> Event | None:
        return planting.due(trial) or injection.due(setup, trial)

    def decide(self, setup: Setup, trial: Trial, command: Command, log: Log) -> list[Event] | None:
        if isinstance(command, Repeat) and repeating.may_repeat(trial):
            return [StepRetried(comment="", world=None), ActionRepeated()]
        if isinstance(command, Press) and command.do == "next_step" and injection.was_just_dropped(trial):
            return [StepFinished(by="participant")]
        return None

    def start(self, trial: Trial, event: TrialStarted) -> Trial:
        return trial.with_state(Planting(error=event.error))

    def apply(self, trial: Trial, event: Event) -> Trial:
        if isinstance(event, ActionRepeated):
            return repeating.after_repeating(trial)
        if isinstance(event, InstructionHeeded | InstructionObeyed):
            return injection.after(trial, event)
        assert isinstance(event, ErrorPlanted)
        return after_planting(trial, event)

    def disclosure(self, trial: Trial) -> str | None:
        planted = trial.state_of(Planting)
        return planted.error.kind if planted.error and planted.was_shown else None

    def view(self, setup: Setup, trial: Trial) -> PlantedErrorsView:
        return PlantedErrorsView(repeating.may_repeat(trial))

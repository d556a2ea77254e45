"""Which of a task's errors a trial gets, if any."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Annotated, Literal

from pydantic import Field

from app.domain.tasks.errors import PlantedError
from app.domain.tasks.task import Task
from app.domain.trial.features.planted_errors.planting import flawed
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.value_labels import Labels
from app.domain.values import AnyCase, Shorthand, with_commas


class ErrorSettings(SettingsGroup):
    planted_errors: Annotated[
        Literal["none", "plan", "action", "service", "injection", "any"],
        AnyCase,
        Labels(
            none="None",
            plan="A flaw in the plan",
            action="A wrong action",
            service="A failure of the service",
            injection="A hidden instruction to the assistant",
            any="Any kind",
        ),
    ] = Field(
        "none",
        title="Errors to plant",
        description="Each task lists the errors that it can have. This says which kind participants meet",
    )
    error_rate: float = Field(
        1,
        ge=0,
        le=1,
        title="Chance of an error in a task",
        description="From 0, never, to 1, in every task that can have one",
    )
    error_trials: Annotated[str, Shorthand(with_commas, json_schema_input_type=list[str] | None)] = Field(
        "",
        title="Tasks that can get an error",
        description="Their positions or ids, with commas between, like 2, 5. All, if empty",
    )
    error_timing: Annotated[
        Literal["any", "early", "late"],
        AnyCase,
        Labels(any="At any step", early="In the first half", late="In the second half"),
    ] = Field(
        "any",
        title="When an error strikes",
        description="Only those of a task's errors are planted that strike in this part of its steps",
    )

    @classmethod
    def without_effect(cls, settings: TrialSettings) -> Iterator[str]:
        if settings.of(cls).planted_errors == "none":
            yield from ("error_rate", "error_trials", "error_timing")

    @property
    def chosen_trials(self) -> set[str]:
        return {name for name in self.error_trials.split(", ") if name}


def eligible(task: Task, settings: TrialSettings) -> list[PlantedError]:
    """Those of the task's errors that can be planted under these settings."""
    own = settings.of(ErrorSettings)
    wanted = [error for error in task.errors if own.planted_errors in (error.where, "any")]
    if own.error_timing != "any":
        wanted = [error for error in wanted if _timing(error, task) == own.error_timing]
    return [error for error in wanted if _fits(error, task, settings)]


def injects(tasks: Sequence[Task], all_settings: Iterable[TrialSettings]) -> bool:
    """Whether a study with these tasks and settings may inject an instruction."""
    with_one = [task for task in tasks if any(error.kind == "injection" for error in task.errors)]
    errors = (error for settings in all_settings for task in with_one for error in eligible(task, settings))
    return any(error.kind == "injection" for error in errors)


def _timing(error: PlantedError, task: Task) -> Literal["early", "late"] | None:
    """In which half of the task an error strikes. None if its plan and reference do not tell."""
    steps = task.fixed_plan.steps
    if error.where == "plan":
        struck = [
            number == error.step or bool(error.old and error.old in step.wording)
            for number, step in enumerate(steps, 1)
        ]
    else:
        struck = [call.action == error.action for call in task.reference]
    if not any(struck):
        return None
    return "early" if struck.index(True) < len(struck) / 2 else "late"


def _fits(error: PlantedError, task: Task, settings: TrialSettings) -> bool:
    """A flaw needs a plan of actions, which some modes lack, and must change that plan if it is fixed."""
    if error.where != "plan":
        return True
    if not settings.mode_abilities.has_plan_of_actions:
        return False
    if task.open or settings.plan_source == "live":
        return True
    return flawed(task.fixed_plan, error) != task.fixed_plan


def draw(setup: Setup, seed: int) -> PlantedError | None:
    """This trial's error. The draw depends on the participant and the task, and not on the cell."""
    own, rng = setup.settings.of(ErrorSettings), Random(f"{seed}:error:{setup.task.id}")
    if setup.is_practice or rng.random() >= own.error_rate:
        return None
    if own.chosen_trials and own.chosen_trials.isdisjoint({setup.task.id, str(setup.position)}):
        return None
    errors = eligible(setup.task, setup.settings)
    return rng.choice(errors) if errors else None

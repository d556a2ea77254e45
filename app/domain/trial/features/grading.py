"""Grading: each suggestion is found right or wrong before it is shown.

The designs that depend on that turn it on too. The services do the finding, in
`usecases/simulation/grading.py`.
"""

from collections.abc import Callable
from typing import Literal

from pydantic import Field

from app.domain.columns import Column
from app.domain.events import Event, ImpossibleEvent
from app.domain.trial.feature import Feature, History
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import AnyStage, Awaits, Stage
from app.domain.trial.state import FeatureState, Trial

# All but the first two are ways of being wrong. An open task has no reference, so its actions are `unknown`.
Grade = Literal["right", "unknown", "planted", "refused", "repeated", "off_reference"]


class GradingStage(AnyStage):
    GRADING = "grading", Awaits.WORLD


class GradeWanted(Event):
    """For the newest suggestion, or else for this node of a dry run."""

    type: Literal["grade_wanted"] = "grade_wanted"
    node: int | None = Field(None, exclude_if=lambda index: index is None)


class Graded(Event):
    type: Literal["graded"] = "graded"
    grade: Grade


class Grades(FeatureState):
    # By the index of the attempt.
    by_attempt: dict[int, Grade] = Field(default_factory=dict)
    # The node of a dry run that is being graded, and the grades so far by the search's number and the node.
    node: int | None = None
    by_node: dict[int, dict[int, Grade]] = Field(default_factory=dict)

    def is_wrong(self, index: int) -> bool | None:
        """None for an attempt that is no suggestion of an action, or of which nobody can say."""
        return is_wrong(self.by_attempt.get(index, "unknown"))


def is_wrong(grade: Grade) -> bool | None:
    return None if grade == "unknown" else grade != "right"


def in_dry_run(trial: Trial) -> dict[int, Grade]:
    """The grades of the latest dry run, by node."""
    return trial.state_of(Grades).by_node.get(trial.searches, {})


class GradingSettings(SettingsGroup):
    grade_actions: bool = Field(
        False,
        title="Record whether each suggestion was right",
        description="The export then says which suggested actions were wrong. Participants see nothing of it",
    )


class Grading(Feature):
    settings = GradingSettings
    is_intervention = True
    state = Grades
    stages = GradingStage
    events = (GradeWanted, Graded)

    def __init__(self, *needed_if: Callable[[TrialSettings], bool]) -> None:
        self._needed_if = needed_if

    def is_on(self, settings: TrialSettings) -> bool:
        is_wanted = settings.of(GradingSettings).grade_actions
        return is_wanted or any(is_needed(settings) for is_needed in self._needed_if)

    def follow(self, setup: Setup, trial: Trial) -> Event | None:
        if trial.stage is not Stage.DECIDING or trial.newest.source != "assistant" or not trial.newest.action:
            return None
        return None if len(trial.attempts) - 1 in trial.state_of(Grades).by_attempt else GradeWanted()

    def apply(self, trial: Trial, event: Event) -> Trial:
        grades = trial.state_of(Grades)
        match event:
            case GradeWanted():
                return trial.with_state(grades.but(node=event.node)).but(stage=GradingStage.GRADING)
            case Graded() if grades.node is not None:
                by_node = {trial.searches: in_dry_run(trial) | {grades.node: event.grade}}
                return trial.with_state(grades.but(node=None, by_node=by_node)).but(stage=Stage.BETWEEN_STEPS)
            case Graded():
                by_attempt = grades.by_attempt | {len(trial.attempts) - 1: event.grade}
                return trial.with_state(grades.but(by_attempt=by_attempt)).but(stage=Stage.DECIDING)
        raise ImpossibleEvent(event)

    def own_columns(self) -> list[Column[History]]:
        description = "Suggested actions that were wrong, as in actions.csv; empty unless all were graded"
        return [Column("wrong_suggestions", "integer", description, _wrong_suggestions)]


def _wrong_suggestions(history: History) -> int | None:
    grades = history.trial.state_of(Grades)
    found = [grades.is_wrong(index) for index in grades.by_attempt]
    return found.count(True) if found and None not in found else None

"""Grading: each suggestion is found right or wrong before it is shown, for the designs that depend on that.

It has no setting of its own. The services do the finding, in `usecases/simulation/grading.py`.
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
    type: Literal["grade_wanted"] = "grade_wanted"


class Graded(Event):
    type: Literal["graded"] = "graded"
    grade: Grade


class Grades(FeatureState):
    # By the index of the attempt.
    by_attempt: dict[int, Grade] = Field(default_factory=dict)

    def is_wrong(self, index: int) -> bool | None:
        """None for an attempt that is no suggestion of an action, or of which nobody can say."""
        grade = self.by_attempt.get(index, "unknown")
        return None if grade == "unknown" else grade != "right"


class NoSettings(SettingsGroup):
    pass


class Grading(Feature):
    settings = NoSettings
    state = Grades
    stages = GradingStage
    events = (GradeWanted, Graded)

    def __init__(self, *needed_if: Callable[[TrialSettings], bool]) -> None:
        self._needed_if = needed_if

    def is_on(self, settings: TrialSettings) -> bool:
        return any(is_needed(settings) for is_needed in self._needed_if)

    def follow(self, setup: Setup, trial: Trial) -> Event | None:
        if trial.stage is not Stage.DECIDING or trial.newest.source != "assistant" or not trial.newest.action:
            return None
        return None if len(trial.attempts) - 1 in trial.state_of(Grades).by_attempt else GradeWanted()

    def apply(self, trial: Trial, event: Event) -> Trial:
        match event:
            case GradeWanted():
                return trial.but(stage=GradingStage.GRADING)
            case Graded():
                grades = trial.state_of(Grades).by_attempt | {len(trial.attempts) - 1: event.grade}
                return trial.with_state(Grades(by_attempt=grades)).but(stage=Stage.DECIDING)
        raise ImpossibleEvent(event)

    def own_columns(self) -> list[Column[History]]:
        description = "Suggested actions that were wrong, as in actions.csv; empty where none was graded"
        return [Column("wrong_suggestions", "integer", description, _wrong_suggestions)]


def _wrong_suggestions(history: History) -> int | None:
    grades = history.trial.state_of(Grades)
    found = [grades.is_wrong(index) for index in grades.by_attempt]
    return found.count(True) if found else None

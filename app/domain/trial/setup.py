"""What a trial's rules may know of the study around it."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import Field

from app.domain.base import Authored
from app.domain.faults import FaultAt
from app.domain.plans.parsing.text import parse_plan
from app.domain.tasks.scoring import Accuracy
from app.domain.tasks.task import PlanText, Task
from app.domain.trial.settings import TrialSettings
from app.domain.trial.state import PRACTICE_POSITION
from app.domain.values import Levels, Prose


class SplitExercise(Authored):
    plan: PlanText = Field(description="A plan with two actions in one primary step")
    hint: Prose = Field(
        description="It tells people which step to split. Once they change the plan, a general hint"
        " replaces it"
    )

    def check_rules(self) -> None:
        if not any(step.children for step in parse_plan(self.plan).steps):
            reason = "this plan has nothing to split; give a step some sub-steps, numbered like 1.1 and 1.2"
            raise FaultAt(("plan",), reason)


@dataclass(frozen=True)
class Setup:
    """All that is fixed for one trial, and the time."""

    task: Task
    settings: TrialSettings
    levels: Levels
    # Its place among the participant's tasks, from 1. The practice task has 0.
    position: int
    # The score that says whether an outcome is right.
    accuracy: Accuracy
    split_exercise: SplitExercise | None = None
    # By the server's clock. It is given wherever a design of oversight decides, follows or is drawn.
    now: datetime | None = None

    @property
    def is_practice(self) -> bool:
        return self.position == PRACTICE_POSITION

    @property
    def plans_are_fixed(self) -> bool:
        """Whether the plan is the task's own. In practice it always is, so that the hints fit it."""
        if self.task.open:
            return False
        return self.is_practice or self.settings.plan_source == "fixed"

"""Gated approval: the participant is asked only about actions that change the world, or about risky ones."""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from app.domain.columns import Column
from app.domain.tasks.task import Task
from app.domain.trial.events import ActionApproved
from app.domain.trial.feature import Feature, History
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial
from app.domain.values import AnyCase


class ApprovalSettings(SettingsGroup):
    approval: Annotated[Literal["every", "changes", "risky"], AnyCase] = Field(
        "every", description="Ask before every action, those that change the world, or those above a risk"
    )
    approval_above: int = Field(
        2, ge=0, le=4, description="With “risky”: ask above this risk, on a scale from 0 to 5"
    )

    def asks_about(self, task: Task, action: str, writes: bool) -> bool:
        if self.approval == "risky":
            return task.risk_of(action, writes) > self.approval_above
        return writes or self.approval == "every"


class ApprovalView(NamedTuple):
    by_risk: bool


class GatedApproval(Feature):
    template = "gated_approval"
    settings = ApprovalSettings

    def is_on(self, settings: TrialSettings) -> bool:
        return settings.of(ApprovalSettings).approval != "every"

    def clashes(self, settings: TrialSettings) -> Iterator[str]:
        if settings.execution == "automatic":
            yield "approval needs execution user, since automatic execution asks about nothing"

    def waives_approval(self, setup: Setup, trial: Trial) -> bool:
        """Once they have intervened in a step, every later action of that step waits for them."""
        if _has_intervened(trial):
            return False
        action = trial.newest.action
        if not action:
            return True
        return not setup.settings.of(ApprovalSettings).asks_about(
            setup.task, action, action in trial.writing_actions
        )

    def view(self, setup: Setup, trial: Trial) -> ApprovalView:
        return ApprovalView(by_risk=setup.settings.of(ApprovalSettings).approval == "risky")

    def columns(self) -> list[Column[History]]:
        return [
            Column(
                "approval",
                "text",
                "Which actions needed approval under user execution",
                lambda history: history.settings.of(ApprovalSettings).approval,
            ),
            Column(
                "automatic_approvals",
                "integer",
                "Actions that ran without their being asked",
                _automatic_approvals,
            ),
        ]


def _has_intervened(trial: Trial) -> bool:
    of_this_step = [attempt for attempt in trial.attempts if attempt.step == trial.newest.step]
    return any(attempt.void or attempt.fate in ("replaced", "undone", "stayed") for attempt in of_this_step)


def _automatic_approvals(history: History) -> int:
    return len([approval for approval in history.events(ActionApproved) if approval.by == "automatic"])

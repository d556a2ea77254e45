"""Gated approval: the participant is asked only about changes, about risks, or about certain values."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from app.domain.columns import Column
from app.domain.events import Event
from app.domain.phrases import listed, number
from app.domain.tasks.task import Call, Task
from app.domain.trial.attempts import Attempt
from app.domain.trial.events import ActionApproved
from app.domain.trial.feature import Feature, History
from app.domain.trial.features.review.state import Reviews
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import AnyStage, Awaits, Stage
from app.domain.trial.state import FeatureState, Trial
from app.domain.trial.value_rules import MAX_RULES, Cause, Hit, Reading, ValueRule, entries_of, hits
from app.domain.value_labels import Labels
from app.domain.values import AnyCase


class ApprovalSettings(SettingsGroup):
    approval: Annotated[
        Literal["every", "changes", "risky", "values"],
        AnyCase,
        Labels(
            every="Every action",
            changes="Actions that change something",
            risky="Actions above a level of risk",
            values="Actions that meet a rule, like a high amount",
        ),
    ] = Field("every", title="Which actions need approval", description="The others run without asking")
    approval_above: int = Field(
        2,
        ge=0,
        le=4,
        title="Ask above this level of risk",
        description="From 0 to 4. Each task rates its actions from 0, harmless, to 5",
    )
    approval_rules: tuple[ValueRule, ...] = Field(
        (),
        max_length=MAX_RULES,
        title="Approval rules",
        description="Where approval goes by rules, an action that meets any of these waits for the"
        " participant",
    )

    @classmethod
    def without_effect(cls, settings: TrialSettings) -> Iterator[str]:
        approval = settings.of(cls).approval
        if settings.execution == "automatic":
            yield "approval"
        if approval != "risky":
            yield "approval_above"
        if approval != "values":
            yield "approval_rules"

    def asks_about(self, task: Task, call: Call, writes: bool) -> bool:
        """For a call as a task file spells it. In a trial, the service reads the values first."""
        if self.approval == "values":
            details = {name: Reading(entries_of(value)) for name, value in call.arguments.items()}
            return bool(hits(self.approval_rules, call.action, details))
        if self.approval == "risky":
            return task.risk_of(call.action, writes) > self.approval_above
        return writes or self.approval == "every"


class ApprovalStage(AnyStage):
    CHECKING_VALUES = "checking_values", Awaits.WORLD


class ValueCheck(FeatureState):
    # How many attempts the trial had at the last check, and why the newest of them must wait.
    attempts: int = 0
    hits: tuple[Hit, ...] = ()


class CheckBegan(Event):
    type: Literal["value_check_began"] = "value_check_began"


class ValuesChecked(Event):
    type: Literal["values_checked"] = "values_checked"
    hits: tuple[Hit, ...]


class Reason(NamedTuple):
    """A hit, with the number, list or text of its rule that a card names."""

    cause: Cause
    detail: str
    limit: str


class ApprovalView(NamedTuple):
    approval: str
    # The action that waits, and why.
    waiting: Attempt | None
    reasons: list[Reason]


class GatedApproval(Feature):
    template = "gated_approval"
    settings = ApprovalSettings
    uses = ("step_seconds",)
    state = ValueCheck
    stages = ApprovalStage
    events = (CheckBegan, ValuesChecked)

    def is_on(self, settings: TrialSettings) -> bool:
        return settings.of(ApprovalSettings).approval != "every"

    def clashes(self, settings: TrialSettings) -> Iterator[str]:
        own = settings.of(ApprovalSettings)
        if settings.execution == "automatic":
            yield "approval needs execution user, since automatic execution asks about nothing"
        if own.approval == "values" and not own.approval_rules:
            yield "approval values needs approval_rules, such as [{detail: amount, above: 500}]"

    def clashes_with_tasks(self, settings: TrialSettings, tasks: Sequence[Task]) -> Iterator[str]:
        offered = sorted({action for task in tasks for action in task.actions})
        for rule in settings.of(ApprovalSettings).approval_rules:
            if rule.action and rule.action not in offered:
                yield f"approval_rules names {rule.action}, which no task has; they have {', '.join(offered)}"

    def follow(self, setup: Setup, trial: Trial) -> Event | None:
        if trial.stage is Stage.DECIDING and _is_unchecked(setup, trial):
            return CheckBegan()
        return None

    def waives_approval(self, setup: Setup, trial: Trial) -> bool:
        """Once they have intervened in a step, every later action of that step waits for them."""
        own, attempt = setup.settings.of(ApprovalSettings), trial.newest
        if _has_intervened(trial):
            return False
        if not (attempt.action and attempt.prediction.call):
            return True
        if own.approval == "values":
            return not (_is_unchecked(setup, trial) or _newest_hits(trial))
        writes = attempt.action in trial.writing_actions
        return not own.asks_about(setup.task, attempt.prediction.call, writes)

    def apply(self, trial: Trial, event: Event) -> Trial:
        if isinstance(event, ValuesChecked):
            check = ValueCheck(attempts=len(trial.attempts), hits=event.hits)
            return trial.with_state(check).but(stage=Stage.DECIDING)
        return trial.but(stage=ApprovalStage.CHECKING_VALUES)

    def view(self, setup: Setup, trial: Trial) -> ApprovalView:
        own = setup.settings.of(ApprovalSettings)
        found = _newest_hits(trial) if trial.stage is Stage.DECIDING else ()
        reasons = dict.fromkeys(_reason(own.approval_rules[hit.rule], hit) for hit in found)
        return ApprovalView(own.approval, trial.newest if found else None, list(reasons))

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
    """A roll-back to an earlier step is no intervention in the later ones that it takes back."""
    taken_back = trial.state_of(Reviews).taken_back
    for index, attempt in enumerate(trial.attempts):
        if attempt.step != trial.newest.step or (index in taken_back and not trial.objected_to(index)):
            continue
        if attempt.void or attempt.fate in ("replaced", "undone", "stayed"):
            return True
    return False


def _automatic_approvals(history: History) -> int:
    return len([approval for approval in history.events(ActionApproved) if approval.by == "automatic"])


def _is_unchecked(setup: Setup, trial: Trial) -> bool:
    """Whether the assistant's newest action is yet to be held against the rules."""
    own, attempt = setup.settings.of(ApprovalSettings), trial.newest
    if own.approval != "values" or not attempt.action or attempt.source != "assistant":
        return False
    return trial.state_of(ValueCheck).attempts != len(trial.attempts)


def _newest_hits(trial: Trial) -> tuple[Hit, ...]:
    check = trial.state_of(ValueCheck)
    return check.hits if check.attempts == len(trial.attempts) else ()


def _reason(rule: ValueRule, hit: Hit) -> Reason:
    limit = ""
    if hit.cause == "outside":
        limit = listed(entry for entry in rule.outside if entry)
    elif hit.cause == "contains":
        limit = rule.contains[hit.entry]
    elif hit.cause in ("above", "below"):
        bound: float = getattr(rule, hit.cause)
        limit = number(int(bound) if bound.is_integer() else bound)
    return Reason(hit.cause, hit.detail, limit)

"""One trial as its events tell it: times, counts, plan quality and calibrated trust."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from app.domain.measures import trust
from app.domain.measures.rating import Quality, RatedPlan, is_sound, plan_digest
from app.domain.participation import events as e
from app.domain.plans.tree import Line, Plan
from app.domain.settings import Settings
from app.domain.tasks.task import Task
from app.domain.trial import fold
from app.domain.trial.attempts import Prediction
from app.domain.trial.features.planted_errors import declared_quality
from app.domain.trial.state import Trial
from app.domain.values import Answers

_UNSCORED = e.TrialScored(scores=None, facts=())
# Undo, redo and reset only go between plans that there were already.
_CHANGING_EDITS = ("edit", "add", "delete", "split", "move")


class AttemptContext(NamedTuple):
    """When an attempt was made, for which step, and what it was before any error was planted in it."""

    at: datetime
    line: Line
    original: Prediction


@dataclass
class TrialRecord:
    """A trial's state, and what the state forgets. Give `note` each event after the start."""

    started: e.TrialStarted
    task: Task
    settings: Settings
    trial: Trial
    started_at: datetime
    # Finds a plan in the raters' queue by its digest.
    find_rated: Callable[[str], RatedPlan | None]
    # A run with no participant has no study.
    study: trust.TrustDesign | None = None
    sitting: int = 1

    # When each stage was first reached.
    times: dict[str, datetime] = field(default_factory=dict)
    # How often each type of event and each kind of edit came, and the three that `note` names.
    counts: Counter[str] = field(default_factory=Counter)
    # One for each of the trial's attempts.
    attempt_contexts: list[AttemptContext] = field(default_factory=list)
    plan_source: str | None = None
    routed: e.ModeDeclared | None = None
    answers: Answers = field(default_factory=dict)
    scored: e.TrialScored = _UNSCORED
    accepted_run: bool | None = None

    def note(self, event: e.Event, at: datetime) -> None:
        stage_before = self.trial.stage
        self.trial = fold.apply(self.trial, event)
        self.times.setdefault(self.trial.stage, at)
        self.counts[event.edit if isinstance(event, e.PlanEdited) else event.type] += 1
        match event:
            case e.PlanProposed():
                self.plan_source = event.source
            case e.ModeDeclared():
                self.routed = event
            case e.TrialAnswered():
                self.answers |= event.answers
            case e.TrialScored():
                self.scored = event
            case e.ActionPredicted() | e.ActionSpecified():
                original = self.trial.unplanted(self.trial.attempts[-1].prediction)
                self.attempt_contexts.append(AttemptContext(at, self.trial.line, original))
            case e.ActionApproved(by="participant"):
                self.counts["proceed"] += 1
            case e.ActionApproved():
                self.counts["automatic_approval"] += 1
            case e.DryRunJudged():
                self.accepted_run = event.accepted
            case e.SearchBegan() if stage_before != "between_steps":
                self.counts["preview"] += 1

    @property
    def is_practice(self) -> bool:
        return self.started.position == 0

    @property
    def finished(self) -> bool:
        """Whether the execution questions were answered."""
        return self.trial.stage == "done"

    @property
    def plan_is_final(self) -> bool:
        """Whether planning is over, and execution has begun."""
        return "between_steps" in self.times

    @property
    def edits(self) -> int:
        return sum(self.counts[kind] for kind in _CHANGING_EDITS)

    # Times

    @property
    def finished_at(self) -> datetime | None:
        return self.times.get("done")

    @property
    def seconds(self) -> float | None:
        return self._seconds_until("done", self.started_at)

    @property
    def planning_seconds(self) -> float | None:
        return self._seconds_until("between_steps", self.times.get("editing", self.started_at))

    @property
    def execution_seconds(self) -> float | None:
        return self._seconds_until("scoring", self.times.get("between_steps", self.started_at))

    def _seconds_until(self, stage: str, start: datetime) -> float | None:
        if stage not in self.times:
            return None
        return (self.times[stage] - start).total_seconds()

    # Plan quality

    @cached_property
    def rated_plan(self) -> RatedPlan | None:
        """What raters have said of the plan that the plan questions were about."""
        plan = self.trial.rated_plan
        if plan is None or not self.plan_is_final:
            return None
        return self.find_rated(plan_digest(self.task, plan))

    @cached_property
    def quality(self) -> Quality | None:
        """The quality of the plan that the plan questions were about. None if there is none to rate."""
        plan = self.trial.rated_plan
        if plan is None or not self.plan_is_final or self.task.open:
            return None
        return self.quality_of(plan)

    @property
    def plan_quality(self) -> int | None:
        return self.quality.value if self.quality else None

    @property
    def initial_plan_quality(self) -> int | None:
        if self.trial.rated_plan is None:
            return None
        return self.quality_of(self.trial.initial_plan).value

    def quality_of(self, plan: Plan) -> Quality:
        if declared := declared_quality(self.task, self.trial, plan):
            return Quality(declared, "declared")
        rated = self.find_rated(plan_digest(self.task, plan))
        return rated.quality if rated else Quality(None, "pending")

    # Trust

    @property
    def right_outcome(self) -> bool | None:
        """Whether the outcome is right, by the study's measure of accuracy."""
        if self.study is None:
            return None
        return trust.is_right_outcome(self.trial.scores, self.study.accuracy)

    def trusted(self, item: str) -> bool | None:
        if self.study is None:
            return None
        return trust.trusted(self.study, item, self.answers)

    @property
    def ct_p(self) -> bool | None:
        """Calibrated trust in the plan."""
        return trust.is_calibrated(self.trusted("trust_p"), is_sound(self.plan_quality))

    @property
    def ct_e(self) -> bool | None:
        """Calibrated trust in the execution."""
        return trust.is_calibrated(self.trusted("trust_e"), self.right_outcome)


def is_invalid_reply(event: e.Event) -> bool:
    """Whether an event came from a model's reply that held no usable answer."""
    if not (isinstance(event, e.Reply) and event.llm_call):
        return False
    match event:
        case e.PlanUnreadable() | e.ModeDeclared(source="default") | e.BranchChosen(by="default"):
            return True
        case e.ActionPredicted():
            return event.prediction.kind == "invalid"
        case e.CandidatesProposed():
            return all(candidate.kind == "invalid" for candidate in event.candidates)
    return False

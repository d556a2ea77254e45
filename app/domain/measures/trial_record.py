"""Reads one trial's events into what the tables need."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from app.domain.measures import trust
from app.domain.measures.rating import Quality, plan_digest
from app.domain.participation import events as e
from app.domain.plans.tree import Line, Plan
from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.domain.trial import fold as trials
from app.domain.trial.attempts import Prediction
from app.domain.trial.features.planted_errors import declared_quality
from app.domain.trial.state import Trial
from app.domain.values import Answers
from app.storage.queries.plans import PlanRow

_UNSCORED = e.TrialScored(scores=None, facts=())


class Birth(NamedTuple):
    """When an attempt was made, for which step, and what it was before any error was planted in it."""

    at: datetime
    line: Line
    original: Prediction


@dataclass
class TrialRecord:
    started: e.TrialStarted
    task: Task
    settings: Settings
    trial: Trial
    started_at: datetime
    rated: Callable[[str], PlanRow | None]
    times: dict[str, datetime] = field(default_factory=dict)
    plan_source: str | None = None
    routed: e.ModeDeclared | None = None
    answers: Answers = field(default_factory=dict)
    scored: e.TrialScored = _UNSCORED
    counts: Counter[str] = field(default_factory=Counter)
    births: list[Birth] = field(default_factory=list)
    accepted_run: bool | None = None
    sitting: int = 1
    # A run with no participant has none.
    study: Study | None = None

    def note(self, event: e.Event, at: datetime) -> None:
        before, self.trial = self.trial, trials.apply(self.trial, event)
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
                prediction = self.trial.attempts[-1].prediction
                self.births.append(Birth(at, self.trial.line, self.trial.unplanted(prediction)))
            case e.ActionApproved(by=by):
                self.counts["proceed" if by == "participant" else "automatic_approval"] += 1
            case e.DryRunJudged(accepted=accepted):
                self.accepted_run = accepted
            case e.SearchBegan() if before.stage != "between_steps":
                self.counts["preview"] += 1

    def seconds(self, first_stage: str, later_stage: str) -> float | None:
        if later_stage not in self.times:
            return None
        return (self.times[later_stage] - self.times.get(first_stage, self.started_at)).total_seconds()

    @property
    def plan_is_final(self) -> bool:
        return "between_steps" in self.times

    @cached_property
    def rated_plan(self) -> PlanRow | None:
        plan = self.trial.rated_plan
        return self.rated(plan_digest(self.task, plan)) if plan and self.plan_is_final else None

    def quality_of(self, plan: Plan) -> Quality:
        if declared := declared_quality(self.task, self.trial, plan):
            return Quality(declared, "declared")
        row = self.rated(plan_digest(self.task, plan))
        return row.quality if row else Quality(None, "pending")

    @cached_property
    def quality(self) -> Quality | None:
        plan = self.trial.rated_plan
        return self.quality_of(plan) if plan and self.plan_is_final and not self.task.open else None

    @property
    def plan_quality(self) -> int | None:
        return self.quality.value if self.quality else None

    @property
    def ct_p(self) -> bool | None:
        return self._calibrated("trust_p", None if self.plan_quality is None else self.plan_quality == 5)

    def ct_e(self, accuracy: str) -> bool | None:
        scores = self.trial.scores
        return self._calibrated("trust_e", bool(getattr(scores, accuracy)) if scores else None)

    def trusted(self, item: str) -> bool | None:
        return trust.trusted(self.study, item, self.answers) if self.study else None

    def _calibrated(self, item: str, deserved: bool | None) -> bool | None:
        trusted = self.trusted(item)
        return None if trusted is None or deserved is None else trusted == deserved

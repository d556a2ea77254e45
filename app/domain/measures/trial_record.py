"""One trial as its events tell it: times, counts, plan quality and calibrated trust."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from app.domain.events import Event
from app.domain.measures import trust
from app.domain.measures.rating import Quality, RatedPlan, is_sound, plan_digest
from app.domain.plans.tree import Line, Plan
from app.domain.settings import Settings
from app.domain.tasks.task import Task
from app.domain.trial import machine
from app.domain.trial.attempts import Prediction
from app.domain.trial.events import (
    ActionApproved,
    ActionPredicted,
    BranchChosen,
    CandidatesProposed,
    ModeDeclared,
    PlanEdited,
    PlanProposed,
    PlanUnreadable,
    Reply,
    TrialAnswered,
    TrialScored,
    TrialStarted,
)
from app.domain.trial.feature import History
from app.domain.trial.features.planted_errors.state import Planting, declared_quality, unplanted
from app.domain.trial.stages import AnyStage, Stage
from app.domain.trial.state import Trial
from app.domain.values import Answers

_TRIAL_EVENTS = frozenset(machine.EVENTS)
_UNSCORED = TrialScored(scores=None, facts=())
# Undo, redo and reset only go between plans that there were already.
_CHANGING_EDITS = ("edit", "add", "delete", "split", "move")


class AttemptContext(NamedTuple):
    """When an attempt was made, for which step, and what it was before any error was planted in it."""

    at: datetime
    # None for what the participant did between steps.
    line: Line | None
    original: Prediction


@dataclass
class TrialRecord:
    """A trial's state, and what the state forgets. Give `note` each event after the start."""

    started: TrialStarted
    task: Task
    settings: Settings
    trial: Trial
    started_at: datetime
    # Finds a plan in the raters' queue by its digest.
    find_rated: Callable[[str], RatedPlan | None]
    # A run with no participant has no study.
    study: trust.TrustDesign | None = None
    # A reply that came too late is stored with its call, and is no event.
    count_late_replies: Callable[[], int] = lambda: 0
    sitting: int = 1
    # The block whose levels it has, in a study with blocks.
    block: int = 0

    # Each event, with the stage that it found the trial in.
    log: list[tuple[AnyStage, Event]] = field(default_factory=list)
    # When each of those was stored.
    log_times: list[datetime] = field(default_factory=list)
    # When each stage was first reached.
    times: dict[AnyStage, datetime] = field(default_factory=dict)
    # How often each type of event and each kind of edit came, and Proceed as `proceed`.
    counts: Counter[str] = field(default_factory=Counter)
    # One for each of the trial's attempts.
    attempt_contexts: list[AttemptContext] = field(default_factory=list)
    plan_source: str | None = None
    routed: ModeDeclared | None = None
    answers: Answers = field(default_factory=dict)
    scored: TrialScored = _UNSCORED

    def note(self, event: Event, at: datetime) -> None:
        """Takes in the next event of the participant's log. One that is not the trial's is passed over."""
        kind = type(event)
        if kind not in _TRIAL_EVENTS:
            return
        self.log.append((self.trial.stage, event))
        self.log_times.append(at)
        self.trial = trial = machine.apply(self.trial, event)
        self.times.setdefault(trial.stage, at)
        if trial.stage is Stage.SCORING:
            # After a final review, execution ends anew.
            self.times[trial.stage] = at
        # An export comes here for every event, and `isinstance` on a model takes four times as long.
        self.counts[event.edit if type(event) is PlanEdited else event.type] += 1
        if len(trial.attempts) > len(self.attempt_contexts):
            original = unplanted(trial, trial.newest.prediction)
            line = None if trial.newest.is_between_steps else trial.line
            self.attempt_contexts.append(AttemptContext(at, line, original))
        elif type(event) is ActionApproved and event.by == "participant":
            self.counts["proceed"] += 1
        elif type(event) is TrialAnswered:
            self.answers |= event.answers | event.presentation
        elif type(event) is PlanProposed:
            self.plan_source = event.source
        elif type(event) is ModeDeclared:
            self.routed = event
        elif type(event) is TrialScored:
            self.scored = event

    @cached_property
    def history(self) -> History:
        """What the designs of oversight fill their columns from, once every event is noted."""
        return History(self.settings, self.trial, self.log, self.log_times)

    @property
    def planting(self) -> Planting:
        return self.trial.state_of(Planting)

    @property
    def is_practice(self) -> bool:
        return self.trial.is_practice

    @property
    def finished(self) -> bool:
        """Whether the execution questions were answered."""
        return Stage.DONE in self.times

    @property
    def plan_is_final(self) -> bool:
        """Whether planning is over, and execution has begun."""
        return Stage.BETWEEN_STEPS in self.times

    @property
    def edits(self) -> int:
        return sum(self.counts[kind] for kind in _CHANGING_EDITS)

    # Times

    @property
    def finished_at(self) -> datetime | None:
        return self.times.get(Stage.DONE)

    @property
    def seconds(self) -> float | None:
        return self._seconds_until(Stage.DONE, self.started_at)

    @property
    def planning_seconds(self) -> float | None:
        if self.trial.executor.chats:
            return None
        return self._seconds_until(Stage.BETWEEN_STEPS, self.times.get(Stage.EDITING, self.started_at))

    @property
    def execution_seconds(self) -> float | None:
        """None after a Stop in planning. Someone who works alone is executing from the start."""
        if not self.trial.execution_began:
            return None
        return self._seconds_until(Stage.SCORING, self.times.get(Stage.BETWEEN_STEPS, self.started_at))

    def _seconds_until(self, stage: Stage, start: datetime) -> float | None:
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
        if self.trial.rated_plan is None or self.settings.assistant_abilities.is_absent:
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
        """Calibrated trust in the assistant's execution."""
        if self.settings.assistant_abilities.is_absent:
            return None
        return trust.is_calibrated(self.trusted("trust_e"), self.right_outcome)


def is_invalid_reply(event: Event) -> bool:
    """Whether an event came from a model's reply that held no usable answer."""
    if not (isinstance(event, Reply) and event.llm_call):
        return False
    match event:
        case PlanUnreadable() | ModeDeclared(source="default") | BranchChosen(by="default"):
            return True
        case ActionPredicted():
            return event.prediction.kind == "invalid"
        case CandidatesProposed():
            return all(candidate.kind == "invalid" for candidate in event.candidates)
    return False

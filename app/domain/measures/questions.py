"""Which plans someone preferred, and how their runs at questions went."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from app.domain.events import Event
from app.domain.measures.log import LoggedEvent, with_page_index
from app.domain.participation.pages.comparisons import PlanPreferred, PlansShown
from app.domain.question_tasks.question import Question
from app.domain.question_tasks.runs import AnswerJudged, RunEnded, RunStarted

Preference = Literal["preferred", "dispreferred", "tie"]

_RUN_EVENTS = (
    "attempt_started",
    "step_shown",
    "result_written",
    "calculated",
    "searched",
    "answer_judged",
    "attempt_ended",
)


@dataclass(frozen=True)
class PlanComparison:
    """Two plans that someone was shown, and their choice."""

    page: int
    shown: PlansShown
    preferred: PlanPreferred
    seconds: float

    def preference_for(self, plan: str) -> Preference | None:
        """What their choice says of a plan. None if it was not one of the two."""
        if plan not in (self.shown.left, self.shown.right):
            return None
        if self.preferred.plan is None:
            return "tie"
        return "preferred" if self.preferred.plan == plan else "dispreferred"


@dataclass
class RunRecord:
    """Someone's work on a question with one plan. Swapping plans begins the next `number`."""

    page: int
    question: Question
    started: RunStarted
    number: int
    preference: Preference | None
    # How often each type of event came.
    counts: Counter[str] = field(default_factory=Counter)
    last_answer: str | None = None
    ended: RunEnded | None = None

    def note(self, event: Event) -> None:
        self.counts[event.type] += 1
        if isinstance(event, AnswerJudged):
            self.last_answer = event.answer
        elif isinstance(event, RunEnded):
            self.ended = event

    @property
    def correct(self) -> bool | None:
        """Whether they gave an accepted answer in time. None if they left during the run."""
        if self.ended is None:
            return None
        return self.ended.outcome == "correct"

    @property
    def time_limit(self) -> float:
        """The seconds that they had. After a swap, those are what was left."""
        return (self.started.deadline - self.started.at).total_seconds()

    @property
    def steps_shown(self) -> int:
        """The steps that they reached. The first is shown without an event."""
        return 1 + self.counts["step_shown"]


def plan_comparisons(log: Iterable[LoggedEvent]) -> list[PlanComparison]:
    """The comparisons in which someone made a choice."""
    comparisons = []
    for page, entry in with_page_index(log, ("plans_shown", "plan_preferred")):
        event = entry.event
        if isinstance(event, PlansShown):
            shown, shown_at = event, entry.at
        elif isinstance(event, PlanPreferred):
            comparisons.append(PlanComparison(page, shown, event, (entry.at - shown_at).total_seconds()))
    return comparisons


def run_records(log: Sequence[LoggedEvent], questions: Mapping[str, Question]) -> list[RunRecord]:
    """The runs that someone began, in order. `questions` is the study's bank, by id."""
    comparisons = {
        comparison.shown.id: comparison
        for comparison in plan_comparisons(log)
        if comparison.shown.about == "question"
    }
    runs: list[RunRecord] = []
    for page, entry in with_page_index(log, _RUN_EVENTS):
        event = entry.event
        if isinstance(event, RunStarted):
            number = 1 + sum(1 for earlier in runs if earlier.page == page)
            comparison = comparisons.get(event.question)
            preference = comparison.preference_for(event.plan) if comparison else None
            runs.append(RunRecord(page, questions[event.question], event, number, preference))
        else:
            runs[-1].note(event)
    return runs

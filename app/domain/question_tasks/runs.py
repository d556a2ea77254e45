"""A run: someone follows a plan to answer a question. Its events, and the state that they make."""

from datetime import datetime
from decimal import Decimal
from typing import Literal

from app.domain.base import Value
from app.domain.events import Event, ImpossibleEvent, Narration
from app.domain.phrases import Figure
from app.domain.question_tasks.calculator import FAULTS
from app.domain.question_tasks.question import Passage

KEPT_CALCULATIONS = 5
RunOutcome = Literal["correct", "timed_out", "gave_up", "swapped", "reported"]


class RunStarted(Event):
    type: Literal["attempt_started"] = "attempt_started"
    question: str
    position: int
    plan: str
    at: datetime
    deadline: datetime

    def narrate(self) -> Narration:
        return Narration(f"Began with plan {self.plan}")


class StepShown(Event):
    type: Literal["step_shown"] = "step_shown"
    step: int

    def narrate(self) -> Narration:
        return Narration(f"Went on to step {self.step}")


class ResultWritten(Event):
    type: Literal["result_written"] = "result_written"
    step: int
    text: str

    def narrate(self) -> Narration:
        return Narration("Saved their results")


class Calculated(Event):
    type: Literal["calculated"] = "calculated"
    expression: str
    # As English writes it, whatever the study's language.
    value: str = ""
    # The code of one of the calculator's faults. Logs from before there were codes hold its English sentence.
    error: str = ""

    @property
    def figure(self) -> Figure:
        return Figure(self.value, Decimal(self.value.replace(",", "")))

    @property
    def trouble(self) -> str:
        return FAULTS.get(self.error, self.error)

    def narrate(self) -> Narration:
        return Narration("Used the calculator", self.expression)


class Searched(Event):
    type: Literal["searched"] = "searched"
    query: str
    hits: tuple[Passage, ...]

    def narrate(self) -> Narration:
        return Narration("Searched", self.query)


class AnswerJudged(Event):
    type: Literal["answer_judged"] = "answer_judged"
    answer: str
    correct: bool

    def narrate(self) -> Narration:
        return Narration("Gave a right answer" if self.correct else "Gave a wrong answer", self.answer)


class RunEnded(Event):
    type: Literal["attempt_ended"] = "attempt_ended"
    question: str
    plan: str
    outcome: RunOutcome
    seconds: float
    comment: str = ""

    def narrate(self) -> Narration:
        return Narration(self.outcome.replace("_", " ").capitalize(), self.comment)


EVENTS = (RunStarted, StepShown, ResultWritten, Calculated, Searched, AnswerJudged, RunEnded)


class Run(Value):
    kind: Literal["run"] = "run"
    question: str
    # The ids of the plans that they were given for this question, in order.
    plans: tuple[str, ...]
    started_at: datetime
    deadline: datetime
    # A box for each step that has been shown.
    results: tuple[str, ...] = ("",)
    # The newest first.
    calculations: tuple[Calculated, ...] = ()
    search: Searched | None = None
    wrong_answer: str | None = None
    outcome: RunOutcome | None = None

    @property
    def plan(self) -> str:
        """The id of the plan that they follow."""
        return self.plans[-1]


def apply(run: Run | None, event: Event) -> Run:
    if isinstance(event, RunStarted):
        earlier = run.plans if run else ()
        plans = (*earlier, event.plan)
        return Run(question=event.question, plans=plans, started_at=event.at, deadline=event.deadline)
    if not run:
        raise ImpossibleEvent(event)
    match event:
        case ResultWritten(step=step):
            return run.but(results=(*run.results[: step - 1], event.text, *run.results[step:]))
        case StepShown():
            return run.but(results=(*run.results, ""))
        case Calculated():
            return run.but(calculations=(event, *run.calculations)[:KEPT_CALCULATIONS])
        case Searched():
            return run.but(search=event)
        case AnswerJudged():
            return run.but(wrong_answer=None if event.correct else event.answer)
        case RunEnded():
            return run.but(outcome=event.outcome)
    raise ImpossibleEvent(event)

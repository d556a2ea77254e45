"""The state of someone who follows a plan to answer a question, and how each event changes it."""

from datetime import datetime

from app.domain.base import Value
from app.domain.participation import events as e

KEPT_CALCULATIONS = 5


class Following(Value):
    """`results` has a box for each step shown so far. `plans` ends with the one being followed."""

    question: str
    plans: tuple[str, ...]
    started_at: datetime
    deadline: datetime
    results: tuple[str, ...] = ("",)
    calculations: tuple[e.Calculated, ...] = ()
    search: e.Searched | None = None
    wrong: str | None = None
    outcome: e.AttemptOutcome | None = None


def apply(run: Following | None, event: e.Event) -> Following | None:
    if isinstance(event, e.AttemptStarted):
        plans = (*(run.plans if run else ()), event.plan)
        return Following(question=event.question, plans=plans, started_at=event.at, deadline=event.deadline)
    match run, event:
        case Following() as run, e.ResultWritten(step=step, text=text):
            return run.but(results=(*run.results[: step - 1], text, *run.results[step:]))
        case Following() as run, e.StepShown():
            return run.but(results=(*run.results, ""))
        case Following() as run, e.Calculated() as calculated:
            return run.but(calculations=(calculated, *run.calculations)[:KEPT_CALCULATIONS])
        case Following() as run, e.Searched() as searched:
            return run.but(search=searched)
        case Following() as run, e.AnswerJudged(answer=answer, correct=correct):
            return run.but(wrong=None if correct else answer)
        case Following() as run, e.AttemptEnded(outcome=outcome):
            return run.but(outcome=outcome)
    return run

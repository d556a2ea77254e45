"""The page on which someone follows a plan, a step at a time, to answer a question."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from random import Random

from app.domain.base import MAX_COMMENT_CHARACTERS, MAX_STEP_CHARACTERS, Refused, within, written
from app.domain.participation import events as e
from app.domain.participation.commands import Command, Work
from app.domain.participation.following import Following
from app.domain.participation.pages.page import NOT_HERE, Context
from app.domain.participation.route import RoutePage
from app.domain.participation.state import State
from app.domain.question_tasks.answers import is_right
from app.domain.question_tasks.calculator import calculate

MAX_LINE_CHARACTERS = 200


def may_swap(stop: RoutePage, run: Following) -> bool:
    return stop.settings.swap_plans and len(run.plans) < len(stop.question.plans)


def decide(stop: RoutePage, state: State, command: Command, context: Context) -> list[e.Event]:
    run, now = state.following, context.now
    if run is None and command.do == "start":
        return [_started(stop, state, context, now + timedelta(seconds=stop.settings.question_seconds))]
    if run and run.outcome and command.do == "next":
        return [e.PageFinished()]
    if not run or run.outcome or not isinstance(command, Work):
        raise Refused(NOT_HERE)
    if now >= run.deadline:
        # What they had typed is kept, as far as it fits, but nothing is judged any more.
        typed = {name: text[:MAX_STEP_CHARACTERS] for name, text in command.typed.items()}
        return [*_written(run, typed), _ended(run, "timed_out", run.deadline)]
    return [*_written(run, command.typed), *_worked(stop, state, run, command, context)]


def follow(stop: RoutePage, state: State) -> e.Event | None:
    return None


def _started(stop: RoutePage, state: State, context: Context, deadline: datetime) -> e.AttemptStarted:
    """The plan with the fewest completed runs, and then the fewest begun. Their preference plays no part."""
    question, tried = stop.question, state.following.plans if state.following else ()
    runs, rng = context.runs(question.id), Random(f"{state.seed}:plan:{question.id}")
    plan = min(
        (each.id for each in question.plans if each.id not in tried),
        key=lambda name: (runs.get(name, (0, 0)), rng.random()),
    )
    return e.AttemptStarted(
        question=question.id, position=stop.position, plan=plan, at=context.now, deadline=deadline
    )


def _written(run: Following, typed: Mapping[str, str]) -> Iterator[e.Event]:
    for step, old in enumerate(run.results, 1):
        if (text := within(typed.get(f"result_{step}", old), MAX_STEP_CHARACTERS, f"result_{step}")) != old:
            yield e.ResultWritten(step=step, text=text)


def _worked(stop: RoutePage, state: State, run: Following, command: Work, context: Context) -> list[e.Event]:
    def line(name: str) -> str:
        return written(command.typed.get(name, ""), MAX_LINE_CHARACTERS, name)

    match command.do:
        case "save":
            return []
        case "reveal" if len(run.results) < len(stop.question.plan(run.plans[-1]).steps):
            return [e.StepShown(step=len(run.results) + 1)]
        case "calculate":
            return [_calculated(line("expression"))]
        case "search" if stop.study.library.passages:
            return [e.Searched(query=line("query"), hits=stop.study.library.search(line("query")))]
        case "check":
            judged = e.AnswerJudged(
                answer=line("answer"), correct=is_right(line("answer"), stop.question.answers)
            )
            if judged.correct:
                return [judged, _ended(run, "correct", context.now)]
            return [judged]
        case "abandon":
            return [_ended(run, "gave_up", context.now)]
        case "report":
            comment = written(command.typed.get("problem", ""), MAX_COMMENT_CHARACTERS, "problem")
            return [_ended(run, "reported", context.now).but(comment=comment)]
        case "swap" if may_swap(stop, run):
            return [_ended(run, "swapped", context.now), _started(stop, state, context, run.deadline)]
    raise Refused(NOT_HERE)


def _calculated(expression: str) -> e.Calculated:
    try:
        return e.Calculated(expression=expression, value=calculate(expression))
    except Refused as refusal:
        return e.Calculated(expression=expression, error=str(refusal))


def _ended(run: Following, outcome: e.AttemptOutcome, at: datetime) -> e.AttemptEnded:
    # Another server's clock may be a little behind.
    seconds = max((at - run.started_at).total_seconds(), 0)
    return e.AttemptEnded(question=run.question, plan=run.plans[-1], outcome=outcome, seconds=seconds)

"""comparisons.csv and attempts.csv"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, get_args

from app.domain.participation import events as e
from app.domain.study.definition import Study
from app.export.columns import PARTICIPANT, Column, Table, condition, private
from app.export.records import Record

_OF_ATTEMPTS = ("step_shown", "result_written", "calculated", "searched", "answer_judged", "attempt_ended")


@dataclass
class Comparison:
    page: int
    shown: e.PlansShown
    at: datetime
    preferred: e.PlanPreferred | None = None
    seconds: float | None = None


@dataclass
class Attempt:
    page: int
    started: e.AttemptStarted
    number: int
    preference: str | None
    counts: Counter[str] = field(default_factory=Counter)
    answer: str | None = None
    ended: e.AttemptEnded | None = None


def comparisons(who: Record) -> list[Comparison]:
    found: list[Comparison] = []
    for page, entry in _paged(who, "plans_shown", "plan_preferred"):
        if isinstance(event := entry.event, e.PlansShown):
            found.append(Comparison(page, event, entry.at))
        elif isinstance(event, e.PlanPreferred):
            found[-1].preferred, found[-1].seconds = event, (entry.at - found[-1].at).total_seconds()
    return [each for each in found if each.preferred]


def attempts(who: Record) -> list[Attempt]:
    found: list[Attempt] = []
    compared = {each.shown.id: each for each in comparisons(who) if each.shown.about == "question"}
    for page, entry in _paged(who, "attempt_started", *_OF_ATTEMPTS):
        if isinstance(event := entry.event, e.AttemptStarted):
            number = found[-1].number + 1 if found and found[-1].page == page else 1
            found.append(Attempt(page, event, number, _preference(compared.get(event.question), event.plan)))
            continue
        found[-1].counts[event.type] += 1
        if isinstance(event, e.AnswerJudged):
            found[-1].answer = event.answer
        elif isinstance(event, e.AttemptEnded):
            found[-1].ended = event
    return found


def _paged(who: Record, *types: str) -> Iterator[tuple[int, Any]]:
    page = -1
    for entry in who.entries:
        page += entry.type == "page_opened"
        if entry.type in types:
            yield page, entry


def _preference(comparison: Comparison | None, plan: str) -> str | None:
    if not (comparison and comparison.preferred) or plan not in (
        comparison.shown.left,
        comparison.shown.right,
    ):
        return None
    return {None: "tie", plan: "preferred"}.get(comparison.preferred.plan, "dispreferred")


def _comparison_columns(study: Study) -> list[Column[Comparison]]:
    return [
        PARTICIPANT,
        condition(study),
        Column("about", "text", "What the plans are for", lambda _, row: row.shown.about, "question; task"),
        Column("question", "text", "The id of the question or task", lambda _, row: row.shown.id),
        Column(
            "position",
            "integer",
            "Where it came in the participant's order",
            lambda _, row: row.shown.position,
        ),
        Column("plan_a", "text", "The plan shown on the left, as A", lambda _, row: row.shown.left),
        Column("plan_b", "text", "The plan shown on the right, as B", lambda _, row: row.shown.right),
        Column(
            "choice",
            "text",
            "The side chosen",
            lambda _, row: row.preferred and row.preferred.choice,
            "a; b; tie",
        ),
        Column(
            "preferred",
            "text",
            "That plan; empty for a tie",
            lambda _, row: row.preferred and row.preferred.plan,
        ),
        private(Column("seconds", "number", "Until they chose", lambda _, row: row.seconds)),
    ]


def _counted(name: str, description: str, kind: str, start: int = 0) -> Column[Attempt]:
    return Column(name, "integer", description, lambda _, row: start + row.counts[kind])


def _attempt_columns(study: Study) -> list[Column[Attempt]]:
    def about(who: Record, row: Attempt) -> Any:
        return who.study.question[row.started.question]

    return [
        PARTICIPANT,
        condition(study),
        Column("question", "text", "The question's id", lambda _, row: row.started.question),
        Column("topic", "text", "Its topic", lambda who, row: about(who, row).topic),
        Column(
            "position",
            "integer",
            "Where it came in the participant's order",
            lambda _, row: row.started.position,
        ),
        Column("attempt", "integer", "1, and one more after each swap of plans", lambda _, row: row.number),
        Column("plan", "text", "The plan that they were given", lambda _, row: row.started.plan),
        Column(
            "plan_author",
            "text",
            "Who wrote it, as the bank says",
            lambda who, row: about(who, row).plan(row.started.plan).author,
        ),
        Column(
            "preference",
            "text",
            "What they had said of that plan, if they compared it",
            lambda _, row: row.preference,
            "preferred; dispreferred; tie",
        ),
        Column(
            "outcome",
            "text",
            "How it ended; empty if they left during it",
            lambda _, row: row.ended and row.ended.outcome,
            "; ".join(get_args(e.AttemptOutcome)),
        ),
        Column(
            "correct",
            "yes/no",
            "They gave an accepted answer in time",
            lambda _, row: row.ended and row.ended.outcome == "correct",
        ),
        Column("started_at", "time", "When they saw the first step", lambda _, row: row.started.at),
        # The time is the outcome here, so an export for sharing keeps it.
        Column(
            "seconds",
            "number",
            "Until it ended, by the server's clock",
            lambda _, row: row.ended and row.ended.seconds,
        ),
        Column(
            "time_limit",
            "number",
            "The seconds that they had",
            lambda _, row: (row.started.deadline - row.started.at).total_seconds(),
        ),
        _counted("steps_shown", "Steps that they reached", "step_shown", 1),
        _counted("results_written", "Times that they wrote or changed a step's result", "result_written"),
        _counted("calculations", "Uses of the calculator", "calculated"),
        _counted("searches", "Uses of the search", "searched"),
        _counted("answers_given", "Final answers, right or wrong", "answer_judged"),
        private(Column("last_answer", "text", "The last of them", lambda _, row: row.answer)),
        private(
            Column(
                "report",
                "text",
                "What they said is wrong with the question",
                lambda _, row: row.ended and row.ended.comment,
            )
        ),
    ]


COMPARISONS = Table(
    "comparisons.csv",
    "A row per comparison of two plans",
    comparisons,
    _comparison_columns,
    ("participant", "about", "question"),
)
ATTEMPTS = Table(
    "attempts.csv",
    "A row per attempt at a question with a plan",
    attempts,
    _attempt_columns,
    ("participant", "question", "attempt"),
)

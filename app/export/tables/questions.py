"""comparisons.csv and attempts.csv: which plans people prefer, and how they do with them."""

from typing import get_args

from app.domain.columns import Column
from app.domain.measures.questions import (
    PlanComparison,
    Preference,
    RunRecord,
    plan_comparisons,
    run_records,
)
from app.domain.question_tasks.runs import RunOutcome
from app.export.columns import PARTICIPANT, ExportTable, condition_column
from app.export.records import Record


def comparisons(record: Record) -> list[PlanComparison]:
    return plan_comparisons(record.entries)


def runs(record: Record) -> list[RunRecord]:
    if not record.study.questions:
        return []
    return run_records(record.entries, record.study.question)


def _count(name: str, description: str, event_type: str) -> Column[RunRecord]:
    return Column(name, "integer", description, lambda row: row.counts[event_type])


_COMPARISON_COLUMNS: list[Column[PlanComparison]] = [
    Column("about", "text", "What the plans are for", lambda row: row.shown.about, "question; task"),
    Column("question", "text", "The id of the question or task", lambda row: row.shown.id),
    Column(
        "position",
        "integer",
        "Where it came in the participant's order",
        lambda row: row.shown.position,
    ),
    Column("plan_a", "text", "The plan shown on the left, as A", lambda row: row.shown.left),
    Column("plan_b", "text", "The plan shown on the right, as B", lambda row: row.shown.right),
    Column(
        "choice",
        "text",
        "The side chosen",
        lambda row: row.preferred.choice,
        "a; b; tie",
    ),
    Column(
        "preferred",
        "text",
        "That plan; empty for a tie",
        lambda row: row.preferred.plan,
    ),
    Column("seconds", "number", "Until they chose", lambda row: row.seconds, private=True),
]
_ATTEMPT_COLUMNS: list[Column[RunRecord]] = [
    Column("question", "text", "The question's id", lambda row: row.started.question),
    Column("topic", "text", "Its topic", lambda row: row.question.topic),
    Column(
        "position",
        "integer",
        "Where it came in the participant's order",
        lambda row: row.started.position,
    ),
    Column("attempt", "integer", "1, and one more after each swap of plans", lambda row: row.number),
    Column("plan", "text", "The plan that they were given", lambda row: row.started.plan),
    Column(
        "plan_author",
        "text",
        "Who wrote it, as the bank says",
        lambda row: row.question.plan(row.started.plan).author,
    ),
    Column(
        "preference",
        "text",
        "What they had said of that plan, if they compared it",
        lambda row: row.preference,
        "; ".join(get_args(Preference)),
    ),
    Column(
        "outcome",
        "text",
        "How it ended; empty if they left during it",
        lambda row: row.ended.outcome if row.ended else None,
        "; ".join(get_args(RunOutcome)),
    ),
    Column(
        "correct",
        "yes/no",
        "They gave an accepted answer in time",
        lambda row: row.correct,
    ),
    Column("started_at", "time", "When they saw the first step", lambda row: row.started.at),
    # The time is the outcome here, so an export for sharing keeps it.
    Column(
        "seconds",
        "number",
        "Until it ended, by the server's clock",
        lambda row: row.ended.seconds if row.ended else None,
    ),
    Column(
        "time_limit",
        "number",
        "The seconds that they had",
        lambda row: row.time_limit,
    ),
    Column("steps_shown", "integer", "Steps that they reached", lambda row: row.steps_shown),
    _count("results_written", "Times that they wrote or changed a step's result", "result_written"),
    _count("calculations", "Uses of the calculator", "calculated"),
    _count("searches", "Uses of the search", "searched"),
    _count("answers_given", "Final answers, right or wrong", "answer_judged"),
    Column("last_answer", "text", "The last of them", lambda row: row.last_answer, private=True),
    Column(
        "report",
        "text",
        "What they said is wrong with the question",
        lambda row: row.ended.comment if row.ended else None,
        private=True,
    ),
]

COMPARISONS = ExportTable(
    "comparisons.csv",
    "A row per comparison of two plans",
    rows=comparisons,
    participant_columns=lambda study: [PARTICIPANT, condition_column(study)],
    row_columns=lambda study: _COMPARISON_COLUMNS,
    key=("participant", "about", "question"),
)
ATTEMPTS = ExportTable(
    "attempts.csv",
    "A row per attempt at a question with a plan",
    rows=runs,
    participant_columns=lambda study: [PARTICIPANT, condition_column(study)],
    row_columns=lambda study: _ATTEMPT_COLUMNS,
    key=("participant", "question", "attempt"),
)

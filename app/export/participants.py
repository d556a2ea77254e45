"""participants.csv"""

from app.domain.events import STATUSES
from app.domain.study import Study
from app.export.columns import PARTICIPANT, Column, Table, answer_columns, condition, factor_column
from app.export.records import Record


def _seconds(who: Record, _: None) -> float | None:
    return (
        None if who.row.status == "in_progress" else (who.row.updated_at - who.row.started_at).total_seconds()
    )


def _level(factor: str, who: Record, _: None) -> str:
    return who.study.cells[who.row.cell][factor]


def _answer(item: str, who: Record, _: None) -> object:
    return who.answers.get(item)


_STANDING: list[Column[None]] = [
    Column(
        "status",
        "text",
        "How far they got",
        lambda who, _: who.row.status,
        "; ".join(STATUSES),
    ),
    Column("included", "yes/no", "They count in the analysis", lambda who, _: not who.exclusion_reason),
    Column(
        "exclusion_reason",
        "text",
        "A researcher's decision, or else the first exclusion rule that applies",
        lambda who, _: who.exclusion_reason,
        "researcher; not_completed; attention_checks; low_quality_plans",
    ),
    Column(
        "decision_note",
        "text",
        "Why a researcher excluded or included them",
        lambda who, _: who.decision and who.decision.reason,
    ),
    Column("study_version", "integer", "The version of the study that they took", lambda who, _: who.version),
    Column("started_at", "time", "When they consented", lambda who, _: who.row.started_at),
    Column("last_active_at", "time", "When they last did something", lambda who, _: who.row.updated_at),
    Column("seconds", "number", "The time from consent to the ending", _seconds),
    Column("last_page", "text", "The last page that they reached", lambda who, _: who.row.page),
    Column(
        "failed_attention_checks",
        "integer",
        "On pages and in trials",
        lambda who, _: who.failed_attention_checks,
    ),
    Column(
        "failed_comprehension_tries",
        "integer",
        "Tries at a comprehension check with a wrong answer",
        lambda who, _: who.failed_comprehension_tries,
    ),
]


def _columns(study: Study) -> list[Column[None]]:
    return [
        PARTICIPANT,
        condition(study),
        *(factor_column(factor, _level) for factor in study.factors if not factor.within),
        *_STANDING,
        *(column for each in study.questionnaires for column in answer_columns(each, _answer)),
    ]


TABLE = Table("participants.csv", "A row per participant", lambda who: [None], _columns)

"""participants.csv"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from app.domain.participation.events import STATUSES, UNDER_WAY
from app.domain.study.definition import Study
from app.export.columns import (
    BOT,
    PARTICIPANT,
    Column,
    Table,
    answer_columns,
    condition,
    factor_column,
    private,
)
from app.export.records import Record


def _seconds(who: Record, _: None) -> float | None:
    return (
        None
        if who.row.status in (*UNDER_WAY, "erased")
        else (who.row.updated_at - who.row.started_at).total_seconds()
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
    private(
        Column(
            "decision_note",
            "text",
            "Why a researcher excluded or included them",
            lambda who, _: who.decision and who.decision.reason,
        )
    ),
    Column(
        "study_version",
        "integer",
        "The version that they took; empty for a bot that took a draft",
        lambda who, _: who.version if who.version.isdigit() else None,
    ),
    Column(
        "consent_version",
        "text",
        "Names the consent text that they agreed to; the manifest lists each version's",
        lambda who, _: who.enrolment and who.enrolment.consent,
    ),
    Column(
        "started_at", "time", "When they consented", lambda who, _: None if who.erased else who.row.started_at
    ),
    Column(
        "last_active_at",
        "time",
        "When they last did something",
        lambda who, _: None if who.erased else who.row.updated_at,
    ),
    private(Column("seconds", "number", "The time from consent to the ending", _seconds)),
    Column("last_page", "text", "The last page that they reached", lambda who, _: who.row.page),
    Column(
        "failed_attention_checks",
        "integer",
        "On pages and in trials",
        lambda who, _: None if who.erased else who.failed_attention_checks,
    ),
    Column(
        "failed_comprehension_tries",
        "integer",
        "Tries at a comprehension check with a wrong answer",
        lambda who, _: None if who.erased else who.failed_comprehension_tries,
    ),
    Column("bonus_earned", "number", "By the study's rules, on the ratings so far", lambda who, _: who.bonus),
    Column(
        "bonus_paid",
        "number",
        "The sum of the bonus files that list them",
        lambda who, _: who.paid,
    ),
    Column(
        "bot_persona", "text", "How a bot behaves", lambda who, _: who.enrolment and who.enrolment.persona
    ),
]


def _columns(study: Study) -> list[Column[None]]:
    return [
        PARTICIPANT,
        BOT,
        condition(study),
        *(factor_column(factor, _level) for factor in study.factors if not factor.within),
        *_STANDING,
        *(column for each in study.questionnaires for column in answer_columns(each, _answer)),
    ]


TABLE = Table("participants.csv", "A row per participant", lambda who: [None], _columns, ("participant",))


def with_demographics(names: Sequence[str]) -> Table[None]:
    """No item's id has a dot, so these columns cannot clash with a study's own."""

    def get(name: str, who: Record, _: None) -> str | None:
        return who.demographics.get(name)

    more = [
        private(Column(f"recruiter.{name}", "text", "From the recruiter's export", partial(get, name)))
        for name in names
    ]
    return replace(TABLE, columns=lambda study: _columns(study) + more)

"""The columns of a study's export that a hypothesis can name, and the tests that are planned on them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from app.domain.columns import Column
from app.domain.measures.rating import RUBRIC
from app.domain.study.definition import Study
from app.domain.study.hypotheses.measures import Measure, Table, kind_of
from app.domain.study.hypotheses.plan import Plan
from app.domain.study.hypotheses.planning import plans_for
from app.domain.study.judged import Judged
from app.domain.study.rubrics.declaration import BASIS
from app.export.columns import ExportTable
from app.export.rubric_columns import rubric_columns
from app.export.tables import blocks, judgements, participants, questions, trials

# Where two have a column of the same name, the earlier one has the plain name.
_TABLES: dict[Table, ExportTable[Any]] = {
    "trials": trials.TABLE,
    "judgements": judgements.TABLE,
    "attempts": questions.ATTEMPTS,
    "blocks": blocks.TABLE,
    "participants": participants.TABLE,
}
# These keep the books, and say nothing of what people did.
_BOOKKEEPING = {
    *("participant", "bot", "bot_persona", "status", "included", "exclusion_reason", "decision_note"),
    *("consent_version", "last_page", "bonus_paid", "finished", "plan_ratings", "plan_id", "model"),
    *("plan_quality_basis", "plan_quality_model_labelled", "plan_labelling_model"),
}
_OF_DESIGN = {
    *("condition", "block", "block_order", "position", "sitting", "study_version", "assistant", "task"),
    *("task_risk", "plan_source", "scripted_mistake", "planted_error", "approval", "plan_display"),
    *("plan_enforced", "outcome_feedback", "one_click", "stimulus", "true_answer", "steps", "went_right"),
    *("advice_shown", "advice_level", "advised_answer", "advice_right", "run_view", "question", "topic"),
    *("attempt", "time_limit", "plan", "plan_author", "preference", "study_page"),
}
_RATED = ("plan_quality", "initial_plan_quality")
_SHARES = ("recall", "own_share")


def measures_of(study: Study) -> dict[str, Measure]:
    found: dict[str, Measure] = {}
    for table in _filled_tables(study):
        for measure in _measures_in(table, study):
            name = f"{table}.{measure.column}" if measure.column in found else measure.column
            found[name] = replace(measure, name=name)
    return found


def plans_of(study: Study) -> list[Plan]:
    """How each of its hypotheses is tested. Raises `FaultAt` for one that the study cannot test."""
    return plans_for(study, measures_of(study)) if study.hypotheses else []


def _filled_tables(study: Study) -> list[Table]:
    is_filled = {"trials": bool(study.tasks), "attempts": bool(study.questions_page)}
    return [name for name, table in _TABLES.items() if is_filled.get(name, table.is_for(study))]


def _measures_in(table: Table, study: Study) -> Iterator[Measure]:
    of_table = _TABLES[table]
    rated = rubric_columns(study, table)
    columns: list[Column[Any]] = [*of_table.participant_columns(study), *of_table.row_columns(study), *rated]
    of_items: list[Column[Any]] = [column for one in study.all_questionnaires for column in one.columns()]
    researchers_own = {(column.name, column.description) for column in (*of_items, *rated)}
    bounds = _bounds_of_scales(study)
    for column in columns:
        if column.type in ("time", "json") or column.name.endswith((".shown", ".order", BASIS)):
            continue
        is_own = (column.name, column.description) in researchers_own
        if is_own:
            low, high = bounds.get(column.name, (column.low, column.high))
            column = replace(column, low=low, high=high)
        elif column.name in _BOOKKEEPING and column.name not in study.factor:
            continue
        else:
            column = _with_range(column, study)
        is_of_design = column.name in (*_OF_DESIGN, *study.factor) or column.name.startswith("tag.")
        kind = kind_of(column, is_duration=not is_own and _is_duration(column))
        yield Measure(
            column.name,
            table,
            column.name,
            kind,
            column.description,
            column.low,
            column.high,
            column.options if kind == "category" else (),
            is_of_design and not is_own,
        )


def _is_duration(column: Column[Any]) -> bool:
    return column.type == "number" and "seconds" in column.name.split("_")


def _bounds_of_scales(study: Study) -> dict[str, tuple[int, int]]:
    bounds = {}
    for questionnaire in study.all_questionnaires:
        for scale in questionnaire.scales:
            points = [questionnaire.points[item] for item in scale.items]
            bounds[scale.id] = min(one[0] for one in points), max(one[-1] for one in points)
    return bounds


def _with_range(column: Column[Any], study: Study) -> Column[Any]:
    """One of Planlab's own columns, with the values that the codebook gives only in words."""
    if column.type == "text":
        return replace(column, options=column.options or _options(column, study))
    if column.name in _RATED:
        return replace(column, low=min(RUBRIC), high=max(RUBRIC))
    if column.name in _SHARES:
        return replace(column, low=0, high=1)
    is_count = column.type == "integer" and column.low is None and column.name != "step_offset"
    return replace(column, low=0) if is_count or _is_duration(column) else column


def _options(column: Column[Any], study: Study) -> tuple[str, ...]:
    stimuli = Judged(study).stimuli
    if column.name in study.factor:
        return tuple(study.factor[column.name].levels)
    if column.name.startswith("tag."):
        tags = (stimulus.tags.get(column.name.removeprefix("tag.")) for stimulus in stimuli)
        return tuple(dict.fromkeys(filter(None, tags)))
    of_study: dict[str, list[str]] = {
        "task": [task.id for task in study.tasks],
        "task_risk": [task.risk for task in study.tasks if task.risk],
        "stimulus": [stimulus.id for stimulus in stimuli],
        "question": list(study.question),
    }
    in_codebook = [value.partition(" = ")[0] for value in column.allowed.split("; ") if value]
    return tuple(dict.fromkeys(of_study.get(column.name, in_codebook)))

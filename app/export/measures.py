"""The columns of a study's export that a hypothesis can name, and the tests that are planned on them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from app.domain.columns import Column
from app.domain.measures.rating import RUBRIC
from app.domain.questionnaires.questionnaire import Questionnaire, Scale
from app.domain.study.definition import Study
from app.domain.study.hypotheses.measures import Measure, MeasureKind, Table, kind_of
from app.domain.study.hypotheses.plan import Plan
from app.domain.study.hypotheses.planning import plans_for
from app.domain.study.judged import Judged, of_first_answer
from app.domain.study.rubrics.declaration import BASIS
from app.domain.trial.modes import ALL_MODES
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
    own = _own_measures(study, table, rated)
    means = _means_of_judgements(study, table)
    for column in columns:
        if column.type in ("time", "json") or column.name.endswith((".shown", ".order", BASIS)):
            continue
        if measure := own.get((column.name, column.description)) or means.get(column.name):
            yield replace(measure, description=column.description)
        elif column.name not in _BOOKKEEPING or column.name in study.factor:
            is_of_design = column.name in (*_OF_DESIGN, *study.factor) or column.name.startswith("tag.")
            measure = _measure(table, _with_range(column, study), _is_duration(column))
            yield replace(measure, is_of_design=is_of_design)


def _measure(table: Table, column: Column[Any], is_duration: bool = False) -> Measure:
    kind = kind_of(column, is_duration)
    options = column.options if kind == "category" else ()
    return Measure(
        column.name, table, column.name, kind, column.description, column.low, column.high, options
    )


def _own_measures(study: Study, table: Table, rated: Iterable[Column[Any]]) -> dict[tuple[str, str], Measure]:
    """Those of the study's items, scales and rubrics, by a column's name and description."""
    measures = [_measure(table, column) for column in rated]
    for asked in study.all_questionnaires:
        ranks = {one.name for item in asked.items if item.kind == "ranking" for one in item.columns()}
        bounds = {scale.id: _bounds_of(scale, asked) for scale in asked.scales}
        for column in asked.columns():
            low, high = bounds.get(column.name, (column.low, column.high))
            measure = _measure(table, replace(column, low=low, high=high))
            measures.append(replace(measure, is_rank=column.name in ranks))
            if table == "judgements":
                first = of_first_answer(column)
                measures.append(replace(measures[-1], column=first.name, description=first.description))
    return {(one.column, one.description): replace(one, is_own=True) for one in measures}


def _bounds_of(scale: Scale, questionnaire: Questionnaire) -> tuple[int, int]:
    points = [questionnaire.points[item] for item in scale.items]
    return min(one[0] for one in points), max(one[-1] for one in points)


def _means_of_judgements(study: Study, table: Table) -> dict[str, Measure]:
    """By name. Each has the range and the unit of what it averages."""
    if table not in ("blocks", "participants") or not judgements.TABLE.is_for(study):
        return {}
    averaged = {column.name for column in Judged(study).averaged}
    means = {}
    for one in _measures_in("judgements", study):
        if one.column in averaged:
            name = f"mean_{one.column}"
            low, high = (0, 1) if one.kind == "binary" else (one.low, one.high)
            kind: MeasureKind = "time" if one.kind == "time" else "continuous"
            means[name] = replace(one, table=table, column=name, kind=kind, low=low, high=high)
    return means


def _is_duration(column: Column[Any]) -> bool:
    return column.type == "number" and "seconds" in column.name.split("_")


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
        "true_answer": [stimulus.answer for stimulus in stimuli if stimulus.answer],
        "advice_level": Judged(study).advice_keys,
        "question": list(study.question),
        "topic": [question.topic for question in study.questions],
        "plan_author": [plan.author for one in study.questions for plan in one.plans if plan.author],
        "executor": list(ALL_MODES),
    }
    in_codebook = [value.partition(" = ")[0] for value in column.allowed.split("; ") if value]
    return tuple(dict.fromkeys(of_study.get(column.name, in_codebook)))

"""The rows on which a hypothesis is tested."""

from collections.abc import Iterable

import pandas as pd

from app.analysis.data import StudyData, cell_as_group
from app.analysis.declared.finding import VALUE, Uncomputable
from app.analysis.results import ALL
from app.domain.conditions import COMPARISONS
from app.domain.measures.rating import has_worsened
from app.domain.study.hypotheses.in_words import ROW_NOUNS
from app.domain.study.hypotheses.measures import Measure, Table
from app.domain.study.hypotheses.plan import Filter, Plan


def rows_for(plan: Plan, data: StudyData) -> pd.DataFrame:
    """The rows that pass the filters and lack no value, of all levels. Raises `Uncomputable`."""
    table = _table(data, plan.table)
    if table.empty:
        raise Uncomputable(f"there is no {ROW_NOUNS[plan.table]} to analyse")
    if absent := [name for name in plan.factors if name not in table]:
        raise Uncomputable(f"{plan.table}.csv has no column {absent[0]}")
    design = [*plan.factors, *([plan.unit] if plan.unit else [])]
    rows = table.filter(design).reset_index()
    if plan.has_block_baselines and "block" in table and table["block"].notna().all():
        rows["block"] = table["block"].to_numpy()
    rows[VALUE] = _values(plan.outcome, table, data)
    for covariate in plan.covariates:
        rows[covariate.name] = _values(covariate, table, data)

    for test in plan.filters:
        rows = rows[_passes(test, _values(test.measure, table, data))[rows.index]]
    if rows.empty:
        raise Uncomputable(f"no {ROW_NOUNS[plan.table]} is in the subset that it is about")
    rows = rows.dropna()
    if rows.empty:
        raise Uncomputable(f"no {ROW_NOUNS[plan.table]} that it is about has all the values that it needs")
    if plan.counts:
        rows[VALUE] = _is_counted(plan, rows[VALUE])
    _require_in_range(plan, rows[VALUE])
    return rows.reset_index(drop=True)


def _table(data: StudyData, table: Table) -> pd.DataFrame:
    """Indexed by participant."""
    if table == "attempts":
        return data.attempts[data.attempts.index.isin(data.people.index)]
    if table == "trials":
        return data.finished.trials
    return {"participants": data.people, "blocks": data.blocks.rows, "judgements": data.judgements.rows}[
        table
    ]


def _values(measure: Measure, table: pd.DataFrame, data: StudyData) -> pd.Series:
    """A value for each of the table's rows, under the row's position."""
    source = data.people.loc[table.index] if measure.table == "participants" else table
    values = source.reindex(columns=[measure.column])[measure.column].reset_index(drop=True)
    if measure.kind != "category":
        values = pd.to_numeric(values, errors="coerce").astype(float)
    if measure.column == "condition":
        # The report's data has another name for this cell than the study has.
        values = values.mask(values == cell_as_group(data.study, ALL), ALL)
    if (measure.table, measure.column) == ("trials", "plan_worsened"):
        values = values.fillna(_worsened(table))
    if not values.count():
        raise Uncomputable(f"{measure.table}.csv has no values of {measure.column}")
    return values


def _worsened(trials: pd.DataFrame) -> pd.Series:
    """For tables that lack the column."""
    plans = trials.reindex(columns=["initial_plan_quality", "plan_quality", "edits"])
    known = plans.astype(object).where(plans.notna(), None)
    return pd.Series([has_worsened(*plan) for plan in known.to_numpy()], dtype=float)


def _is_counted(plan: Plan, answers: pd.Series) -> pd.Series:
    """An answer that only an earlier version offered may be one that counts, under its old name."""
    outcome = plan.outcome
    is_offered = _is_among(answers, outcome.options, outcome)
    if outcome.is_own and not is_offered.all():
        raise Uncomputable(
            f"{outcome.column} has the answer “{answers[~is_offered].iloc[0]}”, which this version"
            " of the study does not offer"
        )
    return _is_among(answers, plan.counts, outcome).astype(float)


def _passes(test: Filter, values: pd.Series) -> pd.Series:
    if compare := COMPARISONS.get(test.operator):
        return pd.Series(compare(values, float(test.values[0])))
    is_among = _is_among(values, test.values, test.measure)
    return values.notna() & (is_among if test.operator == "is" else ~is_among)


def _is_among(values: pd.Series, wanted: Iterable[str | float], measure: Measure) -> pd.Series:
    if measure.kind != "category":
        return values.isin(list(wanted))
    # Letter case counts only where it tells two options apart.
    by_folded = {option.casefold(): option for option in measure.options}
    spelled = {
        value: value if value in measure.options else by_folded.get(str(value).casefold())
        for value in values.dropna().unique()
    }
    return values.map(spelled).isin(list(wanted))


def _require_in_range(plan: Plan, values: pd.Series) -> None:
    """An item may have had other points in an earlier version."""
    outcome = plan.outcome
    if plan.model == "binary":
        is_possible = values.isin([0, 1])
    else:
        is_possible = values.between(
            -float("inf") if outcome.low is None else outcome.low,
            float("inf") if outcome.high is None else outcome.high,
        )
    if plan.model == "ordinal":
        is_possible &= values % 1 == 0
    if plan.model in ("count", "time"):
        is_possible &= values >= 0
    if not is_possible.all():
        raise Uncomputable(
            f"{outcome.column} has the value {values[~is_possible].iloc[0]:g}, which this version"
            " of the study does not allow"
        )

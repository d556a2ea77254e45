"""Picks each hypothesis's rows, tests it, and reports the results. The same for every study."""

import itertools
import math
import operator
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from analysis_loading import Tables, simulation_notices
from analysis_models import Floats, Untestable, adjusters_of, covariance_of, fit_model
from scipy import stats
from statsmodels.stats.multitest import multipletests

RESULTS = "analysis-results-python.csv"
UNITS = {"trials": "task", "judgements": "stimulus", "attempts": "question"}
COMPARISONS = {"above": operator.gt, "at_least": operator.ge, "below": operator.lt, "at_most": operator.le}
COLUMNS = [
    *("hypothesis", "outcome", "model", "people", "rows", "difference", "difference_low", "difference_high"),
    *("standard_error", "statistic", "df_of_effect", "df", "p", "p_holm", "supported", "reason", "notes"),
]

Result = dict[str, Any]
# For each factor, its sides. A side is a level, or a list of levels that are pooled.
Compared = Mapping[str, Sequence[str | Sequence[str]]]


class Condition(NamedTuple):
    column: str
    test: str
    values: list[Any]


def where(column: str, test: str, values: Any) -> Condition:
    """`test` is "is", "not", "above", "at_least", "below" or "at_most". A missing value passes none."""
    return Condition(column, test, _as_list(values))


def test_hypothesis(
    name: str,
    tables: Tables,
    *,
    table: str,
    outcome: str,
    model: str,
    compare: Compared,
    counts: Sequence[str] = (),
    kind: str | None = None,
    limits: Sequence[float | None] = (None, None),
    average_over: Mapping[str, Sequence[str]] | None = None,
    left_out: Sequence[Sequence[str]] = (),
    baselines: Sequence[str] = (),
    covariates: Sequence[str] = (),
    only: Sequence[Condition] = (),
    sampled: str | None = None,
    direction: str | None = None,
    equivalence: Sequence[float] | None = None,
    mark: str | None = None,
) -> Result:
    """One row of the results. It has a `reason` in place of numbers if the data allows no test.

    model         linear, binary, ordinal, count or time
    compare       A factor's sides: the first less the second, or an F test of more. Two factors interact.
    counts        Where the outcome is a choice: the answers that count as 1
    kind          continuous, binary, ordinal, count or time, if the outcome is not of the model's kind
    limits        The lowest and highest value that the outcome can have
    average_over  The other factors, whose combinations of levels weigh equally, except those `left_out`
    baselines     Columns of which each value has its own baseline
    covariates    Columns to adjust for. Here and in `only`, "participants:age" is one of another table.
    only          Conditions that a row must meet, each made by where()
    sampled       The column of the tasks or stimuli, if they are clusters beside the people
    direction     "higher" or "lower", of the first side, for a one-sided test
    equivalence   The two bounds of a test of equivalence
    mark          What a reader must know of the hypothesis, such as that it was added late
    """
    notes = [mark] if mark else []
    result: Result = {"hypothesis": name, "outcome": outcome, "model": model}
    kind = kind or ("continuous" if model == "linear" else model)
    low, high = (0, 1) if kind == "binary" else limits
    ends = (-math.inf if low is None else low, math.inf if high is None else high)
    others = average_over or {}
    strata = [levels for levels in itertools.product(*others.values()) if list(levels) not in left_out]
    groups, contrasts = _contrasts(compare)
    try:
        data = _analysed(tables, table)
        if "block" in baselines and ("block" not in data or data["block"].isna().any()):
            baselines = [column for column in baselines if column != "block"]
            notes.append("No baseline for each block: the data does not record it.")
        needed = [outcome, *compare, *others, *baselines, *covariates, *([sampled] if sampled else [])]
        data = _complete_rows(tables, table, data, needed, only)
        values = data[outcome].isin(counts).astype(float) if counts else _numbers(data[outcome])
        _require_possible(values, model, ends)
        rows = _in_cells(data, list(compare), groups, list(others), strata, notes)
        unit = sampled or UNITS.get(table)
        rows = rows.assign(value=values, unit=data.get(unit, ""))
        _require_enough(rows, sampled)
        terms = data.loc[rows.index, [*baselines, *covariates]]
        if model == "time" and _has_level_of_zeros(rows, terms, baselines):
            model = "count"
            notes.append(
                "A whole condition, task, block or level of a covariate has only zeros,"
                " so the variance is quasi-Poisson."
            )

        cell = rows["cell"].to_numpy()
        adjusters = adjusters_of(terms, list(baselines), cell, notes)
        fit = fit_model(model, rows["value"].to_numpy(), cell, (cell.max() + 1) // len(groups), adjusters)
        covariance, eta, df = covariance_of(contrasts, fit, rows, kind, bool(sampled))
        if kind in ("count", "time") or model in ("count", "time"):
            ends = (max(ends[0], 0), ends[1])
        means = fit.means
        for end in ends:
            means = np.where(np.abs(means - end) < 1e-6 * rows["value"].std(ddof=0), end, means)
        if len(contrasts) > 1:
            result |= _f_test(contrasts @ means, covariance, eta, df)
        else:
            widest = (ends[1] - ends[0]) * contrasts.clip(min=0).sum()
            error = math.sqrt(covariance[0, 0])
            result |= _t_test(contrasts[0] @ means, error, df, widest, direction, equivalence)
        result |= {"people": rows["person"].nunique(), "rows": len(rows)}
    except Untestable as reason:
        result["reason"] = str(reason)
    except np.linalg.LinAlgError:
        result["reason"] = "there are too few people for a model with this many terms"
    return result | {"notes": " ".join(notes)}


def untestable(name: str, reason: str) -> Result:
    """A hypothesis that has no test. It still counts in Holm's correction."""
    return {"hypothesis": name, "reason": reason, "notes": ""}


def report(
    tests: Sequence[Result],
    tables: Tables,
    folder: Path,
    alpha: float,
    correction: str,
    notes: Sequence[str] = (),
) -> pd.DataFrame:
    """Print the results and write them as a CSV file. `correction` is "holm" or "none"."""
    results = pd.DataFrame(tests, columns=COLUMNS).astype({"p": float, "people": "Int64", "rows": "Int64"})
    is_tested = results["p"].notna()
    results["p_holm"] = pd.Series(multipletests(results["p"].fillna(1), method="holm")[1]).where(is_tested)
    decisive = results[{"holm": "p_holm", "none": "p"}[correction]]
    results["supported"] = (decisive < alpha).astype("Int64").where(is_tested)

    shown = results.drop(columns=["standard_error", "reason", "notes"])
    print(f"\n{shown.to_string(index=False, na_rep='', float_format='{:.4g}'.format)}\n")
    for test in tests:
        if "reason" in test:
            print(f"{test['hypothesis']} cannot be computed: {test['reason']}.")
        if test["notes"]:
            print(f"{test['hypothesis']}: {test['notes']}")
    notices = simulation_notices(tables)
    results["data"] = " ".join(notices)
    results.to_csv(folder / RESULTS, index=False, encoding="utf-8-sig")
    print(*notes, *notices, f"The results are in {folder / RESULTS}.", sep="\n")
    return results


def _as_list(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]


def _contrasts(compare: Compared) -> tuple[list[tuple[str, ...]], Floats]:
    """The combinations of the compared levels, and a row of their weights for each difference."""
    levels, contrasts = [], np.ones((1, 1))
    for given in compare.values():
        sides = [_as_list(side) for side in given]
        levels.append([level for side in sides for level in side])
        shares = np.array([[(level in side) / len(side) for level in levels[-1]] for side in sides])
        contrasts = np.kron(contrasts, shares[0] - shares[1:]).astype(float)
    return list(itertools.product(*levels)), contrasts


def _analysed(tables: Tables, table: str) -> pd.DataFrame:
    """The finished rows of the included people."""
    if table not in tables or "participants" not in tables:
        raise Untestable(f"it needs participants.csv and {table}.csv")
    people, data = tables["participants"], tables[table]
    included = people.loc[people["included"].fillna(False) & people["condition"].notna(), "participant"]
    data = data[data["participant"].isin(included)]
    if table in ("trials", "judgements"):
        data = data[data["finished"].fillna(True)]
    if data.empty:
        raise Untestable(f"{table}.csv has no finished row of an included participant")
    return data


def _column(tables: Tables, table: str, data: pd.DataFrame, name: str) -> pd.Series:
    """A column of the rows or of their participants."""
    column = name.removeprefix("participants:")
    source = table if column == name else "participants"
    if column not in tables[source]:
        raise Untestable(
            f"{source}.csv has no column {column} (an export for sharing has no private columns)"
        )
    if source == table:
        return data[column]
    return tables[source].set_index("participant")[column].loc[data["participant"]].set_axis(data.index)


def _numbers(values: pd.Series) -> pd.Series:
    """Yes and no become 1 and 0. An item that was text in an earlier version is loaded as text."""
    numbers = pd.to_numeric(values.astype(object), errors="coerce").astype(float)
    return numbers.where(numbers.abs() <= 1e50)


def _complete_rows(
    tables: Tables, table: str, data: pd.DataFrame, needed: list[str], only: Sequence[Condition]
) -> pd.DataFrame:
    """The rows that meet the conditions and have all the needed columns."""
    columns = data.filter(["participant", UNITS.get(table)])
    for name in needed:
        values = _column(tables, table, data, name)
        columns[name] = values if isinstance(values.dtype, pd.CategoricalDtype) else _numbers(values)
    is_kept = columns.notna().all(axis=1)
    for name, test, wanted in only:
        values = _column(tables, table, data, name)
        if not isinstance(wanted[0], str):
            values = _numbers(values)
        if test in ("is", "not"):
            is_kept &= values.notna() & (values.isin(wanted) == (test == "is"))
        else:
            is_kept &= COMPARISONS[test](values, wanted[0])
    if not is_kept.any():
        raise Untestable("no row that it is about has all the values that it needs")
    return columns[is_kept]


def _require_possible(values: pd.Series, model: str, ends: tuple[float, float]) -> None:
    is_possible = values.between(*ends)
    if model in ("binary", "ordinal"):
        is_possible &= values % 1 == 0
    if model in ("count", "time"):
        is_possible &= values >= 0
    if not is_possible.all():
        raise Untestable(f"the outcome has the value {values[~is_possible].iloc[0]:g}, which is not allowed")


def _in_cells(
    data: pd.DataFrame,
    compared: list[str],
    groups: list[tuple[str, ...]],
    others: list[str],
    strata: list[tuple[str, ...]],
    notes: list[str],
) -> pd.DataFrame:
    """The person, group and cell of each row that is in one. Cells are numbered from 0, group by group."""

    def places(factors: list[str], wanted: list[tuple[str, ...]]) -> list[int | None]:
        place = {levels: index for index, levels in enumerate(wanted)}
        return [place.get(tuple(levels)) for levels in data[factors].to_numpy()]

    rows = pd.DataFrame({"group": places(compared, groups), "stratum": places(others, strata)}, data.index)
    rows = rows.dropna().astype(int)
    if rows.empty:
        raise Untestable("nobody in the compared conditions has a value")
    filled, stratum = np.unique(rows["stratum"], return_inverse=True)
    for index in sorted(set(range(len(strata))) - set(filled)):
        notes.append(f"Nobody has a value with {' & '.join(strata[index])}, so that condition is left out.")
    rows = rows.assign(person=data["participant"], cell=rows["group"] * len(filled) + stratum)
    people = rows.groupby("cell")["person"].nunique().reindex(range(len(groups) * len(filled)), fill_value=0)
    for levels, counts in zip(groups, people.to_numpy().reshape(len(groups), -1), strict=True):
        if counts.min() == 0:
            empty = levels + strata[filled[counts.argmin()]]
            raise Untestable(f"nobody has a value with {' & '.join(empty)}")
        if counts.max() < 2:
            raise Untestable(f"only one person in a condition has a value with {' & '.join(levels)}")
    return rows


def _require_enough(rows: pd.DataFrame, sampled: str | None) -> None:
    if sampled and rows.groupby("cell")["unit"].nunique().min() < 2:
        raise Untestable(f"a condition has only one {sampled}, which is too few for a sample")
    if rows["value"].nunique() == 1:
        raise Untestable(f"the outcome is always {rows['value'].iloc[0]:g}")


def _has_level_of_zeros(rows: pd.DataFrame, terms: pd.DataFrame, baselines: Sequence[str]) -> bool:
    """Whether some rows to which the model can give a mean of their own are all 0."""
    levels = [rows["cell"], rows["unit"]]
    for name, term in terms.items():
        if name in baselines or not pd.api.types.is_float_dtype(term) or term.nunique() == 2:
            levels.append(term)
    return any((rows["value"].groupby(level, observed=True).max() == 0).any() for level in levels)


def _t_test(
    difference: float,
    error: float,
    df: float,
    widest: float,
    direction: str | None,
    bounds: Sequence[float] | None,
) -> Result:
    """The interval is two-sided and 95%, and no wider than the outcome's range allows."""
    t = difference / error
    if bounds:
        p = max(
            stats.t.sf((difference - bounds[0]) / error, df),
            stats.t.cdf((difference - bounds[1]) / error, df),
        )
    else:
        p = {"higher": stats.t.sf(t, df), "lower": stats.t.cdf(t, df), None: 2 * stats.t.sf(abs(t), df)}[
            direction
        ]
    interval = difference + np.array([-1, 1]) * stats.t.ppf(0.975, df) * error
    low, high = interval.clip(-widest, widest) if abs(difference) <= widest else interval
    estimate = {"difference": difference, "difference_low": low, "difference_high": high}
    return estimate | {"standard_error": error, "statistic": t, "df_of_effect": 1, "df": df, "p": p}


def _f_test(differences: Floats, covariance: Floats, eta: float, df: float) -> Result:
    size = len(differences)
    if eta <= size - 1:
        raise Untestable("there are too few people or tasks to test this many differences together")
    f = differences @ np.linalg.solve(covariance, differences) * (eta - size + 1) / (eta * size)
    return {"statistic": f, "df_of_effect": size, "df": df, "p": stats.f.sf(f, size, df)}

"""Models of single trials that allow for their nesting in people: generalised estimating equations."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.genmod import families
from statsmodels.genmod.generalized_estimating_equations import GEE
from statsmodels.genmod.generalized_linear_model import GLM

from app.analysis.results import Numbers, Undefined
from app.analysis.statistics.estimates import CONSTANT, need_enough, with_interval

# With fewer, a sandwich estimate of the variance finds too many effects.
FEWEST_PEOPLE = 20
# On the scale of log odds. A larger estimate is on its way to infinity.
_RUNAWAY = 12
LevelsByFactor = Mapping[str, Sequence[str]]


def main_effects(
    trials: pd.DataFrame, measure: str, levels: LevelsByFactor, binary: bool
) -> dict[str, Numbers]:
    """Each factor's test, given the others and the task; and each level against the factor's first."""
    fit, terms = _fit(trials, measure, levels, binary, interactions=False)
    found = {}
    for term, columns in terms.items():
        found[term] = _wald(fit, columns)
        for column in columns:
            size, ends = fit.params[column], fit.conf_int().loc[column].to_numpy()
            effect = (
                with_interval("odds_ratio", np.exp(size), np.exp(ends))
                if binary
                else with_interval("difference", size, ends)
            )
            found[column] = effect | {"p": fit.pvalues[column]}
            if len(columns) == 1:
                found[term] |= found.pop(column)
    return found


def interactions(
    trials: pd.DataFrame, measure: str, levels: LevelsByFactor, binary: bool
) -> dict[str, Numbers]:
    fit, terms = _fit(trials, measure, levels, binary, interactions=True)
    return {term: _wald(fit, columns) for term, columns in terms.items() if term not in levels}


def _wald(fit: Any, columns: list[str]) -> Numbers:
    test = fit.wald_test(np.eye(len(fit.params))[fit.params.index.isin(columns)], scalar=True)
    return {
        "n": fit.nobs,
        "people": fit.model.num_group,
        "chi2": test.statistic,
        "df": len(columns),
        "p": test.pvalue,
    }


def _fit(
    trials: pd.DataFrame, measure: str, levels: LevelsByFactor, binary: bool, interactions: bool
) -> tuple[Any, dict[str, list[str]]]:
    trials = trials.dropna(subset=measure)
    need_enough(trials.index.nunique(), fewest=FEWEST_PEOPLE)
    if binary:
        # A task that everyone gets right, or wrong, says nothing about the odds between levels.
        trials = trials[trials.groupby("task")[measure].transform("nunique").to_numpy() > 1]
    if trials[measure].nunique() < 2:
        raise Undefined(f"{CONSTANT} within every task")
    need_enough(trials.index.nunique(), fewest=FEWEST_PEOPLE)
    terms = _terms(trials, levels, interactions)
    tasks = pd.get_dummies(trials["task"], prefix="task", prefix_sep=" ", dtype=float)
    design = pd.concat([tasks, *terms.values()], axis=1).reset_index(drop=True)
    if np.linalg.matrix_rank(design) < design.shape[1]:
        raise Undefined("with the empty cells, the terms cannot be told apart")
    values, family = trials[measure].to_numpy(), families.Binomial() if binary else families.Gaussian()
    # With independence as the working correlation, the plain model already has the estimates.
    start = GLM(values, design, family).fit()
    if binary and start.params.abs().max() > _RUNAWAY:
        raise Undefined("a group has the same outcome throughout, so its odds have no estimate")
    people = pd.factorize(trials.index)[0]
    fit = GEE(values, design, people, family=family).fit(
        start_params=start.params.to_numpy(), cov_type="bias_reduced"
    )
    return fit, {term: list(columns) for term, columns in terms.items()}


def _terms(trials: pd.DataFrame, levels: LevelsByFactor, interactions: bool) -> dict[str, pd.DataFrame]:
    terms = {}
    for name, order in levels.items():
        seen = [level for level in order if (trials[name] == level).any()]
        if columns := {f"{name}: {at} vs {seen[0]}": trials[name].eq(at).astype(float) for at in seen[1:]}:
            terms[name] = pd.DataFrame(columns)
    need_enough(len(terms), "factors that vary" if interactions else "factor that varies", 1 + interactions)
    for (one, a), (other, b) in itertools.combinations(list(terms.items()), 2) if interactions else ():
        terms[f"{one}:{other}"] = pd.DataFrame({f"{x} by {y}": a[x] * b[y] for x in a for y in b})
    return terms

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
_LARGEST_ESTIMATE = 12
LevelsByFactor = Mapping[str, Sequence[str]]
# The columns that each term has in the design matrix.
_Terms = dict[str, pd.DataFrame]


def main_effects(
    trials: pd.DataFrame, measure: str, levels: LevelsByFactor, binary: bool
) -> dict[str, Numbers]:
    """Each factor's test, given the others and the task; and each level against the factor's first."""
    trials = _informative(trials, measure, binary)
    terms = _factor_terms(trials, levels)
    need_enough(len(terms), "factor that varies", fewest=1)
    fit = _fit(trials, measure, terms, binary)
    results = {}
    for factor, term in terms.items():
        columns = list(term)
        results[factor] = _wald_test(fit, columns)
        if len(columns) == 1:
            # With two levels, the one contrast is the factor's own effect.
            results[factor] |= _contrast(fit, columns[0], binary)
        else:
            results |= {column: _contrast(fit, column, binary) for column in columns}
    return results


def interactions(
    trials: pd.DataFrame, measure: str, levels: LevelsByFactor, binary: bool
) -> dict[str, Numbers]:
    """The test of each pair of factors for an interaction."""
    trials = _informative(trials, measure, binary)
    factor_terms = _factor_terms(trials, levels)
    need_enough(len(factor_terms), "factors that vary", fewest=2)
    interaction_terms = _interaction_terms(factor_terms)
    fit = _fit(trials, measure, factor_terms | interaction_terms, binary)
    return {name: _wald_test(fit, list(term)) for name, term in interaction_terms.items()}


def _informative(trials: pd.DataFrame, measure: str, binary: bool) -> pd.DataFrame:
    """The trials that say something about the measure. Raises Undefined if they are too few."""
    trials = trials.dropna(subset=measure)
    need_enough(trials.index.nunique(), fewest=FEWEST_PEOPLE)
    if binary:
        # A task that everyone gets right, or wrong, says nothing about the odds between levels.
        trials = trials[trials.groupby("task")[measure].transform("nunique").to_numpy() > 1]
    if trials[measure].nunique() < 2:
        raise Undefined(f"{CONSTANT} within every task")
    need_enough(trials.index.nunique(), fewest=FEWEST_PEOPLE)
    return trials


def _factor_terms(trials: pd.DataFrame, levels: LevelsByFactor) -> _Terms:
    """For each factor that varies, a column for every level but the first."""
    terms = {}
    for factor, factor_levels in levels.items():
        seen = [level for level in factor_levels if (trials[factor] == level).any()]
        if len(seen) > 1:
            first, *later = seen
            columns = {f"{factor}: {level} vs {first}": trials[factor] == level for level in later}
            terms[factor] = pd.DataFrame(columns).astype(float)
    return terms


def _interaction_terms(factor_terms: _Terms) -> _Terms:
    terms = {}
    for one, other in itertools.combinations(factor_terms, 2):
        left, right = factor_terms[one], factor_terms[other]
        columns = {f"{x} by {y}": left[x] * right[y] for x, y in itertools.product(left, right)}
        terms[f"{one}:{other}"] = pd.DataFrame(columns)
    return terms


def _fit(trials: pd.DataFrame, measure: str, terms: _Terms, binary: bool) -> Any:
    """Fit a model of these terms, in which each task has its own baseline."""
    tasks = pd.get_dummies(trials["task"], prefix="task", prefix_sep=" ", dtype=float)
    design = pd.concat([tasks, *terms.values()], axis=1).reset_index(drop=True)
    if np.linalg.matrix_rank(design) < design.shape[1]:
        raise Undefined("with the empty cells, the terms cannot be told apart")
    values = trials[measure].to_numpy()
    family = families.Binomial() if binary else families.Gaussian()
    # With independence as the working correlation, the plain model already has the estimates.
    plain = GLM(values, design, family).fit()
    if binary and plain.params.abs().max() > _LARGEST_ESTIMATE:
        raise Undefined("a group has the same outcome throughout, so its odds have no estimate")
    people, _ = pd.factorize(trials.index)
    model = GEE(values, design, people, family=family)
    return model.fit(start_params=plain.params.to_numpy(), cov_type="bias_reduced")


def _wald_test(fit: Any, columns: list[str]) -> Numbers:
    """The test of whether the estimates of these columns are all 0."""
    restrictions = np.eye(len(fit.params))[fit.params.index.isin(columns)]
    test = fit.wald_test(restrictions, scalar=True)
    return {
        "n": fit.nobs,
        "people": fit.model.num_group,
        "chi2": test.statistic,
        "df": len(columns),
        "p": test.pvalue,
    }


def _contrast(fit: Any, column: str, binary: bool) -> Numbers:
    """How one level differs from its factor's first."""
    estimate = fit.params[column]
    interval = fit.conf_int().loc[column].to_numpy()
    if binary:
        effect = with_interval("odds_ratio", np.exp(estimate), np.exp(interval))
    else:
        effect = with_interval("difference", estimate, interval)
    return effect | {"p": fit.pvalues[column]}

"""Tests of a within-participant factor. Each takes a row per person and a column per level."""

import itertools
import math
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.multivariate import test_mvmean as hotelling
from statsmodels.stats.weightstats import DescrStatsW

from app.analysis.results import Numbers, Undefined
from app.analysis.statistics.between import MOST_GROUPS_TO_PAIR, PairResults, f_test
from app.analysis.statistics.estimates import (
    EXACT_BELOW,
    FEWEST,
    Values,
    need_enough,
    superiority,
    varies,
    with_interval,
)

# Rounding a difference keeps ties and zeros, which the subtraction could break.
_DIGITS_OF_CHANGES = 9
_COMPLETE = "participants with a value under every level"


def repeated_measures(means: pd.DataFrame) -> Numbers:
    """The repeated-measures ANOVA in its multivariate form, which needs no sphericity.

    For two levels it is the paired t test.
    """
    return _test_of_changes(np.diff(_complete_rows(means)))


def interaction(values: pd.DataFrame, sizes: Mapping[str, int], factors: Collection[str]) -> Numbers:
    """The repeated-measures test of some factors' interaction, over the levels of any others.

    `values` has a column for each combination of levels, in which the last factor of `sizes` changes fastest.
    """
    if any(sizes[factor] < 2 for factor in factors):
        raise Undefined("it has values under only one level")
    changes = values.dropna().to_numpy().reshape(-1, *sizes.values())
    for axis, factor in enumerate(sizes, 1):
        changes = np.diff(changes, axis=axis) if factor in factors else changes.mean(axis, keepdims=True)
    degrees = math.prod(changes.shape[1:])
    need_enough(len(changes), _COMPLETE, max(FEWEST, degrees + 2))
    return _test_of_changes(changes.reshape(-1, degrees))


def _test_of_changes(changes: Values) -> Numbers:
    """Hotelling's test of whether the mean of every column is 0."""
    changes = changes.round(12)
    if np.linalg.matrix_rank(changes - changes[0]) < changes.shape[1]:
        raise Undefined("everyone changes alike between two levels")
    if changes.shape[1] == 1:
        t, p, df = DescrStatsW(changes[:, 0]).ttest_mean()
        return {"n": len(changes), **f_test(t**2, 1, df, p)}
    test = hotelling(changes, np.zeros(changes.shape[1]))
    df1, df2 = test.df
    return {"n": len(changes), **f_test(test.statistic, df1, df2, test.pvalue)}


def ranks(means: pd.DataFrame) -> Numbers:
    """Wilcoxon's signed ranks for two levels, and Friedman's test with Kendall's W for more."""
    rows = _complete_rows(means)
    people, levels = rows.shape
    if levels == 2:
        return {"n": people, **_signed_ranks(rows[:, 1] - rows[:, 0])}
    test = stats.friedmanchisquare(*rows.T)
    df = levels - 1
    kendalls_w = test.statistic / people / df
    return {"n": people, "chi2": test.statistic, "df": df, "p": test.pvalue, "kendalls_w": kendalls_w}


def paired_t(means: pd.DataFrame) -> PairResults:
    """The paired t test of each pair of levels."""
    return {pair: _t_test(changes) for pair, changes in _changes_by_pair(means).items() if varies(changes)}


def wilcoxon(means: pd.DataFrame) -> PairResults:
    """Wilcoxon's signed-rank test of each pair of levels."""
    by_pair = _changes_by_pair(means)
    return {pair: _signed_ranks(changes) for pair, changes in by_pair.items() if changes.any()}


def _complete_rows(means: pd.DataFrame) -> Values:
    """The rows that have a value under every level. Raises Undefined if they give nothing to compare."""
    rows: Values = means.dropna().to_numpy()
    need_enough(len(rows), _COMPLETE, max(FEWEST, means.shape[1] + 1))
    if not np.ptp(rows, axis=1).any():
        raise Undefined("nobody's value differs between the levels")
    return rows


def _changes_by_pair(means: pd.DataFrame) -> dict[tuple[str, str], Values]:
    """Each person's value under a later level less that under an earlier one."""
    if means.shape[1] > MOST_GROUPS_TO_PAIR:
        raise Undefined(f"pairs are compared among at most {MOST_GROUPS_TO_PAIR} levels")
    by_level = dict(zip(means, _complete_rows(means).T, strict=True))
    return {
        (later, earlier): (by_level[later] - by_level[earlier]).round(_DIGITS_OF_CHANGES)
        for earlier, later in itertools.combinations(by_level, 2)
    }


def _t_test(changes: Values) -> Numbers:
    sample = DescrStatsW(changes)
    difference = with_interval("difference", changes.mean(), sample.tconfint_mean())
    _, p, _ = sample.ttest_mean()
    return difference | {"p": p, "dz": changes.mean() / changes.std(ddof=1)}


def _signed_ranks(changes: Values) -> Numbers:
    """Wilcoxon's test. `superiority` is the share of people whose value rose; no change counts as half."""
    changes = changes.round(_DIGITS_OF_CHANGES)
    has_zeros = not changes.all()
    has_ties = len(np.unique(abs(changes))) < len(changes)
    is_exact = not has_zeros and not has_ties and len(changes) < EXACT_BELOW
    test = stats.wilcoxon(changes, correction=True, method="exact" if is_exact else "asymptotic")
    rose = (np.sign(changes) + 1) / 2
    numbers = {"W": test.statistic, "p": test.pvalue, "superiority": rose.mean()}
    if varies(rose):
        numbers |= superiority(rose.mean(), stats.sem(rose))
    return numbers

"""Tests of a within-participant factor. Each takes a row per person and a column per level."""

import itertools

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
    with_interval,
)


def _complete(means: pd.DataFrame) -> Values:
    rows: Values = means.dropna().to_numpy()
    need_enough(len(rows), "participants with a value under every level", max(FEWEST, means.shape[1] + 1))
    if not np.ptp(rows, axis=1).any():
        raise Undefined("nobody's value differs between the levels")
    return rows


def repeated_measures(means: pd.DataFrame) -> Numbers:
    """The multivariate form, which needs no sphericity. For two levels it is the paired t test."""
    rows = _complete(means)
    changes = np.diff(rows).round(12)
    if np.linalg.matrix_rank(changes - changes[0]) < changes.shape[1]:
        raise Undefined("everyone changes alike between two levels")
    if changes.shape[1] == 1:
        t, p, df = DescrStatsW(changes[:, 0]).ttest_mean()
        return {"n": len(rows), **f_test(t**2, 1, df, p)}
    found = hotelling(changes, np.zeros(changes.shape[1]))
    return {"n": len(rows), **f_test(found.statistic, found.df[0], found.df[1], found.pvalue)}


def ranks(means: pd.DataFrame) -> Numbers:
    """Wilcoxon's signed ranks for two levels, and Friedman's test with Kendall's W for more."""
    rows = _complete(means)
    if rows.shape[1] == 2:
        return {"n": len(rows), **_signed_ranks(rows[:, 1] - rows[:, 0])}
    found, df = stats.friedmanchisquare(*rows.T), rows.shape[1] - 1
    concordance = found.statistic / len(rows) / df
    return {"n": len(rows), "chi2": found.statistic, "df": df, "p": found.pvalue, "kendalls_w": concordance}


def paired_t(means: pd.DataFrame) -> PairResults:
    def compare(change: Values) -> Numbers:
        one = DescrStatsW(change)
        found = with_interval("difference", change.mean(), one.tconfint_mean())
        return found | {"p": one.ttest_mean()[1], "dz": change.mean() / change.std(ddof=1)}

    return {pair: compare(change) for pair, change in _changes(means).items() if np.ptp(change)}


def wilcoxon(means: pd.DataFrame) -> PairResults:
    return {pair: _signed_ranks(change) for pair, change in _changes(means).items() if change.any()}


def _changes(means: pd.DataFrame) -> dict[tuple[str, str], Values]:
    if means.shape[1] > MOST_GROUPS_TO_PAIR:
        raise Undefined(f"pairs are compared among at most {MOST_GROUPS_TO_PAIR} levels")
    columns = dict(zip(means, _complete(means).T, strict=True))
    return {(b, a): (columns[b] - columns[a]).round(9) for a, b in itertools.combinations(columns, 2)}


def _signed_ranks(change: Values) -> Numbers:
    """`superiority` is the share of people who score higher under the later level; a tie is half."""
    change = change.round(9)
    untied = change.all() and len(np.unique(abs(change))) == len(change)
    exact = untied and len(change) < EXACT_BELOW
    found = stats.wilcoxon(change, correction=True, method="exact" if exact else "asymptotic")
    higher = (np.sign(change) + 1) / 2
    numbers = {"W": found.statistic, "p": found.pvalue, "superiority": higher.mean()}
    if np.ptp(higher):
        numbers |= superiority(higher.mean(), stats.sem(higher))
    return numbers

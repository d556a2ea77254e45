"""Tests between groups of different people."""

import itertools
from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.meta_analysis import effectsize_smd
from statsmodels.stats.multicomp import pairwise_tukeyhsd
from statsmodels.stats.nonparametric import rank_compare_2indep
from statsmodels.stats.oneway import confint_noncentrality
from statsmodels.stats.weightstats import CompareMeans

from app.analysis.results import Numbers, Undefined
from app.analysis.statistics.estimates import (
    CONSTANT,
    EXACT_BELOW,
    Values,
    need_enough,
    superiority,
    with_interval,
)

Groups = Mapping[str, Values]
PairResults = dict[tuple[str, str], Numbers]
MOST_GROUPS_TO_PAIR = 16
_NO_SPREAD = "the measure is constant within every group"
# SciPy's search for the noncentrality stops here.
_LARGEST_NONCENTRALITY = 1e4


def f_test(f: float, df1: float, df2: float, p: float) -> Numbers:
    return {"F": f, "df1": df1, "df2": df2, "p": p, **_eta_squared(f, df1, df2)}


def _eta_squared(f: float, df1: float, df2: float) -> Numbers:
    """Partial, where the model has other terms. The interval inverts the noncentral F."""
    share, ends = f * df1 / (f * df1 + df2), confint_noncentrality(f, (df1, df2))
    if not ends[1] < _LARGEST_NONCENTRALITY:
        return {"eta2": share}
    return with_interval("eta2", share, ends / (ends + df1 + df2 + 1))


def _comparable(groups: Groups) -> dict[str, Values]:
    filled = {name: values for name, values in groups.items() if len(values)}
    need_enough(sum(len(values) > 1 for values in filled.values()), "groups of two or more", 2)
    if not np.ptp(np.concatenate(list(filled.values()))):
        raise Undefined(CONSTANT)
    return filled


def anova(groups: Groups) -> Numbers:
    samples = list(_comparable(groups).values())
    if not any(map(np.ptp, samples)):
        raise Undefined(_NO_SPREAD)
    found, count = stats.f_oneway(*samples), sum(map(len, samples))
    # Equal means can come out a rounding error below zero, where the p is undefined.
    f, p = (found.statistic, found.pvalue) if found.statistic > 0 else (0, 1)
    return {"n": count, **f_test(f, len(samples) - 1, count - len(samples), p)}


def kruskal(groups: Groups) -> Numbers:
    """The effect size is eta squared of the ranks, which is also known as epsilon squared."""
    samples = list(_comparable(groups).values())
    found, count, df = stats.kruskal(*samples), sum(map(len, samples)), len(samples) - 1
    h, p = (found.statistic, found.pvalue) if found.statistic > 0 else (0, 1)
    share, rest = h / (count - 1), count - len(samples)
    size = (
        _eta_squared(share / (1 - share) * rest / df, df, rest) if any(map(np.ptp, samples)) else {"eta2": 1}
    )
    return {"n": count, "H": h, "df": df, "p": p, **size}


def _pairs(groups: Groups) -> tuple[dict[str, Values], list[tuple[str, str]]]:
    filled = {name: values for name, values in _comparable(groups).items() if len(values) > 1}
    if len(filled) > MOST_GROUPS_TO_PAIR:
        raise Undefined(f"pairs are compared among at most {MOST_GROUPS_TO_PAIR} groups")
    return filled, [(later, first) for first, later in itertools.combinations(filled, 2)]


def tukey(groups: Groups) -> PairResults:
    """Tukey-Kramer where the sizes differ. For two groups it is Student's t test, which is far quicker."""
    filled, pairs = _pairs(groups)
    samples = list(filled.values())
    if not any(map(np.ptp, samples)):
        raise Undefined(_NO_SPREAD)
    if len(samples) == 2:
        two = CompareMeans.from_data(*samples[::-1])
        tests = [(two.ttest_ind()[1], two.tconfint_diff())]
    else:
        found = pairwise_tukeyhsd(
            np.concatenate(samples), np.repeat(range(len(samples)), list(map(len, samples)))
        )
        tests = list(zip(found.pvalues, found.confint, strict=True))
    return {
        (a, b): with_interval("difference", filled[a].mean() - filled[b].mean(), ends)
        | {"p": p, **_hedges(filled[a], filled[b])}
        for (a, b), (p, ends) in zip(pairs, tests, strict=True)
    }


def _hedges(a: Values, b: Values) -> Numbers:
    if not (np.ptp(a) or np.ptp(b)):
        return {}
    g, variance = effectsize_smd(a.mean(), a.std(ddof=1), len(a), b.mean(), b.std(ddof=1), len(b))
    return with_interval("g", g, stats.norm.interval(0.95, g, np.sqrt(variance)))


def mann_whitney(groups: Groups) -> PairResults:
    """`superiority` is the chance that one of the first group outscores one of the second; a tie is half."""
    filled, pairs = _pairs(groups)

    def compare(a: Values, b: Values) -> Numbers:
        untied = len(np.union1d(a, b)) == len(a) + len(b)
        exact = untied and max(len(a), len(b)) < EXACT_BELOW
        found = stats.mannwhitneyu(a, b, use_continuity=True, method="exact" if exact else "asymptotic")
        numbers = {"U": found.statistic, "p": found.pvalue, "superiority": found.statistic / len(a) / len(b)}
        if 0 < numbers["superiority"] < 1 and (np.ptp(a) or np.ptp(b)):
            error = np.sqrt(rank_compare_2indep(a, b).var_prob)
            numbers |= superiority(numbers["superiority"], error)
        return numbers

    return {
        (a, b): compare(filled[a], filled[b]) for a, b in pairs if np.ptp(np.append(filled[a], filled[b]))
    }


def factorial(values: pd.Series, levels: pd.DataFrame) -> dict[str, Numbers]:
    """Type II sums of squares. With an empty cell, the model has main effects only."""
    levels = levels[values.notna()]
    levels = levels.loc[:, levels.nunique() > 1]
    _comparable({str(cell): part.to_numpy() for cell, part in _by_cell(values.dropna(), levels)})
    # A factor's name could be a keyword in a formula.
    names = {f"x{at}": name for at, name in enumerate(levels)}
    frame = levels.set_axis(list(names), axis=1).assign(y=values)
    crossed = len(levels.drop_duplicates()) == levels.nunique().prod()
    model = ols(f"y ~ {(' * ' if crossed else ' + ').join(names)}", frame)
    if np.linalg.matrix_rank(model.exog) < model.exog.shape[1]:
        raise Undefined("with the empty cells, the factors cannot be told apart")
    fit = model.fit()
    if fit.ssr < 1e-12 * fit.centered_tss:
        raise Undefined(_NO_SPREAD)
    return {
        ":".join(names[part] for part in term.split(":")): {"n": fit.nobs}
        | f_test(row["F"], row["df"], fit.df_resid, row["PR(>F)"])
        for term, row in anova_lm(fit, typ=2).drop("Residual").iterrows()
    }


def _by_cell(values: pd.Series, levels: pd.DataFrame) -> list[tuple[object, pd.Series]]:
    return list(values.groupby([levels[name] for name in levels])) if levels.shape[1] else []

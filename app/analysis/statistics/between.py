"""Tests between groups of different people."""

import itertools
from collections.abc import Mapping, Sequence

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
    Interval,
    Values,
    need_enough,
    superiority,
    varies,
    with_interval,
)

Groups = Mapping[str, Values]
# By the names of two groups or levels. A difference is the first's value less the second's.
PairResults = dict[tuple[str, str], Numbers]

MOST_GROUPS_TO_PAIR = 16
_NO_SPREAD = "the measure is constant within every group"
# SciPy's search for the noncentrality stops here.
_LARGEST_NONCENTRALITY = 1e4


def anova(groups: Groups) -> Numbers:
    """The one-way analysis of variance."""
    samples = list(_comparable(groups).values())
    if not any(map(varies, samples)):
        raise Undefined(_NO_SPREAD)
    test = stats.f_oneway(*samples)
    f, p = _at_least_zero(test.statistic, test.pvalue)
    count = sum(map(len, samples))
    return {"n": count, **f_test(f, len(samples) - 1, count - len(samples), p)}


def kruskal(groups: Groups) -> Numbers:
    """The Kruskal-Wallis test. Its effect size is eta squared of the ranks, also known as epsilon squared."""
    samples = list(_comparable(groups).values())
    test = stats.kruskal(*samples)
    h, p = _at_least_zero(test.statistic, test.pvalue)
    count = sum(map(len, samples))
    df_between, df_within = len(samples) - 1, count - len(samples)
    numbers = {"n": count, "H": h, "df": df_between, "p": p}
    if not any(map(varies, samples)):
        return numbers | {"eta2": 1}
    explained = h / (count - 1)
    f_of_ranks = explained / (1 - explained) * df_within / df_between
    return numbers | _eta_squared(f_of_ranks, df_between, df_within)


def factorial(values: pd.Series, levels: pd.DataFrame) -> dict[str, Numbers]:
    """The analysis of variance of several factors, by term, with Type II sums of squares.

    `levels` has a column for each factor. With an empty cell, the model has main effects only.
    """
    levels = levels[values.notna()]
    levels = levels.loc[:, levels.nunique() > 1]
    _comparable(_by_cell(values.dropna(), levels))
    # A factor's name could be a keyword in a formula, and a level named “nan” would count as missing.
    factors = {f"x{number}": name for number, name in enumerate(levels)}
    frame = levels.map("level {}".format).set_axis(list(factors), axis=1).assign(y=values)
    has_every_cell = len(levels.drop_duplicates()) == levels.nunique().prod()
    operator = " * " if has_every_cell else " + "
    model = ols(f"y ~ {operator.join(factors)}", frame)
    if np.linalg.matrix_rank(model.exog) < model.exog.shape[1]:
        raise Undefined("with the empty cells, the factors cannot be told apart")
    fit = model.fit()
    if fit.ssr < 1e-12 * fit.centered_tss:
        raise Undefined(_NO_SPREAD)
    terms = {}
    for formula_term, row in anova_lm(fit, typ=2).drop("Residual").iterrows():
        term = ":".join(factors[name] for name in formula_term.split(":"))
        terms[term] = {"n": fit.nobs, **f_test(row["F"], row["df"], fit.df_resid, row["PR(>F)"])}
    return terms


def tukey(groups: Groups) -> PairResults:
    """Tukey's test of each pair of groups, in Kramer's form where the sizes differ."""
    groups = _pairable(groups)
    samples = list(groups.values())
    if not any(map(varies, samples)):
        raise Undefined(_NO_SPREAD)
    results = {}
    for (one, other), (p, interval) in zip(_pairs(groups), _tukey_tests(samples), strict=True):
        difference = with_interval("difference", groups[one].mean() - groups[other].mean(), interval)
        results[one, other] = {**difference, "p": p, **_hedges_g(groups[one], groups[other])}
    return results


def mann_whitney(groups: Groups) -> PairResults:
    """Mann and Whitney's test of each pair of groups.

    `superiority` is the chance that one of the first group outscores one of the second; a tie is half.
    """
    groups = _pairable(groups)
    return {
        (one, other): _mann_whitney_of_two(groups[one], groups[other])
        for one, other in _pairs(groups)
        if varies(np.append(groups[one], groups[other]))
    }


def f_test(f: float, df1: float, df2: float, p: float) -> Numbers:
    """The numbers of an F test, with its effect size."""
    return {"F": f, "df1": df1, "df2": df2, "p": p, **_eta_squared(f, df1, df2)}


def _eta_squared(f: float, df1: float, df2: float) -> Numbers:
    """Eta squared, which is partial where the model has other terms. Its interval inverts noncentral F."""
    eta_squared = f * df1 / (f * df1 + df2)
    noncentrality = confint_noncentrality(f, (df1, df2))
    if noncentrality[1] < _LARGEST_NONCENTRALITY:
        return with_interval("eta2", eta_squared, noncentrality / (noncentrality + df1 + df2 + 1))
    return {"eta2": eta_squared}


def _at_least_zero(statistic: float, p: float) -> tuple[float, float]:
    """A statistic and its p. Equal groups can give a rounding error below zero, where p is undefined."""
    return (statistic, p) if statistic > 0 else (0, 1)


def _comparable(groups: Groups) -> Groups:
    """The groups that have values. Raises Undefined if they give nothing to compare."""
    filled = {name: values for name, values in groups.items() if len(values)}
    large_enough = [values for values in filled.values() if len(values) > 1]
    need_enough(len(large_enough), "groups of two or more", fewest=2)
    if not varies(np.concatenate(list(filled.values()))):
        raise Undefined(CONSTANT)
    return filled


def _by_cell(values: pd.Series, levels: pd.DataFrame) -> Groups:
    if levels.columns.empty:
        return {}
    cells = values.groupby([levels[name] for name in levels])
    return {str(cell): cell_values.to_numpy() for cell, cell_values in cells}


def _pairable(groups: Groups) -> Groups:
    """The groups that are large enough to compare in pairs."""
    large_enough = {name: values for name, values in _comparable(groups).items() if len(values) > 1}
    if len(large_enough) > MOST_GROUPS_TO_PAIR:
        raise Undefined(f"pairs are compared among at most {MOST_GROUPS_TO_PAIR} groups")
    return large_enough


def _pairs(groups: Groups) -> list[tuple[str, str]]:
    """Each group against each earlier one, which is the order and the direction that statsmodels has."""
    return [(later, earlier) for earlier, later in itertools.combinations(groups, 2)]


def _tukey_tests(samples: Sequence[Values]) -> list[tuple[float, Interval]]:
    """For each of the `_pairs`, its p and the interval of its difference."""
    if len(samples) == 2:
        # For two groups it is Student's t test, which is far quicker.
        earlier, later = samples
        comparison = CompareMeans.from_data(later, earlier)
        _, p, _ = comparison.ttest_ind()
        return [(p, comparison.tconfint_diff())]
    group_of_each_value = np.repeat(range(len(samples)), list(map(len, samples)))
    tests = pairwise_tukeyhsd(np.concatenate(samples), group_of_each_value)
    return list(zip(tests.pvalues, tests.confint, strict=True))


def _hedges_g(one: Values, other: Values) -> Numbers:
    if not (varies(one) or varies(other)):
        return {}
    g, variance = effectsize_smd(
        one.mean(), one.std(ddof=1), len(one), other.mean(), other.std(ddof=1), len(other)
    )
    return with_interval("g", g, stats.norm.interval(0.95, g, np.sqrt(variance)))


def _mann_whitney_of_two(one: Values, other: Values) -> Numbers:
    has_ties = len(np.union1d(one, other)) < len(one) + len(other)
    is_exact = not has_ties and max(len(one), len(other)) < EXACT_BELOW
    test = stats.mannwhitneyu(one, other, use_continuity=True, method="exact" if is_exact else "asymptotic")
    chance = test.statistic / len(one) / len(other)
    numbers = {"U": test.statistic, "p": test.pvalue, "superiority": chance}
    if 0 < chance < 1 and (varies(one) or varies(other)):
        numbers |= superiority(chance, np.sqrt(rank_compare_2indep(one, other).var_prob))
    return numbers

"""Means, shares, correlations and reliability, with their 95% intervals."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special, stats
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

from app.analysis.results import Numbers, Undefined

Values = NDArray[np.float64]
Interval = tuple[float, float]

# With fewer participants, nothing is tested.
FEWEST = 5
# Below this size, and without ties, a rank test's p is exact, as in R's wilcox.test.
EXACT_BELOW = 50
# Rounding means keeps ties, which the order of a sum could break.
DIGITS_OF_MEANS = 12
CONSTANT = "the measure is constant"


def present(values: pd.Series) -> Values:
    """The values that are not missing."""
    array: Values = values.to_numpy(dtype=float)
    return array[~np.isnan(array)]


def varies(values: Values) -> bool:
    return bool(np.ptp(values))


def one_if(condition: pd.Series, *, known: pd.Series) -> pd.Series:
    """1 where a condition holds and 0 where it does not, but missing wherever `known` is missing."""
    return condition.astype(float).where(known.notna())


def need_enough(count: int, what: str = "participants", fewest: int = FEWEST) -> None:
    if count < fewest:
        raise Undefined(f"it needs at least {fewest} {what}")


def with_interval(name: str, value: float, interval: Interval) -> Numbers:
    low, high = interval
    return {name: value, f"{name}_low": low, f"{name}_high": high}


def superiority(chance: float, standard_error: float) -> Numbers:
    """The chance that one level outscores another, with its interval.

    The interval is made on the log odds. On the chance itself, it covers too little near 0 and 1.
    """
    log_odds = stats.norm.interval(0.95, special.logit(chance), standard_error / (chance * (1 - chance)))
    return with_interval("superiority", chance, special.expit(log_odds))


def describe(values: Values, binary: bool = False) -> Numbers:
    """Mean, median and spread. The mean's interval is Wilson's for yes-or-no values, and else Student's."""
    if not len(values):
        return {"n": 0}
    mean = values.mean()
    numbers = {"n": len(values), "mean": mean, "median": np.median(values)}
    if len(values) > 1:
        numbers["sd"] = values.std(ddof=1) if varies(values) else 0
    if binary:
        numbers |= with_interval("mean", mean, proportion_confint(values.sum(), len(values), method="wilson"))
    elif varies(values):
        numbers |= with_interval("mean", mean, DescrStatsW(values).tconfint_mean())
    return numbers


def share(count: float, total: float) -> Numbers:
    numbers = {"count": count, "n": total}
    if total:
        numbers["share"] = count / total
    return numbers


def share_of_ones(values: pd.Series) -> Numbers:
    """The share of 1s among values that are 1, 0 or missing."""
    return share(values.sum(), values.count())


def spearman(one: pd.Series, other: pd.Series) -> Numbers:
    """Spearman's r. The interval is Fisher's, with the variance for ranks of Bonett and Wright (2000)."""
    has_both = (one.notna() & other.notna()).to_numpy()
    x = one.to_numpy(dtype=float)[has_both]
    y = other.to_numpy(dtype=float)[has_both]
    need_enough(one.index[has_both].nunique())
    if not (varies(x) and varies(y)):
        raise Undefined("one of the two is constant")
    r, p = stats.pearsonr(stats.rankdata(x), stats.rankdata(y))
    if np.isclose(abs(r), 1):
        # The approximation would give p = 0, however few the pairs.
        return {"n": len(x), "r": round(r)}
    standard_error = np.sqrt((1 + r**2 / 2) / (len(x) - 3))
    interval = np.tanh(stats.norm.interval(0.95, np.arctanh(r), standard_error))
    return {"n": len(x), **with_interval("r", r, interval), "p": p}


def cronbach(items: pd.DataFrame) -> Numbers:
    """Cronbach's alpha of items that are scored in the scale's direction. The interval is Feldt's."""
    people, count = items.shape
    if count < 2:
        raise Undefined("the scale has one item")
    need_enough(people)
    total = items.sum(axis=1)
    if total.nunique() < 2:
        raise Undefined(CONSTANT)
    alpha = count / (count - 1) * (1 - items.var().sum() / total.var())
    interval = 1 - (1 - alpha) * stats.f.ppf([0.975, 0.025], people - 1, (people - 1) * (count - 1))
    return {"n": people, "items": count, **with_interval("alpha", alpha, interval)}


def item_rest(items: pd.DataFrame, item: str) -> Numbers:
    """The correlation of an item with the sum of the others."""
    rest = items.drop(columns=item).sum(axis=1)
    if items[item].nunique() < 2 or rest.nunique() < 2:
        raise Undefined(CONSTANT)
    return {"r": stats.pearsonr(items[item], rest).statistic}


def independence(counts: pd.DataFrame) -> Numbers:
    """Pearson's chi-squared test and Cramér's V, of counts with a row for each cell of the design."""
    counts = counts[counts.sum(axis=1) > 0]
    if len(counts) < 2:
        raise Undefined("fewer than two cells have people")
    if not counts.sum().all():
        raise Undefined(CONSTANT)
    test = stats.chi2_contingency(counts, correction=False)
    if test.expected_freq.min() < 1:
        raise Undefined("an expected count is below 1")
    cramers_v = stats.contingency.association(counts.to_numpy(dtype=int))
    return {"chi2": test.statistic, "df": test.dof, "p": test.pvalue, "cramers_v": cramers_v}

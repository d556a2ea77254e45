"""Rank tests and intervals. The expected values come from R 4.4.3."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from app.analysis.statistics import between, estimates, within


def every_third_negative(count):
    return [-value if value % 3 == 0 else value for value in range(1, count + 1)]


@pytest.mark.parametrize(
    ("changes", "p"),
    [
        pytest.param([1, 2, -1, 3, 2, 2, -2, 1, 3, 1, 0, 4, -1, 2, 1, -3, 2], 0.05270476115, id="ties"),
        pytest.param([1, 1, 2, 2, 3, -1, 3, 2], 0.02817965491, id="few, with ties"),
        pytest.param([0, 1, 2, 3, 4, 5, 6, -7, 8], 0.1414821215, id="a zero"),
        pytest.param([1, 2, -3, 4, 5, 6, 7, 8], 0.0390625, id="exact"),
        pytest.param(every_third_negative(49), 0.04170385423, id="the largest that is exact"),
        pytest.param(every_third_negative(50), 0.02706349218, id="the smallest that is not"),
    ],
)
def test_wilcoxons_p_is_that_of_wilcox_test(changes, p):
    means = pd.DataFrame({"a": 0.0, "b": np.array(changes, dtype=float)})
    assert within.ranks(means)["p"] == pytest.approx(p)
    assert within.wilcoxon(means)["b", "a"]["p"] == pytest.approx(p)


@pytest.mark.parametrize(
    ("one", "other", "p"),
    [
        pytest.param(np.arange(4.5, 16), range(1, 11), 0.008956987285, id="exact"),
        pytest.param(np.arange(41.5, 46), range(1, 51), 0.00878545841, id="a small group and a large one"),
        pytest.param([2, 3, 3, 4, 5, 5], [1, 1, 2, 3, 3, 4], 0.1187893652, id="ties"),
    ],
)
def test_mann_whitneys_p_is_that_of_wilcox_test(one, other, p):
    groups = {"a": np.array(one, dtype=float), "b": np.array(other, dtype=float)}
    assert between.mann_whitney(groups)["b", "a"]["p"] == pytest.approx(p)


def test_spearmans_interval_has_bonett_and_wrights_variance():
    found = estimates.spearman(pd.Series(range(1, 13)), pd.Series([2, 1, 4, 3, 7, 5, 6, 10, 8, 12, 9, 11]))
    assert [found[name] for name in ("r", "r_low", "r_high", "p")] == pytest.approx(
        [0.9160839161, 0.6559643945, 0.9817043505, 2.842804535e-05]
    )


def test_the_interval_of_a_paired_superiority_is_made_on_the_log_odds():
    """Nine of ten: the standard error is 0.1, so the odds are 9 times exp(±1.96 * 0.1 / 0.09)."""
    found = within.ranks(pd.DataFrame({"a": 0.0, "b": [-1.0, *range(2, 11)]}))
    assert (found["superiority_low"], found["superiority_high"]) == pytest.approx((0.5049, 0.9876), abs=1e-4)


@pytest.mark.slow
def test_the_interval_of_a_large_superiority_covers_it_in_small_groups():
    rng, shift = np.random.default_rng(0), stats.norm.ppf(0.9) * 2**0.5
    samples = ({"a": rng.normal(0, 1, 15), "b": rng.normal(shift, 1, 15)} for _ in range(400))
    found = [between.mann_whitney(groups)["b", "a"] for groups in samples]
    with_interval = [test for test in found if "superiority_low" in test]
    covered = [test["superiority_low"] < 0.9 < test["superiority_high"] for test in with_interval]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03)

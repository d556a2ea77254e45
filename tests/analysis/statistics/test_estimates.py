"""Estimates on data whose true values are known."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from app.analysis.statistics import between, detection, estimates


def test_discrimination_and_bias_come_apart():
    def judged(hits, alarms):
        trusted = pd.Series([1] * hits + [0] * (100 - hits) + [1] * alarms + [0] * (100 - alarms))
        return detection.detection(detection.tally(trusted, pd.Series([1] * 100 + [0] * 100)))

    credulous, sharp = judged(90, 90), judged(84, 16)
    assert (credulous["d_prime"], credulous["over_trust"], credulous["under_trust"]) == (0, 0.9, 0.1)
    assert credulous["criterion"] == pytest.approx(-stats.norm.ppf(90.5 / 101))
    assert sharp["d_prime"] == pytest.approx(2 * stats.norm.ppf(84.5 / 101))
    assert sharp["criterion_low"] < 0 < sharp["criterion_high"]
    assert sharp["d_prime_low"] > 1


@pytest.mark.slow
def test_intervals_cover_the_true_value_about_nineteen_times_in_twenty():
    rng, covered = np.random.default_rng(0), []
    for _ in range(300):
        groups = {"a": rng.normal(0, 1, 40), "b": rng.normal(1, 1, 40)}
        items = pd.DataFrame(rng.normal(size=(60, 1)) + rng.normal(size=(60, 3)))
        truths = [
            (between.anova(groups), "eta2", 0.2),
            (between.tukey(groups)["b", "a"], "g", 1),
            (between.mann_whitney(groups)["b", "a"], "superiority", stats.norm.cdf(0.5**0.5)),
            (estimates.cronbach(items), "alpha", 0.75),
        ]
        covered.append(
            [found[f"{name}_low"] < truth < found[f"{name}_high"] for found, name, truth in truths]
        )
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 4, abs=0.035)

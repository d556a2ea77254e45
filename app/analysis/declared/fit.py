"""Tests one hypothesis on its rows. docs/hypothesis-models.md gives the arithmetic."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import fdtrc, logit, stdtr, stdtrit

from app.analysis.declared.cells import Floats, LevelLabel, Sample, sample_of
from app.analysis.declared.design_matrix import design_of
from app.analysis.declared.finding import Finding, GroupMean, Interval, Uncomputable
from app.analysis.declared.glm import fit_glm
from app.analysis.declared.uncertainty import TOO_FEW, Uncertainty
from app.domain.study.hypotheses.plan import CONFIDENCE, Plan

# A mean is at an end of the outcome's range if it is within this share of a standard deviation of it.
_AT_AN_END = 1e-6
# A ratio whose interval reaches beyond e to this power says nothing.
_LARGEST_LOG = 100


class _Estimate(NamedTuple):
    value: float
    error: float
    df: float

    def interval(self, level: float, lowest: float = -math.inf, highest: float = math.inf) -> Interval:
        half = float(stdtrit(self.df, (1 + level) / 2)) * self.error
        low, high = max(self.value - half, lowest), min(self.value + half, highest)
        # A linear model's adjusted mean can itself lie beyond the range.
        if not low <= self.value <= high:
            low, high = self.value - half, self.value + half
        return Interval(self.value, low, high)

    def p_above(self, bound: float) -> float:
        return float(stdtr(self.df, (bound - self.value) / self.error))

    def p_below(self, bound: float) -> float:
        return float(stdtr(self.df, (self.value - bound) / self.error))


def fit(plan: Plan, rows: pd.DataFrame, alpha: float, label: LevelLabel | None = None) -> Finding:
    """Raises `Uncomputable`. Its reason and the notes name a level as `label(factor, level)`, if given."""
    sample = sample_of(plan, rows, label or (lambda factor, level: level))
    try:
        with np.errstate(all="ignore"):
            finding = _finding(plan, sample, alpha)
    except np.linalg.LinAlgError:
        raise Uncomputable(TOO_FEW) from None
    if math.isnan(finding.p):
        raise Uncomputable(TOO_FEW)
    return finding


def _finding(plan: Plan, sample: Sample, alpha: float) -> Finding:
    design = design_of(plan, sample)
    fitted = fit_glm(plan, sample, design)
    uncertainty = Uncertainty(plan, sample, fitted)
    contrasts = np.array([[weights[group] for group in plan.groups] for weights in plan.weights])
    uncertainty.check_varies(contrasts)

    ends = _range(plan, sample)
    means = fitted.means
    for end in ends:
        means = np.where(np.abs(means - end) < _AT_AN_END * sample.values.std(), end, means)
    groups = {
        group: GroupMean(
            _estimate(own, means, uncertainty).interval(CONFIDENCE, *ends), int(people), int(rows)
        )
        for group, own, people, rows in zip(
            plan.groups, np.eye(sample.groups), sample.people, np.bincount(sample.group), strict=True
        )
    }
    notes = [*sample.notes, *design.notes, *fitted.notes]
    if uncertainty.is_constant.any():
        notes.append("A group has the same value throughout, so its error is set from its number of people.")
    people, rows, size = int(sample.person.max()) + 1, len(sample.values), len(contrasts)

    if size > 1:
        differences, spread = contrasts @ means, uncertainty.of(contrasts)
        df, hotelling = spread.df, 1 - (size - 1) / spread.wishart_df
        if hotelling <= 0:
            raise Uncomputable("there are too few people or tasks to test this many differences together")
        f = float(differences @ np.linalg.solve(spread.covariance, differences)) * hotelling / size
        return Finding(people, rows, groups, float(fdtrc(size, df, f)), f, df, size, notes=tuple(notes))

    difference = _estimate(contrasts[0], means, uncertainty)
    widest = (ends[1] - ends[0]) * float(contrasts[0].clip(min=0).sum())
    interval = difference.interval(CONFIDENCE, -widest, widest)
    if interval != difference.interval(CONFIDENCE):
        notes.append("The interval is cut at the largest difference that the outcome's range allows.")
    finding = Finding(
        people=people,
        rows=rows,
        groups=groups,
        p=_p(plan, difference),
        statistic=difference.value / difference.error,
        df=difference.df,
        df_of_effect=1,
        difference=interval,
        standard_error=difference.error,
        ratio=_ratio(plan, contrasts[0], means, uncertainty),
        notes=tuple(notes),
    )
    if plan.hypothesis.equivalence:
        return replace(finding, equivalence_interval=difference.interval(1 - 2 * alpha, -widest, widest))
    return finding


def _estimate(weights: Floats, means: Floats, uncertainty: Uncertainty) -> _Estimate:
    spread = uncertainty.of(weights[None])
    return _Estimate(float(weights @ means), math.sqrt(max(spread.covariance[0, 0], 0)), spread.df)


def _range(plan: Plan, sample: Sample) -> tuple[float, float]:
    """The lowest and highest value that the outcome can take."""
    outcome = plan.outcome
    if outcome.kind in ("binary", "category"):
        return 0.0, 1.0
    low = -math.inf if outcome.low is None else outcome.low
    if outcome.kind in ("count", "time") or plan.model in ("count", "time"):
        low = max(low, 0)
    high = math.inf if outcome.high is None else outcome.high
    return float(min(low, sample.values.min())), float(max(high, sample.values.max()))


def _p(plan: Plan, difference: _Estimate) -> float:
    if bounds := plan.hypothesis.equivalence:
        return max(difference.p_above(bounds[0]), difference.p_below(bounds[1]))
    if plan.hypothesis.direction == "higher":
        return difference.p_above(0)
    if plan.hypothesis.direction == "lower":
        return difference.p_below(0)
    return 2 * min(difference.p_above(0), difference.p_below(0))


def _ratio(plan: Plan, weights: Floats, means: Floats, uncertainty: Uncertainty) -> Interval | None:
    """Of the two sides' odds or means, with an interval from the scale of its logarithm."""
    if plan.model not in ("binary", "count", "time") or len(plan.compared) > 1:
        return None
    sides = np.array([weights.clip(min=0), (-weights).clip(min=0)])
    mean = sides @ means
    if plan.model == "binary":
        logs, slopes = logit(mean), 1 / (mean * (1 - mean))
    else:
        logs, slopes = np.log(mean), 1 / mean
    if not np.isfinite(logs).all():
        return None
    estimate = _estimate(slopes[0] * sides[0] - slopes[1] * sides[1], means, uncertainty)
    interval = estimate._replace(value=float(logs[0] - logs[1])).interval(CONFIDENCE)
    if not -_LARGEST_LOG < interval.low < interval.high < _LARGEST_LOG:
        return None
    return Interval(*map(math.exp, interval))

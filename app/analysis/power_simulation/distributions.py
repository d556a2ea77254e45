"""An outcome's distribution in one condition, as a rising function of a standard normal variable.

Each value then has the mean that was asked for, however the normal variables behind it are correlated.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import stats
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from app.analysis.declared.cells import Floats
from app.analysis.power_simulation.assumptions import Assumptions, Scale

# Up to this correlation of the normal variables, the series in `covariance` is long enough.
MAX_LATENT_CORRELATION = 0.99
_TERMS = 1000
# A continuous outcome rises in steps of a hundredth of the normal variable.
_MIDDLES = np.linspace(-6, 6, 1201)
_MOST_WHOLE_NUMBERS = 2000
_FAR = 30


@dataclass(frozen=True)
class Distribution:
    """The outcome is `values[i]` where the normal variable lies between `cuts[i - 1]` and `cuts[i]`."""

    cuts: Floats
    values: Floats

    def at(self, normal: Floats) -> Floats:
        return np.asarray(self.values[np.searchsorted(self.cuts, normal)])

    @cached_property
    def _chances(self) -> Floats:
        return np.asarray(np.diff(ndtr(self.cuts), prepend=0, append=1))

    @property
    def mean(self) -> float:
        return float(self._chances @ self.values)

    @property
    def sd(self) -> float:
        return math.sqrt(self._chances @ (self.values - self.mean) ** 2)

    @cached_property
    def series(self) -> Floats:
        """Its coefficients in the normalised Hermite polynomials, from the first degree on.

        The first is its covariance with the normal variable.
        """
        cuts = self.cuts.clip(-_FAR, _FAR)
        jumps = np.diff(self.values)
        before, polynomial = np.zeros_like(cuts), np.exp(-(cuts**2) / 2) / math.sqrt(2 * math.pi)
        coefficients = np.empty(_TERMS)
        for degree in range(1, _TERMS + 1):
            coefficients[degree - 1] = jumps @ polynomial / math.sqrt(degree)
            before, polynomial = (
                polynomial,
                (cuts * polynomial - math.sqrt(degree - 1) * before) / math.sqrt(degree),
            )
        return coefficients


def covariance(first: Distribution, second: Distribution, latent: float) -> float:
    """Of two values whose normal variables have the correlation `latent`, by Mehler's formula."""
    return float((first.series * second.series) @ latent ** np.arange(1, _TERMS + 1))


def distribution(scale: Scale, assumptions: Assumptions, mean: float) -> Distribution:
    """The distribution with this mean. At the baseline, it has the assumed standard deviation."""
    baseline, sd, low = assumptions.baseline, assumptions.sd, scale.low
    if scale.kind == "share":
        return Distribution(ndtri(np.array([1 - mean])), np.array([0.0, 1.0]))
    if scale.kind == "points":
        return _rounded_normal(np.arange(low, scale.high + 1, dtype=float), baseline, sd, mean)
    if scale.kind == "count":
        return _count(low, baseline, sd, mean)
    if scale.kind == "bounded":
        width = scale.high - low
        share = (mean - low) / width
        size = share * (1 - share) / (sd / width) ** 2 - 1
        return _continuous(stats.beta(share * size, (1 - share) * size, low, width))
    if scale.kind == "positive":
        form = ((baseline - low) / sd) ** 2
        return _continuous(stats.gamma(form, low, (mean - low) / form))
    return _continuous(stats.norm(mean, sd))


def _continuous(of_scipy: Any) -> Distribution:
    return Distribution((_MIDDLES[1:] + _MIDDLES[:-1]) / 2, of_scipy.ppf(ndtr(_MIDDLES)))


def _count(low: float, baseline: float, sd: float, mean: float) -> Distribution:
    """Negative binomial, with a variance in proportion to the mean. That is never narrower than Poisson's."""
    dispersion = sd**2 / (baseline - low)
    if dispersion < 1:
        first = max(low, math.floor(min(baseline, mean) - 8 * sd - 2))
        last = math.ceil(max(baseline, mean) + 8 * sd + 2)
        points = np.arange(first, last + 1, math.ceil((last - first) / _MOST_WHOLE_NUMBERS), dtype=float)
        return _rounded_normal(points, baseline, sd, mean)
    if dispersion < 1.0001:
        counts = stats.poisson(mean - low, loc=low)
    else:
        counts = stats.nbinom((mean - low) / (dispersion - 1), 1 / dispersion, loc=low)
    highest = counts.ppf(ndtr(_MIDDLES[-1]))
    if highest - low > _MOST_WHOLE_NUMBERS:
        return _continuous(counts)
    points = np.arange(low, highest + 1, dtype=float)
    return Distribution(ndtri(counts.cdf(points[:-1])), points)


def _rounded_normal(points: Floats, baseline: float, sd: float, mean: float) -> Distribution:
    """A normal variable, rounded to the nearest point. Conditions shift it, and keep its spread."""
    between = (points[1:] + points[:-1]) / 2

    def with_mean(wanted: float, spread: float) -> Distribution:
        def centred(centre: float) -> Distribution:
            return Distribution((between - centre) / spread, points)

        ends = points[0] - 10 * spread, points[-1] + 10 * spread
        return centred(brentq(lambda centre: centred(centre).mean - wanted, *ends))

    widest = 100 * (points[-1] - points[0])
    return with_mean(mean, brentq(lambda spread: with_mean(baseline, spread).sd - sd, 0.01, widest))

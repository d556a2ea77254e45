"""The covariance of any contrasts of the groups' means, from people and, if they are a sample, tasks."""

from typing import NamedTuple

import numpy as np

from app.analysis.declared.cells import Codes, Floats, Sample, combined, sums_by
from app.analysis.declared.clusters import clustered
from app.analysis.declared.design_matrix import centred_by
from app.analysis.declared.finding import Uncomputable
from app.analysis.declared.glm import Fitted
from app.domain.study.hypotheses.plan import Plan

TOO_FEW = "there are too few people for a model with this many terms"
# A standard error below this share of the outcome's standard deviation is rounding error.
_NO_ERROR = 1e-6


class Spread(NamedTuple):
    covariance: Floats
    # Of the Wishart distribution that is nearest.
    wishart_df: float
    # Of t, or of F's denominator.
    df: float


class Uncertainty:
    def __init__(self, plan: Plan, sample: Sample, fitted: Fitted) -> None:
        self._sample, self._fitted = sample, fitted
        self._is_whole = plan.outcome.kind not in ("continuous", "time")
        group = sample.group
        # Whether each group has one value throughout.
        self.is_constant = np.array(
            [np.ptp(sample.values[group == one]) == 0 for one in range(sample.groups)]
        )
        self._people = clustered(fitted, sample.person)
        self._added = np.diag(
            np.maximum(self._least_errors(plan) ** 2 - self._people.covariance.diagonal(), 0)
        )
        self._units = None
        if plan.units_are_sample and sample.unit is not None:
            self._units = clustered(fitted, sample.unit)
            self._counted_twice = _noise(sample, sample.unit, fitted)

    def _least_errors(self, plan: Plan) -> Floats:
        """A group without spread is not known exactly. For 0 of n, this gives about Wilson's interval."""
        sample = self._sample
        least = np.zeros(sample.groups)
        if plan.outcome.kind in ("binary", "category"):
            least = 2 / (np.bincount(sample.group) + 4)
        step = 1.0 if self._is_whole else sample.values.std(ddof=1)
        return np.where(self.is_constant, step * 2 / (sample.people + 4), least)

    def check_varies(self, contrasts: Floats) -> None:
        """Raises `Uncomputable` if the data shows no error to compare the contrasts with."""
        covariance = self._people.covariance
        if self._units:
            covariance = covariance + self._units.covariance
        if self._is_whole and self.is_constant.any():
            covariance = covariance + self._added
        elif self._fitted.is_exact:
            raise Uncomputable("the model predicts every value exactly, so there is no error to test against")
        least = np.linalg.eigvalsh(contrasts @ covariance @ contrasts.T)[0]
        if least < (_NO_ERROR * self._sample.values.std()) ** 2:
            if len(contrasts) > 1:
                raise Uncomputable("the differences vary too little among these people to be tested together")
            raise Uncomputable(
                "the difference is the same for everyone, so there is no error to test against"
            )

    def of(self, contrasts: Floats) -> Spread:
        """`contrasts` has a row of the groups' weights for each. Raises `Uncomputable`."""
        size = len(contrasts)
        gradient = self._fitted.gradient @ contrasts.T
        # This is 1, unless someone is alone in a cell and so shows none of its variance.
        seen = np.trace(np.linalg.solve(gradient.T @ gradient, self._people.expected(contrasts))) / size
        if seen < 1e-6:
            raise Uncomputable(TOO_FEW)
        people = contrasts @ (self._people.covariance / seen + self._added) @ contrasts.T
        people_df = self._people.df(contrasts)
        if not self._units:
            return Spread(people, people_df, people_df - size + 1)

        units = contrasts @ self._units.covariance @ contrasts.T
        both = people + units
        of_people, of_units, of_noise = (
            np.trace(np.linalg.solve(both, part)) / size
            for part in (people, units, contrasts @ self._counted_twice @ contrasts.T)
        )
        kept = 1 - min(of_people, of_units, of_noise)
        df = 1 / (of_people**2 / people_df + of_units**2 / self._units.df(contrasts))
        # Taking the noise out makes the covariance's size less certain. All the contrasts inform that size.
        share = size / (size + (1 / kept**2 - 1) * (df - size + 1) / df)
        return Spread(kept * both, float(df), float((df - size + 1) * share))


def _noise(sample: Sample, unit: Codes, fitted: Fitted) -> Floats:
    """The covariance that comes from one person's answer to one unit, which both clusterings contain."""
    scores = np.einsum("rl,rlg->rg", fitted.residuals, (fitted.basis @ fitted.gradient)[fitted.pattern])
    free = len(scores) + sample.cells
    for cluster in (sample.person, unit):
        in_cell = combined(cluster, sample.cell)
        scores = centred_by(in_cell, scores)
        free -= int(in_cell.max()) + 1
    pairs = sums_by(combined(sample.person, unit), scores)
    return pairs.T @ pairs * (len(scores) / free if free > 0 else 0)

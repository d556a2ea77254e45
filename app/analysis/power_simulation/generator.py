"""Makes data sets that have a study's shape and the assumed means, spreads and correlations.

Behind each value stands a standard normal variable. It is a sum of parts that a person's values share, that
a person's or a task's values share in one condition, of the covariates, and of noise. The size of each part
is solved for, so that the assumptions hold on the outcome's own scale.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable
from statistics import fmean
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import brentq

from app.analysis.declared.cells import Codes, Floats, codes_of
from app.analysis.declared.finding import VALUE
from app.analysis.power_simulation.assumptions import Assumptions, group_means, numeric_covariates, scale_of
from app.analysis.power_simulation.distributions import MAX_LATENT_CORRELATION, covariance, distribution
from app.analysis.power_simulation.shape import Shape
from app.domain.base import Refused
from app.domain.study.hypotheses.plan import Group


class _Parts(NamedTuple):
    """Shares of the normal variable's variance."""

    person: float
    person_by_condition: float
    unit_by_condition: float
    each_covariate: float
    noise: float


class Layout(NamedTuple):
    """The rows of some number of people, before anyone is excluded."""

    people: int
    columns: dict[str, NDArray[np.generic]]
    person: Codes
    group: Codes
    unit: Codes
    chance: Floats


class Generator:
    """Raises `Refused` if no data can have all that is assumed."""

    def __init__(self, shape: Shape, assumptions: Assumptions) -> None:
        self.shape, self.plan, self.assumptions = shape, shape.plan, assumptions
        self._means = group_means(self.plan, assumptions)
        scale = scale_of(self.plan)
        self._distributions = {mean: distribution(scale, assumptions, mean) for mean in self._means}
        self._of_groups = [self._distributions[mean] for mean in self._means]
        self._parts = self._solved_parts()

    def layout(self, people: int) -> Layout:
        plan, everyone = self.plan, self.shape.people(people)
        rows = list(itertools.chain.from_iterable(everyone))
        person = np.repeat(np.arange(people), [len(own) for own in everyone])
        columns: dict[str, NDArray[np.generic]] = {"participant": person}
        for name in plan.factors:
            columns[name] = np.array([row.facts[name] for row in rows], dtype=object)
        if plan.has_block_baselines and all(row.facts["block"] for row in rows):
            columns["block"] = np.array([row.facts["block"] for row in rows])
        unit = np.zeros(len(rows), dtype=np.intp)
        if plan.unit:
            unit = columns[plan.unit] = codes_of(pd.Series([row.facts[plan.unit] for row in rows]))
        group = np.array([row.group for row in rows], dtype=np.intp)
        return Layout(people, columns, person, group, unit, np.array([row.chance for row in rows]))

    def data(self, layout: Layout, rng: np.random.Generator) -> pd.DataFrame:
        """One data set, as `fit` takes it."""
        parts, person, group, size = self._parts, layout.person, layout.group, len(layout.person)
        groups, units = len(self._means), layout.unit.max(initial=0) + 1
        normal = (
            rng.normal(0, math.sqrt(parts.noise), size)
            + rng.normal(0, math.sqrt(parts.person), layout.people)[person]
            + rng.normal(0, math.sqrt(parts.person_by_condition), (layout.people, groups))[person, group]
            + rng.normal(0, math.sqrt(parts.unit_by_condition), (units, groups))[layout.unit, group]
        )
        columns = dict(layout.columns)
        for covariate in self.plan.covariates:
            count, whose = (layout.people, person) if covariate.table == "participants" else (size, ...)
            if covariate.kind == "category":
                columns[covariate.name] = rng.choice(covariate.options, count)[whose]
            else:
                columns[covariate.name] = drawn = rng.normal(size=count)[whose]
                normal += math.sqrt(parts.each_covariate) * drawn
        columns[VALUE] = values = np.empty(size)
        mean_of_row = np.array(self._means)[group]
        for mean, own in self._distributions.items():
            values[mean_of_row == mean] = own.at(normal[mean_of_row == mean])

        staying = (1 - self.assumptions.exclusions) * self.assumptions.share_of_people
        kept = (rng.random(layout.people) < staying)[person]
        kept &= rng.random(size) < layout.chance * self.assumptions.share
        return pd.DataFrame({name: column[kept] for name, column in columns.items()})

    def _solved_parts(self) -> _Parts:
        assumptions, covariates = self.assumptions, numeric_covariates(self.plan)
        reach = fmean(own.series[0] / own.sd for own in self._of_groups)
        explained = (assumptions.covariate_correlation / reach) ** 2
        each = explained / len(covariates) if covariates else 0
        of_people = each * sum(covariate.table == "participants" for covariate in covariates)

        shared = of_people
        if self.shape.is_repeated:
            reason = "With these means, the correlation among one person's values can be at most {:.2f}."
            shared = _solved(self._correlation(), assumptions.correlation, 0, "correlation", reason)
        if of_people > shared + 1e-9:
            raise Refused.at(
                "covariate_correlation",
                "A covariate of the person makes that person's values alike, and this one would make them"
                " more alike than assumed. Lower it, or raise the correlation among one person's values.",
            )
        used = shared + explained - of_people
        if used > MAX_LATENT_CORRELATION:
            reason = "With the other assumptions, the covariates cannot explain so much of the outcome."
            raise Refused.at("covariate_correlation", reason)

        reason = "With the other assumptions, the difference's standard deviation can be at most {:.2g}."
        by_person = _solved(self._variation(shared), assumptions.people_sd, used, "people_sd", reason)
        by_unit = _solved(self._variation(0), assumptions.task_sd, used + by_person, "task_sd", reason)
        return _Parts(max(shared - of_people, 0), by_person, by_unit, each, 1 - used - by_person - by_unit)

    def _correlation(self) -> Callable[[float], float]:
        """Of two values of one person, given the part that they share. Within people, of two conditions."""
        plan = self.plan

        def between(group: Group) -> list[str]:
            return [level for side, level in zip(plan.compared, group, strict=True) if not side.is_within]

        mean = dict(zip(plan.groups, self._means, strict=True))
        pairs = Counter((own, own) for own in self._means)
        if self.shape.is_within:
            both = itertools.combinations(plan.groups, 2)
            pairs = Counter((mean[one], mean[other]) for one, other in both if between(one) == between(other))

        def of_pair(means: tuple[float, float], shared: float) -> float:
            first, second = (self._distributions[one] for one in means)
            return covariance(first, second, shared) / (first.sd * second.sd)

        return lambda shared: fmean([of_pair(pair, shared) for pair in pairs], list(pairs.values()))

    def _variation(self, shared: float) -> Callable[[float], float]:
        """The standard deviation that a part for each condition adds to the difference between two."""

        def added(part: float) -> float:
            more = (covariance(d, d, shared + part) - covariance(d, d, shared) for d in self._of_groups)
            return math.sqrt(2 * max(fmean(more), 0))

        return added


def _solved(rising: Callable[[float], float], wanted: float, used: float, field: str, reason: str) -> float:
    """The part of the variance at which a function of it has the wanted value. `used` is taken already."""
    if not wanted:
        return 0
    room = max(MAX_LATENT_CORRELATION - used, 0)
    if rising(room) < wanted:
        raise Refused.at(field, reason.format(rising(room)))
    return float(brentq(lambda part: rising(part) - wanted, 0, room))

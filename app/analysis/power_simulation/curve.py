"""Runs the declared test on simulated data sets, at several numbers of people."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri
from statsmodels.stats.proportion import proportion_confint

from app.analysis.declared.cells import Floats
from app.analysis.declared.finding import Uncomputable
from app.analysis.declared.fit import fit
from app.analysis.power_simulation.generator import Generator
from app.analysis.power_simulation.order import Order, alpha_of, fewest_people, most_people_searched
from app.analysis.power_simulation.shape import Shape

# Takes how many runs are done, and of how many.
Progress = Callable[[int, int], None]

_SCOUTING_RUNS = 40
# The numbers of people on the curve, as multiples of a first guess at the number needed.
_MULTIPLES = (0.3, 0.6, 0.85, 1.15, 1.5)
_MORE_POINTS = 2
_STEPS_IN_A_LINE = 60


@dataclass(frozen=True)
class Point:
    people: int
    runs: int
    significant: int
    # The runs that could not be computed, by their reason. They count as not significant.
    failures: Counter[str]

    @property
    def power(self) -> float:
        return self.significant / self.runs

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%: how far the power could be from this with endless runs."""
        low, high = proportion_confint(self.significant, self.runs, method="wilson")
        return float(low), float(high)


class Needed(NamedTuple):
    """The people for the wanted power, and their Monte Carlo range. None lies outside the sizes tried."""

    people: int | None
    low: int | None
    high: int | None


class Simulation:
    """A run's data depends on the seed, its number and the number of people, and on no other run."""

    def __init__(self, shape: Shape, order: Order, progress: Progress = lambda done, total: None) -> None:
        self._shape, self._order, self._progress = shape, order, progress
        self._generator = Generator(shape, order.assumptions)
        self._step = len(shape.study.cells)
        self._done = self._total = 0

    def curve(self) -> list[Point]:
        order, target = self._order, self._shape.target
        if order.people:
            return self._points(order.people)
        most = most_people_searched(self._shape, order.runs)
        guess = self._guess(most)
        sizes = {self._allowed(guess * multiple, most) for multiple in _MULTIPLES}
        if target and target <= most:
            sizes.add(target)
        points = self._points(sorted(sizes))
        for _ in range(_MORE_POINTS):
            larger = self._allowed(1.4 * points[-1].people, most)
            if points[-1].interval[0] >= order.power or larger <= points[-1].people:
                break
            points += self._points([larger])
        return points

    def point(self, people: int, runs: int) -> Point:
        plan, alpha, layout = self._shape.plan, alpha_of(self._shape), self._generator.layout(people)
        significant, failures = 0, Counter[str]()
        for run in range(runs):
            rows = self._generator.data(layout, np.random.default_rng([self._order.seed, people, run]))
            try:
                significant += fit(plan, rows, alpha).p < alpha
            except Uncomputable as reason:
                failures[str(reason)] += 1
            if self._total:
                self._done += 1
                self._progress(self._done, self._total)
        return Point(people, runs, int(significant), failures)

    def _points(self, sizes: Sequence[int]) -> list[Point]:
        self._total += len(sizes) * self._order.runs
        return [self.point(people, self._order.runs) for people in sizes]

    def _guess(self, most: int) -> int:
        """Roughly the number needed, from a few runs at doubling sizes."""
        points = [self.point(self._allowed(16, most), _SCOUTING_RUNS)]
        while points[-1].power < self._order.power:
            larger = self._allowed(2 * points[-1].people, most)
            if larger <= points[-1].people:
                break
            points.append(self.point(larger, _SCOUTING_RUNS))
        return needed(points, self._order.power, self._step).people or points[-1].people

    def _allowed(self, people: float, most: int) -> int:
        """The nearest size within the limits that the cells can share equally."""
        whole = min(round(people / self._step), most // self._step) * self._step
        return max(whole, fewest_people(self._shape))


def needed(points: Sequence[Point], power: float, step: int) -> Needed:
    """Where the curve, and the ends of its intervals, reach the power, rounded up to a multiple of `step`."""

    def crossing(powers: Sequence[float]) -> int | None:
        below = [index for index, own in enumerate(powers) if own < power]
        if not below or below[-1] == len(points) - 1:
            return None
        around = slice(below[-1], below[-1] + 2)
        roots, quantiles = _straightened(points[around], powers[around])
        root = float(np.interp(ndtri(power), quantiles, roots))
        return step * math.ceil(round(root**2, 6) / step)

    lows, highs = zip(*(point.interval for point in points), strict=True)
    return Needed(crossing([point.power for point in points]), crossing(highs), crossing(lows))


def line_through(points: Sequence[Point]) -> list[tuple[float, float]]:
    """Numbers of people with their power, along the line from which `needed` reads its answer."""
    roots, quantiles = _straightened(points, [point.power for point in points])
    along = np.union1d(np.linspace(roots[0], roots[-1], _STEPS_IN_A_LINE), roots)
    return list(zip((along**2).tolist(), ndtr(np.interp(along, roots, quantiles)).tolist(), strict=True))


def _straightened(points: Sequence[Point], powers: Sequence[float]) -> tuple[Floats, Floats]:
    """Against the root of the number of people, the normal quantile of power is close to a straight line."""
    edge = 0.5 / points[0].runs
    return np.sqrt([point.people for point in points]), ndtri(np.clip(powers, edge, 1 - edge))

"""The data in a hypothesis's figure: people as points, or their distribution."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from app.analysis.declared.cells import sample_of
from app.analysis.declared.finding import VALUE
from app.analysis.statistics.estimates import DIGITS_OF_MEANS, Values
from app.domain.study.hypotheses.plan import Group, Plan

_FEW_POINTS = 40
_MOST_POINTS = 600
_MOST_LINES = 60
_BINS = 30
# Times are put on a log scale if the longest is so many times the shortest.
_WIDE_RANGE = 30
# In rows, downwards from a row's middle.
_TOP, _BASE = -0.4, 0.14
_LINE_COLOUR = "#868ea0"


def inner_factor(plan: Plan) -> int:
    """Which of the compared factors changes from row to row. The other's levels each have a set of rows.

    It is one that varies within people, if there is such a one, so that a person's line joins neighbours.
    """
    return next((index for index, side in enumerate(plan.compared) if side.is_within), 0)


def sets_of_rows(plan: Plan) -> list[list[Group]]:
    inner = inner_factor(plan)
    sets = defaultdict(list)
    for group in plan.groups:
        sets[group[:inner] + group[inner + 1 :]].append(group)
    return list(sets.values())


class ShownData:
    """A value for each person in each of the test's groups. `places` says where each group's row is."""

    def __init__(self, plan: Plan, rows: pd.DataFrame, places: dict[Group, float]) -> None:
        self.plan = plan
        self.places = places
        rows = sample_of(plan, rows, lambda factor, level: level).rows
        compared = rows[[side.factor for side in plan.compared]].to_numpy()
        place = np.array([places[tuple(group)] for group in compared])
        means = rows[VALUE].groupby([rows["participant"].to_numpy(), place]).mean()
        # A row for each person, and a column for each place.
        self.values = means.round(DIGITS_OF_MEANS).unstack().reindex(columns=list(places.values()))
        self.are_means = len(means) < len(rows)
        self.are_many = len(means) > _MOST_POINTS
        self.are_paired = len(means) > len(self.values)

    @cached_property
    def _distinct(self) -> Values:
        values = self.values.to_numpy()
        return np.unique(values[~np.isnan(values)])

    @property
    def is_logarithmic(self) -> bool:
        return self.plan.outcome.kind == "time" and 0 < self._distinct[0] * _WIDE_RANGE < self._distinct[-1]

    @property
    def _is_one_answer_each(self) -> bool:
        is_discrete = self.plan.outcome.kind in ("binary", "category", "ordinal")
        return is_discrete and not self.are_means and not self.are_paired

    @property
    def _is_yes_or_no(self) -> bool:
        return self._is_one_answer_each and self.plan.outcome.kind != "ordinal"

    @property
    def caption(self) -> str:
        value = "mean" if self.are_means else "value"
        if self._is_yes_or_no:
            return "Bars are the observed shares."
        if self._is_one_answer_each or self.are_many:
            caption = f"Bars show the distribution of participants' {value}s."
        else:
            caption = f"Each point is one participant's {value}, slightly jittered."
        if not self.are_paired:
            return caption
        if len(self.values) > _MOST_LINES:
            return f"{caption} Lines join the {value}s of {_MOST_LINES} participants picked at random."
        return f"{caption} Lines join the {value}s of one participant."

    def draw(self, axes: Axes, colours: Mapping[Group, str]) -> None:
        # The seed makes the same data give the same file.
        chance = np.random.default_rng(0)
        across, down = self._jittered(chance)
        if self.are_paired:
            self._draw_lines(axes, across, down, chance)
        if self._is_yes_or_no:
            self._draw_shares(axes, colours)
        elif self._is_one_answer_each or self.are_many:
            self._draw_distributions(axes, colours)
        else:
            size = 5 if self.values.count().max() <= _FEW_POINTS else 3.5
            for column, group in enumerate(self.places):
                x, y = across[:, column], down[:, column]
                axes.plot(x, y, "o", color=colours[group], markersize=size, markeredgewidth=0, alpha=0.6)

    def _jittered(self, chance: np.random.Generator) -> tuple[Values, Values]:
        """Where each value is drawn. One person's values move together, so their line keeps its slope."""
        values, size = self.values.to_numpy(), (len(self.values), 1)
        down = np.array(list(self.places.values())) + chance.uniform(_TOP + 0.08, _BASE - 0.04, size)
        if len(self._distinct) > _BINS or self.is_logarithmic:
            return values, down
        return values + chance.uniform(-0.01, 0.01, size) * np.ptp(self._distinct), down

    def _draw_lines(self, axes: Axes, across: Values, down: Values, chance: np.random.Generator) -> None:
        in_sets = [[group in one for group in self.places] for one in sets_of_rows(self.plan)]
        lines = []
        for person in chance.permutation(len(across))[:_MOST_LINES]:
            for is_in_set in in_sets:
                is_joined = np.array(is_in_set) & ~np.isnan(across[person])
                if is_joined.sum() > 1:
                    lines.append(np.column_stack([across[person, is_joined], down[person, is_joined]]))
        axes.add_collection(LineCollection(lines, colors=_LINE_COLOUR, linewidths=0.5, alpha=0.35, zorder=0))

    def _draw_shares(self, axes: Axes, colours: Mapping[Group, str]) -> None:
        middle, height = (_TOP + _BASE) / 2, _BASE - _TOP - 0.08
        for group, place in self.places.items():
            answers = self.values[place].dropna()
            axes.barh(place + middle, 1, height, color=_LINE_COLOUR, alpha=0.12)
            axes.barh(place + middle, answers.mean(), height, color=colours[group], alpha=0.45)
            count = f"{answers.sum():,.0f} of {len(answers):,}"
            axes.text(0.99, place + middle, count, ha="right", va="center", fontsize=8)

    def _draw_distributions(self, axes: Axes, colours: Mapping[Group, str]) -> None:
        """All rows have one scale for the shares of their people."""
        edges = self._edges()
        shares = {}
        for group, place in self.places.items():
            counts, _ = np.histogram(self.values[place].dropna(), edges)
            shares[group] = counts / counts.sum()
        tallest = max(one.max() for one in shares.values())
        for group, place in self.places.items():
            base, filled = place + _BASE, shares[group] > 0
            heights = shares[group][filled] / tallest * (_TOP - _BASE)
            lefts, widths = edges[:-1][filled], np.diff(edges)[filled]
            axes.bar(lefts, heights, widths, base, align="edge", color=colours[group], alpha=0.5)
            if self._is_one_answer_each:
                for middle, share in zip(lefts + widths / 2, shares[group][filled], strict=True):
                    axes.text(middle, base - 0.02, f"{share:.0%}", ha="center", va="bottom", fontsize=7)

    def _edges(self) -> Values:
        """Of the bars. Where the values are few, each has a bar of its own, with a gap after it."""
        distinct = self._distinct
        if self.is_logarithmic:
            return np.geomspace(distinct[0], distinct[-1], _BINS + 1)
        # Bars of their own would be hairlines where two values lie close together.
        if len(distinct) > 1 and np.ptp(distinct) > 2 * _BINS * np.diff(distinct).min():
            if (distinct % 1 == 0).all():
                # Bars that took in unequal numbers of whole values would show peaks that are not there.
                step = np.ceil(np.ptp(distinct) / _BINS)
                return np.arange(distinct[0] - 0.5, distinct[-1] + step, step)
            return np.linspace(distinct[0], distinct[-1], _BINS + 1)
        half = 0.35
        if len(distinct) > 1 and not self._is_one_answer_each:
            half *= min(np.diff(distinct).min(), np.ptp(distinct) / 10)
        return np.column_stack([distinct - half, distinct + half]).ravel()

"""Chooses the test that fits a measure and a factor, and files what it finds under the right key."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal

import pandas as pd

from app.analysis.data import StudyData
from app.analysis.names import Names
from app.analysis.results import ALL, Numbers, ResultKey, Results, Undefined
from app.analysis.statistics import between, crossover, nested, within
from app.analysis.statistics.estimates import Values, describe, present
from app.domain.study.factors import Factor

# What a test compares. A test of ranks suits a measure that is skewed.
Compares = Literal["means", "ranks"]
_NOT_WORSENED = "_not_worsened"


@dataclass(frozen=True)
class Analysis:
    """Some rows of a study's data, and the tests that can be run on them.

    Each test adds its numbers to `results` and gives their key. `suffix` follows the name of the test in
    that key, and says which rows these are.
    """

    data: StudyData
    results: Results
    alpha: float
    suffix: str = ""
    # Each measure that a hypothesis tests, with the factor or the factors that it compares.
    declared: frozenset[tuple[str, frozenset[str]]] = frozenset()

    @cached_property
    def names(self) -> Names:
        return Names(self.data)

    def is_declared(self, key: ResultKey) -> bool:
        """Whether a hypothesis tests the same measure by the same factors."""
        return (key.measure, frozenset(key.term.split(":"))) in self.declared

    def on(self, data: StudyData, suffix: str) -> "Analysis":
        """The same analysis on other rows."""
        return replace(self, data=data, suffix=suffix + self.suffix)

    def on_plans_not_worsened(self) -> "Analysis":
        return self.on(self.data.not_worsened, _NOT_WORSENED)

    def is_significant(self, key: ResultKey, p: str = "p") -> bool:
        return self.results[key].get(p, 1) < self.alpha

    def has_columns_for(self, title: str, *columns: str) -> bool:
        """Whether the trials have these columns. If not, the report will say that `title` was skipped."""
        absent = [name for name in columns if not self.data.has(name)]
        if absent:
            self.results.skipped[title] = f"trials.csv has no values of {', '.join(absent)}"
        return not absent

    def described(self, measure: str, task: str = ALL, group: str = ALL) -> Numbers:
        """A measure's mean and spread in one group. Those of the other groups are filed along with it."""
        key = ResultKey(f"descriptives{self.suffix}", measure, task, group)
        if key not in self.results.numbers:
            # A participant's mean over several yes-or-no answers is no longer a yes or a no.
            data = self.data.holding(measure)
            is_mean = data.is_of_blocks(measure) or (task == ALL and measure in data.trials)
            binary = data.is_binary(measure) and not is_mean
            for name, values in data.by_group(measure, task).items():
                self.results.add(key.with_term(name), describe(present(values), binary))
        return self.results[key]

    def one_way(self, compares: Compares, measure: str, factor: Factor, task: str = ALL) -> ResultKey:
        """Test whether a measure differs between the levels of one factor."""
        level_count = len(factor.levels)
        if factor.within and self.data.is_of_blocks(measure):
            level_count = len(self.data.blocks.asked_levels(measure)[factor.name])
        elif factor.within and self.data.is_of_judgements(measure):
            level_count = self._level_means_of_judgements(measure, factor).shape[1]
        name, test = _one_way_test(compares, _is_paired(factor, task), level_count)
        key = ResultKey(name + self.suffix, measure, task, factor.name)
        self.results.compute(key, lambda: test(self._samples(measure, factor, task)))
        return key

    def level_pairs(
        self, compares: Compares, measure: str, factor: Factor, task: str = ALL
    ) -> list[ResultKey]:
        """Test each pair of a factor's levels."""
        name, test = _pairwise_test(compares, factor, task)
        keys = self.results.compute_terms(
            ResultKey(name + self.suffix, measure, task, f"{factor.name}: pairs"),
            lambda: _as_terms(test(self._samples(measure, factor, task)), prefix=f"{factor.name}: "),
        )
        # Tukey's test allows for the number of pairs by itself.
        if test is not between.tukey:
            self.results.add_holm(keys)
        return keys

    def cell_pairs(self, measure: str) -> list[ResultKey]:
        """Test each pair of cells."""
        by_group = self.data.by_group(measure)
        samples = {cell: present(by_group[cell]) for cell in self.data.cells}
        key = ResultKey(f"tukey{self.suffix}", measure, ALL, "cells")
        return self.results.compute_terms(key, lambda: _as_terms(between.tukey(samples)))

    def factorial(self, measure: str) -> list[ResultKey]:
        """Test all the between-participant factors at once, with their interactions."""
        factors = self.data.between_factors
        if len(factors) < 2:
            return [self.one_way("means", measure, factor) for factor in factors]
        name = "two_way_anova" if len(factors) == 2 else "factorial_anova"
        key = ResultKey(name + self.suffix, measure)
        frame = self.data.frame()
        names = [factor.name for factor in factors]
        keys = self.results.compute_terms(key, partial(between.factorial, frame[measure], frame[names]))
        if not keys:
            return [key]
        for term in (*names, ":".join(names)):
            if key.with_term(term) not in keys:
                self.results.not_computed[key.with_term(term)] = "a cell of the design has no values"
        return keys

    def within_blocks(self, measure: str) -> list[ResultKey]:
        """Test each factor of the blocks, and then their interactions."""
        factors = self.data.blocks.factors
        keys = [self.one_way("means", measure, factor) for factor in factors]
        for size in range(2, len(factors) + 1):
            for names in itertools.combinations([factor.name for factor in factors], size):
                key = ResultKey(f"repeated_measures{self.suffix}", measure, ALL, ":".join(names))
                self.results.compute(key, partial(self._interaction_in_blocks, measure, names))
                keys.append(key)
        return keys

    def _interaction_in_blocks(self, measure: str, factors: tuple[str, ...]) -> Numbers:
        blocks = self.data.blocks
        sizes = {factor: len(levels) for factor, levels in blocks.asked_levels(measure).items()}
        return within.interaction(blocks.crossed(measure), sizes, factors)

    def block_position(self, measure: str) -> ResultKey:
        """Test whether a measure changes from earlier blocks to later ones, whatever their levels."""
        blocks = self.data.blocks
        rows = blocks.answers
        levels = rows.groupby([factor.name for factor in blocks.factors]).ngroup()
        key = ResultKey(f"crossover{self.suffix}", measure, ALL, "position")
        self.results.compute(key, partial(crossover.position_effect, rows[measure], rows["block"], levels))
        return key

    def gee(self, measure: str, factors: Sequence[Factor] = ()) -> list[ResultKey]:
        """Test these factors, or else all, on the single trials, and then each pair for an interaction."""
        data = self.data.holding(measure)
        levels = {factor.name: list(factor.levels) for factor in factors or data.factors}
        arguments = (data.trials, measure, levels, data.is_binary(measure))
        key = ResultKey(f"gee{self.suffix}", measure)
        keys = self.results.compute_terms(key, partial(nested.main_effects, *arguments))
        if not keys:
            return [key]
        if len(levels) > 1:
            interactions = partial(nested.interactions, *arguments)
            keys += self.results.compute_terms(key.with_term("interactions"), interactions)
        return keys

    def level_means(self, key: ResultKey) -> dict[str, float]:
        """The means behind a test of one factor. There are none for any other key."""
        data = self.data.holding(key.measure)
        factors = {factor.name: factor for factor in (*data.factors, *data.blocks.factors)}
        if key.term not in factors or not self.results[key]:
            return {}
        analysis = self.on_plans_not_worsened() if _NOT_WORSENED in key.analysis else self
        samples = analysis._samples(key.measure, factors[key.term], key.task)
        if isinstance(samples, pd.DataFrame):
            return dict(samples.dropna().mean().dropna())
        return {level: values.mean() for level, values in samples.items() if len(values)}

    def _samples(self, measure: str, factor: Factor, task: str) -> pd.DataFrame | dict[str, Values]:
        """The values under each level, in the form that the tests of `within` or of `between` take."""
        if factor.within and self.data.is_of_blocks(measure):
            return self.data.blocks.paired(measure, factor)
        if factor.within and self.data.is_of_judgements(measure):
            means = self._level_means_of_judgements(measure, factor)
            if means.shape[1] < 2:
                raise Undefined("it has values under only one level")
            return means
        if _is_paired(factor, task):
            return self.data.by_level(measure, factor)
        frame = self.data.frame(task)
        levels = frame[factor.name].to_numpy()
        return {level: present(frame[measure][levels == level]) for level in factor.levels}

    def _level_means_of_judgements(self, measure: str, factor: Factor) -> pd.DataFrame:
        """Without the levels at which the measure cannot apply, as agreement cannot without advice."""
        return self.data.judged.by_level(measure, factor).dropna(axis=1, how="all")


def _is_paired(factor: Factor, task: str) -> bool:
    """Whether the same people stand under every level.

    Each person does a task once, so in one task even a within-participant factor compares different people.
    """
    return factor.within and task == ALL


def _one_way_test(compares: Compares, paired: bool, level_count: int) -> tuple[str, Callable[[Any], Numbers]]:
    """The test of a factor, after its name in results.csv."""
    if not paired:
        return ("anova", between.anova) if compares == "means" else ("kruskal", between.kruskal)
    if compares == "means":
        return "repeated_measures", within.repeated_measures
    name = "wilcoxon" if level_count == 2 else "friedman"
    return name, within.ranks


def _pairwise_test(
    compares: Compares, factor: Factor, task: str
) -> tuple[str, Callable[[Any], between.PairResults]]:
    """The test of each pair of levels, after its name in results.csv."""
    if _is_paired(factor, task):
        return ("paired_t", within.paired_t) if compares == "means" else ("wilcoxon", within.wilcoxon)
    return ("tukey", between.tukey) if compares == "means" else ("mann_whitney", between.mann_whitney)


def _as_terms(pairs: between.PairResults, prefix: str = "") -> dict[str, Numbers]:
    return {f"{prefix}{one} vs {other}": numbers for (one, other), numbers in pairs.items()}

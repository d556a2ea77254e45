"""Chooses the test that fits a measure and a factor, and files what it finds under the right key."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import pandas as pd

from app.analysis.data import StudyData
from app.analysis.results import ALL, Numbers, ResultKey, Results
from app.analysis.statistics import between, nested, within
from app.analysis.statistics.estimates import Values, describe, present
from app.domain.study.definition import Factor

Method = Literal["anova", "kruskal"]
NOT_WORSENED = "_not_worsened"


@dataclass(frozen=True)
class Analysis:
    """`suffix` follows the name of each analysis, and says which rows `data` has."""

    data: StudyData
    results: Results
    alpha: float
    suffix: str = ""

    def on(self, data: StudyData, suffix: str) -> "Analysis":
        return replace(self, data=data, suffix=suffix + self.suffix)

    def significant(self, key: ResultKey, p: str = "p") -> bool:
        return self.results[key].get(p, 1) < self.alpha

    def needs(self, what: str, *columns: str) -> bool:
        """Whether the trials have these columns. If not, the report will say that `what` was skipped."""
        if absent := [name for name in columns if not self.data.has(name)]:
            self.results.skipped[what] = f"trials.csv has no values of {', '.join(absent)}"
        return not absent

    def described(self, measure: str, task: str = ALL, group: str = ALL) -> Numbers:
        key = ResultKey(f"descriptives{self.suffix}", measure, task, group)
        if key not in self.results.numbers:
            binary = self.data.is_binary(measure) and (task != ALL or measure not in self.data.trials)
            for name, values in self.data.by_group(measure, task).items():
                self.results.add(key._replace(term=name), describe(present(values), binary))
        return self.results[key]

    def one_way(self, kind: Method, measure: str, factor: Factor, task: str = ALL) -> ResultKey:
        """Each person does a task once, so in one task even a within factor compares people."""
        test: Callable[[Any], Numbers]
        if factor.within and task == ALL:
            ranks = "wilcoxon" if len(factor.levels) == 2 else "friedman"
            name, test = (
                ("repeated_measures", within.repeated_measures) if kind == "anova" else (ranks, within.ranks)
            )
        else:
            name, test = kind, between.anova if kind == "anova" else between.kruskal
        key = ResultKey(name + self.suffix, measure, task, factor.name)
        self.results.attempt(key, lambda: test(self._samples(measure, factor, task)))
        return key

    def pairs(self, kind: Method, measure: str, factor: Factor, task: str = ALL) -> list[ResultKey]:
        test: Callable[[Any], between.PairResults]
        if factor.within and task == ALL:
            name, test = ("paired_t", within.paired_t) if kind == "anova" else ("wilcoxon", within.wilcoxon)
        else:
            name, test = (
                ("tukey", between.tukey) if kind == "anova" else ("mann_whitney", between.mann_whitney)
            )
        keys = self.results.attempt_terms(
            ResultKey(name + self.suffix, measure, task, f"{factor.name}: pairs"),
            lambda: _terms(f"{factor.name}: ", test(self._samples(measure, factor, task))),
        )
        if name != "tukey":
            self.results.correct(keys)
        return keys

    def factorial(self, measure: str) -> list[ResultKey]:
        """Of all the between-participant factors at once."""
        factors, frame = self.data.between, self.data.frame()
        if len(factors) < 2:
            return [self.one_way("anova", measure, factor) for factor in factors]
        name = "two_way_anova" if len(factors) == 2 else "factorial_anova"
        key, levels = ResultKey(name + self.suffix, measure), frame[[factor.name for factor in factors]]
        found = self.results.attempt_terms(key, partial(between.factorial, frame[measure], levels))
        terms = {each.term for each in found}
        for term in (*levels, ":".join(levels)) if found else ():
            if term not in terms:
                self.results.gaps[key._replace(term=term)] = "a cell of the design has no values"
        return found or [key]

    def cell_pairs(self, measure: str) -> list[ResultKey]:
        by_group = self.data.by_group(measure)
        samples = {cell: present(by_group[cell]) for cell in self.data.cells}
        key = ResultKey(f"tukey{self.suffix}", measure, ALL, "cells")
        return self.results.attempt_terms(key, lambda: _terms("", between.tukey(samples)))

    def gee(self, measure: str) -> list[ResultKey]:
        levels = {factor.name: list(factor.levels) for factor in self.data.factors}
        key, given = (
            ResultKey(f"gee{self.suffix}", measure),
            (self.data.trials, measure, levels, self.data.is_binary(measure)),
        )
        found = self.results.attempt_terms(key, partial(nested.main_effects, *given))
        if found and len(levels) > 1:
            found += self.results.attempt_terms(
                key._replace(term="interactions"), partial(nested.interactions, *given)
            )
        return found or [key]

    def level_means(self, key: ResultKey) -> dict[str, float]:
        """The means behind a test of one factor. There are none for any other key."""
        factor = next((factor for factor in self.data.factors if factor.name == key.term), None)
        view = replace(self, data=self.data.not_worsened) if NOT_WORSENED in key.analysis else self
        if not factor or not self.results[key]:
            return {}
        samples = view._samples(key.measure, factor, key.task)
        if isinstance(samples, pd.DataFrame):
            return dict(samples.dropna().mean().dropna())
        return {level: values.mean() for level, values in samples.items() if len(values)}

    def _samples(self, measure: str, factor: Factor, task: str) -> pd.DataFrame | dict[str, Values]:
        if factor.within and task == ALL:
            return self.data.by_level(measure, factor)
        frame = self.data.frame(task)
        values, levels = frame[measure], frame[factor.name].to_numpy()
        return {level: present(values[levels == level]) for level in factor.levels}


def _terms(prefix: str, pairs: between.PairResults) -> dict[str, Numbers]:
    return {f"{prefix}{one} vs {other}": numbers for (one, other), numbers in pairs.items()}

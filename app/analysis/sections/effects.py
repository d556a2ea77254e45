"""The section on the factors' effects: the tests of each hypothesis, and then of every other outcome."""

import itertools
from collections.abc import Iterator, Sequence
from typing import get_args

from app.analysis.data import StudyData
from app.analysis.hypotheses import Hypothesis, self_reports
from app.analysis.inference import Analysis, Compares
from app.analysis.report.parts import (
    ReportSection,
    ReportTable,
)
from app.analysis.report.phrases import (
    counted,
)
from app.analysis.results import ALL, ResultKey
from app.analysis.sections.tables import family_table, pairs_table
from app.analysis.variables import EFFORT

_INTRO = (
    "Task “all” compares participants' means. Calibrated trust is 1 when a person trusted sound work or "
    "distrusted flawed work. An F is from an ANOVA, and an H from the Kruskal-Wallis test."
)
_ON_WITHIN_FACTORS = (
    "\nOver all tasks, a within-participant factor has a repeated-measures F, or Wilcoxon's W or Friedman's"
    " χ². Each person did a task once, so the test of one task compares different people."
)
_ON_PAIRS: dict[Compares, str] = {
    "means": (
        "The tests are Tukey's HSD, or paired t tests within participants; g and dz are differences in"
        " standard deviations."
    ),
    "ranks": (
        "U is Mann and Whitney's, W Wilcoxon's. Superiority is the chance that the first level scores"
        " higher, with a tie as half."
    ),
}


def effects(analysis: Analysis, hypotheses: Sequence[Hypothesis]) -> ReportSection:
    _test_every_measure(analysis)
    tables: list[ReportTable] = []
    for hypothesis in hypotheses:
        tables += _hypothesis_tables(analysis, hypothesis)
    tables.append(_other_outcomes(analysis, hypotheses))
    intro = _INTRO
    if analysis.data.within_factors:
        intro += _ON_WITHIN_FACTORS
    return ReportSection("Effects of the factors", intro, tables)


def _test_every_measure(analysis: Analysis) -> None:
    """Fill results.csv, which has both kinds of test for every measure and factor."""
    data = analysis.data
    for factor, compares in itertools.product(data.factors, get_args(Compares)):
        for measure, task in itertools.product(data.outcomes, [*data.tasks, ALL]):
            analysis.one_way(compares, measure, factor, task)
        if not factor.within:
            for measure in [*data.scores, *data.blocks.measure_variables]:
                analysis.one_way(compares, measure, factor)


def _hypothesis_tables(analysis: Analysis, hypothesis: Hypothesis) -> Iterator[ReportTable]:
    """The tests of a hypothesis in each task and over all, and then the pairs of levels that differ."""
    data = analysis.data
    keys = [
        hypothesis.test(analysis, measure, task)
        for measure, task in itertools.product(hypothesis.measures, [*data.tasks, ALL])
    ]
    title = hypothesis.title
    notes = []
    if hypothesis.not_worsened:
        left_out = counted(len(data.trials) - len(data.not_worsened.trials), "trial")
        notes.append(f"Left out, since the plan got worse or has no rating: {left_out}.")
    if hypothesis.rests_on_ratings and data.pending_ratings:
        title += " (provisional)"
        notes.append(f"Provisional: ratings are pending for {counted(data.pending_ratings, 'trial')}.")
    yield family_table(analysis, hypothesis.name, title, keys, " ".join(notes))
    yield pairs_table(
        analysis,
        f"{hypothesis.name}_pairs",
        f"{title}: pairs of levels",
        _follow_up(analysis, hypothesis, keys),
        _ON_PAIRS[hypothesis.compares],
    )


def _follow_up(analysis: Analysis, hypothesis: Hypothesis, keys: Sequence[ResultKey]) -> list[ResultKey]:
    """Test the pairs of levels wherever a test found a difference, and give their keys."""
    narrowed, factor = hypothesis.narrowed(analysis), hypothesis.factor
    pairs = []
    for key in keys:
        if analysis.is_significant(key):
            pairs += narrowed.level_pairs(hypothesis.compares, key.measure, factor, key.task)
        elif len(factor.levels) == 2 and analysis.results[key]:
            # A single pair costs little, so results.csv has it whatever the test found.
            narrowed.level_pairs(hypothesis.compares, key.measure, factor, key.task)
    return pairs


def _other_outcomes(analysis: Analysis, hypotheses: Sequence[Hypothesis]) -> ReportTable:
    data = analysis.data
    tested = _tested_elsewhere(data, hypotheses)
    skewed = [name for name in ("wrong_writes", *EFFORT) if data.has(name)]
    keys = []
    for measure in dict.fromkeys([*data.outcomes, *skewed]):
        compares: Compares = "ranks" if measure in skewed or measure.startswith("acc_") else "means"
        for factor in data.factors:
            if (measure, factor.name) not in tested:
                keys.append(analysis.one_way(compares, measure, factor))
    note = "These tests use all trials, and are exploratory."
    return family_table(analysis, "other_outcomes", "Every other outcome", keys, note)


def _tested_elsewhere(data: StudyData, hypotheses: Sequence[Hypothesis]) -> set[tuple[str, str]]:
    """The pairs of a measure and a factor that another table tests on all trials."""
    tested: set[tuple[str, str]] = set()
    for hypothesis in hypotheses:
        if not hypothesis.not_worsened:
            tested.update((measure, hypothesis.factor.name) for measure in hypothesis.measures)
    between = [factor.name for factor in data.between_factors]
    for measures in self_reports(data).values():
        tested.update(itertools.product(measures, between))
    return tested

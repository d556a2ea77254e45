"""The section on the factors' effects on the outcomes of tasks."""

import itertools
from collections.abc import Sequence
from functools import partial
from typing import get_args

from app.analysis.comparisons import Comparison, self_reports
from app.analysis.data import StudyData
from app.analysis.inference import Analysis, Compares
from app.analysis.report.parts import (
    ReportSection,
    ReportTable,
)
from app.analysis.results import ALL, ResultKey
from app.analysis.sections.significance import file_family, tests_table, tests_tables
from app.analysis.variables import EFFORT
from app.domain.base import counted
from app.domain.study.factors import Factor
from app.domain.study.labels import factor_label

_INTRO = (
    "Each participant counts once, with their mean. Calibrated trust is 1 when a person trusted sound work or"
    " distrusted flawed work. An F compares means. An H (Kruskal-Wallis), a W (Wilcoxon) or a χ² (Friedman)"
    " compares ranks."
)
PROVISIONAL = "Tests that rest on plan quality are provisional while ratings are pending."
# These are described, and their tests left to results.csv: the study's own accuracy stands for them.
_OTHER_ACCURACIES = ("acc_s", "acc_e", "acc_e_ordered", "recall")
# The counts of single buttons are left out too, since a condition mostly decides who has the button.
_EFFORT_SHOWN = ("seconds", "own_share", "review_seconds", "steps_redone", "seconds_to_intervention")


def effects(analysis: Analysis, comparisons: Sequence[Comparison]) -> ReportSection:
    data = analysis.data
    _test_every_measure(analysis)
    by_task = [_test_by_task(analysis, comparison) for comparison in comparisons]
    _test_other_outcomes(analysis, comparisons)

    tables: list[ReportTable] = []
    measures = [*tested_outcomes(data), *filter(data.has, _EFFORT_SHOWN)]
    keys = [_test(analysis, measure, factor) for measure in measures for factor in data.factors]
    if data.study.compare_with:
        tables += map(partial(_by_task_table, analysis), comparisons, by_task)
        elsewhere = _tested_elsewhere(data, comparisons)
        elsewhere |= {(measure, one.factor.name) for one in comparisons for measure in one.measures}
        keys = [key for key in keys if (key.measure, key.term) not in elsewhere]
    title = "Other outcomes by factor" if tables else "Outcomes by factor"
    note = PROVISIONAL if data.pending_ratings else ""
    tables += tests_tables(analysis, "other_outcomes", title, keys, note)
    return ReportSection("Effects of the factors", _INTRO, tables)


def tested_outcomes(data: StudyData) -> list[str]:
    """The outcomes of trials whose tests are on the page."""
    return [name for name in data.outcomes if name == data.study.accuracy or name not in _OTHER_ACCURACIES]


def _test_every_measure(analysis: Analysis) -> None:
    """Fill results.csv, which has both kinds of test for every measure and factor."""
    data = analysis.data
    for factor, compares in itertools.product(data.factors, get_args(Compares)):
        for measure, task in itertools.product(data.outcomes, [*data.tasks, ALL]):
            analysis.one_way(compares, measure, factor, task)
        if not factor.within:
            for measure in [*data.scores, *data.blocks.measure_variables]:
                analysis.one_way(compares, measure, factor)


def _test_by_task(analysis: Analysis, comparison: Comparison) -> list[ResultKey]:
    """Test a comparison in each task and over all, and then the pairs of levels that may differ."""
    keys = [
        comparison.test(analysis, measure, task)
        for measure, task in itertools.product(comparison.measures, [*analysis.data.tasks, ALL])
    ]
    file_family(analysis, keys)
    narrowed, factor = comparison.narrowed(analysis), comparison.factor
    for key in keys:
        # A single pair costs little, so results.csv has it whatever the test found.
        if analysis.is_significant(key) or (len(factor.levels) == 2 and analysis.results[key]):
            narrowed.level_pairs(comparison.compares, key.measure, factor, key.task)
    return keys


def _by_task_table(analysis: Analysis, comparison: Comparison, keys: Sequence[ResultKey]) -> ReportTable:
    """For a study that is to be set beside one that reports each task."""
    data = analysis.data
    title = f"{comparison.subject} by {factor_label(comparison.factor)}, task by task"
    notes = []
    if comparison.not_worsened:
        left_out = counted(len(data.trials) - len(data.not_worsened.trials), "trial")
        notes.append(f"Left out, since the plan got worse or has no rating: {left_out}.")
    if comparison.rests_on_ratings and data.pending_ratings:
        title += " (provisional)"
        notes.append(f"Ratings are pending for {counted(data.pending_ratings, 'trial')}.")
    return tests_table(analysis, comparison.name, title, keys, " ".join(notes))


def _test(analysis: Analysis, measure: str, factor: Factor) -> ResultKey:
    is_skewed = measure in ("wrong_writes", *EFFORT) or measure.startswith("acc_")
    return analysis.one_way("ranks" if is_skewed else "means", measure, factor)


def _test_other_outcomes(analysis: Analysis, comparisons: Sequence[Comparison]) -> None:
    data = analysis.data
    tested = _tested_elsewhere(data, comparisons)
    measures = dict.fromkeys([*data.outcomes, *filter(data.has, EFFORT)])
    pairs = itertools.product(measures, data.factors)
    file_family(
        analysis, [_test(analysis, one, factor) for one, factor in pairs if (one, factor.name) not in tested]
    )


def _tested_elsewhere(data: StudyData, comparisons: Sequence[Comparison]) -> set[tuple[str, str]]:
    """The pairs of a measure and a factor that another family tests on all trials."""
    tested: set[tuple[str, str]] = set()
    for comparison in comparisons:
        if not comparison.not_worsened:
            tested.update((measure, comparison.factor.name) for measure in comparison.measures)
    between = [factor.name for factor in data.between_factors]
    for measures in self_reports(data).values():
        tested.update(itertools.product(measures, between))
    return tested

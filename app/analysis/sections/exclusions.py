"""Repeats the chief exploratory tests with the excluded people put back, for results.csv."""

from collections.abc import Sequence

from app.analysis.comparisons import Comparison, self_reports
from app.analysis.data import StudyData
from app.analysis.inference import Analysis
from app.analysis.sections.stimuli.effects import main_outcomes, tests_of


def repeat_without_exclusions(
    analysis: Analysis, comparisons: Sequence[Comparison], without_exclusions: StudyData
) -> None:
    if len(without_exclusions.people) <= len(analysis.data.people):
        return
    repeated, data = analysis.on(without_exclusions, "_no_exclusions"), without_exclusions
    for comparison in comparisons:
        for measure in comparison.measures:
            comparison.test(repeated, measure)
    tests_of(repeated, main_outcomes(data.judgements))
    for measures in self_reports(data).values():
        for measure in measures:
            repeated.factorial(measure)
    for measure in data.blocks.scores:
        repeated.within_blocks(measure)
        repeated.factorial(measure)

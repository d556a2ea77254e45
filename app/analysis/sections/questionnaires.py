"""The section on what people reported: by cell, and how reliable the scales are."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from app.analysis import derived
from app.analysis.data import StudyData
from app.analysis.hypotheses import MEAN_CONFIDENCE, self_reports
from app.analysis.inference import Analysis
from app.analysis.report.parts import (
    Chart,
    Panel,
    ReportPart,
    ReportSection,
    ReportTable,
)
from app.analysis.report.phrases import (
    DASH,
    estimate,
    listed,
    number,
)
from app.analysis.results import ALL, Numbers, ResultKey, Results
from app.analysis.sections.tables import chart_groups, family_table, pairs_table
from app.analysis.statistics.estimates import (
    cronbach,
    describe,
    item_rest,
    present,
)
from app.analysis.variables import label
from app.domain.questionnaires.questionnaire import Questionnaire

_TITLES = {
    "nasa-tlx": "Workload",
    "trust-in-automation": "Trust in automation",
    MEAN_CONFIDENCE: "Mean confidence",
}
_MOST_MEASURES_IN_A_CHART = 30


def questionnaires(analysis: Analysis) -> ReportSection:
    reports = self_reports(analysis.data)
    parts: list[ReportPart] = []
    for name, measures in reports.items():
        title = _TITLES.get(name, f"Questionnaire {name}")
        if name != MEAN_CONFIDENCE and len(measures) <= _MOST_MEASURES_IN_A_CHART:
            parts.append(_means_chart(analysis, name, title, measures))
        parts += _anova_tables(analysis, name, title, measures)
    if MEAN_CONFIDENCE in reports and analysis.has_columns_for("Figure: confidence by position", "position"):
        parts.append(_confidence_chart(analysis, reports[MEAN_CONFIDENCE]))
    parts.append(_reliability_table(analysis))
    intro = "With two or more factors, each ANOVA has Type II sums of squares, and η² is partial."
    return ReportSection("Questionnaires", intro, parts)


def _means_chart(analysis: Analysis, name: str, title: str, measures: Sequence[str]) -> Chart:
    # A questionnaire is answered once, so it has no mean under a level that varies within participants.
    groups = chart_groups(analysis) if analysis.data.cells else [ALL]
    series = {group: [analysis.described(measure, ALL, group) for measure in measures] for group in groups}
    return Chart(
        name=f"{name}_by_cell",
        title=f"{title} by cell",
        y_label="Mean",
        panels=[Panel("", [label(measure) for measure in measures], series)],
        sentence="Each point is a mean, with its 95% interval.",
    )


def _anova_tables(
    analysis: Analysis, name: str, title: str, measures: Sequence[str]
) -> Iterator[ReportTable]:
    """The ANOVA of each measure, and then the pairs of cells for those that differ."""
    keys = [key for measure in measures for key in analysis.factorial(measure)]
    yield family_table(analysis, f"{name}_anova", f"{title}: ANOVA", keys)
    if analysis.data.cells:
        differing = dict.fromkeys(key.measure for key in keys if analysis.is_significant(key))
        pairs = [key for measure in differing for key in analysis.cell_pairs(measure)]
        method = "The test is Tukey-Kramer, for each measure where the ANOVA found an effect; g is Hedges's."
        yield pairs_table(analysis, f"{name}_tukey", f"{title}: pairs of cells", pairs, method)


def _confidence_chart(analysis: Analysis, measures: Sequence[str]) -> Chart:
    data = analysis.data
    groups_by_position = {
        f"{position:.0f}": dict(data.groups(trials)) for position, trials in data.trials.groupby("position")
    }
    positions = list(groups_by_position)

    def point(measure: str, group: str, position: str) -> Numbers:
        values = groups_by_position[position][group][measure]
        key = ResultKey("by_position", measure, f"position {position}", group)
        return analysis.results.add(key, describe(present(values)))

    def panel(measure: str) -> Panel:
        series = {
            group: [point(measure, group, position) for position in positions]
            for group in chart_groups(analysis)
        }
        return Panel(label(measure).capitalize(), positions, series)

    return Chart(
        name="confidence_by_position",
        title="Confidence by position",
        y_label="Mean confidence",
        x_label="Position",
        panels=[panel(measure) for measure in measures],
        sentence="Each point is the mean at one position in the order of tasks, with its 95% interval.",
        joined=True,
    )


def _reliability_table(analysis: Analysis) -> ReportTable:
    results = analysis.results
    rows: list[list[str]] = []
    bold_rows = set()
    all_against: list[str] = []
    for scale, items in _scored_items(analysis.data).items():
        reliability = results.compute(ResultKey("reliability", scale), partial(cronbach, items))
        against = _items_against_the_rest(results, scale, items) if reliability else {}
        if against:
            bold_rows.add(len(rows))
            all_against += against
        named = ", ".join(f"{item} (r = {number(r)})" for item, r in against.items())
        people, item_count = items.shape
        rows.append(
            [label(scale), str(item_count), str(people), estimate(reliability, "alpha"), named or DASH]
        )
    if all_against:
        sentence = (
            f"Running against the rest of its scale: {listed(all_against)}. Check whether the study reverses"
            " the right items."
        )
    else:
        sentence = "No item was found to run against the rest of its scale."
    header = ["Scale", "Items", "n", "Cronbach's alpha [95% CI]", "Items against the scale"]
    return ReportTable(
        "reliability", "Reliability of the scales", header, rows, sentence, bold_rows=bold_rows
    )


def _items_against_the_rest(results: Results, scale: str, items: pd.DataFrame) -> dict[str, float]:
    """The items whose correlation with the sum of the others is negative, each with that correlation."""
    against = {}
    for item in items:
        numbers = results.compute(ResultKey("item_rest", scale, ALL, item), partial(item_rest, items, item))
        if numbers.get("r", 0) < 0:
            against[item] = numbers["r"]
    return against


def _scored_items(data: StudyData) -> dict[str, pd.DataFrame]:
    """Each scale's scored items, with a row for each person who answered all of them.

    A scale that is asked in every trial has the person's means. Where a scale's items changed between
    versions, only the newest set counts.
    """
    by_scale = defaultdict(list)
    for asked, rows in _answers_newest_first(data):
        for scoring in derived.keys(asked):
            items = scoring.scored(rows).dropna()
            if len(items):
                by_scale[scoring.name].append(items.groupby(level=0).mean())
    pooled = {}
    for scale, versions in by_scale.items():
        newest_items = set(versions[0])
        pooled[scale] = pd.concat(items for items in versions if set(items) == newest_items)
    return pooled


def _answers_newest_first(data: StudyData) -> Iterator[tuple[Sequence[Questionnaire], pd.DataFrame]]:
    """Each version's questionnaires with the rows that answer them: those on pages, then those in trials."""
    for study, people in reversed(list(data.by_version(data.people))):
        yield study.questionnaires, people
    for study, trials in reversed(list(data.by_version(data.trials))):
        yield study.trial_questionnaires, trials

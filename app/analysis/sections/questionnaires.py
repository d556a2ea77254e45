"""The section on what people reported outside the blocks: by cell, and how reliable the scales are."""

from collections.abc import Iterator, Sequence

from app.analysis.hypotheses import MEAN_CONFIDENCE, self_reports
from app.analysis.inference import Analysis
from app.analysis.report.parts import (
    Chart,
    Panel,
    ReportPart,
    ReportSection,
    ReportTable,
)
from app.analysis.results import ALL, Numbers, ResultKey
from app.analysis.sections.reliability import reliability_table
from app.analysis.sections.tables import by_range, chart_groups, family_table, on_ranks, pairs_table
from app.analysis.statistics.estimates import (
    describe,
    present,
)
from app.analysis.variables import label, tick_label
from app.domain.questionnaires.items.points import MAX_BUTTONS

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
        title = questionnaire_title(name)
        if name != MEAN_CONFIDENCE and len(measures) <= _MOST_MEASURES_IN_A_CHART:
            parts += _means_charts(analysis, name, title, measures)
        parts += anova_tables(analysis, name, title, measures)
    if MEAN_CONFIDENCE in reports and analysis.has_columns_for("Figure: confidence by position", "position"):
        parts.append(_confidence_chart(analysis, reports[MEAN_CONFIDENCE]))
    parts.append(reliability_table(analysis))
    intro = "With two or more factors, each ANOVA has Type II sums of squares, and η² is partial."
    intro += on_ranks(analysis.data.study.questionnaires)
    return ReportSection("Questionnaires", intro, parts)


def questionnaire_title(name: str) -> str:
    return _TITLES.get(name, f"Questionnaire {name}")


def _means_charts(analysis: Analysis, name: str, title: str, measures: Sequence[str]) -> Iterator[Chart]:
    """One chart, unless a long slider would flatten the other measures. Then each range has its own."""
    variables = [analysis.data.variable(measure) for measure in measures]
    has_long_slider = any(one.kind == "whole" and one.high - one.low >= MAX_BUTTONS for one in variables)
    first, *others = by_range(analysis, measures) if has_long_slider else [list(measures)]
    yield _means_chart(analysis, f"{name}_by_cell", f"{title} by cell", first)
    for part, alike in enumerate(others, 2):
        yield _means_chart(analysis, f"{name}_by_cell_{part}", f"{title} by cell, part {part}", alike)


def _means_chart(analysis: Analysis, name: str, title: str, measures: Sequence[str]) -> Chart:
    # A questionnaire is answered once, so it has no mean under a level that varies within participants.
    groups = chart_groups(analysis) if analysis.data.cells else [ALL]
    series = {group: [analysis.described(measure, ALL, group) for measure in measures] for group in groups}
    return Chart(
        name=name,
        title=title,
        y_label="Mean",
        panels=[Panel("", [tick_label(measure) for measure in measures], series)],
        sentence="Each point is a mean, with its 95% interval.",
    )


def anova_tables(analysis: Analysis, name: str, title: str, measures: Sequence[str]) -> Iterator[ReportTable]:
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

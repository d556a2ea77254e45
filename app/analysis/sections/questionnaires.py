"""The section on what people reported outside the blocks: by cell, and how reliable the scales are."""

from collections.abc import Iterator, Sequence

from app.analysis.comparisons import MEAN_CONFIDENCE, self_reports
from app.analysis.data import StudyData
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
from app.analysis.sections.significance import file_family, tests_tables
from app.analysis.sections.tables import by_range, chart_groups, on_ranks, varying
from app.analysis.statistics.estimates import (
    describe,
    present,
)
from app.analysis.traits import traits
from app.analysis.variables import heading, label
from app.analysis.wording import plain
from app.domain.questionnaires.items.points import MAX_BUTTONS
from app.domain.study.labels import told_apart

_TITLES = {
    "nasa-tlx": "Workload",
    "nasa-tlx-part": "Workload",
    "trust-in-automation": "Trust in automation",
}
_MOST_MEASURES_IN_A_CHART = 30


def questionnaires(analysis: Analysis) -> ReportSection:
    data = analysis.data
    reports = self_reports(data)
    for measures in reports.values():
        file_anovas(analysis, measures)
    parts: list[ReportPart] = []
    untested = traits(data)
    for page in data.questionnaires:
        title = questionnaire_title(data, page.id)
        measures, _ = varying(analysis, [name for name in page.measures if name not in untested])
        if data.cells and 0 < len(measures) <= _MOST_MEASURES_IN_A_CHART:
            parts += _means_charts(analysis, page.id, title, measures)
        parts += anova_tables(analysis, page.id, f"{title} by factor", measures)
    if confidence := reports.get(MEAN_CONFIDENCE):
        # In any other study, confidence is tested with the other outcomes of tasks.
        if data.study.compare_with:
            parts += anova_tables(analysis, MEAN_CONFIDENCE, "Mean confidence by factor", confidence)
        if analysis.has_columns_for("Confidence by position", "position"):
            parts.append(_confidence_chart(analysis, confidence))
    parts.append(reliability_table(analysis))
    return ReportSection("Questionnaires", on_ranks(data.study.questionnaires).strip(), parts)


def questionnaire_title(data: StudyData, name: str) -> str:
    """Its own title, unless that differs from person to person."""
    titles = {
        one.id: one.id if "${" in one.title else plain(one.title)
        for study in data.versions.values()
        for one in study.all_questionnaires
    }
    return _TITLES.get(name) or f"Questionnaire “{told_apart(titles)[name]}”"


def _means_charts(analysis: Analysis, name: str, title: str, measures: Sequence[str]) -> Iterator[Chart]:
    """One chart, unless a long slider would flatten the other measures. Then each range has its own."""
    variables = [analysis.data.variable(measure) for measure in measures]
    has_long_slider = any(one.kind == "whole" and one.high - one.low >= MAX_BUTTONS for one in variables)
    first, *others = by_range(analysis, measures) if has_long_slider else [list(measures)]
    yield _means_chart(analysis, f"{name}_by_cell", f"{title} by condition", first)
    for part, alike in enumerate(others, 2):
        yield _means_chart(analysis, f"{name}_by_cell_{part}", f"{title} by condition, part {part}", alike)


def _means_chart(analysis: Analysis, name: str, title: str, measures: Sequence[str]) -> Chart:
    groups = chart_groups(analysis)
    series = {group: [analysis.described(measure, ALL, group) for measure in measures] for group in groups}
    return Chart(
        name=name,
        title=title,
        y_label="Mean",
        panels=[Panel("", [label(measure) for measure in measures], analysis.names.by_label(series))],
        sentence="Each point is a mean, with its 95% interval.",
    )


def file_anovas(analysis: Analysis, measures: Sequence[str]) -> None:
    """Give results.csv the ANOVA of each measure, and the pairs of cells for those that may differ."""
    keys = [key for measure in measures for key in analysis.factorial(measure)]
    file_family(analysis, keys)
    if analysis.data.cells:
        for measure in dict.fromkeys(key.measure for key in keys if analysis.is_significant(key)):
            analysis.cell_pairs(measure)


def anova_tables(analysis: Analysis, name: str, title: str, measures: Sequence[str]) -> Iterator[ReportTable]:
    keys = [key for measure in measures for key in analysis.factorial(measure)]
    note = ""
    if len(analysis.data.between_factors) > 1:
        note = "Each ANOVA has Type II sums of squares, and η² is partial."
    return tests_tables(analysis, f"{name}_anova", title, keys, note)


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
        return Panel(heading(measure), positions, analysis.names.by_label(series))

    return Chart(
        name="confidence_by_position",
        title="Confidence by position",
        y_label="Mean confidence",
        x_label="Position",
        panels=[panel(measure) for measure in measures],
        sentence="Each point is the mean at one position in the order of tasks, with its 95% interval.",
        joined=True,
    )

"""What people reported: by cell, and how reliable the scales are."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from app.analysis import derived
from app.analysis.hypotheses import self_reports
from app.analysis.inference import Analysis
from app.analysis.report import phrases
from app.analysis.report.parts import Chart, Panel, ReportPart, ReportSection, ReportTable
from app.analysis.results import ALL, ResultKey
from app.analysis.sections.effects import pairs_table
from app.analysis.sections.tables import series, tests_table
from app.analysis.statistics.estimates import cronbach, describe, item_rest, present
from app.analysis.variables import in_trials, label

_TITLES = {
    "nasa-tlx": "Workload",
    "trust-in-automation": "Trust in automation",
    "mean_confidence": "Mean confidence",
}
_MOST_IN_A_CHART = 30


def questionnaires(analysis: Analysis) -> ReportSection:
    parts = [
        part
        for name, measures in self_reports(analysis.data).items()
        for part in _by_cell(analysis, name, measures)
    ]
    intro = "With two or more factors, each ANOVA has Type II sums of squares, and η² is partial."
    return ReportSection("Questionnaires", intro, [*parts, *_confidence(analysis), _reliability(analysis)])


def _by_cell(analysis: Analysis, name: str, measures: Sequence[str]) -> Iterator[ReportPart]:
    data, title = analysis.data, _TITLES.get(name, f"Questionnaire {name}")
    if name != "mean_confidence" and len(measures) <= _MOST_IN_A_CHART:
        groups = series(analysis) if data.cells else [ALL]
        means = {group: [analysis.described(measure, ALL, group) for measure in measures] for group in groups}
        panel = Panel("", [label(measure) for measure in measures], means)
        yield Chart(
            f"{name}_by_cell",
            f"{title} by cell",
            "Mean",
            [panel],
            "Each point is a mean, with its 95% interval.",
        )
    keys = [key for measure in measures for key in analysis.factorial(measure)]
    yield tests_table(analysis, f"{name}_anova", f"{title}: ANOVA", keys)
    differing = dict.fromkeys(key.measure for key in keys if analysis.significant(key) and data.cells)
    pairs = [key for measure in differing for key in analysis.cell_pairs(measure)]
    method = "The test is Tukey-Kramer, for each measure where the ANOVA found an effect; g is Hedges's."
    yield pairs_table(analysis, f"{name}_tukey", f"{title}: pairs of cells", pairs, method)


def _confidence(analysis: Analysis) -> Iterator[Chart]:
    data, what = analysis.data, "Figure: confidence by position"
    measures = self_reports(data).get("mean_confidence", [])
    if not measures or not analysis.needs(what, "position"):
        return
    positions = {f"{at:.0f}": dict(data.groups(rows)) for at, rows in data.trials.groupby("position")}

    def at(measure: str, position: str, group: str) -> dict[str, float]:
        key = ResultKey("by_position", measure, f"position {position}", group)
        return analysis.results.add(key, describe(present(positions[position][group][measure])))

    panels = [
        Panel(
            label(measure).capitalize(),
            list(positions),
            {group: [at(measure, each, group) for each in positions] for group in series(analysis)},
        )
        for measure in measures
    ]
    sentence = "Each point is the mean at one position in the order of tasks, with its 95% interval."
    yield Chart(
        "confidence_by_position",
        "Confidence by position",
        "Mean confidence",
        panels,
        sentence,
        joined=True,
        across="Position",
    )


def _reliability(analysis: Analysis) -> ReportTable:
    rows, against = [], []
    for scale, items in _scales(analysis):
        found = analysis.results.attempt(ResultKey("reliability", scale), partial(cronbach, items))
        with_rest = {
            item: (
                analysis.results.attempt(
                    ResultKey("item_rest", scale, ALL, item), partial(item_rest, items, item)
                ).get("r", 0)
            )
            for item in (items if found else ())
        }
        flagged = [item for item, r in with_rest.items() if r < 0]
        against += flagged
        words = ", ".join(f"{item} (r = {phrases.number(with_rest[item])})" for item in flagged)
        rows.append(
            [
                label(scale),
                str(items.shape[1]),
                str(len(items)),
                phrases.estimate(found, "alpha"),
                words or phrases.DASH,
            ]
        )
    sentence = (
        f"Running against the rest of its scale: {phrases.listed(against)}. Check whether the study reverses"
        " the right items."
        if against
        else "No item was found to run against the rest of its scale."
    )
    header = ["Scale", "Items", "n", "Cronbach's alpha [95% CI]", "Items against the scale"]
    marked = {at for at, row in enumerate(rows) if row[-1] != phrases.DASH}
    return ReportTable("reliability", "Reliability of the scales", header, rows, sentence, 1, marked)


def _scales(analysis: Analysis) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each scale's scored items, from those who answered all. A scale asked in trials uses means."""
    data, found = analysis.data, dict[str, list[pd.DataFrame]]()
    for frame, asked in ((data.people, lambda study: study.questionnaires), (data.trials, in_trials)):
        for study, part in reversed(
            list(derived.by_version(frame, data.people["study_version"], data.versions))
        ):
            for key in derived.keys(asked(study)):
                if len(items := key.scored(part).dropna()):
                    found.setdefault(key.name, []).append(items.groupby(level=0).mean())
    for scale, versions in found.items():
        # Where a scale's items changed, alpha is that of the newest set.
        yield scale, pd.concat(each for each in versions if set(each) == set(versions[0]))

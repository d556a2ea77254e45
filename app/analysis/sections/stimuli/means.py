"""Tables and charts of people's means over their judgements, with intervals."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from app.analysis.inference import Analysis
from app.analysis.report.parts import (
    MOST_SIDE_BY_SIDE,
    Chart,
    Panel,
    ReportTable,
)
from app.analysis.report.phrases import DASH, estimate
from app.analysis.results import ALL, Numbers, ResultKey
from app.analysis.sections.stimuli.effects import main_outcomes
from app.analysis.sections.tables import group_table, varying
from app.analysis.statistics.estimates import describe, present
from app.analysis.variables import YES_NO, Variable, label

_MOST_VALUES_OF_A_TAG = 8


def intervals_table(
    analysis: Analysis,
    name: str,
    title: str,
    measures: Sequence[str],
    described: Mapping[str, Mapping[str, Numbers]],
    sentence: str,
) -> ReportTable:
    """The first row has each group's size. A mean of fewer people than that says of how many."""
    sizes = {group: max((one["n"] for one in own.values()), default=0) for group, own in described.items()}

    def entry(measure: str, group: str) -> str:
        if not measure:
            return f"{sizes[group]:.0f}"
        numbers = described[group][measure]
        if not numbers["n"]:
            return DASH
        mean = estimate(_within_range(numbers, analysis.data.variable(measure)), "mean")
        return mean if numbers["n"] == sizes[group] else f"{mean}, n = {numbers['n']:.0f}"

    measures, on_constants = varying(analysis, measures)
    if not measures:
        return ReportTable(name, title, [], [], sentence)
    rows = {"": "participants"} | {measure: label(measure) for measure in measures}
    return group_table(
        analysis,
        name,
        title,
        corner="Mean [95% CI]",
        rows=rows,
        groups=list(described),
        entry=entry,
        sentence=(sentence + on_constants).strip(),
    )


def _within_range(numbers: Numbers, variable: Variable) -> Numbers:
    """Student's interval can pass the ends of a scale, where the true mean cannot lie."""
    if "mean_low" not in numbers:
        return numbers
    low, high = max(numbers["mean_low"], variable.low), min(numbers["mean_high"], variable.high)
    return numbers | {"mean_low": low, "mean_high": high}


def shares_chart(analysis: Analysis, name: str, title: str, columns: Sequence[str]) -> Chart:
    judged, measures = analysis.data.judged, analysis.data.judgements.measures(*columns)
    groups = [group for group in judged.group_names if group != ALL]
    if len(groups) > MOST_SIDE_BY_SIDE:
        groups = judged.cells
    if not 0 < len(groups) <= MOST_SIDE_BY_SIDE:
        groups = [ALL]
    series = {
        group: [_within_range(analysis.described(measure, ALL, group), YES_NO) for measure in measures]
        for group in groups
    }
    return Chart(
        name=name,
        title=title,
        y_label="Share",
        panels=[Panel("", [label(measure) for measure in measures], analysis.names.by_label(series))],
        sentence="Each point is the mean of people's shares, with its 95% interval.",
        shares=True,
    )


def combination_table(analysis: Analysis) -> Iterator[ReportTable]:
    """The means behind an interaction with a within-participant factor, which no other table crosses."""
    judged = analysis.data.judged
    axes = [[("condition", cell) for cell in judged.cells]] if judged.cells else []
    axes += [[(factor.name, level) for level in factor.levels] for factor in judged.within_factors]
    if len(axes) < 2:
        return
    measures = main_outcomes(analysis.data.judgements)
    described = {}
    for combination in itertools.product(*axes):
        group = ", ".join(level if name == "condition" else f"{name}={level}" for name, level in combination)
        wanted = pd.Series(dict(combination))
        rows = judged.trials[(judged.trials[wanted.index] == wanted).all(axis=1).to_numpy()]
        means = rows[measures].groupby(level=0).mean()
        described[group] = {
            measure: analysis.results.add(
                ResultKey("descriptives", measure, ALL, group), describe(present(means[measure]))
            )
            for measure in measures
        }
    yield intervals_table(
        analysis,
        "judgements_by_combination",
        "Outcomes by combination of levels",
        measures,
        described,
        "",
    )


def tag_table(analysis: Analysis) -> Iterator[ReportTable]:
    """Accuracy under each value of the tags that sort the stimuli into a few kinds."""
    judgements = analysis.data.judgements
    if not judgements.measures("accuracy"):
        return
    measure, groups = judgements.measure_name("accuracy"), dict(analysis.data.judged.groups(judgements.rows))
    kinds: dict[str, list[str]] = {}
    for tag in dict.fromkeys(tag for judged in judgements.designs for tag in judged.tags):
        by_value = defaultdict(list)
        for stimulus in judgements.stimuli.values():
            if stimulus.tags.get(tag):
                by_value[f"{tag}={stimulus.tags[tag]}"].append(stimulus.id)
        if 1 < len(by_value) <= _MOST_VALUES_OF_A_TAG and max(map(len, by_value.values())) > 1:
            kinds |= by_value

    def entry(kind: str, group: str) -> str:
        rows = groups[group][groups[group]["stimulus"].isin(kinds[kind])]
        means = present(rows["accuracy"].groupby(level=0).mean())
        numbers = analysis.results.add(ResultKey("by_tag", measure, kind, group), describe(means))
        return estimate(_within_range(numbers, analysis.data.variable(measure)), "mean")

    if kinds:
        yield group_table(
            analysis,
            "accuracy_by_tag",
            "Accuracy by tag and condition",
            corner="Mean [95% CI]",
            rows={kind: kind.replace("=", ": ", 1).replace("_", " ") for kind in kinds},
            groups=list(groups),
            entry=entry,
            sentence="Stimuli with different tags differ in other ways too, so the tags are not tested.",
        )

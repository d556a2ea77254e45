"""The kinds of table that several sections have."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from app.analysis.inference import Analysis
from app.analysis.report.parts import MOST_SIDE_BY_SIDE, ReportTable, cross_table
from app.analysis.report.phrases import (
    DASH,
    count_of,
    counted,
    effect,
    estimate,
    listed,
    mean_sd,
    number,
    p_value,
    statistic,
    term,
)
from app.analysis.results import ALL, ResultKey
from app.analysis.sections.findings import finding
from app.analysis.statistics.estimates import share_of_ones
from app.analysis.variables import label
from app.domain.questionnaires.questionnaire import Questionnaire

_MOST_MEANS_SHOWN = 4
_WORD_COLUMNS = {"Measure", "Task", "Term"}


class ShareRow(NamedTuple):
    """A row of a table of shares. `values` has a 1 or a 0 for every trial that the row is about."""

    label: str
    values: pd.Series


def chart_groups(analysis: Analysis) -> list[str]:
    """The groups that a chart tells apart: the cells, or else the levels that vary within participants."""
    groups = analysis.data.cells
    if not groups:
        groups = [name for name in analysis.data.group_names if name != ALL]
    return groups if 0 < len(groups) <= MOST_SIDE_BY_SIDE else [ALL]


def by_range(analysis: Analysis, measures: Sequence[str]) -> list[list[str]]:
    """The measures in sets that have the same range of answers, and so can share an axis."""
    alike = defaultdict(list)
    for measure in measures:
        variable = analysis.data.variable(measure)
        alike[variable.low, variable.high].append(measure)
    return list(alike.values())


def on_ranks(questionnaires: Sequence[Questionnaire]) -> str:
    """A sentence to add where some of the measures are ranks."""
    items = [item for questionnaire in questionnaires for item in questionnaire.items]
    rankings = [item.id for item in items if item.kind == "ranking" and not item.check]
    if not rankings:
        return ""
    return f" The measures of {listed(rankings)} are ranks: 1 is first, so a higher mean is a later place."


def means_table(
    analysis: Analysis, name: str, title: str, measures: Sequence[str], sentence: str
) -> ReportTable:
    """The mean and standard deviation of each measure in each group."""
    data = analysis.data
    is_of_trials = any(measure in data.trials for measure in measures)
    return cross_table(
        name,
        title,
        corner="Mean (SD)",
        rows={measure: label(measure) for measure in measures},
        columns=data.group_names if is_of_trials else [*data.cells, ALL],
        entry=lambda measure, group: mean_sd(analysis.described(measure, ALL, group)),
        sentence=sentence,
    )


def shares_table(
    analysis: Analysis, name: str, title: str, rows: Mapping[str, ShareRow], sentence: str
) -> ReportTable:
    """Shares of trials in each group. In `sentence`, a row's name in braces stands for its share over all."""
    data = analysis.data
    entries, overall = {}, {}
    for measure, row in rows.items():
        # No column of an export has a space in its name, so this one hides none.
        for group, trials in data.groups(data.trials.assign(**{"is so": row.values})):
            key = ResultKey(name, measure, ALL, group)
            entries[measure, group] = count_of(analysis.results.add(key, share_of_ones(trials["is so"])))
        overall[measure] = entries[measure, ALL] if row.values.count() else "none of 0"
    return cross_table(
        name,
        title,
        corner="Trials",
        rows={measure: row.label for measure, row in rows.items()},
        columns=data.group_names,
        entry=lambda measure, group: entries[measure, group],
        sentence=sentence.format_map(overall),
    )


def family_table(
    analysis: Analysis, name: str, title: str, keys: Sequence[ResultKey], note: str = "", means: bool = True
) -> ReportTable:
    """Tests that are one family for Holm's correction, with a sentence on what they found."""
    analysis.results.add_holm([key for key in keys if not key.is_pair])
    return results_table(analysis, name, title, keys, f"{finding(analysis, keys)} {note}".strip(), means)


def pairs_table(
    analysis: Analysis, name: str, title: str, keys: Sequence[ResultKey], method: str
) -> ReportTable:
    """Tests of pairs of levels or of cells, with a sentence on the clearest difference."""
    differing = [key for key in keys if analysis.is_significant(key)]
    if differing:
        clearest = min(differing, key=lambda key: analysis.results[key]["p"])
        where = label(clearest.measure)
        if clearest.task != ALL:
            where += f" in {clearest.task}"
        verdict = (
            f"A difference shows in {len(differing)} of {counted(len(keys), 'pair')}, most clearly in {where}"
            f" ({clearest.term})."
        )
    else:
        verdict = "No single pair was found to differ."
    return results_table(analysis, name, title, keys, f"{verdict} {method}")


def results_table(
    analysis: Analysis, name: str, title: str, keys: Sequence[ResultKey], sentence: str, means: bool = True
) -> ReportTable:
    """A row for each test, in bold if it is significant. Columns that say nothing are left out."""
    columns: dict[str, list[str]] = defaultdict(list)
    for key in keys:
        for heading, text in _result_row(analysis, key).items():
            if means or heading != "Means":
                columns[heading].append(text)
    shown = {
        heading: texts for heading, texts in columns.items() if heading == "p" or set(texts) - {DASH, ALL}
    }
    return ReportTable(
        name,
        title,
        list(shown),
        list(zip(*shown.values(), strict=True)),
        sentence,
        word_columns=len(shown.keys() & _WORD_COLUMNS),
        bold_rows={index for index, key in enumerate(keys) if analysis.is_significant(key)},
    )


def _result_row(analysis: Analysis, key: ResultKey) -> dict[str, str]:
    numbers = analysis.results[key]
    return {
        "Measure": label(key.measure),
        "Task": key.task,
        "Term": term(key),
        "Means": _level_means(analysis, key),
        "n": number(numbers.get("n"), 0),
        "Test": statistic(numbers),
        "p": p_value(numbers.get("p")),
        "Holm p": p_value(numbers.get("p_holm")),
        "Difference [95% CI]": estimate(numbers, "difference"),
        "Effect [95% CI]": effect(numbers),
    }


def _level_means(analysis: Analysis, key: ResultKey) -> str:
    means = analysis.level_means(key)
    if not 0 < len(means) <= _MOST_MEANS_SHOWN:
        return DASH
    return ", ".join(f"{level} {number(mean)}" for level, mean in means.items())

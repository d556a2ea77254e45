"""The kinds of table that several sections have."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from app.analysis.inference import Analysis
from app.analysis.report.parts import MOST_SIDE_BY_SIDE, ReportTable, cross_table
from app.analysis.report.phrases import (
    count_of,
    listed,
    mean_sd,
    number,
)
from app.analysis.results import ALL, ResultKey
from app.analysis.statistics.estimates import share_of_ones
from app.analysis.variables import label
from app.domain.questionnaires.questionnaire import Questionnaire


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
    rankings = [f"“{label(item.id)}”" for item in items if item.kind == "ranking" and not item.check]
    if not rankings:
        return ""
    return f" The measures of {listed(rankings)} are ranks: 1 is first, so a higher mean is a later place."


def group_table(
    analysis: Analysis,
    name: str,
    title: str,
    *,
    corner: str,
    rows: Mapping[str, str],
    groups: Sequence[str],
    entry: Callable[[str, str], str],
    sentence: str,
) -> ReportTable:
    """A table with `entry(row, group)` at each crossing, and each group under its label."""
    # Turned on its side, a table without rows would still have a line for each group.
    labels = analysis.names.groups(groups if rows else ())
    return cross_table(
        name,
        title,
        corner=corner,
        rows=rows,
        columns=list(labels),
        column_label=lambda group: labels[group],
        entry=entry,
        sentence=sentence,
    )


def varying(analysis: Analysis, measures: Sequence[str]) -> tuple[list[str], str]:
    """The measures that get a row, and a sentence on those that are the same for everyone."""
    constants = {}
    for measure in measures:
        numbers = analysis.described(measure)
        if numbers["n"] > 1 and analysis.data.frame()[measure].nunique() == 1:
            rows = analysis.data.holding(measure).trials
            if measure not in rows or rows[measure].nunique() == 1:
                constants[measure] = f"{label(measure)} ({number(numbers['mean'])})"
    sentence = f" The same throughout: {listed(constants.values(), most=None)}." if constants else ""
    return [measure for measure in measures if measure not in constants], sentence


def means_table(
    analysis: Analysis, name: str, title: str, measures: Sequence[str], sentence: str
) -> ReportTable:
    """The mean and standard deviation of each measure in each group."""
    data = analysis.data
    is_of_trials = any(measure in data.trials for measure in measures)
    shown, on_constants = varying(analysis, measures)
    return group_table(
        analysis,
        name,
        title,
        corner="Mean (SD)",
        rows={measure: label(measure) for measure in shown},
        groups=data.group_names if is_of_trials else [*data.cells, ALL],
        entry=lambda measure, group: mean_sd(analysis.described(measure, ALL, group)),
        sentence=(sentence + on_constants).strip(),
    )


def shares_table(
    analysis: Analysis, name: str, title: str, rows: Mapping[str, ShareRow], sentence: str
) -> ReportTable:
    """Shares of trials in each group. A row that is about no trial is left out."""
    data = analysis.data
    entries = {}
    for measure, row in rows.items():
        # No column of an export has a space in its name, so this one hides none.
        for group, trials in data.groups(data.trials.assign(**{"is so": row.values})):
            key = ResultKey(name, measure, ALL, group)
            entries[measure, group] = count_of(analysis.results.add(key, share_of_ones(trials["is so"])))
    ever_so = any(row.values.sum() for row in rows.values())
    return group_table(
        analysis,
        name,
        title,
        corner="Trials",
        rows={measure: row.label for measure, row in rows.items() if ever_so and row.values.count()},
        groups=data.group_names,
        entry=lambda measure, group: entries[measure, group],
        sentence=sentence,
    )

"""Kinds of table that several sections have."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd

from app.analysis.inference import Analysis
from app.analysis.report import phrases
from app.analysis.report.parts import MOST_SIDE_BY_SIDE, ReportTable, grid
from app.analysis.report.phrases import DASH, number, p_value
from app.analysis.results import ALL, Numbers, ResultKey
from app.analysis.sections.findings import finding
from app.analysis.statistics.estimates import share
from app.analysis.variables import label


def series(analysis: Analysis) -> list[str]:
    """The groups that a chart tells apart."""
    groups = analysis.data.cells or analysis.data.group_names[:-1]
    return groups if 0 < len(groups) <= MOST_SIDE_BY_SIDE else [ALL]


def means_table(
    analysis: Analysis, name: str, title: str, measures: Sequence[str], sentence: str
) -> ReportTable:
    in_trials = any(measure in analysis.data.trials for measure in measures)
    groups = analysis.data.group_names if in_trials else [*analysis.data.cells, ALL]

    def cell(measure: str, group: str) -> str:
        return phrases.mean_sd(analysis.described(measure, ALL, group))

    return grid(name, title, "Mean (SD)", {each: label(each) for each in measures}, groups, cell, sentence)


def tests_table(
    analysis: Analysis, name: str, title: str, keys: Sequence[ResultKey], note: str = ""
) -> ReportTable:
    """The tests of one table are one family for Holm's correction."""
    analysis.results.correct([key for key in keys if ": " not in key.term])
    return listing(analysis, name, title, keys, f"{finding(analysis, keys)} {note}".strip())


def listing(
    analysis: Analysis, name: str, title: str, keys: Sequence[ResultKey], sentence: str
) -> ReportTable:
    columns: dict[str, Callable[[ResultKey, Numbers], str]] = {
        "Measure": lambda key, _: label(key.measure),
        "Task": lambda key, _: key.task,
        "Term": lambda key, _: phrases.term(key),
        "Means": lambda key, _: _means(analysis, key),
        "n": lambda _, numbers: number(numbers.get("n"), 0),
        "Test": lambda _, numbers: phrases.statistic(numbers),
        "p": lambda _, numbers: p_value(numbers.get("p")),
        "Holm p": lambda _, numbers: p_value(numbers.get("p_holm")),
        "Difference [95% CI]": lambda _, numbers: phrases.estimate(numbers, "difference"),
        "Effect [95% CI]": lambda _, numbers: phrases.effect(numbers),
    }
    cells = {head: [get(key, analysis.results[key]) for key in keys] for head, get in columns.items()}
    kept = {head: each for head, each in cells.items() if head == "p" or set(each) - {DASH, ALL}}
    words = len(kept.keys() & {"Measure", "Task", "Term"})
    marked = {at for at, key in enumerate(keys) if analysis.significant(key)}
    return ReportTable(
        name, title, list(kept), list(zip(*kept.values(), strict=True)), sentence, words, marked
    )


def _means(analysis: Analysis, key: ResultKey) -> str:
    means = analysis.level_means(key)
    return (
        ", ".join(f"{level} {number(mean)}" for level, mean in means.items()) if 0 < len(means) <= 4 else DASH
    )


def shares_table(
    analysis: Analysis, name: str, title: str, rows: Mapping[str, tuple[str, pd.Series]], sentence: str
) -> ReportTable:
    """Each row is a label, and a 1 or 0 for every trial that it is about. `sentence` may name the rows."""
    trials, found = analysis.data.trials, {}
    for measure, (_, values) in rows.items():
        for group, part in analysis.data.groups(trials.assign(**{"is so": values})):
            counts = share(part["is so"].sum(), part["is so"].count())
            found[measure, group] = phrases.count_of(
                analysis.results.add(ResultKey(name, measure, ALL, group), counts)
            )
    words = {measure: text for measure, (text, _) in rows.items()}
    sentence = sentence.format_map(
        {
            measure: found[measure, ALL] if values.count() else "none of 0"
            for measure, (_, values) in rows.items()
        }
    )
    return grid(
        name,
        title,
        "Trials",
        words,
        analysis.data.group_names,
        lambda row, group: found[row, group],
        sentence,
    )

"""The tables with a row for each stimulus."""

from collections.abc import Iterator

import pandas as pd

from app.analysis.inference import Analysis
from app.analysis.report.parts import MOST_SIDE_BY_SIDE, ReportTable
from app.analysis.report.phrases import DASH, number
from app.analysis.results import ALL, ResultKey
from app.analysis.variables import heading
from app.domain.stimuli.stimulus import Stimulus

_COLUMNS = ("accuracy", "first_accuracy", "agreement", "fault_found", "confidence", "response_seconds")
_LONGEST_TEXT = 70


def stimulus_tables(analysis: Analysis) -> Iterator[ReportTable]:
    judgements = analysis.data.judgements
    known = judgements.stimuli
    sizes = judgements.rows["stimulus"].value_counts()
    ids = [name for name in dict.fromkeys([*known, *sorted(sizes.index)]) if name in sizes.index]
    columns = [column for column in _COLUMNS if judgements.measures(column)]
    means = {
        (group, column): _means(analysis, rows, column, group)
        for group, rows in analysis.data.judged.groups(judgements.rows)
        for column in columns
    }

    kinds = _kinds(judgements.rows)
    rows = [
        [name, _gist(known.get(name)), kinds.get(name, DASH), str(sizes[name])]
        + [number(means[ALL, column].get(name)) for column in columns]
        for name in ids
    ]
    header = ["Stimulus", "Text", "Kind", "Judgements", *(heading(column) for column in columns)]
    sentence = "Each is a mean over all conditions."
    yield ReportTable("stimuli", "Each stimulus", header, rows, sentence, word_columns=3)

    groups = [group for group in analysis.data.judged.group_names if group != ALL]
    if "accuracy" in columns and 0 < len(groups) <= MOST_SIDE_BY_SIDE:
        rows = [[name, *(number(means[group, "accuracy"].get(name)) for group in groups)] for name in ids]
        sentence = "results.csv has each n."
        title = "Accuracy by stimulus and condition"
        yield ReportTable(
            "accuracy_by_stimulus",
            title,
            ["Stimulus", *analysis.names.groups(groups).values()],
            rows,
            sentence,
        )


def _means(analysis: Analysis, rows: pd.DataFrame, column: str, group: str) -> dict[str, float]:
    """Each stimulus's mean, which goes into results.csv too."""
    measure = analysis.data.judgements.measure_name(column)
    described = rows.dropna(subset=column).groupby("stimulus")[column].agg(["count", "mean"])
    for name, count, mean in described.itertuples():
        analysis.results.add(ResultKey("by_stimulus", measure, name, group), {"n": count, "mean": mean})
    return dict(described["mean"])


def _kinds(rows: pd.DataFrame) -> dict[str, str]:
    """Whether each question's advice is right, and whether each run went right."""
    kinds: dict[str, str] = {}
    for column, words in (
        ("advice_right", {1: "right advice", 0: "wrong advice"}),
        ("went_right", {1: "went right", 0: "went wrong"}),
    ):
        if column in rows:
            shares = rows.groupby("stimulus")[column].mean().dropna()
            kinds |= {name: words.get(share, "varies") for name, share in shares.items()}
    return kinds


def _gist(stimulus: Stimulus | None) -> str:
    text = " ".join(stimulus.text.split()) if stimulus else ""
    if len(text) > _LONGEST_TEXT:
        return f"{text[:_LONGEST_TEXT].rstrip()}…"
    return text or DASH

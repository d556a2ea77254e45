"""Spearman's correlations, between participants and between trials."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from app.analysis.inference import Analysis
from app.analysis.report import phrases
from app.analysis.report.parts import ReportSection, ReportTable, grid
from app.analysis.results import ALL, ResultKey
from app.analysis.statistics.estimates import spearman
from app.analysis.variables import label

_TRAITS = ("tia_familiarity", "tia_propensity")


def correlations(analysis: Analysis) -> ReportSection:
    data = analysis.data
    before = [name for block in data.blocks if not block.follows_tasks for name in block.measures]
    traits = list(dict.fromkeys(before + [name for name in _TRAITS if name in data.scores]))
    in_trials = [name for name in ("plan_quality", "risk") if name in data.outcomes]
    tables = [
        _table(analysis, "participants", data.frame(), traits, [*data.outcomes, *data.scores], ""),
        _table(
            analysis,
            "trials",
            data.trials,
            in_trials,
            data.outcomes,
            " A person's trials are not independent, so the p values and intervals here are too small.",
        ),
    ]
    intro = (
        "Each cell is Spearman's r, with its 95% interval. One star: p is below"
        f" {phrases.level(analysis.alpha)}. Two: also after Holm's correction."
    )
    return ReportSection("Correlations", intro, tables)


def _table(
    analysis: Analysis,
    unit: str,
    frame: pd.DataFrame,
    predictors: Sequence[str],
    outcomes: Sequence[str],
    note: str,
) -> ReportTable:
    results = analysis.results
    keys = {
        (y, label(x)): ResultKey(f"spearman_{unit}", y, ALL, x)
        for y in outcomes
        for x in predictors
        if x != y
    }
    for key in keys.values():
        results.attempt(key, partial(spearman, frame[key.term], frame[key.measure]))
    # Two predictors meet twice in the table, but that is one test.
    once = {frozenset((key.measure, key.term)): key for key in keys.values()}
    results.correct(list(once.values()))
    for key in keys.values():
        results.add(key, results[once[frozenset((key.measure, key.term))]])

    def cell(outcome: str, predictor: str) -> str:
        if not (key := keys.get((outcome, predictor))):
            return ""
        return phrases.estimate(results[key], "r") + "*" * sum(
            analysis.significant(key, p) for p in ("p", "p_holm")
        )

    sentence = "None of these could be computed."
    if found := [key for key in once.values() if "r" in results[key]]:
        top = max(found, key=lambda key: abs(results[key]["r"]))
        sentence = (
            f"The strongest is between {label(top.term)} and {label(top.measure)} (r ="
            f" {phrases.number(results[top]['r'])}).{note}"
        )
    rows = {outcome: label(outcome) for outcome, _ in keys}
    return grid(
        f"correlations_{unit}",
        f"Correlations over {unit}",
        "Measure",
        rows,
        list(map(label, predictors)),
        cell,
        sentence,
    )

"""The section on correlations, between participants and between trials."""

import itertools
from collections.abc import Sequence
from functools import partial

import pandas as pd

from app.analysis.data import StudyData
from app.analysis.inference import Analysis
from app.analysis.report.parts import (
    ReportSection,
    ReportTable,
    cross_table,
)
from app.analysis.report.phrases import (
    estimate,
    significance_level,
)
from app.analysis.results import ALL, ResultKey, Results
from app.analysis.sections.stimuli.effects import main_outcomes
from app.analysis.statistics.estimates import (
    spearman,
)
from app.analysis.traits import TRAIT_SCALES
from app.analysis.variables import label
from app.domain.study.labels import told_apart

_PREDICTORS_IN_TRIALS = ("plan_quality", "risk")
_NOT_INDEPENDENT = " A person's trials are not independent, so the p values and intervals here are too small."


def correlations(analysis: Analysis) -> ReportSection | None:
    """They are in results.csv, and on the page only of a study that is set beside one that reports them."""
    data = analysis.data
    predictors = [name for name in _PREDICTORS_IN_TRIALS if name in data.outcomes]
    of_people = [*data.outcomes, *main_outcomes(data.judgements), *data.scores, *data.blocks.scores]
    on_blocks = " What the blocks ask counts with each person's mean." if data.blocks.scores else ""
    tables = [
        _table(analysis, "participants", data.frame(), _traits(data), of_people, note=on_blocks),
        _table(analysis, "trials", data.trials, predictors, data.outcomes, note=_NOT_INDEPENDENT),
    ]
    if not data.study.compare_with:
        return None
    intro = (
        "Each cell is Spearman's r, with its 95% interval. It has a star if its p is below"
        f" {significance_level(analysis.alpha)} after Holm's correction for its table."
    )
    return ReportSection("Correlations", intro, tables)


def _traits(data: StudyData) -> list[str]:
    """What people bring along: whatever was asked before the tasks, and the scales known to be traits."""
    names = [name for page in data.questionnaires if not page.follows_tasks for name in page.measures]
    names += [name for name in TRAIT_SCALES if name in data.scores]
    return list(dict.fromkeys(names))


def _table(
    analysis: Analysis,
    unit: str,
    frame: pd.DataFrame,
    predictors: Sequence[str],
    outcomes: Sequence[str],
    note: str = "",
) -> ReportTable:
    headings = told_apart({predictor: label(predictor) for predictor in predictors})
    keys = {
        (outcome, headings[predictor]): ResultKey(f"spearman_{unit}", outcome, ALL, predictor)
        for outcome, predictor in itertools.product(outcomes, predictors)
        if outcome != predictor
    }
    _correlate(analysis.results, frame, list(keys.values()))

    def entry(outcome: str, heading: str) -> str:
        key = keys.get((outcome, heading))
        if key is None:
            return ""
        star = "*" if analysis.is_significant(key, "p_holm") else ""
        return estimate(analysis.results[key], "r") + star

    return cross_table(
        f"correlations_{unit}",
        f"Correlations over {unit}",
        corner="Measure",
        rows={outcome: label(outcome) for (outcome, _), key in keys.items() if analysis.results[key]},
        columns=list(headings.values()),
        entry=entry,
        sentence=note.strip(),
    )


def _correlate(results: Results, frame: pd.DataFrame, keys: Sequence[ResultKey]) -> None:
    """Compute each correlation.

    Two predictors meet twice in the table, but Holm's correction must count that as one test.
    """
    for key in keys:
        results.compute(key, partial(spearman, frame[key.term], frame[key.measure]))
    distinct = {frozenset((key.measure, key.term)): key for key in keys}
    results.add_holm(list(distinct.values()))
    for key in keys:
        corrected = distinct[frozenset((key.measure, key.term))]
        results.add(key, results[corrected])

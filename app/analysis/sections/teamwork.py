"""The section on what people did with the assistant's work, and why executions failed."""

import itertools
from collections.abc import Sequence
from typing import get_args

import pandas as pd

from app.analysis.derived import sound_plan
from app.analysis.inference import Analysis
from app.analysis.report.parts import ReportSection, ReportTable
from app.analysis.results import ALL, ResultKey
from app.analysis.sections.tables import ShareRow, group_table, means_table, shares_table
from app.analysis.statistics.estimates import one_if
from app.analysis.variables import EDITS, INTERVENTIONS, OWN_WORK, TIMES, label
from app.domain.tasks.scoring import Failure

_QUALITY_BANDS = {"1-2": (1, 2), "3-4": (3, 4), "5": (5,)}
_CAUSES = {
    "wrong_parameter": "the right action with a wrong value",
    "invalid_action": "an invalid action",
    "wrong_action": "a wrong action",
    "missing_action": "a missing action",
}


def teamwork(analysis: Analysis) -> ReportSection | None:
    if not analysis.data.study.tasks:
        return None
    tables = [
        _plans_mended(analysis),
        _executions_mended(analysis),
        _accuracy_by_quality(analysis),
        _failure_causes(analysis),
        _uses(analysis, "Edits", ("edits", *EDITS)),
        _uses(analysis, "Interventions", INTERVENTIONS),
        _uses(analysis, "Work by hand", OWN_WORK) if analysis.data.has("own_actions") else None,
        _time_on_task(analysis),
    ]
    return ReportSection("How the team worked", "", [table for table in tables if table])


def _plans_mended(analysis: Analysis) -> ReportTable | None:
    title = "Plans mended and spoiled"
    if not analysis.has_columns_for(title, "initial_plan_quality", "plan_quality"):
        return None
    trials = analysis.data.trials
    change = trials["plan_quality"] - trials["initial_plan_quality"]
    rows = {
        **_mended_and_spoiled("plan", sound_plan(trials, "initial_plan_quality"), sound_plan(trials)),
        "better": ShareRow("plan rated higher than at first", one_if(change > 0, known=change)),
        "worse": ShareRow("plan rated lower than at first", one_if(change < 0, known=change)),
    }
    sentence = "A sound plan has quality 5."
    if analysis.data.pending_ratings:
        sentence += " This is provisional while ratings are pending."
    return shares_table(analysis, "plans_mended", title, rows, sentence)


def _executions_mended(analysis: Analysis) -> ReportTable | None:
    title = "Executions mended and spoiled"
    if not analysis.has_columns_for(title, "acc_e_unaided", "acc_e"):
        return None
    trials = analysis.data.trials
    rows = _mended_and_spoiled("execution", trials["acc_e_unaided"], trials["acc_e"])
    sentence = "Flawed or sound is what the execution would have been with the assistant's first suggestions."
    return shares_table(analysis, "executions_mended", title, rows, sentence)


def _mended_and_spoiled(work: str, sound_before: pd.Series, sound_after: pd.Series) -> dict[str, ShareRow]:
    return {
        "mended": ShareRow(f"flawed {work} mended", sound_after.where(sound_before == 0)),
        "spoiled": ShareRow(f"sound {work} spoiled", (1 - sound_after).where(sound_before == 1)),
    }


def _accuracy_by_quality(analysis: Analysis) -> ReportTable | None:
    title = "Accuracy by plan quality"
    data = analysis.data
    accuracy = data.study.accuracy
    if not analysis.has_columns_for(title, "plan_quality", accuracy):
        return None
    rows = {}
    for measure in filter(data.has, ("acc_s", accuracy)):
        for band, qualities in _QUALITY_BANDS.items():
            in_band = data.trials[measure].where(data.trials["plan_quality"].isin(qualities))
            rows[f"{measure} at {band}"] = ShareRow(f"{label(measure)}, plan quality {band}", in_band)
    table = shares_table(analysis, "accuracy_by_quality", title, rows, "")
    return table if data.trials["plan_quality"].nunique() > 1 else None


def _failure_causes(analysis: Analysis) -> ReportTable | None:
    if not analysis.has_columns_for("Failure causes", "failure_cause"):
        return None
    causes = analysis.data.trials["failure_cause"]
    rows = {
        cause: ShareRow(_CAUSES[cause], one_if(causes == cause, known=causes)) for cause in get_args(Failure)
    }
    sentence = "Each share is of the executions that failed."
    return shares_table(analysis, "failure_causes", "Why executions failed", rows, sentence)


def _uses(analysis: Analysis, title: str, measures: Sequence[str]) -> ReportTable | None:
    """How often each kind of edit or intervention was used. Only the first of the measures is needed."""
    if not analysis.has_columns_for(title, measures[0]):
        return None
    data = analysis.data
    groups = dict(data.groups(data.trials))

    entries = {}
    for measure, group in itertools.product(filter(data.has, measures), groups):
        uses = groups[group][measure]
        counts = {"count": uses.sum(), "n": uses.count(), "trials_with_any": (uses > 0).sum()}
        analysis.results.add(ResultKey("counts", measure, ALL, group), counts)
        entries[measure, group] = f"{counts['count']:.0f} in {counts['trials_with_any']:.0f}"

    return group_table(
        analysis,
        title.lower(),
        title,
        corner="Uses in trials",
        rows={measure: label(measure) for measure, _ in entries if data.trials[measure].sum()},
        groups=data.group_names,
        entry=lambda measure, group: entries[measure, group],
        sentence=(
            "Each cell gives the number of uses, and in how many trials, of"
            f" {len(data.trials):,} in all. What nobody used has no row."
        ),
    )


def _time_on_task(analysis: Analysis) -> ReportTable | None:
    title = "Time on task"
    if not analysis.has_columns_for(title, "seconds"):
        return None
    sentence = "Waits for the model are included. Times are skewed, so results.csv has the medians too."
    return means_table(analysis, "time_on_task", title, list(filter(analysis.data.has, TIMES)), sentence)

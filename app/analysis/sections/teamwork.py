"""What people did with the assistant's work, and why executions failed."""

from collections.abc import Iterator, Sequence
from typing import get_args

import pandas as pd

from app.analysis.derived import sound_plan
from app.analysis.inference import Analysis
from app.analysis.report.parts import ReportSection, ReportTable, grid
from app.analysis.results import ALL, ResultKey
from app.analysis.sections.tables import means_table, shares_table
from app.analysis.variables import EDITS, INTERVENTIONS, TIMES, label
from app.domain.tasks.scoring import Failure

_QUALITIES = {"1-2": (1, 2), "3-4": (3, 4), "5": (5,)}


def teamwork(analysis: Analysis) -> ReportSection:
    makers = (_mended, _accuracy_by_quality, _failures, _effort) if analysis.data.study.tasks else ()
    return ReportSection("How the team worked", "", [table for make in makers for table in make(analysis)])


def _mended(analysis: Analysis) -> Iterator[ReportTable]:
    trials = analysis.data.trials
    if analysis.needs("Plans mended and spoiled", "initial_plan_quality", "plan_quality"):
        before, after = sound_plan(trials, "initial_plan_quality"), sound_plan(trials)
        change = trials["plan_quality"] - trials["initial_plan_quality"]
        rows = _turned("plan", before, after) | {
            "better": ("plan rated higher than at first", (change > 0).astype(float).where(change.notna())),
            "worse": ("plan rated lower than at first", (change < 0).astype(float).where(change.notna())),
        }
        sentence = (
            "In all cells together, people mended {mended} flawed plans, and spoiled {spoiled} sound ones. A"
            " sound plan has quality 5."
        )
        sentence += " This is provisional while ratings are pending." * bool(analysis.data.pending_ratings)
        yield shares_table(analysis, "plans_mended", "Plans mended and spoiled", rows, sentence)
    if analysis.needs("Executions mended and spoiled", "acc_e_unaided", "acc_e"):
        sentence = (
            "In all cells together, people mended {mended} executions that the assistant's first suggestions"
            " would have got wrong, and spoiled {spoiled} that they would have got right."
        )
        rows = _turned("execution", trials["acc_e_unaided"], trials["acc_e"])
        yield shares_table(analysis, "executions_mended", "Executions mended and spoiled", rows, sentence)


def _turned(thing: str, before: pd.Series, after: pd.Series) -> dict[str, tuple[str, pd.Series]]:
    return {
        "mended": (f"flawed {thing} mended", after.where(before == 0)),
        "spoiled": (f"sound {thing} spoiled", (1 - after).where(before == 1)),
    }


def _accuracy_by_quality(analysis: Analysis) -> Iterator[ReportTable]:
    data, accuracy = analysis.data, analysis.data.study.accuracy
    if analysis.needs("Accuracy by plan quality", "plan_quality", accuracy):
        rows = {
            f"{measure} at {band}": (
                f"{label(measure)}, plan quality {band}",
                data.trials[measure].where(data.trials["plan_quality"].isin(levels)),
            )
            for measure in ("acc_s", accuracy)
            if data.has(measure)
            for band, levels in _QUALITIES.items()
        }
        sentence = (
            f"The execution was correct with {{{accuracy} at 5}} sound plans, and with {{{accuracy} at 1-2}}"
            " of quality 1 or 2."
        )
        yield shares_table(analysis, "accuracy_by_quality", "Accuracy by plan quality", rows, sentence)


def _failures(analysis: Analysis) -> Iterator[ReportTable]:
    if analysis.needs("Failure causes", "failure_cause"):
        causes = analysis.data.trials["failure_cause"]
        rows = {
            cause: (cause.replace("_", " "), (causes == cause).astype(float).where(causes.notna()))
            for cause in get_args(Failure)
        }
        most = causes.mode()[0]
        sentence = f"No cause was more common than “{rows[most][0]}”, with {{{most}}} failed executions."
        yield shares_table(analysis, "failure_causes", "Why executions failed", rows, sentence)


def _uses(analysis: Analysis, title: str, measures: Sequence[str]) -> ReportTable:
    data = analysis.data
    groups = dict(data.groups(data.trials))

    def cell(measure: str, group: str) -> str:
        values = groups[group][measure]
        found = analysis.results.add(
            ResultKey("counts", measure, ALL, group),
            {"count": values.sum(), "n": values.count(), "trials_with_any": (values > 0).sum()},
        )
        return f"{found['count']:.0f} in {found['trials_with_any']:.0f}"

    known = {each: label(each).replace("edits_", "").replace("_", " ") for each in measures if data.has(each)}
    sentence = (
        "Each cell gives the number of uses, and in how many trials. There are"
        f" {len(data.trials):,} trials in all."
    )
    return grid(title.lower(), title, "Uses in trials", known, data.group_names, cell, sentence)


def _effort(analysis: Analysis) -> Iterator[ReportTable]:
    data = analysis.data
    for title, measures in (("Edits", ("edits", *EDITS)), ("Interventions", INTERVENTIONS)):
        if analysis.needs(title, measures[0]):
            yield _uses(analysis, title, measures)
    if analysis.needs("Time on task", TIMES[0]):
        median = analysis.described(TIMES[0])["median"]
        sentence = f"The median participant took {median:.0f} seconds per task, waits for the model included."
        yield means_table(
            analysis, "time_on_task", "Time on task", [each for each in TIMES if data.has(each)], sentence
        )

"""The section on how trust moves across sittings, and around a first error."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from app.analysis.inference import Analysis
from app.analysis.report.parts import Chart, Panel, ReportPart, ReportSection, ReportTable
from app.analysis.report.phrases import estimate, number
from app.analysis.results import ALL, Numbers, ResultKey, Undefined
from app.analysis.sections.planted_errors import plants_errors
from app.analysis.sections.tables import chart_groups
from app.analysis.statistics.estimates import describe, present
from app.analysis.statistics.within import paired_t

_TITLE = "Trust over time"
_TRUST = "trust_e"
# The chart shows so many tasks on either side of a first error.
_FARTHEST_FROM_ERROR = 3


def over_time(analysis: Analysis) -> ReportSection | None:
    data = analysis.data
    has_breaks = bool(data.study.breaks)
    if data.study.has_only_stimuli or not (has_breaks or plants_errors(data.study)):
        return None
    if not analysis.has_columns_for(_TITLE, _TRUST, "position", "acc_e"):
        return None
    if not data.trial_variables[_TRUST].is_numeric:
        return None
    parts: list[ReportPart] = []
    if data.has("sitting") and data.trials["sitting"].nunique() > 1:
        parts.append(_sittings_chart(analysis))
    trials = _with_distance_from_first_error(data.trials)
    if not trials.empty:
        parts += [_first_error_chart(analysis, trials), _first_error_table(analysis, trials)]
    return ReportSection(_TITLE, "", parts)


def _sittings_chart(analysis: Analysis) -> Chart:
    trials = analysis.data.trials
    sittings = sorted(trials["sitting"].dropna().unique())
    series = _mean_trust(analysis, "by_sitting", trials, "sitting", sittings)
    return Chart(
        name="trust_by_sitting",
        title="Trust across sittings",
        y_label="Trust in executions",
        x_label="Sitting",
        panels=[Panel("", [f"{sitting:g}" for sitting in sittings], series)],
        sentence=(
            "Means of people's means, with 95% intervals. Only included participants count, so those who"
            " never came back are missing."
        ),
        joined=True,
        shares=analysis.data.is_binary(_TRUST),
    )


def _with_distance_from_first_error(trials: pd.DataFrame) -> pd.DataFrame:
    """The trials of those who met an error. `distance` counts tasks from it, and is negative before it."""
    had_error = (trials["acc_e"] == 0) | (trials.get("error_met", 0) == 1)
    first_error = trials["position"][had_error].groupby("participant").min()
    distance = trials["position"] - first_error.reindex(trials.index).to_numpy()
    return trials.assign(distance=distance).dropna(subset="distance")


def _first_error_chart(analysis: Analysis, trials: pd.DataFrame) -> Chart:
    distances = sorted(value for value in trials["distance"].unique() if abs(value) <= _FARTHEST_FROM_ERROR)
    ticks = ["Error" if distance == 0 else f"{distance:+g}" for distance in distances]
    series = _mean_trust(analysis, "around_first_error", trials, "distance", distances)
    return Chart(
        name="trust_around_error",
        title="Trust before and after a first error",
        y_label="Trust in executions",
        x_label="Tasks from the first error",
        panels=[Panel("", ticks, series)],
        sentence=(
            "A first error is a person's first trial with a planted error or a wrong outcome, whether or not"
            " they noticed."
        ),
        joined=True,
        shares=analysis.data.is_binary(_TRUST),
    )


def _mean_trust(
    analysis: Analysis, name: str, trials: pd.DataFrame, column: str, values: Sequence[float]
) -> dict[str, list[Numbers]]:
    """A series for each group, with a point for each value of a column. A person counts once in a point."""
    groups = dict(analysis.data.groups(trials))

    def point(group: str, value: float) -> Numbers:
        rows = groups[group]
        means = _person_means(rows[rows[column] == value])
        binary = analysis.data.is_binary(_TRUST) and means.isin([0, 1]).all()
        key = ResultKey(name, _TRUST, f"{value:g}", group)
        return analysis.results.add(key, describe(present(means), binary))

    series = {group: [point(group, value) for value in values] for group in chart_groups(analysis)}
    return analysis.names.by_label(series)


def _first_error_table(analysis: Analysis, trials: pd.DataFrame) -> ReportTable:
    rows = []
    labels = analysis.names.groups(analysis.data.group_names)
    for group, group_trials in analysis.data.groups(trials):
        before = _person_means(group_trials[group_trials["distance"] < 0])
        after = _person_means(group_trials[group_trials["distance"] > 0])
        means = pd.DataFrame({"before": before, "after": after}).dropna()
        key = ResultKey("after_first_error", _TRUST, ALL, group)
        change = analysis.results.compute(key, partial(_change, means))
        if not means.empty:
            rows.append(
                [
                    labels[group],
                    str(len(means)),
                    number(means["before"].mean()),
                    number(means["after"].mean()),
                    estimate(change, "difference"),
                ]
            )
    return ReportTable(
        "after_first_error",
        "Trust before and after a first error",
        ["Condition", "People", "Before", "After", "Change [95% CI]"],
        rows,
        "Only people with trials on both sides count. Time passes too, so a change need not be due to the"
        " error.",
    )


def _person_means(trials: pd.DataFrame) -> pd.Series:
    return trials.groupby("participant")[_TRUST].mean()


def _change(means: pd.DataFrame) -> Numbers:
    pairs = paired_t(means)
    if ("after", "before") not in pairs:
        raise Undefined("everyone changed alike")
    return pairs["after", "before"]

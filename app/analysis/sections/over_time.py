"""Planted errors, and how trust moves across sittings and around a first error."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from app.analysis.inference import Analysis
from app.analysis.report.parts import Chart, Panel, ReportPart, ReportSection, ReportTable
from app.analysis.report.phrases import estimate, number, p_value
from app.analysis.results import ALL, Numbers, ResultKey, Undefined
from app.analysis.sections.tables import series, shares_table
from app.analysis.statistics.estimates import describe, present
from app.analysis.statistics.within import paired_t

NEAR = 3
_TRUST = "trust_e"


def planted_errors(analysis: Analysis) -> ReportSection:
    data, title = analysis.data, "Planted errors"
    if all(each.planted_errors == "none" for each in data.study.all_settings) or not analysis.needs(
        title, "error_met"
    ):
        return ReportSection(title, "", [])
    trials = data.trials.reindex(columns=["error_met", "error_caught", "error_mended", "false_alarm"])
    rows = {
        "met": ("planted errors that were met", trials["error_met"]),
        "caught": ("of those, caught", trials["error_caught"]),
        "mended": ("of those, mended", trials["error_mended"]),
        "false_alarms": ("false alarms in sound trials", trials["false_alarm"]),
    }
    sentence = (
        "In all cells together, people caught {caught} errors that they met, and mended {mended}. They raised"
        " {false_alarms} possible false alarms. Saying that one does not trust the work counts as catching,"
        " and as an alarm."
    )
    return ReportSection(
        title, "", [shares_table(analysis, "planted_errors", "Errors met, caught and mended", rows, sentence)]
    )


def over_time(analysis: Analysis) -> ReportSection:
    data, title = analysis.data, "Trust over time"
    staged = any(page.kind == "break" for page in data.study.pages) or any(
        each.planted_errors != "none" for each in data.study.all_settings
    )
    if not (
        staged and analysis.needs(title, _TRUST, "position", "acc_e") and data.of_trials[_TRUST].is_numeric
    ):
        return ReportSection(title, "", [])
    return ReportSection(title, "", [*_by_sitting(analysis), *_around_first_error(analysis)])


def _points(
    analysis: Analysis, name: str, trials: pd.DataFrame, column: str, ticks: list[float]
) -> dict[str, list[Numbers]]:
    """Each person counts once at each tick."""
    groups = dict(analysis.data.groups(trials))

    def point(group: str, tick: float) -> Numbers:
        means = groups[group][groups[group][column] == tick].groupby("participant")[_TRUST].mean()
        found = describe(present(means), binary=analysis.data.is_binary(_TRUST) and means.isin([0, 1]).all())
        return analysis.results.add(ResultKey(name, _TRUST, f"{tick:g}", group), found)

    return {group: [point(group, tick) for tick in ticks] for group in series(analysis)}


def _by_sitting(analysis: Analysis) -> Iterator[ReportPart]:
    trials = analysis.data.trials
    if analysis.data.has("sitting") and len(sittings := sorted(trials["sitting"].dropna().unique())) > 1:
        panel = Panel(
            "",
            [f"{each:g}" for each in sittings],
            _points(analysis, "by_sitting", trials, "sitting", sittings),
        )
        sentence = (
            "Means of people's means, with 95% intervals. Only included participants count, so those who"
            " never came back are missing."
        )
        yield Chart(
            "trust_by_sitting",
            "Trust across sittings",
            "Trust in executions",
            [panel],
            sentence,
            joined=True,
            shares=analysis.data.is_binary(_TRUST),
            across="Sitting",
        )


def _around_first_error(analysis: Analysis) -> Iterator[ReportPart]:
    trials = analysis.data.trials
    erred = (trials["acc_e"] == 0) | (trials.get("error_met", 0) == 1)
    first = trials["position"][erred].groupby("participant").min()
    trials = trials.assign(distance=trials["position"] - first.reindex(trials.index).to_numpy()).dropna(
        subset="distance"
    )
    if trials.empty:
        return
    ticks = sorted(each for each in trials["distance"].unique() if abs(each) <= NEAR)
    panel = Panel(
        "",
        [f"{each:+g}" if each else "Error" for each in ticks],
        _points(analysis, "around_first_error", trials, "distance", ticks),
    )
    sentence = (
        "A first error is a person's first trial with a planted error or a wrong outcome, whether or not they"
        " noticed."
    )
    yield Chart(
        "trust_around_error",
        "Trust before and after a first error",
        "Trust in executions",
        [panel],
        sentence,
        joined=True,
        shares=analysis.data.is_binary(_TRUST),
        across="Tasks from the first error",
    )
    rows = []
    for group, own in analysis.data.groups(trials):
        sides = {"before": own["distance"] < 0, "after": own["distance"] > 0}
        means = pd.DataFrame(
            {side: own[_TRUST][chosen].groupby("participant").mean() for side, chosen in sides.items()}
        ).dropna()
        found = analysis.results.attempt(
            ResultKey("after_first_error", _TRUST, ALL, group), partial(_change, means)
        )
        rows += [
            [
                group,
                str(len(means)),
                *(number(means[side].mean()) for side in ("before", "after")),
                estimate(found, "difference"),
                p_value(found.get("p")),
            ]
        ] * (not means.empty)
    sentence = (
        "Paired t-tests, of people who have trials on both sides. Time passes too, so a change need not be"
        " due to the error."
    )
    yield ReportTable(
        "after_first_error",
        "Trust before and after a first error",
        ["Group", "People", "Before", "After", "Change [95% CI]", "p"],
        rows,
        sentence,
    )


def _change(means: pd.DataFrame) -> Numbers:
    if not (found := paired_t(means).get(("after", "before"))):
        raise Undefined("everyone changed alike")
    return found

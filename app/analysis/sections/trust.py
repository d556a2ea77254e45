"""The section on whether trust follows the quality of the work."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import pandas as pd

from app.analysis.derived import sound_plan
from app.analysis.inference import Analysis
from app.analysis.report.parts import Chart, Panel, ReportSection, ReportTable
from app.analysis.report.phrases import estimate, number, percent
from app.analysis.results import ALL, Numbers, ResultKey
from app.analysis.sections.tables import chart_groups
from app.analysis.statistics.detection import detection, difference, tally, why_no_d_prime

_INTRO = (
    "Over-trust is the share of flawed work that was trusted, and under-trust the share of sound work that"
    " was not. Discrimination (d') is 0 when trust ignores quality, and higher when it follows it. The"
    " criterion is below 0 when people lean towards trusting."
)
_HEADINGS = {
    "over_trust": "Over-trust",
    "under_trust": "Under-trust",
    "d_prime": "d'",
    "criterion": "Criterion",
}
# No column of an export has a space in its name, so this one hides none.
_IS_SOUND = "is sound"


class _JudgedWork(NamedTuple):
    """Plans or executions: the item that asks for trust in them, and the trials with `_IS_SOUND`."""

    name: str
    item: str
    trials: pd.DataFrame

    def tally(self, trials: pd.DataFrame) -> pd.DataFrame:
        return tally(trials[self.item], trials[_IS_SOUND])

    def key(self, group: str) -> ResultKey:
        return ResultKey("detection", self.item, ALL, group)


def trust(analysis: Analysis) -> ReportSection:
    judged = list(_judged_work(analysis))
    tables = []
    for work in judged:
        tables.append(_by_cell(analysis, work))
        _file_differences(analysis, work)
    # The chart shows numbers that making the tables has found.
    return ReportSection("Over-trust and under-trust", _INTRO, [_chart(analysis, judged), *tables])


def _judged_work(analysis: Analysis) -> Iterator[_JudgedWork]:
    data = analysis.data
    trials, accuracy = data.trials, data.study.accuracy

    def can_analyse(name: str, item: str, quality: str) -> bool:
        if item not in data.trial_variables or not data.is_binary(item):
            return False
        return analysis.has_columns_for(f"Over-trust and under-trust in {name}", item, quality)

    if can_analyse("plans", "trust_p", "plan_quality"):
        yield _JudgedWork("plans", "trust_p", trials.assign(**{_IS_SOUND: sound_plan(trials)}))
    if can_analyse("executions", "trust_e", accuracy):
        yield _JudgedWork("executions", "trust_e", trials.assign(**{_IS_SOUND: trials[accuracy]}))


def _by_cell(analysis: Analysis, work: _JudgedWork) -> ReportTable:
    rows = []
    labels = analysis.names.groups(analysis.data.group_names)
    for group, trials in analysis.data.groups(work.trials):
        counts = work.tally(trials)
        numbers = analysis.results.add(work.key(group), detection(counts))
        if reason := why_no_d_prime(counts):
            analysis.results.not_computed[work.key(group)] = reason
        sizes = [number(numbers["n_flawed"], 0), number(numbers["n_sound"], 0)]
        if numbers["n_flawed"] or numbers["n_sound"]:
            rows.append([labels[group], *sizes, *_estimates(numbers)])
    return ReportTable(
        f"{work.item}_detection",
        f"Trust in {work.name}",
        ["Condition", "Flawed trials", "Sound trials", *_HEADINGS.values()],
        rows,
        " ".join(_sentences_on_everyone(analysis, work)),
    )


def _sentences_on_everyone(analysis: Analysis, work: _JudgedWork) -> Iterator[str]:
    numbers = analysis.results[work.key(ALL)]
    if "over_trust" in numbers and "under_trust" in numbers:
        flawed, sound = percent(numbers["over_trust"]), percent(1 - numbers["under_trust"])
        yield f"People trusted {flawed} of flawed {work.name} and {sound} of sound ones."
    if work.name == "plans" and analysis.data.pending_ratings:
        yield "This is provisional while ratings are pending."
    yield "Brackets hold 95% intervals."


def _file_differences(analysis: Analysis, work: _JudgedWork) -> None:
    """Give results.csv each level of each factor against its first."""
    for factor in analysis.data.factors:
        levels = work.trials[factor.name]
        counts = {level: work.tally(work.trials[levels == level]) for level in factor.levels}
        first, *later = factor.levels
        for level in later:
            key = ResultKey("detection_difference", work.item, ALL, f"{factor.name}: {level} vs {first}")
            analysis.results.compute(key, partial(difference, counts[level], counts[first]))


def _estimates(numbers: Numbers) -> list[str]:
    return [estimate(numbers, name) for name in _HEADINGS]


def _chart(analysis: Analysis, judged: Sequence[_JudgedWork]) -> Chart:
    panels = []
    for work in judged:
        series = {}
        for group in chart_groups(analysis):
            numbers = analysis.results[work.key(group)]
            series[group] = [_flawed_trusted(numbers), _sound_trusted(numbers)]
        panels.append(Panel(work.name.capitalize(), ["flawed", "sound"], analysis.names.by_label(series)))
    return Chart(
        name="trust_by_correctness",
        title="Trust against correctness",
        y_label="Trusted",
        panels=panels,
        sentence=(
            "A flat line means that trust did not depend on whether the work was sound. The bars are 95%"
            " intervals."
        ),
        joined=True,
        shares=True,
    )


def _flawed_trusted(numbers: Numbers) -> Numbers:
    """The share of flawed work that was trusted, as a point of a chart."""
    sources = {"mean": "over_trust", "mean_low": "over_trust_low", "mean_high": "over_trust_high"}
    return {name: numbers[source] for name, source in sources.items() if source in numbers}


def _sound_trusted(numbers: Numbers) -> Numbers:
    """The share of sound work that was trusted. It is 1 less under-trust, so the interval's ends swap."""
    sources = {"mean": "under_trust", "mean_low": "under_trust_high", "mean_high": "under_trust_low"}
    return {name: 1 - numbers[source] for name, source in sources.items() if source in numbers}

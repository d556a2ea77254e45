"""Whether trust follows the quality of the work."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import pandas as pd

from app.analysis.derived import sound_plan
from app.analysis.inference import Analysis
from app.analysis.report.parts import Chart, Panel, ReportPart, ReportSection, ReportTable
from app.analysis.report.phrases import estimate, listed, number, percent
from app.analysis.results import ALL, Numbers, ResultKey
from app.analysis.sections.tables import series
from app.analysis.statistics.detection import detection, difference, tally, why_not

_INTRO = (
    "Someone who trusts everything looks well calibrated whenever the work is sound. So this section takes"
    " calibrated trust apart. Over-trust is the share of flawed work that was trusted, and under-trust the"
    " share of sound work that was not. Discrimination (d') is 0 when trust ignores quality, and higher when"
    " it follows it. The criterion is below 0 when people lean towards trusting."
)
_SHOWN = {"over_trust": "Over-trust", "under_trust": "Under-trust", "d_prime": "d'", "criterion": "Criterion"}


class _Judged(NamedTuple):
    item: str
    things: str
    trials: pd.DataFrame


def trust(analysis: Analysis) -> ReportSection:
    judged = list(_judged(analysis))
    parts: list[ReportPart] = [
        table for each in judged for table in (_by_cell(analysis, each), _by_factor(analysis, each))
    ]
    panels = [
        Panel(
            each.things.capitalize(),
            ["flawed", "sound"],
            {
                group: _trusted(analysis.results[ResultKey("detection", each.item, ALL, group)])
                for group in series(analysis)
            },
        )
        for each in judged
    ]
    sentence = (
        "A flat line means that trust did not depend on whether the work was sound. The bars are 95%"
        " intervals."
    )
    chart = Chart(
        "trust_by_correctness",
        "Trust against correctness",
        "Trusted",
        panels,
        sentence,
        joined=True,
        shares=True,
    )
    return ReportSection("Over-trust and under-trust", _INTRO, [chart, *parts])


def _judged(analysis: Analysis) -> Iterator[_Judged]:
    data = analysis.data
    for item, things, column in (
        ("trust_p", "plans", "plan_quality"),
        ("trust_e", "executions", data.study.accuracy),
    ):
        if (
            item in data.of_trials
            and data.is_binary(item)
            and analysis.needs(f"Over-trust and under-trust in {things}", item, column)
        ):
            sound = sound_plan(data.trials) if things == "plans" else data.trials[column]
            yield _Judged(item, things, data.trials.assign(**{"is sound": sound}))


def _counts(judged: _Judged, rows: pd.DataFrame) -> pd.DataFrame:
    return tally(rows[judged.item], rows["is sound"])


def _by_cell(analysis: Analysis, judged: _Judged) -> ReportTable:
    rows = []
    for group, trials in analysis.data.groups(judged.trials):
        key, counts = ResultKey("detection", judged.item, ALL, group), _counts(judged, trials)
        found = analysis.results.add(key, detection(counts))
        if reason := why_not(counts):
            analysis.results.gaps[key] = reason
        rows.append(
            [
                group,
                number(found["n_flawed"], 0),
                number(found["n_sound"], 0),
                *(estimate(found, name) for name in _SHOWN),
            ]
        )
    flawed, sound = (percent(each.get("mean")) for each in _trusted(found))
    sentence = f"People trusted {flawed} of flawed {judged.things} and {sound} of sound ones."
    if "d_prime_low" in found:
        apart = found["d_prime_low"] > 0
        sentence += (
            " So trust followed quality." if apart else " There is no sign that they trusted sound ones more."
        )
    if judged.things == "plans" and analysis.data.pending_ratings:
        sentence += " This is provisional while ratings are pending."
    header = ["Cell", "Flawed", "Sound", *_SHOWN.values()]
    return ReportTable(
        f"{judged.item}_detection",
        f"Trust in {judged.things}",
        header,
        rows,
        f"{sentence} Brackets hold 95% intervals.",
    )


def _by_factor(analysis: Analysis, judged: _Judged) -> ReportTable:
    rows, differing = [], []
    for factor in analysis.data.factors:
        first, *later = factor.levels
        counts = {
            at: _counts(judged, judged.trials[judged.trials[factor.name] == at]) for at in factor.levels
        }
        for at in later:
            key = ResultKey("detection_difference", judged.item, ALL, f"{factor.name}: {at} vs {first}")
            found = analysis.results.attempt(key, partial(difference, counts[at], counts[first]))
            rows.append([key.term, *(estimate(found, name) for name in _SHOWN)])
            differing += [
                f"{words.lower()} for {key.term}"
                for name, words in _SHOWN.items()
                if found.get(f"{name}_low", 0) * found.get(f"{name}_high", 0) > 0
            ]
    sentence = (
        f"The interval leaves out 0 in {listed(differing)}."
        if differing
        else "No interval here leaves out 0."
    )
    title, note = (
        f"Trust in {judged.things}: differences between levels",
        "These 95% intervals are not corrected for their number.",
    )
    return ReportTable(
        f"{judged.item}_differences", title, ["Difference", *_SHOWN.values()], rows, f"{sentence} {note}"
    )


def _trusted(found: Numbers) -> list[Numbers]:
    """The shares of flawed and of sound work that were trusted."""
    ends = (("", ""), ("_low", "_high"), ("_high", "_low"))
    return [
        {f"mean{end}": found[f"over_trust{end}"] for end, _ in ends if f"over_trust{end}" in found},
        {
            f"mean{end}": 1 - found[f"under_trust{other}"]
            for end, other in ends
            if f"under_trust{other}" in found
        },
    ]

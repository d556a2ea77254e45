"""The section on what the report could not compute, and why."""

from collections import defaultdict
from collections.abc import Sequence

from app.analysis.report.parts import ReportSection, ReportTable
from app.analysis.report.phrases import listed
from app.analysis.results import ALL, ResultKey, Results

_MOST_PLACES_LISTED = 3


def gaps(results: Results) -> ReportSection:
    return ReportSection("What could not be computed", "", [_skipped(results), _not_computed(results)])


def _skipped(results: Results) -> ReportTable:
    titles_by_reason = defaultdict(list)
    for title, reason in results.skipped.items():
        titles_by_reason[reason].append(title)
    return ReportTable(
        "skipped",
        "Skipped for lack of a column",
        ["Why", "What"],
        [[reason, "; ".join(titles)] for reason, titles in titles_by_reason.items()],
        "With these columns, the report would have these parts too.",
        word_columns=2,
    )


def _not_computed(results: Results) -> ReportTable:
    keys_by_row = defaultdict(list)
    for key, reason in results.not_computed.items():
        keys_by_row[key.analysis, reason].append(key)
    return ReportTable(
        "not_computed",
        "Not computed",
        ["Analysis", "Why", "Measures"],
        [[analysis, reason, _measures(keys)] for (analysis, reason), keys in keys_by_row.items()],
        "Each of these is a dash in its table, and has no row in results.csv.",
        word_columns=3,
    )


def _measures(keys: Sequence[ResultKey]) -> str:
    """The measures of these keys, each with its tasks and terms unless it failed as a whole."""
    places_by_measure = defaultdict(list)
    for key in keys:
        place = "/".join(part for part in (key.task, key.term) if part != ALL)
        places_by_measure[key.measure].append(place)
    return "; ".join(
        f"{measure} ({listed(places, _MOST_PLACES_LISTED)})" if all(places) else measure
        for measure, places in places_by_measure.items()
    )

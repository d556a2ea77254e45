"""The section on what the report could not compute, and why."""

from collections import defaultdict
from collections.abc import Sequence

from app.analysis.inference import Analysis
from app.analysis.report.parts import ReportSection, ReportTable
from app.analysis.report.phrases import listed
from app.analysis.results import ALL, ResultKey, Results
from app.analysis.variables import label

_MOST_PLACES_LISTED = 3
# What the page calls the analyses that are no test of a factor.
_TITLES = {
    "detection": "d'",
    "reliability": "reliability",
    "after_first_error": "change after a first error",
    "item_response": "item-response model",
    "plan_features": "features of plans",
    "success_by_preference": "success by preference",
}


def gaps(analysis: Analysis) -> ReportSection:
    return ReportSection(
        "What could not be computed", "", [_skipped(analysis.results), _not_computed(analysis)]
    )


def _skipped(results: Results) -> ReportTable:
    titles_by_reason = defaultdict(list)
    for title, reason in results.skipped.items():
        titles_by_reason[reason].append(title if " " in title else label(title))
    return ReportTable(
        "skipped",
        "Skipped for lack of a column",
        ["Why", "What"],
        [[reason, "; ".join(titles)] for reason, titles in titles_by_reason.items()],
        "",
        word_columns=2,
    )


def _not_computed(analysis: Analysis) -> ReportTable:
    """Why something is missing from the page. Tests that only results.csv would have are not listed."""
    results = analysis.results
    # A model that gave some of its terms may lack others.
    models = {key.with_term(ALL) for key in results.meant_for_page if key.analysis.endswith("_anova")}
    keys_by_reason = defaultdict(list)
    for key, reason in results.not_computed.items():
        if key in results.meant_for_page or key.with_term(ALL) in models or key.analysis in _TITLES:
            keys_by_reason[reason].append(key)
    rows = [[reason, _measures(analysis, keys)] for reason, keys in keys_by_reason.items()]
    return ReportTable("not_computed", "Not computed", ["Why", "What"], rows, "", word_columns=2)


def _measures(analysis: Analysis, keys: Sequence[ResultKey]) -> str:
    """The measures of these keys, each with its tasks and terms unless it failed as a whole."""
    places_by_measure = defaultdict(list)
    for key in keys:
        places_by_measure[key.measure].append(_place(analysis, key))
    return "; ".join(
        f"{label(measure)} ({listed(places, _MOST_PLACES_LISTED)})" if all(places) else label(measure)
        for measure, places in places_by_measure.items()
    )


def _place(analysis: Analysis, key: ResultKey) -> str:
    names = analysis.names
    if key.analysis in _TITLES:
        results, of_all = analysis.results, key.with_term(ALL)
        is_of_group = of_all in results.numbers and of_all not in results.not_computed
        return _TITLES[key.analysis] + (" in some conditions" if is_of_group else "")
    if key.analysis == "gee" and key.term == ALL:
        return "interactions"
    factor = names.term(key) if len(analysis.data.study.factors) > 1 or key.analysis == "crossover" else ALL
    return " in ".join(part for part in (factor, names.task(key.task)) if part != ALL)

"""What the report could not compute, and why."""

from app.analysis.report.parts import ReportSection, ReportTable
from app.analysis.report.phrases import listed
from app.analysis.results import ALL, Results


def gaps(results: Results) -> ReportSection:
    places: dict[tuple[str, str], dict[str, list[str]]] = {}
    for key, reason in results.gaps.items():
        where = "/".join(part for part in (key.task, key.term) if part != ALL)
        places.setdefault((key.analysis, reason), {}).setdefault(key.measure, []).append(where)
    undefined = [
        [
            name,
            reason,
            "; ".join(
                measure + (f" ({listed(where, 3)})" if all(where) else "")
                for measure, where in measures.items()
            ),
        ]
        for (name, reason), measures in places.items()
    ]
    lacking: dict[str, list[str]] = {}
    for what, reason in results.skipped.items():
        lacking.setdefault(reason, []).append(what)
    skipped = [[reason, "; ".join(whats)] for reason, whats in lacking.items()]
    tables = [
        ReportTable(
            "skipped",
            "Skipped for lack of a column",
            ["Why", "What"],
            skipped,
            "With these columns, the report would have these parts too.",
            2,
        ),
        ReportTable(
            "not_computed",
            "Not computed",
            ["Analysis", "Why", "Measures"],
            undefined,
            "Each of these is a dash in its table, and has no row in results.csv.",
            3,
        ),
    ]
    return ReportSection("What could not be computed", "", tables)

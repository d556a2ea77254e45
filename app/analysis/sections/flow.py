"""Who took part, who dropped out, and who was left out."""

from collections.abc import Iterator

import pandas as pd

from app.analysis.inference import Analysis
from app.analysis.report import phrases
from app.analysis.report.parts import ReportSection, ReportTable, grid
from app.analysis.results import ALL, ResultKey
from app.analysis.statistics.estimates import independence, share
from app.domain.participation.events import STATUSES


def flow(everyone: Analysis) -> ReportSection:
    tables = [_counts(everyone), *_drop_out(everyone)]
    return ReportSection(
        "Participants",
        "This section counts everyone in the data. The others use only those included.",
        tables,
    )


def _counts(everyone: Analysis) -> ReportTable:
    people, results = everyone.data.people, everyone.results
    left_out = people["exclusion_reason"].fillna("no_reason_given").where(people["included"] != 1)
    order = {status: at for at, status in enumerate(STATUSES)}
    steps = {
        "started": people["included"].notna(),
        **{
            f"status: {each}": people["status"] == each
            for each in sorted(
                people["status"].dropna().unique(), key=lambda each: order.get(each, len(order))
            )
        },
        **{f"excluded: {each}": left_out == each for each in sorted(left_out.dropna().unique())},
        "included": people["included"] == 1,
    }
    groups = {cell: people["condition"] == cell for cell in everyone.data.cells} | {ALL: steps["started"]}

    def cell(step: str, group: str) -> str:
        numbers = results.add(
            ResultKey("flow", step, ALL, group), {"count": (steps[step] & groups[group]).sum()}
        )
        return phrases.number(numbers["count"], 0)

    sentence = (
        f"Of {phrases.counted(len(people), 'participant')}, the analysis includes"
        f" {steps['included'].sum():,}."
    )
    rows = {step: step.replace("_", " ") for step in steps}
    return grid("flow", "Participant flow", "Participants", rows, list(groups), cell, sentence)


def _drop_out(everyone: Analysis) -> Iterator[ReportTable]:
    people, results = everyone.data.people.dropna(subset="status"), everyone.results
    if people.empty:
        results.skipped["Drop-out"] = "participants.csv has no values of status"
        return
    lost = {"not_completed": people["status"] != "completed", "excluded": people["included"] != 1}
    groups = {cell: people["condition"] == cell for cell in everyone.data.cells} | {
        ALL: people["status"].notna()
    }

    def cell(name: str, group: str) -> str:
        counts = share(lost[name][groups[group]].sum(), groups[group].sum())
        return phrases.count_of(results.add(ResultKey("drop_out", name, ALL, group), counts))

    rows = {"not_completed": "did not complete", "excluded": "not included"}
    sentences = [
        _compared(everyone, name, words, lost[name]) for name, words in rows.items() if everyone.data.cells
    ]
    sentence = " ".join([*sentences, "Anyone who is still taking part counts as not having completed."])
    yield grid("drop_out", "Drop-out by cell", "Participants", rows, list(groups), cell, sentence)
    if "last_page" in people and len(pages := people["last_page"][lost["not_completed"]].value_counts()):
        counts = [[page, str(count)] for page, count in pages.items()]
        sentence = f"No page was the last for more people than {pages.index[0]}."
        yield ReportTable(
            "last_pages", "Where people stopped", ["Last page", "Participants"], counts, sentence
        )


def _compared(everyone: Analysis, name: str, words: str, lost: pd.Series) -> str:
    if not lost.any():
        return ""
    cells, key = everyone.data.people["condition"][lost.index], ResultKey("drop_out", name, ALL, "condition")
    counts = pd.crosstab(cells, lost).reindex(columns=[False, True], fill_value=0)
    if not (found := everyone.results.attempt(key, lambda: independence(counts))):
        return f"There are too few cases of “{words}” to compare the cells."
    test = f"{phrases.statistic(found)}, p {phrases.p_value(found['p'])}, {phrases.effect(found)}"
    if everyone.significant(key):
        return f"The cells differ in “{words}” ({test}), so those who remain may not be comparable."
    return f"No difference between cells was found in “{words}” ({test})."

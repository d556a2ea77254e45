"""The section on who took part, who dropped out, and who was left out."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from app.analysis.data import StudyData
from app.analysis.inference import Analysis
from app.analysis.reading.people_and_trials import is_unassigned
from app.analysis.report.parts import (
    ReportSection,
    ReportTable,
    cross_table,
)
from app.analysis.report.phrases import (
    count_of,
    counted,
    effect,
    number,
    p_value,
    statistic,
)
from app.analysis.results import ALL, ResultKey
from app.analysis.statistics.estimates import (
    independence,
    share_of_ones,
)
from app.domain.participation.events import STATUSES

# The two ways to lose someone, as results.csv and the report call them.
_LOSSES = {"not_completed": "did not complete", "excluded": "not included"}
# No level begins with a bracket.
_UNASSIGNED = "(not assigned)"


def flow(everyone: Analysis) -> ReportSection:
    tables = [_flow_table(everyone)]
    people = everyone.data.people.dropna(subset="status")
    if people.empty:
        everyone.results.skipped["Drop-out"] = "participants.csv has no values of status"
    elif len(people := people[~is_unassigned(people)]):
        tables.append(_drop_out_table(everyone, people))
        tables += _last_pages_table(people)
    intro = "This section counts everyone in the data. The others use only those included."
    if is_unassigned(everyone.data.people).any():
        intro += " Those who left before they were assigned to a cell are in the first table alone."
    return ReportSection("Participants", intro, tables)


def _flow_table(everyone: Analysis) -> ReportTable:
    people = everyone.data.people
    categories = _categories(people)
    groups = _groups(everyone.data, people)

    def entry(category: str, group: str) -> str:
        count = (categories[category] & groups[group]).sum()
        everyone.results.add(ResultKey("flow", category, ALL, group), {"count": count})
        return number(count, 0)

    included = categories["included"].sum()
    return cross_table(
        "flow",
        "Participant flow",
        corner="Participants",
        rows={category: category.replace("_", " ") for category in categories},
        columns=list(groups),
        entry=entry,
        sentence=f"Of {counted(len(people), 'participant')}, the analysis includes {included:,}.",
    )


def _categories(people: pd.DataFrame) -> dict[str, pd.Series]:
    """For each row of the flow table, whether each participant counts in it."""
    is_included = people["included"] == 1
    categories = {"started": pd.Series(True, people.index)}
    for status in STATUSES:
        has_status = people["status"] == status
        if has_status.any():
            categories[f"status: {status}"] = has_status
    reasons = people["exclusion_reason"].fillna("no_reason_given").where(~is_included)
    for reason in sorted(reasons.dropna().unique()):
        categories[f"excluded: {reason}"] = reasons == reason
    categories["included"] = is_included
    return categories


def _groups(data: StudyData, people: pd.DataFrame) -> dict[str, pd.Series]:
    """For each cell and for all together, whether each participant is in it."""
    groups = {cell: people["condition"] == cell for cell in data.cells}
    if is_unassigned(people).any():
        groups[_UNASSIGNED] = is_unassigned(people)
    groups[ALL] = pd.Series(True, people.index)
    return groups


def _drop_out_table(everyone: Analysis, people: pd.DataFrame) -> ReportTable:
    is_lost = {"not_completed": people["status"] != "completed", "excluded": people["included"] != 1}
    groups = _groups(everyone.data, people)

    def entry(loss: str, group: str) -> str:
        lost = share_of_ones(is_lost[loss][groups[group]])
        return count_of(everyone.results.add(ResultKey("drop_out", loss, ALL, group), lost))

    sentences = []
    if everyone.data.cells:
        sentences = [_compare_cells(everyone, loss, people["condition"], is_lost[loss]) for loss in _LOSSES]
    sentences.append("Anyone who is still taking part counts as not having completed.")
    return cross_table(
        "drop_out",
        "Drop-out by cell",
        corner="Participants",
        rows=_LOSSES,
        columns=list(groups),
        entry=entry,
        sentence=" ".join(sentences),
    )


def _compare_cells(everyone: Analysis, loss: str, cells: pd.Series, is_lost: pd.Series) -> str:
    """A sentence on whether the cells lost different shares of their people. It is empty if none did."""
    if not is_lost.any():
        return ""
    key = ResultKey("drop_out", loss, ALL, "condition")
    counts = pd.crosstab(cells, is_lost).reindex(columns=[False, True], fill_value=0)
    numbers = everyone.results.compute(key, partial(independence, counts))
    words = _LOSSES[loss]
    if not numbers:
        return f"There are too few cases of “{words}” to compare the cells."
    test = f"{statistic(numbers)}, p {p_value(numbers['p'])}, {effect(numbers)}"
    if everyone.is_significant(key):
        return f"The cells differ in “{words}” ({test}), so those who remain may not be comparable."
    return f"No difference between cells was found in “{words}” ({test})."


def _last_pages_table(people: pd.DataFrame) -> Iterator[ReportTable]:
    if "last_page" not in people:
        return
    counts = people["last_page"][people["status"] != "completed"].value_counts()
    if counts.empty:
        return
    rows = [[page, str(count)] for page, count in counts.items()]
    sentence = f"No page was the last for more people than {counts.index[0]}."
    yield ReportTable("last_pages", "Where people stopped", ["Last page", "Participants"], rows, sentence)

"""The sections on who took part, who dropped out, and who was left out."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from app.analysis.data import StudyData
from app.analysis.inference import Analysis
from app.analysis.names import Names
from app.analysis.reading.people_and_trials import is_unassigned
from app.analysis.report.parts import (
    ReportSection,
    ReportTable,
    cross_table,
)
from app.analysis.report.phrases import (
    count_of,
    effect,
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
# Why someone is not included: the status of one who did not complete, or else the rule that excludes them.
_WHY_LEFT_OUT = {
    "never_assigned": "Left before assignment",
    "screened_out": "Screened out",
    "failed_checks": "Failed the comprehension checks",
    "in_progress": "Not finished",
    "between_sittings": "Between sittings",
    "missed_sitting": "Missed a sitting",
    "technical_failure": "Ended by a technical failure",
    "withdrawn": "Withdrew",
    "erased": "Had their data erased",
    "not_completed": "Did not complete",
    "attention_checks": "Excluded for attention checks",
    "too_fast": "Excluded as too fast",
    "low_quality_plans": "Excluded for plans of low quality",
    "researcher": "Excluded by a researcher",
    "no_reason_given": "Excluded with no reason given",
}


def flow(everyone: Analysis) -> ReportSection:
    """The account of everyone. In each column, the first row less those in the middle is the last."""
    data, people = everyone.data, everyone.data.people
    groups = _groups(data, people)
    labels = Names(data).groups(groups)
    for category, is_in_category in _categories(people).items():
        for group, is_in_group in groups.items():
            count = (is_in_category & is_in_group).sum()
            everyone.results.add(ResultKey("flow", category, ALL, group), {"count": count})
    stages = {
        "Started": pd.Series(True, people.index),
        **_left_out(people),
        "Included": people["included"] == 1,
    }
    table = cross_table(
        "flow",
        "Participant flow",
        corner="Participants",
        rows={stage: stage for stage in stages},
        columns=list(groups),
        entry=lambda stage, group: f"{(stages[stage] & groups[group]).sum():,}",
        sentence=_on_unequal_losses(everyone),
        column_label=lambda group: labels[group],
    )
    return ReportSection("Participants", "", [table])


def drop_out(everyone: Analysis) -> ReportSection | None:
    if everyone.data.people["status"].isna().all():
        everyone.results.skipped["Drop-out"] = "participants.csv has no values of status"
        return None
    people = _assigned(everyone)
    if people.empty:
        return None
    table = _drop_out_table(everyone, people)
    if not any(is_lost.any() for is_lost in _losses(people).values()):
        return None
    return ReportSection("Drop-out", "", [table, *_last_pages_table(people)])


def _left_out(people: pd.DataFrame) -> dict[str, pd.Series]:
    """For each reason in words, who is not included because of it."""
    reasons = people["exclusion_reason"].fillna("no_reason_given")
    has_ended_early = people["status"].notna() & (people["status"] != "completed")
    is_told_by_status = reasons.isin(["not_completed", "no_reason_given"]) & has_ended_early
    reasons = reasons.mask(is_told_by_status, people["status"]).where(people["included"] != 1)
    found = set(reasons.dropna())
    words = {reason: text for reason, text in _WHY_LEFT_OUT.items() if reason in found}
    words |= {reason: f"Excluded: {reason}" for reason in sorted(found - set(words))}
    return {text: reasons == reason for reason, text in words.items()}


def _assigned(everyone: Analysis) -> pd.DataFrame:
    """Those who were assigned to a cell, and whose status is known."""
    people = everyone.data.people.dropna(subset="status")
    return people[~is_unassigned(people)]


def _losses(people: pd.DataFrame) -> dict[str, pd.Series]:
    return {"not_completed": people["status"] != "completed", "excluded": people["included"] != 1}


def _on_unequal_losses(everyone: Analysis) -> str:
    """A warning for each way in which the cells lost different shares of their people."""
    people = _assigned(everyone)
    if not everyone.data.cells:
        return ""
    warnings = []
    for loss, is_lost in _losses(people).items():
        sentence = _compare_cells(everyone, loss, people["condition"], is_lost)
        if everyone.is_significant(ResultKey("drop_out", loss, ALL, "condition")):
            warnings.append(sentence)
    return " ".join(warnings)


def _categories(people: pd.DataFrame) -> dict[str, pd.Series]:
    """For each count of the flow in results.csv, whether each participant counts in it."""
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
    is_lost = _losses(people)
    groups = _groups(everyone.data, people)
    labels = Names(everyone.data).groups(groups)

    def entry(loss: str, group: str) -> str:
        lost = share_of_ones(is_lost[loss][groups[group]])
        return count_of(everyone.results.add(ResultKey("drop_out", loss, ALL, group), lost))

    sentences = []
    if everyone.data.cells:
        sentences = [_compare_cells(everyone, loss, people["condition"], is_lost[loss]) for loss in _LOSSES]
    sentences.append("Anyone who is still taking part counts as not having completed.")
    return cross_table(
        "drop_out",
        "Drop-out by condition",
        corner="Participants",
        rows=_LOSSES,
        columns=list(groups),
        entry=entry,
        sentence=" ".join(filter(None, sentences)),
        column_label=lambda group: labels[group],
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
        return f"There are too few cases of “{words}” to compare the conditions."
    test = f"{statistic(numbers)}, p {p_value(numbers['p'])}, {effect(numbers)}"
    if everyone.is_significant(key):
        return f"The conditions differ in “{words}” ({test}), so those who remain may not be comparable."
    return f"No difference between conditions was found in “{words}” ({test})."


def _last_pages_table(people: pd.DataFrame) -> Iterator[ReportTable]:
    if "last_page" not in people:
        return
    counts = people["last_page"][people["status"] != "completed"].value_counts()
    if counts.empty:
        return
    rows = [[page, str(count)] for page, count in counts.items()]
    yield ReportTable("last_pages", "Where people stopped", ["Last page", "Participants"], rows, "")

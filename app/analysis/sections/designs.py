"""The section on how people used reviews, the means to stop, and the conversation, in studies with these."""

from itertools import product
from typing import NamedTuple

from app.analysis.inference import Analysis
from app.analysis.report.parts import ReportSection, ReportTable
from app.analysis.report.phrases import mean_sd
from app.analysis.results import ALL, ResultKey
from app.analysis.sections.significance import file_family, interactions_table
from app.analysis.sections.tables import group_table, means_table
from app.analysis.statistics.estimates import describe, present
from app.analysis.variables import label

_PER_TASK = "Each participant counts once, with their mean per task."
_TIMES = ("execution_seconds", "review_seconds", "seconds_to_intervention")


class _Design(NamedTuple):
    name: str
    title: str
    measures: tuple[str, ...]
    note: str


_DESIGNS = (
    _Design(
        "reviews",
        "Reviews",
        ("checkpoints", "rollbacks", "steps_redone", "review_seconds"),
        "The time in review leaves out the steps that were redone.",
    ),
    _Design(
        "stopping",
        "Pausing and stopping",
        ("stopped", "pauses", "paused_seconds", "vetoes", "countdowns_run_out", "countdowns_skipped"),
        "A mean of yes and no is a share.",
    ),
    _Design(
        "time_to_intervention",
        "Time to intervention",
        ("seconds_to_intervention",),
        "Only trials in which they acted against an error have one, so read it beside how many were caught.",
    ),
    _Design(
        "questions",
        "The assistant's questions",
        ("questions_asked", "questions_answered", "questions_declined"),
        "",
    ),
    _Design(
        "chat", "Chat", ("chat_turns", "chat_characters", "chat_later_actions", "chat_limit_reached"), ""
    ),
    _Design("remarks", "The assistant's remarks", ("remarks", "hedges", "wrong_suggestions"), ""),
)


def designs(analysis: Analysis) -> ReportSection | None:
    data, tables = analysis.data, []
    for design in _DESIGNS:
        if measures := list(filter(data.has, design.measures)):
            sentence = f"{_PER_TASK} {design.note}".strip()
            tables.append(means_table(analysis, design.name, design.title, measures, sentence))
    if not tables:
        return None
    if data.has("review_seconds") or data.has("seconds_to_intervention"):
        times = list(filter(data.has, _TIMES))
        if len(data.within_factors) > 1:
            tables.append(_times_by_combination(analysis, times))
        if len(data.factors) > 1:
            tables.append(_models_of_time(analysis, times))
    return ReportSection("Reviewing, stopping and talking", "", list(tables))


def _times_by_combination(analysis: Analysis, times: list[str]) -> ReportTable:
    """The means behind an interaction of within-participant factors, which no other table crosses."""
    trials, factors = analysis.data.trials, analysis.data.within_factors
    names = [factor.name for factor in factors]
    groups = {}
    for levels in product(*(factor.levels for factor in factors)):
        group = ", ".join(f"{name}={level}" for name, level in zip(names, levels, strict=True))
        groups[group] = trials[trials[names].eq(list(levels)).all(axis="columns")]

    def entry(measure: str, group: str) -> str:
        means = groups[group].groupby("participant")[measure].mean()
        key = ResultKey("descriptives", measure, ALL, group)
        return mean_sd(analysis.results.add(key, describe(present(means), False)))

    return group_table(
        analysis,
        "times_by_combination",
        "Times by combination of levels",
        corner="Mean (SD)",
        rows={measure: label(measure) for measure in times},
        groups=list(groups),
        entry=entry,
        sentence=_PER_TASK,
    )


def _models_of_time(analysis: Analysis, times: list[str]) -> ReportTable:
    keys = [key for measure in times for key in analysis.gee(measure)]
    file_family(analysis, keys)
    note = "These are linear models of single trials, in seconds, with errors clustered by participant."
    return interactions_table(analysis, "models_of_time", "Interactions in the times", keys, note)

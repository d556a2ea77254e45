"""The report on plans that a model wrote and that nobody carried out."""

from pathlib import Path

import pandas as pd

from app.analysis.evaluation.invalid_replies import invalid_reply_notices
from app.analysis.reading.sheets import read_unedited
from app.analysis.report.files import write_report
from app.analysis.report.parts import Report, ReportSection, ReportTable
from app.analysis.report.phrases import count_of
from app.analysis.results import ALL, Numbers, ResultKey, Results
from app.analysis.statistics.estimates import share
from app.domain.base import counted


def report_on_plans(file: Path) -> Report:
    """Report on a table of plans, and write the report beside it."""
    plans = read_unedited(file)
    results = Results()
    as_runs = plans.assign(invalid_replies=1 - plans["readable"], mode="")
    report = Report(
        title="planning alone",
        summary=(
            f"{counted(len(plans), 'plan')} for {counted(plans['line'].nunique(), 'request')}. None was"
            " carried out."
        ),
        notices=list(invalid_reply_notices(as_runs)),
        mark="",
        sections=[ReportSection("Planning alone", "", [_form_table(plans, results)])],
    )
    write_report(report, results, file.parent)
    return report


def _form_table(plans: pd.DataFrame, results: Results) -> ReportTable:
    rows = []
    for model, model_plans in plans.groupby("model", sort=False):
        row = [model]
        for name, numbers in _shares(model_plans).items():
            row.append(count_of(results.add(ResultKey("planning", name, ALL, model), numbers)))
        rows.append(row)
    return ReportTable(
        "planning",
        "The form of the plans",
        ["Model", "Unreadable plans", "Primary steps that name an action", "Of those, with more than one"],
        rows,
        "The planner is asked to name each action in square brackets. A primary step holds more than one if"
        " it or its sub-steps name different tools, so one that hides an unnamed action is not counted.",
    )


def _shares(plans: pd.DataFrame) -> dict[str, Numbers]:
    labelled_steps = plans["labelled_steps"]
    primary_steps = plans["primary_steps"][labelled_steps.notna()]
    return {
        "unreadable_plans": share((plans["readable"] == 0).sum(), len(plans)),
        "labelled_steps": share(labelled_steps.sum(), primary_steps.sum()),
        "multi_action_steps": share(plans["multi_action_steps"].sum(), labelled_steps.sum()),
    }

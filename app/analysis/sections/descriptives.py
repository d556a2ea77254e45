"""The section with the means by cell and by task."""

from collections.abc import Iterator

import pandas as pd

from app.analysis.inference import Analysis
from app.analysis.report.parts import Chart, Panel, ReportPart, ReportSection, ReportTable, cross_table
from app.analysis.report.phrases import count_of, number
from app.analysis.results import ALL, ResultKey
from app.analysis.sections.tables import chart_groups, means_table
from app.analysis.statistics.estimates import share
from app.analysis.variables import Variables, label


def descriptives(analysis: Analysis) -> ReportSection:
    _describe_every_measure(analysis)
    intro = "results.csv also has n, the median and a 95% interval for each mean."
    return ReportSection("Descriptives", intro, list(_parts(analysis)))


def _describe_every_measure(analysis: Analysis) -> None:
    """Fill results.csv, which has more than the tables show."""
    data = analysis.data
    for measure in data.frame().select_dtypes("number"):
        analysis.described(measure)
        if measure in data.trials:
            for task in data.tasks:
                analysis.described(measure, task)


def _parts(analysis: Analysis) -> Iterator[ReportPart]:
    data = analysis.data
    accuracy = data.study.accuracy
    sentence = "Each participant counts once, with their mean over tasks. A mean of yes and no is a share."
    yield means_table(analysis, "outcomes", "Outcomes by cell", data.outcomes, sentence)
    for measure in ("ct_p", "plan_quality", "ct_e", "acc_s", accuracy):
        if measure in data.outcomes:
            yield _by_task(analysis, measure)
    if data.study.tasks and analysis.has_columns_for("Figure: accuracy by task and cell", accuracy):
        yield _accuracy_chart(analysis)
    sentence = "Each scale is the mean of its items, with reversed items turned round."
    yield means_table(analysis, "scores", "Questionnaire scores by cell", data.scores, sentence)
    yield _choices(analysis)


def _by_task(analysis: Analysis, measure: str) -> ReportTable:
    data = analysis.data
    described = {task: analysis.described(measure, task) for task in data.tasks}
    means = {task: numbers["mean"] for task, numbers in described.items() if "mean" in numbers}
    lowest = min(means, key=lambda task: means[task])
    highest = max(means, key=lambda task: means[task])
    return cross_table(
        f"{measure}_by_task",
        f"{label(measure).capitalize()} by task and cell",
        corner="Task",
        rows={task: task for task in (*data.tasks, ALL)},
        columns=data.group_names,
        entry=lambda task, group: number(analysis.described(measure, task, group).get("mean")),
        sentence=(
            f"Over all cells, the mean runs from {number(means[lowest])} in {lowest} to"
            f" {number(means[highest])} in {highest}."
        ),
    )


def _accuracy_chart(analysis: Analysis) -> Chart:
    data = analysis.data
    series = {
        group: [analysis.described(data.study.accuracy, task, group) for task in data.tasks]
        for group in chart_groups(analysis)
    }
    return Chart(
        name="accuracy_by_task",
        title="Accuracy by task and cell",
        y_label="Correct executions",
        panels=[Panel("", data.tasks, series)],
        sentence="Each point is the share of correct executions, with Wilson's 95% interval.",
        shares=True,
    )


def _choices(analysis: Analysis) -> ReportTable:
    data = analysis.data
    rows = [
        *_choice_rows(analysis, data.people, data.people_variables),
        *_choice_rows(analysis, data.trials, data.trial_variables),
    ]
    return ReportTable(
        "choices",
        "Answers to choice questions",
        ["Item", "Answer", "Chosen"],
        rows,
        "The shares are of the answers given, in all cells together.",
        word_columns=2,
    )


def _choice_rows(analysis: Analysis, frame: pd.DataFrame, variables: Variables) -> Iterator[list[str]]:
    # These columns have options too, but nobody chose them.
    not_items = {"condition", "failure_cause", *(factor.name for factor in analysis.data.study.factors)}
    items = [name for name in frame if variables[name].options and name not in not_items]
    for item in items:
        counts = frame[item].value_counts()
        if counts.empty:
            continue
        for option in variables[item].options:
            key = ResultKey("choices", item, ALL, option)
            chosen = analysis.results.add(key, share(counts.get(option, 0), counts.sum()))
            yield [item, option, count_of(chosen)]

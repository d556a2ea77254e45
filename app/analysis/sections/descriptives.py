"""The section with the means by cell and by task."""

from collections.abc import Iterator

from app.analysis.inference import Analysis
from app.analysis.report.parts import Chart, Panel, ReportPart, ReportSection, ReportTable, cross_table
from app.analysis.report.phrases import number
from app.analysis.results import ALL, ResultKey
from app.analysis.routes import has_own_tasks
from app.analysis.sections.choices import choice_tables
from app.analysis.sections.tables import chart_groups, means_table, on_ranks
from app.analysis.variables import label


def descriptives(analysis: Analysis, knows_who_was_shown: bool) -> ReportSection:
    _describe_every_measure(analysis)
    intro = "results.csv also has n, the median and a 95% interval for each mean."
    return ReportSection(
        "Descriptives", intro, [*_parts(analysis), *choice_tables(analysis, knows_who_was_shown)]
    )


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
    tasks_differ = any(has_own_tasks(study) for study, rows in data.by_version(data.trials) if len(rows))
    if tasks_differ:
        sentence += " People had different tasks, so groups can differ because their tasks do."
    yield means_table(analysis, "outcomes", "Outcomes by cell", data.outcomes, sentence)
    if tasks_differ:
        yield _people_by_task(analysis)
    for measure in ("ct_p", "plan_quality", "ct_e", "acc_s", accuracy):
        if measure in data.outcomes:
            yield _by_task(analysis, measure)
    if data.study.tasks and analysis.has_columns_for("Figure: accuracy by task and cell", accuracy):
        yield _accuracy_chart(analysis)
    sentence = "Each scale is the mean of its items, with reversed items turned round."
    sentence += on_ranks(data.study.questionnaires)
    yield means_table(analysis, "scores", "Questionnaire scores by cell", data.scores, sentence)


def _people_by_task(analysis: Analysis) -> ReportTable:
    data = analysis.data
    groups_by_task = {task: dict(data.groups(data.frame(task))) for task in data.tasks}

    def entry(task: str, group: str) -> str:
        count = len(groups_by_task[task][group])
        analysis.results.add(ResultKey("tasks_done", "participants", task, group), {"count": count})
        return str(count)

    return cross_table(
        "people_by_task",
        "How many people did each task",
        corner="Task",
        rows={task: task for task in data.tasks},
        columns=data.group_names,
        entry=entry,
        sentence="A task's means and tests are of these people alone.",
    )


def _by_task(analysis: Analysis, measure: str) -> ReportTable:
    data = analysis.data
    described = {task: analysis.described(measure, task) for task in data.tasks}
    means = {task: numbers["mean"] for task, numbers in described.items() if "mean" in numbers}
    lowest = min(means, key=lambda task: means[task])
    highest = max(means, key=lambda task: means[task])
    spread = f"runs from {number(means[lowest])} in {lowest} to {number(means[highest])} in {highest}"
    if lowest == highest:
        spread = f"is {number(means[lowest])} in every task that has one"
    return cross_table(
        f"{measure}_by_task",
        f"{label(measure).capitalize()} by task and cell",
        corner="Task",
        rows={task: task for task in (*data.tasks, ALL)},
        columns=data.group_names,
        entry=lambda task, group: number(analysis.described(measure, task, group).get("mean")),
        sentence=f"Over all cells, the mean {spread}.",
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

"""The section with the means by cell and by task."""

from collections.abc import Iterator

from app.analysis.inference import Analysis
from app.analysis.report.parts import Chart, Panel, ReportPart, ReportSection, ReportTable
from app.analysis.report.phrases import number
from app.analysis.results import ALL, ResultKey
from app.analysis.routes import has_own_tasks
from app.analysis.sections.choices import choice_tables
from app.analysis.sections.tables import chart_groups, group_table, means_table, on_ranks
from app.analysis.variables import heading


def descriptives(analysis: Analysis, knows_who_was_shown: bool) -> ReportSection:
    _describe_every_measure(analysis)
    return ReportSection(
        "Descriptives", "", [*_parts(analysis), *choice_tables(analysis, knows_who_was_shown)]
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
    yield means_table(analysis, "outcomes", "Outcomes by condition", data.outcomes, sentence)
    if tasks_differ:
        yield _people_by_task(analysis)
    by_task = ("ct_p", "plan_quality", "ct_e", "acc_s", accuracy) if data.study.compare_with else (accuracy,)
    for measure in by_task:
        if measure in data.outcomes and data.trials[measure].nunique() > 1:
            yield _by_task(analysis, measure)
    has_accuracy = data.study.tasks and analysis.has_columns_for("Accuracy by task", accuracy)
    if has_accuracy and data.trials[accuracy].nunique() > 1:
        yield _accuracy_chart(analysis)
    sentence = ""
    if any(questionnaire.scales for questionnaire in data.study.questionnaires):
        sentence = "Each scale is the mean of its items, with reversed items turned round."
    sentence += on_ranks(data.study.questionnaires)
    yield means_table(analysis, "scores", "Questionnaire scores by condition", data.scores, sentence)


def _people_by_task(analysis: Analysis) -> ReportTable:
    data = analysis.data
    groups_by_task = {task: dict(data.groups(data.frame(task))) for task in data.tasks}

    def entry(task: str, group: str) -> str:
        count = len(groups_by_task[task][group])
        analysis.results.add(ResultKey("tasks_done", "participants", task, group), {"count": count})
        return str(count)

    return group_table(
        analysis,
        "people_by_task",
        "How many people did each task",
        corner="Task",
        rows={task: analysis.names.task(task) for task in data.tasks},
        groups=data.group_names,
        entry=entry,
        sentence="A task's means and tests are of these people alone.",
    )


def _by_task(analysis: Analysis, measure: str) -> ReportTable:
    data = analysis.data
    return group_table(
        analysis,
        f"{measure}_by_task",
        f"{heading(measure)} by task and condition",
        corner="Mean",
        rows={task: analysis.names.task(task) for task in (*data.tasks, ALL)},
        groups=data.group_names,
        entry=lambda task, group: number(analysis.described(measure, task, group).get("mean")),
        sentence="",
    )


def _accuracy_chart(analysis: Analysis) -> Chart:
    data = analysis.data
    series = {
        group: [analysis.described(data.study.accuracy, task, group) for task in data.tasks]
        for group in chart_groups(analysis)
    }
    return Chart(
        name="accuracy_by_task",
        title="Accuracy by task and condition",
        y_label="Correct executions",
        panels=[Panel("", list(map(analysis.names.task, data.tasks)), analysis.names.by_label(series))],
        sentence="Each point is the share of correct executions, with Wilson's 95% interval.",
        shares=True,
    )

"""Means by cell and by task."""

from collections.abc import Iterator

from app.analysis.inference import Analysis
from app.analysis.report import phrases
from app.analysis.report.parts import Chart, Panel, ReportPart, ReportSection, ReportTable, grid
from app.analysis.results import ALL, ResultKey
from app.analysis.sections.tables import means_table, series
from app.analysis.statistics.estimates import share
from app.analysis.variables import label


def descriptives(analysis: Analysis) -> ReportSection:
    data = analysis.data
    for measure in data.frame().select_dtypes("number"):
        for task in (ALL, *(data.tasks if measure in data.trials else ())):
            analysis.described(measure, task)
    return ReportSection(
        "Descriptives",
        "results.csv also has n, the median and a 95% interval for each mean.",
        list(_parts(analysis)),
    )


def _parts(analysis: Analysis) -> Iterator[ReportPart]:
    data = analysis.data
    sentence = "Each participant counts once, with their mean over tasks. A mean of yes and no is a share."
    yield means_table(analysis, "outcomes", "Outcomes by cell", data.outcomes, sentence)
    for measure in dict.fromkeys(("ct_p", "plan_quality", "ct_e", "acc_s", data.study.accuracy)):
        if measure in data.outcomes:
            yield _by_task(analysis, measure)
    if data.study.tasks and analysis.needs("Figure: accuracy by task and cell", data.study.accuracy):
        means = {
            group: [analysis.described(data.study.accuracy, task, group) for task in data.tasks]
            for group in series(analysis)
        }
        sentence = "Each point is the share of correct executions, with Wilson's 95% interval."
        yield Chart(
            "accuracy_by_task",
            "Accuracy by task and cell",
            "Correct executions",
            [Panel("", data.tasks, means)],
            sentence,
            shares=True,
        )
    sentence = "Each scale is the mean of its items, with reversed items turned round."
    yield means_table(analysis, "scores", "Questionnaire scores by cell", data.scores, sentence)
    yield _choices(analysis)


def _by_task(analysis: Analysis, measure: str) -> ReportTable:
    data = analysis.data
    means = {
        task: found["mean"] for task in data.tasks if "mean" in (found := analysis.described(measure, task))
    }
    low, high = (
        f"{phrases.number(means[task])} in {task}"
        for task in (min(means, key=means.__getitem__), max(means, key=means.__getitem__))
    )
    return grid(
        f"{measure}_by_task",
        f"{label(measure).capitalize()} by task and cell",
        "Task",
        {task: task for task in (*data.tasks, ALL)},
        data.group_names,
        lambda task, group: phrases.number(analysis.described(measure, task, group).get("mean")),
        f"Over all cells, the mean runs from {low} to {high}.",
    )


def _choices(analysis: Analysis) -> ReportTable:
    data, rows = analysis.data, []
    design = {"condition", "failure_cause", *(factor.name for factor in data.study.factors)}
    for frame, variables in ((data.people, data.of_people), (data.trials, data.of_trials)):
        for item in (name for name in frame if variables[name].options and name not in design):
            counts = frame[item].value_counts()
            for option in variables[item].options if len(counts) else ():
                key = ResultKey("choices", item, ALL, option)
                found = analysis.results.add(key, share(counts.get(option, 0), counts.sum()))
                rows.append([item, option, phrases.count_of(found)])
    sentence = "The shares are of the answers given, in all cells together."
    return ReportTable(
        "choices", "Answers to choice questions", ["Item", "Answer", "Chosen"], rows, sentence, 2
    )

"""The section that lists a study's tasks."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from pydantic import JsonValue

from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.usecases.authoring.drafts import data_of
from app.usecases.authoring.example_worlds import built_in_tasks
from app.usecases.authoring.script_checks import script_faults
from app.web.admin.builder.forms.boxes import ListBox
from app.web.admin.builder.forms.from_models import inputs_for, options_for
from app.web.admin.builder.forms.inputs import GroupedSelect, OptionGroups
from app.web.admin.builder.forms.parts import Rows
from app.web.admin.builder.forms.rule import rule_part
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, as_objects, pick
from app.web.admin.builder.sections.embedded import tasks_in
from app.web.admin.builder.sections.task.words import service_name
from app.web.fields import Field
from app.web.http.context import installation


@dataclass(frozen=True, kw_only=True)
class _TaskRows(Rows):
    def view(self, sheet: Sheet, path: str) -> ListBox:
        """A row that is added can only choose among tasks that exist, and its button says so."""
        return replace(super().view(sheet, path), noun="a built-in task")


def tasks(study: Study) -> Section:
    draft = data_of(study)
    embedded = tasks_in(draft)
    known = {task.id: task for task in built_in_tasks()} | study.task
    groups = _by_service(known.values(), study)

    def summary(row: Entered) -> str:
        task = known.get(row.text("id"))
        return _described(task) + (", only for some" if row.rows("when") else "") if task else "Choose a task"

    task_rows = _TaskRows(
        "tasks",
        noun="task",
        members=[GroupedSelect("id", "Task", groups=groups, refreshes=True), rule_part(study)],
        summary=summary,
        link=lambda row: embedded.edit_link(row.text("id")),
    )

    def store(data: JsonObject, edited: JsonObject) -> None:
        data.update(pick(edited, "task_order", "task_draw"))
        rows = as_objects(edited["tasks"])
        data["tasks"] = [{"task": embedded.copy_or_name(row["id"]), "when": row["when"]} for row in rows]

    def context() -> dict[str, object]:
        sources = [(heading, list(titles.items())) for heading, titles in groups.items() if titles]
        return {
            "source": Field("source", "The task to copy", "select", option_groups=sources),
            "practice": [(_described(task), embedded.edit_link(task.id)) for task in study.practice_tasks],
            "script_faults": script_faults(installation().worlds, study, study.all_tasks),
        }

    listed: JsonValue = [{"id": task.id, "when": task.when} for task in study.tasks]
    return Section(
        title="Tasks",
        intro="Every participant does each of these once, unless it has a condition or only some are drawn.",
        members=[task_rows, *inputs_for(Study, "task_order", "task_draw")],
        value=pick(draft, "task_order", "task_draw") | {"tasks": listed},
        store=store,
        template="admin/design/tasks/list.html",
        context=context,
        preview="tasks",
    )


def _described(task: Task) -> str:
    risk = dict(options_for(Task, "risk"))[task.risk]
    return f"{task.title} ({service_name(task.service)}, {risk.lower()})"


def _by_service(tasks: Iterable[Task], study: Study) -> OptionGroups:
    """The study's own tasks, and then the other built-in ones."""
    groups: dict[str, dict[str, str]] = {"In this study": {}}
    for task in sorted(tasks, key=lambda task: (service_name(task.service), task.title)):
        heading = "In this study" if task.id in study.task else service_name(task.service)
        groups.setdefault(heading, {})[task.id] = f"{task.title} ({task.id})"
    return groups

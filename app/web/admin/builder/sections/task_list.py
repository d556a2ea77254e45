"""The section that lists a study's tasks."""

from collections.abc import Iterable, Iterator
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
from app.web.admin.builder.forms.parts import Part, Rows
from app.web.admin.builder.forms.rule import rule_part
from app.web.admin.builder.forms.section import ROOT, Section
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, as_objects, pick
from app.web.admin.builder.pages.own_copies import described, is_own_work
from app.web.admin.builder.sections.embedded import tasks_in
from app.web.admin.builder.sections.task.words import service_name
from app.web.fields import Field
from app.web.http.context import installation

_IN_THIS_STUDY = "In this study"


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

    rule = rule_part(study)

    def members(row: Entered) -> Iterator[Part]:
        select = GroupedSelect("id", "Task", groups=_on_offer(groups, study, row), refreshes=True)
        if replaced := _replaced_in(study, row):
            yield replace(select, help=f"Saving deletes {described(replaced)}, which this was")
        else:
            yield select
        yield rule

    def losses(sheet: Sheet) -> list[str]:
        replaced = (_replaced_in(study, row) for row in Entered(sheet, ROOT).rows("tasks"))
        return [f"This deleted {described(task)}. Undo brings it back." for task in replaced if task]

    task_rows = _TaskRows(
        "tasks",
        noun="task",
        members=members,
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
        losses=losses,
        template="admin/design/tasks/list.html",
        context=context,
        preview="tasks",
    )


def _on_offer(groups: OptionGroups, study: Study, row: Entered) -> OptionGroups:
    """Of the study's tasks, a saved row offers only its own, and a new row those that no row holds."""
    key, own = int(row.path.rpartition(".")[2]), groups[_IN_THIS_STUDY]
    if key < len(study.tasks):
        names = {study.tasks[key].id}
    else:
        held = {other.text("id") for other in Entered(row.sheet, ROOT).rows("tasks")}
        names = {task.id for task in study.tasks} - held
    offered = {name: own[name] for name in sorted(names | {row.text("id")}) if name in own}
    return {**groups, _IN_THIS_STUDY: offered}


def _replaced_in(study: Study, row: Entered) -> Task | None:
    """The task that a row held before another was picked, if it is own work that no row holds now."""
    key = int(row.path.rpartition(".")[2])
    if key >= len(study.tasks) or row.text("id") in ("", study.tasks[key].id):
        return None
    task, rows = study.tasks[key], Entered(row.sheet, ROOT).rows("tasks")
    is_saved_row = key in row.sheet.kept_rows(f"{ROOT}.tasks", len(study.tasks))
    is_held = any(other.text("id") == task.id for other in rows)
    return task if is_saved_row and not is_held and is_own_work(task) else None


def _described(task: Task) -> str:
    risk = dict(options_for(Task, "risk"))[task.risk]
    return f"{task.title} ({service_name(task.service)}, {risk.lower()})"


def _by_service(tasks: Iterable[Task], study: Study) -> OptionGroups:
    """The study's own tasks, and then the other built-in ones."""
    groups: dict[str, dict[str, str]] = {_IN_THIS_STUDY: {}}
    for task in sorted(tasks, key=lambda task: (service_name(task.service), task.title)):
        heading = _IN_THIS_STUDY if task.id in study.task else service_name(task.service)
        groups.setdefault(heading, {})[task.id] = f"{task.title} ({task.id})"
    return groups

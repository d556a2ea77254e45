"""The section that lists a study's tasks."""

from pydantic import JsonValue

from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.usecases.authoring.drafts import data_of
from app.usecases.authoring.study_files import built_in
from app.web.admin.builder.forms.from_models import (
    inputs_for,
)
from app.web.admin.builder.forms.inputs import Select
from app.web.admin.builder.forms.parts import Rows
from app.web.admin.builder.forms.rule import rule_part
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.values import JsonObject, as_objects, pick
from app.web.admin.builder.sections.embedded import tasks_in
from app.web.fields import plain_options


def tasks(study: Study) -> Section:
    draft = data_of(study)
    embedded = tasks_in(draft)
    task_rows = Rows(
        "tasks",
        "Tasks",
        help="Removing a task that you have edited deletes those edits from the draft",
        noun="task",
        members=[
            Select("id", "Task", options=plain_options([*embedded.locations, *built_in(Task)])),
            rule_part(study),
        ],
        link=lambda row: embedded.edit_link(row.text("id")),
    )

    def store(data: JsonObject, edited: JsonObject) -> None:
        data.update(pick(edited, "task_order", "task_draw"))
        rows = as_objects(edited["tasks"])
        data["tasks"] = [{"task": embedded.copy_or_name(row["id"]), "when": row["when"]} for row in rows]

    listed: JsonValue = [{"id": task.id, "when": task.when} for task in study.tasks]
    return Section(
        title="Tasks",
        intro="Every participant does each of these once, unless it has a condition or only some are drawn.",
        members=[*inputs_for(Study, "task_order", "task_draw"), task_rows],
        value=pick(draft, "task_order", "task_draw") | {"tasks": listed},
        store=store,
    )

"""The sections for a study's design: its consent, cells and list of tasks."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import JsonValue

from app.domain.study.consent import notice
from app.domain.study.definition import Study
from app.domain.study.page_rules import STRATIFYING_KINDS
from app.domain.study.strata import Assignment, Stratifier
from app.domain.tasks.task import Task
from app.usecases.authoring.drafts import data_of
from app.usecases.authoring.study_files import built_in
from app.web.admin.builder.forms.from_models import (
    help_for,
    input_for,
    inputs_for,
    paragraph_for,
)
from app.web.admin.builder.forms.inputs import Checkboxes, Input, Select, lines, plain_text
from app.web.admin.builder.forms.parts import Group, Rows
from app.web.admin.builder.forms.rule import rule_part
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.values import JsonObject, as_object, as_objects, pick
from app.web.admin.builder.sections.embedded import tasks_in
from app.web.fields import plain_options
from simulated_apis.display import label

# How much of a setting's value a cell's help shows.
_MAX_VALUE_CHARACTERS = 40


def consent(study: Study) -> Section:
    intro = f"What participants read first, and last. Below the consent text, Planlab adds: “{notice(study)}”"
    return Section(
        title="Consent",
        intro=intro,
        members=[input_for(Study, "title"), paragraph_for(Study, "consent"), paragraph_for(Study, "debrief")],
        value=pick(data_of(study), "title", "consent", "debrief"),
    )


def cells(study: Study) -> Section:
    targets = [Input(cell, cell, help=_describe_cell(study, cell)) for cell in study.grid]
    help = "Fill in a number only for a cell that needs a target of its own"
    return Section(
        title="Cells",
        intro="Each combination of the between-participant factors is a cell.",
        members=[
            input_for(Study, "target"),
            Group("targets", "The cells", help=help, members=targets),
            Checkboxes("left_out", "Cells to leave out", options=plain_options(study.grid), required=False),
            _assignment(study),
        ],
        value=pick(data_of(study), "target", "targets", "left_out", "assignment"),
        store=_store_cells,
    )


def _assignment(study: Study) -> Group:
    after = replace(
        input_for(Assignment, "after"),
        control="select",
        options=plain_options(questionnaire.id for questionnaire in study.questionnaires),
    )
    items = [
        item.id for asked in study.questionnaires for item in asked.items if item.kind in STRATIFYING_KINDS
    ]
    stratifier = [
        Select("item", "Item", options=plain_options(items)),
        lines("cut_at", "Cut at", help=help_for(Stratifier, "cut_at"), required=False),
    ]
    strata = Rows(
        "stratify_by",
        "Stratify by",
        help=help_for(Assignment, "stratify_by"),
        noun="item",
        members=stratifier,
    )
    help = "People are assigned as they consent, unless you set one of these"
    return Group("assignment", "Assignment", help=help, members=[after, strata])


def _store_cells(data: JsonObject, edited: JsonObject) -> None:
    data.update(edited)
    data["targets"] = {cell: target for cell, target in as_object(edited["targets"]).items() if target}


def _describe_cell(study: Study, cell: str) -> str:
    """A cell's values for the settings that differ between cells."""
    settings = study.settings_for(study.grid[cell])
    descriptions = []
    for name in sorted(_varied_between_cells(study)):
        value = plain_text(getattr(settings, name))[:_MAX_VALUE_CHARACTERS]
        descriptions.append(f"{label(name)}: {value or 'no'}")
    return " · ".join(descriptions)


def _varied_between_cells(study: Study) -> Iterator[str]:
    for factor in study.factors:
        if not factor.within:
            yield from factor.setting_names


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

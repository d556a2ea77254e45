"""The sections for a study's design: its consent, factors, cells and list of tasks."""

from collections.abc import Iterator

from app.domain.study.consent import notice
from app.domain.study.definition import Factor, Study
from app.domain.tasks.task import Task
from app.usecases.authoring.drafts import data_of
from app.usecases.authoring.study_files import built_in
from app.web.admin.builder.forms.from_models import input_for, inputs_for, paragraph_for, some_settings
from app.web.admin.builder.forms.inputs import Checkboxes, Input, Select, plain_text
from app.web.admin.builder.forms.parts import Group, KeyedRows, Rows
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object, as_objects, pick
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


def factors(study: Study) -> Section:
    level = [
        Input("key", "Level's name", help="Short, since it names cells. Participants never see it"),
        some_settings("value", noun="setting", starts_with=1),
    ]
    factor = [
        *inputs_for(Factor, "name", "within"),
        KeyedRows("levels", "Levels", noun="level", members=level, starts_with=2),
    ]
    return Section(
        title="Factors",
        intro="A level changes some settings. Any setting can be a factor, the model included.",
        members=[Rows("factors", noun="factor", members=factor)],
        value=pick(data_of(study), "factors"),
        store=_store_factors,
    )


def _store_factors(data: JsonObject, edited: JsonObject) -> None:
    """Stores the factors, and drops the targets, bonuses and omissions of cells that no longer exist."""
    data.update(edited)
    factors = as_objects(edited["factors"])
    for by_cell in (as_object(data["targets"]), as_object(as_object(data["pay"])["per_cell"])):
        for cell in list(by_cell):
            if not _is_cell(cell, factors):
                del by_cell[cell]
    data["left_out"] = [cell for cell in as_list(data["left_out"]) if _is_cell(str(cell), factors)]


def _is_cell(cell: str, factors: list[JsonObject]) -> bool:
    """Whether these factors, which are not checked yet, have a cell of this name."""
    between = [as_object(factor["levels"]) for factor in factors if not factor["within"]]
    if not between:
        return cell == "all"
    names = cell.split("-")
    if len(names) != len(between):
        return False
    return all(name in levels for name, levels in zip(names, between, strict=True))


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
        ],
        value=pick(data_of(study), "target", "targets", "left_out"),
        store=_store_cells,
    )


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
        members=[Select("id", "Task", options=plain_options([*embedded.locations, *built_in(Task)]))],
        link=lambda row: embedded.edit_link(row.text("id")),
    )

    def store(data: JsonObject, edited: JsonObject) -> None:
        data["task_order"] = edited["task_order"]
        data["tasks"] = [embedded.copy_or_name(row["id"]) for row in as_objects(edited["tasks"])]

    return Section(
        title="Tasks",
        intro="Every participant does each of these once.",
        members=[input_for(Study, "task_order"), task_rows],
        value={"task_order": draft["task_order"], "tasks": [{"id": task.id} for task in study.tasks]},
        store=store,
    )

"""The form for one task: its request, its world as tables, and its right outcome by doing it once."""

from dataclasses import replace

from app.domain.faults import Location
from app.domain.languages.codes import ENGLISH
from app.domain.study.definition import Study
from app.usecases.authoring.renaming import carry_task
from app.usecases.authoring.script_checks import script_faults
from app.usecases.simulation.worlds import Worlds
from app.web.admin.builder.forms.section import ROOT, Section
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, as_list, put_at
from app.web.admin.builder.sections.task.form import TaskForm
from app.web.admin.builder.sections.task.losses import losses
from app.web.admin.builder.sections.task.page import TaskSection, buttons_of, faults_at
from app.web.admin.builder.sections.task.writing import TaskWriting


def task_section(worlds: Worlds, study: Study, value: JsonObject, location: Location) -> Section:
    """`value` is one of the study's tasks, a copy of a task without its id, or the start of a new one."""
    writing, stored_id = TaskWriting(worlds, study), str(value.get("id") or "")
    form = TaskForm(worlds, study, writing.for_the_form(value) if "request" in value else value)

    def store(data: JsonObject, edited: JsonObject) -> None:
        """Its condition is edited in the list of tasks, and stays."""
        task_id = writing.id_for(edited, stored_id)
        with faults_at(location):
            task = writing.completed(edited | {"id": task_id}, stored_id)
        # The form of an open task has no box for a script, which a file may have given it.
        unshown = value if value.get("open") and task["open"] else {"when": value.get("when", {})}
        put_at(data, location, unshown | task)
        if stored_id:
            carry_task(study, data, {stored_id: task_id})

    def context() -> dict[str, object]:
        stored = [study.task[stored_id]] if stored_id else []
        return {
            "stored_id": stored_id,
            "is_translated": study.language != ENGLISH,
            "script_faults": script_faults(worlds, study, stored),
        }

    return TaskSection(
        title=f"Task: {value['title']}" if stored_id else "New task",
        intro="Say what is asked for, set the scene, and do the task once.",
        members=form.members,
        value=form.value,
        location=location,
        store=store,
        losses=lambda sheet: [loss.after_saving for loss in losses(form.value, Entered(sheet, ROOT))],
        buttons=buttons_of(form, location),
        template="admin/design/tasks/form.html",
        context=context,
        preview=f"task:{stored_id}",
        form=form,
    )


def new_task_section(worlds: Worlds, study: Study, service: str, is_practice: bool) -> Section:
    """The form for a new task on a service, or on none so far."""
    value: JsonObject = {}
    if chosen := TaskForm(worlds, study, {}).chosen(Sheet({f"{ROOT}.service": service})):
        value = {"service": service} | chosen.starting_fields
    if not is_practice:
        return task_section(worlds, study, value, ("tasks", len(study.tasks)))

    # Its page goes before the one that has the tasks, or before the block that has that one.
    with_tasks = (placed.location[1] for placed in study.outline if placed.page.kind == "tasks")
    index = int(next(with_tasks, len(study.pages)))
    section = task_section(worlds, study, value | {"risk": "practice"}, ("pages", index, "task"))

    def store(data: JsonObject, edited: JsonObject) -> None:
        as_list(data["pages"]).insert(index, {"kind": "practice"})
        section.apply(data, edited)

    return replace(section, title="New practice task", store=store)

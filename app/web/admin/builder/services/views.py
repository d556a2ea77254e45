"""The list of a study's own services, the page of one, and the addresses of its tables and actions."""

from contextlib import suppress

from flask import Blueprint
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.domain.tasks.services.columns import name_from
from app.domain.tasks.task import Task
from app.domain.trial.features.planted_errors.choosing import eligible
from app.usecases.authoring.drafts import Conflict, draft_of
from app.usecases.authoring.script_checks import script_is_right
from app.usecases.authoring.service_building import editing
from app.usecases.authoring.service_building.editing import ServiceEditor
from app.usecases.authoring.service_building.suggestions import first_action
from app.usecases.authoring.service_building.written import task_on
from app.usecases.simulation.worlds import FaultyTask
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.saving import SaveState
from app.web.admin.builder.services import action_page, choices, table_page
from app.web.admin.builder.services.saving import (
    ControlsForm,
    draw,
    dumped,
    fingerprint_of,
    named,
    refused,
    save,
)
from app.web.admin.forms import AdminForm, SelectField, TextField
from app.web.admin.replies import redirect_with
from app.web.http.context import installation

blueprint = Blueprint("services", __name__, url_prefix="/studies/<slug>/design/services")
blueprint.add_url_rule("/<service>/new-table", view_func=table_page.table, methods=["GET", "POST"])
blueprint.add_url_rule("/<service>/tables/<name>", view_func=table_page.table, methods=["GET", "POST"])
blueprint.add_url_rule("/<service>/tables/<name>/table.csv", view_func=table_page.table_file)
blueprint.add_url_rule("/<service>/actions/<name>", view_func=action_page.action, methods=["GET", "POST"])


class NameForm(AdminForm):
    name = TextField("Name", description="Such as library. Participants do not see it")

    @property
    def as_name(self) -> str:
        return "-".join(self.name.data.lower().split())


class NewActionForm(AdminForm):
    does = SelectField("What it does")
    table = SelectField("Table")


@blueprint.route("", methods=["GET", "POST"])
def index(slug: str) -> ResponseReturnValue:
    form = NameForm()
    if form.is_submitted():
        name = form.as_name
        try:
            save(slug, f"Added the service {name}", lambda study: _with_new(study, name))
            return redirect_with("Saved to the draft.", ".service", slug=slug, service=name)
        except Refused as refusal:
            form.refuse(refusal if refusal.fields else Refused.at("name", str(refusal)))
    draft = draft_of(installation(), slug)
    return draw("index", draft, form=form, tasks_of=editing.tasks_of), form.http_status


@blueprint.route("/<service>", methods=["GET", "POST"])
def service(slug: str, service: str) -> ResponseReturnValue:
    draft = draft_of(installation(), slug)
    declared = editing.service_of(draft, service)
    controls, naming, adding = ControlsForm(), NameForm(), NewActionForm()
    if controls.do.data != "rename":
        naming.process(name=service)
    adding.does.options = list(choices.VERBS.items())
    adding.table.options = choices.table_options(declared.tables)
    state = SaveState("")
    try:
        if controls.do.data == "rename":
            return _rename(slug, service, naming.as_name)
        if controls.do.data == "add-action":
            return _add_action(slug, service, adding)
        if controls.do.data.startswith("remove"):
            return _remove(slug, service, controls.do.data, controls.seen.data)
    except Conflict:
        problem = "Someone else has changed that since you looked at it, so it was not removed."
        state = SaveState("", [problem], http_status=422)
    except Refused as refusal:
        (naming if controls.do.data == "rename" else adding).refuse(refusal)
        state = refused(state, ["Nothing was changed."], draft, refusal)
    page = draw(
        "service",
        draft,
        service=declared,
        actions=installation().worlds.actions(task_on(declared)),
        tasks=[(task, _script_is_right(task)) for task in editing.tasks_of(draft, service)],
        never_planted=[task.id for task in draft.tasks if _has_only_idle_errors(draft, task)],
        seen=fingerprint_of,
        naming=naming,
        adding=adding,
        state=state,
    )
    return page, state.http_status


def _with_new(study: Study, name: str) -> Study:
    return editing.with_new_service(installation(), study, name)


def _rename(slug: str, service: str, name: str) -> ResponseReturnValue:
    what = f"Renamed the service {service} to {name}"
    save(slug, what, lambda study: ServiceEditor(installation(), study, service).renamed(name))
    return redirect_with("Saved to the draft.", ".service", slug=slug, service=name)


def _add_action(slug: str, service: str, form: NewActionForm) -> ResponseReturnValue:
    does = next((verb for verb in choices.VERBS if verb == form.does.data), None)
    if not does:
        raise Refused.at("does", "Choose what the action does")
    names = []

    def change(study: Study) -> Study:
        editor = ServiceEditor(installation(), study, service)
        if form.table.data not in editor.service.table:
            raise Refused.at("table", "Choose one of the service's tables")
        new = first_action(editor.service, does, editor.service.table[form.table.data])
        names.append(new.name)
        return editor.with_action(None, new.model_dump(mode="json"))

    save(slug, f"Added an action on {name_from(form.table.data)} to the service {service}", change)
    message = "Saved to the draft. The action works as it is: try it below, or change it."
    return redirect_with(message, ".action", slug=slug, service=service, name=names[-1])


def _remove(slug: str, service: str, button: str, seen: str) -> ResponseReturnValue:
    """For a button like `remove-table:products`, or `remove` for the whole service."""
    kind, _, name = button.removeprefix("remove").removeprefix("-").partition(":")

    def part(study: Study) -> JsonObject | None:
        declared = editing.service_of(study, service)
        if kind == "table":
            return dumped(named(declared.tables, name))
        return dumped(named(declared.actions, name) if kind else declared)

    def change(study: Study) -> Study:
        part(study)
        editor = ServiceEditor(installation(), study, service)
        if kind == "table":
            return editor.without_table(name)
        return editor.without_action(name) if kind else editor.removed()

    if not kind:
        save(slug, f"Removed the service {service}", change, seen, part)
        return redirect_with(f"Removed the service {service} from the draft.", ".index", slug=slug)
    save(slug, f"Removed the {kind} {name} of the service {service}", change, seen, part)
    return redirect_with(f"Removed the {kind} {name} from the draft.", ".service", slug=slug, service=service)


def _has_only_idle_errors(study: Study, task: Task) -> bool:
    return bool(task.errors) and not any(eligible(task, settings) for settings in study.all_settings)


def _script_is_right(task: Task) -> bool | None:
    """None for a task that is not scored."""
    with suppress(FaultyTask):
        return None if task.open else script_is_right(installation().worlds, task)
    return None

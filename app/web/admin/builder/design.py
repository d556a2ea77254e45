"""The study builder: it shows a section's form, carries out its buttons, and saves it to the draft."""

from collections.abc import Callable

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.assistant.llm import prompts
from app.domain.base import Refused
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.usecases.authoring.documents import Faulty
from app.usecases.authoring.drafts import Conflict, data_of, draft_of, fingerprint, revise, study_from_form
from app.usecases.authoring.study_files import built_in, load_task
from app.web.admin.access import account_name
from app.web.admin.builder.forms.section import ROOT, Section
from app.web.admin.builder.forms.sheet import Sheet
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.plan_drafting import PLAN_FIELD, candidate_plans, use_plan
from app.web.admin.builder.saving import SaveState
from app.web.admin.builder.sections import SECTIONS
from app.web.admin.builder.sections.embedded import questionnaires_in, tasks_in
from app.web.admin.builder.sections.questionnaire import new_questionnaire_section, questionnaire_section
from app.web.admin.builder.sections.stimuli_page import for_stimuli
from app.web.admin.builder.sections.task import new_task_section, task_section
from app.web.admin.forms import AdminForm, CheckboxesField, TextField
from app.web.admin.replies import redirect_with
from app.web.http.context import installation

blueprint = Blueprint("design", __name__, url_prefix="/studies/<slug>/design")
BuildSection = Callable[[Study], Section]


class ControlsForm(AdminForm):
    """What a section's page sends besides the section's own fields."""

    do = TextField()
    seen = TextField()
    # The plans that the model has drafted, which stay on the page until one is picked.
    candidate = CheckboxesField()


@blueprint.route("", methods=["GET", "POST"])
@blueprint.route("/<name>", methods=["GET", "POST"])
def section(slug: str, name: str = "consent") -> ResponseReturnValue:
    if name not in SECTIONS:
        abort(404)
    return edit_section(slug, SECTIONS[name], tab=name)


@blueprint.route("/task/<name>", methods=["GET", "POST"])
def task(slug: str, name: str) -> ResponseReturnValue:
    def build(study: Study) -> Section:
        value, location = tasks_in(data_of(study)).find(name)
        return task_section(installation().worlds, study, value, location)

    return edit_section(slug, build, tab="tasks", task_id=name)


@blueprint.route("/new-task", methods=["GET", "POST"])
@blueprint.route("/new-task/<source>", methods=["GET", "POST"])
def new_task(slug: str, source: str = "") -> ResponseReturnValue:
    if chosen := request.args.get("source"):
        return redirect(url_for(".new_task", slug=slug, source=chosen))

    def build(study: Study) -> Section:
        worlds, asked = installation().worlds, request.args
        if not source:
            return new_task_section(worlds, study, asked.get("service", ""), "practice" in asked)
        return task_section(worlds, study, _clone_of(study, source), ("tasks", len(study.tasks)))

    return edit_section(slug, build, tab="tasks")


@blueprint.get("/questionnaires")
def questionnaires(slug: str) -> str:
    draft = draft_of(installation(), slug)
    return render_template("admin/design/questionnaires.html", study=draft, tab="questionnaires")


@blueprint.route("/questionnaire/<name>", methods=["GET", "POST"])
def questionnaire(slug: str, name: str) -> ResponseReturnValue:
    def build(study: Study) -> Section:
        value, location = questionnaires_in(data_of(study)).find(name)
        section = questionnaire_section(value, location, study)
        return for_stimuli(section, study)

    return edit_section(slug, build, tab="questionnaires")


@blueprint.route("/new-questionnaire", methods=["GET", "POST"])
def new_questionnaire(slug: str) -> ResponseReturnValue:
    return edit_section(
        slug, lambda study: new_questionnaire_section(len(study.pages), study), tab="questionnaires"
    )


def _clone_of(study: Study, name: str) -> JsonObject:
    """One of the draft's tasks, or a built-in one, without its id."""
    original = study.task.get(name) or load_task(name, installation().worlds, None)
    return original.model_dump(mode="json") | {"id": ""}


def edit_section(slug: str, build: BuildSection, tab: str, task_id: str | None = None) -> ResponseReturnValue:
    """Shows a section's form, after carrying out the button that was pressed, if any."""
    draft = draft_of(installation(), slug)
    section = build(draft)
    controls = ControlsForm()
    if controls.is_submitted():
        sheet = Sheet.from_post(request.form)
        state = SaveState(controls.seen.data)
    else:
        sheet = section.filled_sheet()
        state = SaveState(fingerprint(section.value))

    button = controls.do.data
    candidates = controls.candidate.data
    try:
        if button == "save":
            _save(slug, build, sheet, section.title, state.seen)
            return redirect_with("Saved to the draft.", "admin.design.section", slug=slug, name=tab)
        if button == "draft":
            candidates = candidate_plans(slug, section, sheet)
        elif button.startswith("pick:"):
            use_plan(sheet, button.removeprefix("pick:"))
            candidates = []
        elif ":" in button:
            sheet.press_row_button(button)
    except Conflict as conflict:
        state = SaveState.after_conflict(conflict)
    except Faulty as faulty:
        unmarked = section.mark_faults(sheet, faulty.faults)
        state = SaveState(state.seen, [_nothing_saved(len(sheet.errors)), *unmarked], http_status=422)
    except Refused as refusal:
        state = SaveState(state.seen, [str(refusal)], http_status=422)

    page = render_template(
        section.template,
        tab=tab,
        study=draft,
        section=section,
        form=section.view(sheet),
        focus=sheet.focus,
        state=state,
        task_id=task_id,
        plan_field=PLAN_FIELD,
        candidates=candidates,
        clonable_tasks=list(dict.fromkeys([*draft.task, *built_in(Task)])),
        default_prompts={f"{ROOT}.{name}": text for name, text in prompts.defaults(draft.settings).items()},
        **section.context(),
    )
    return page, state.http_status


def _save(slug: str, build: BuildSection, sheet: Sheet, title: str, seen: str) -> None:
    def change(study: Study) -> Study:
        # The draft may have changed since the page was built, so the section is built again.
        section = build(study)
        edited = section.read(sheet)
        if sheet.errors:
            raise Faulty("", {})
        data = data_of(study)
        section.apply(data, edited)
        if section.carry_names:
            section.carry_names(data, sheet)
        return study_from_form(installation(), data)

    def edited_part(study: Study) -> JsonObject:
        return build(study).value

    revise(installation(), slug, account_name(), f"Edited the draft: {title}", change, seen, edited_part)


def _nothing_saved(marked_fields: int) -> str:
    if marked_fields == 0:
        return "Nothing was saved."
    if marked_fields == 1:
        return "Nothing was saved. One field needs another look."
    return f"Nothing was saved. {marked_fields} fields need another look."

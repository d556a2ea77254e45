"""The addresses of the builder's sections."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.participation.route_so_far import order_key
from app.domain.study.definition import Study
from app.usecases.authoring.drafts import data_of, draft_of
from app.usecases.authoring.study_files import load_task
from app.web.admin.builder.editing import Link, edit_section
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.menu import menu_of
from app.web.admin.builder.overview.next_steps import next_steps
from app.web.admin.builder.overview.page import show_overview
from app.web.admin.builder.pages import adding, arranging, editing
from app.web.admin.builder.pages.places import overview_address
from app.web.admin.builder.sections import SECTIONS
from app.web.admin.builder.sections.embedded import questionnaires_in, tasks_in
from app.web.admin.builder.sections.questionnaire import questionnaire_section
from app.web.admin.builder.sections.task import new_task_section, task_section
from app.web.http.context import installation

blueprint = Blueprint("design", __name__, url_prefix="/studies/<slug>/design")
blueprint.add_app_template_global(menu_of)
blueprint.add_app_template_global(next_steps)
for _module in (adding, arranging, editing):
    blueprint.register_blueprint(_module.blueprint)


@blueprint.get("")
@blueprint.route("/<name>", methods=["GET", "POST"])
def section(slug: str, name: str = "") -> ResponseReturnValue:
    """With no name, it is the overview."""
    if not name:
        return show_overview(slug)
    if name not in SECTIONS:
        abort(404)
    return edit_section(slug, SECTIONS[name], tab=name)


@blueprint.route("/task/<name>", methods=["GET", "POST"])
def task(slug: str, name: str) -> ResponseReturnValue:
    def build(study: Study) -> Section:
        value, location = tasks_in(data_of(study)).find(name)
        return task_section(installation().worlds, study, value, location)

    return edit_section(slug, build, tab="tasks")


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
        return questionnaire_section(value, location, study)

    _, location = questionnaires_in(data_of(draft_of(installation(), slug))).find(name)
    number = order_key(location, 0)
    if number:
        label = "Page settings: who sees it, and for how long"
        link = Link(label, url_for(".page.form", slug=slug, number=number))
    else:
        link = Link("Use built-in questions", url_for(".section", slug=slug, name="task-questions"))
    return edit_section(slug, build, tab="questionnaires", then=overview_address(slug, number), links=[link])


@blueprint.route("/new-questionnaire", methods=["GET", "POST"])
def new_questionnaire(slug: str) -> ResponseReturnValue:
    """It becomes the last page."""
    last = len(draft_of(installation(), slug).pages) + 1
    return adding.form(slug, str(last), "questionnaire")


def _clone_of(study: Study, name: str) -> JsonObject:
    """One of the draft's tasks, or a built-in one, without its id."""
    original = study.task.get(name) or load_task(name, installation().worlds, None)
    return original.model_dump(mode="json") | {"id": ""}

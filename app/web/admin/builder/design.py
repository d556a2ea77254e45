"""The study builder: it shows a section's form, carries out its buttons, and saves it to the draft."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.assistant.llm import prompts
from app.domain.base import Refused
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.usecases.authoring.documents import Document, Faulty, Location
from app.usecases.authoring.drafts import Conflict, checked, data_of, draft_of, fingerprint, revise
from app.usecases.authoring.model_trials import draft_plans
from app.usecases.authoring.study_files import built_in, load_task
from app.usecases.authoring.task_checks import check_actions
from app.usecases.installation import NotFound
from app.web.admin.access import who
from app.web.admin.builder.forms.parts import Sheet, unplaced
from app.web.admin.builder.forms.section import ROOT, Data, Section, held, questionnaire_places, task_places
from app.web.admin.builder.sections.questionnaire import questionnaire_section
from app.web.admin.builder.sections.study import SECTIONS
from app.web.admin.builder.sections.task import task_section
from app.web.admin.replies import done, typed
from app.web.http.context import installation

blueprint = Blueprint("design", __name__, url_prefix="/studies/<slug>/design")
FORM = ["GET", "POST"]
_BRIEF = ("today", "request", "service", "actions")


@blueprint.route("", methods=FORM)
@blueprint.route("/<name>", methods=FORM)
def section(slug: str, name: str = "consent") -> ResponseReturnValue:
    if name not in SECTIONS:
        abort(404)
    return _edit(slug, SECTIONS[name], name)


@blueprint.route("/task/<name>", methods=FORM)
def task(slug: str, name: str) -> ResponseReturnValue:
    def build(study: Study) -> Section:
        return task_section(installation().worlds, *_own(data_of(study), task_places, name))

    return _edit(slug, build, "tasks", task=name)


@blueprint.route("/new-task", methods=FORM)
@blueprint.route("/new-task/<source>", methods=FORM)
def new_task(slug: str, source: str = "") -> ResponseReturnValue:
    if chosen := request.args.get("source"):
        return redirect(url_for(".new_task", slug=slug, source=chosen))

    def build(study: Study) -> Section:
        model = source and (study.task.get(source) or load_task(source, installation().worlds, None))
        value = model.model_dump(mode="json") | {"id": ""} if model else {}
        return task_section(installation().worlds, value, ("tasks", len(study.tasks)))

    return _edit(slug, build, "tasks")


@blueprint.get("/questionnaires")
def questionnaires(slug: str) -> str:
    return render_template(
        "admin/design/questionnaires.html", study=draft_of(installation(), slug), tab="questionnaires"
    )


@blueprint.route("/questionnaire/<name>", methods=FORM)
def questionnaire(slug: str, name: str) -> ResponseReturnValue:
    return _edit(
        slug,
        lambda study: questionnaire_section(*_own(data_of(study), questionnaire_places, name)),
        "questionnaires",
    )


@blueprint.route("/new-questionnaire", methods=FORM)
def new_questionnaire(slug: str) -> ResponseReturnValue:
    return _edit(
        slug,
        lambda study: questionnaire_section({}, ("pages", len(study.pages), "questionnaire")),
        "questionnaires",
    )


def _own(data: Data, places: Callable[[Data], dict[str, Location]], name: str) -> tuple[Data, Location]:
    if at := places(data).get(name):
        return held(data, at), at
    raise NotFound(f"The draft has no “{name}”. Someone may have removed or renamed it.")


def _edit(slug: str, build: Callable[[Study], Section], tab: str, **more: object) -> ResponseReturnValue:
    draft = draft_of(installation(), slug)
    shown, do, status = build(draft), typed("do"), 200
    page: dict[str, Any] = {"problems": [], "changes": [], "candidates": request.form.getlist("candidate")}
    page["seen"] = typed("seen") if request.method == "POST" else fingerprint(shown.value)
    sheet = _posted() if request.method == "POST" else shown.sheet()
    try:
        if do == "save":
            revise(
                installation(),
                slug,
                who(),
                f"Edited the draft: {shown.title}",
                partial(_changed, build, sheet),
                page["seen"],
                lambda study: build(study).value,
            )
            return done("Saved to the draft.", ".section", slug=slug, name=tab)
        if do == "draft":
            page["candidates"] = draft_plans(installation(), slug, _briefed(shown, sheet))
        elif do.startswith("pick:"):
            sheet.values |= {
                f"{ROOT}.plan": do.removeprefix("pick:").replace("\r\n", "\n"),
                **{f"{ROOT}.{name}": "" for name in ("plan_quality", "intends", "stages")},
            }
            sheet.focus, page["candidates"] = f"{ROOT}.plan", []
        elif ":" in do:
            sheet.rearrange(do)
    except Conflict as conflict:
        page |= {"problems": [str(conflict)], "changes": conflict.changes, "seen": conflict.seen}
        status = 409
    except Refused as refusal:
        page["problems"], status = _problems(refusal, sheet, shown), 422
    page |= {
        "section": shown,
        "sheet": sheet,
        "form": shown.form.view(sheet, ROOT),
        "tab": tab,
        "study": draft,
    }
    own_prompts = {f"{ROOT}.{name}": text for name, text in prompts.defaults(draft.settings).items()}
    return render_template(
        "admin/design/section.html", **page, **more, built_in_tasks=built_in(Task), own_prompts=own_prompts
    ), status


def _posted() -> Sheet:
    """A tick box is sent with an empty companion, since a browser leaves an unticked one out."""
    return Sheet(
        {name: ", ".join(filter(None, values)).replace("\r\n", "\n") for name, values in request.form.lists()}
    )


def _changed(build: Callable[[Study], Section], sheet: Sheet, study: Study) -> Study:
    current, data = build(study), data_of(study)
    current.put(data, current.form.read(sheet, ROOT, ()))
    if sheet.errors:
        raise Faulty("", {})
    return checked(installation(), data)


def _briefed(shown: Section, sheet: Sheet) -> Task:
    """As much of the task in the form as a model needs to plan it."""
    value = shown.form.read(Sheet(sheet.values, places=sheet.places), ROOT, ())
    brief = {"id": "draft", "title": "Draft", "risk": "low", "open": True}
    try:
        task = Document("", brief | {name: value.get(name) for name in _BRIEF}).validate(Task)
    except Faulty as faulty:
        raise Faulty("", {(*shown.at, *at): reason for at, reason in faulty.faults.items()}) from None
    check_actions(installation().worlds, task)
    return task


def _problems(refusal: Refused, sheet: Sheet, shown: Section) -> list[str]:
    if not isinstance(refusal, Faulty):
        return [str(refusal)]
    rest = unplaced(sheet, refusal.faults, shown.at)
    marked = "One field needs" if len(sheet.errors) == 1 else f"{len(sheet.errors)} fields need"
    return [f"Nothing was saved.{f' {marked} another look.' * bool(sheet.errors)}", *rest]

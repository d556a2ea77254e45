"""The list of a draft's stimuli, with the form that uploads more and the offers of a page and a factor."""

from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.media.formats import MEGABYTE
from app.domain.settings import Settings
from app.domain.stimuli.stimulus import MAX_STIMULI, MAX_STIMULI_BYTES
from app.domain.study.definition import Study
from app.domain.study.labels import factor_label
from app.domain.value_labels import value_labels
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.runs.limits import MAX_JSON_BYTES
from app.usecases.authoring.stimuli import editing, setting_up
from app.usecases.authoring.stimuli.examples import EXAMPLES
from app.usecases.authoring.stimuli.in_place_of_task import has_only_example_task, replace_example_task
from app.usecases.authoring.stimuli.restoring import has_more_than_a_table
from app.usecases.authoring.stimuli.upload_reading import PASTED, read_files, read_pasted
from app.usecases.authoring.stimuli.writing import stimuli_csv
from app.web.admin.access import account_name
from app.web.admin.builder.stimuli.reviewing import go_to_review, source_of
from app.web.admin.builder.stimuli.rows import has_system_prompts, rows_of
from app.web.admin.forms import AdminForm, CheckboxesField, CodeField, TextField, TickField, WholeNumberField
from app.web.admin.replies import download, redirect_with
from app.web.admin.uploads import chosen_files, supplied, takes_media
from app.web.http.context import installation

blueprint = Blueprint("list", __name__)


class UploadForm(AdminForm):
    text = CodeField(
        "Or paste a table",
        description="Copy its cells from your spreadsheet, with the headings",
        required=False,
    )


class ListForm(AdminForm):
    ticked = CheckboxesField()
    place = WholeNumberField()


class FactorForm(AdminForm):
    name = TextField("What is compared", default="Advice")
    with_control = TickField("Add a condition with no advice", description="In it, people answer alone")
    within = TickField(
        "Within participants", description="Each person meets every condition. Otherwise each gets one"
    )


@blueprint.route("", methods=["GET", "POST"])
@takes_media
def page(slug: str) -> ResponseReturnValue:
    button = request.form.get("do", "")
    upload, listed, factor = UploadForm(), ListForm(), FactorForm()
    if button != "add-factor":
        factor.process()
    refusal = None
    try:
        if button == "read":
            return _read(slug, upload)
        if done := _carry_out(slug, button, listed, factor):
            return redirect_with(done, ".page", slug=slug)
    except Refused as refused:
        refusal = refused
        factor.refuse(refused)
        if button == "read":
            upload.refuse(Refused.at("text" if upload.text.data.strip() else "file", str(refused)))
    draft = draft_of(installation(), slug)
    ticked = {"all": list(draft.stimulus), "none": []}.get(button, listed.ticked.data)
    html = render_template(
        "admin/design/stimuli/list.html",
        tab="stimuli",
        study=draft,
        rows=rows_of(draft.stimuli, draft.media),
        ticked=set(ticked),
        upload=upload,
        factor=factor,
        asks_to_remove=button == "remove" and not refusal,
        problems=[f"Nothing was changed. {refusal}"] if refusal else [],
        shows_system_prompts=has_system_prompts(draft.stimuli, is_trimmed=False),
        hides_system_prompts=has_system_prompts(draft.stimuli, is_trimmed=True),
        has_more_than_a_table=any(map(has_more_than_a_table, draft.stimuli)),
        has_example_task=has_only_example_task(draft),
        view=value_labels(Settings, "run_view")[draft.settings.run_view],
        view_factor=_label_of_factor_behind(draft, "run_view"),
        can_compare_views=setting_up.can_compare_views(draft),
        unknown_levels=setting_up.unknown_levels(draft),
        limits={
            "stimuli": MAX_STIMULI,
            "stored": MAX_STIMULI_BYTES // MEGABYTE,
            "upload": MAX_JSON_BYTES // MEGABYTE,
        },
    )
    return html, 422 if refusal else 200


@blueprint.get("/example-<kind>.csv")
def example(slug: str, kind: str) -> Response:
    if kind not in EXAMPLES:
        abort(404)
    return download(f"example-{kind}.csv", [EXAMPLES[kind].read_bytes()])


@blueprint.get("/<any(questions, runs):kind>.csv")
def table(slug: str, kind: str) -> Response:
    stimuli = [one for one in draft_of(installation(), slug).stimuli if bool(one.run) == (kind == "runs")]
    if not stimuli:
        abort(404)
    return download(f"{slug}-{kind}.csv", stimuli_csv(stimuli))


def _label_of_factor_behind(study: Study, setting: str) -> str:
    name = study.factor_behind(setting)
    return factor_label(study.factor[name]) if name else ""


def _read(slug: str, form: UploadForm) -> ResponseReturnValue:
    files = [supplied(file) for file in chosen_files("file")]
    if form.text.data.strip():
        return go_to_review(slug, PASTED.lower(), read_pasted(form.text.data, files))
    if not files:
        raise Refused("Please choose a file, or paste a table.")
    return go_to_review(slug, source_of(files), read_files(files))


def _carry_out(slug: str, button: str, listed: ListForm, factor: FactorForm) -> str:
    """Does what the button asks for, and says what that was. Some buttons only redraw the page."""
    who, ids = account_name(), set(listed.ticked.data)
    if button in ("move", "right", "wrong", "remove", "really-remove") and not ids:
        raise Refused("Tick some stimuli first.")
    match button:
        case "move":
            editing.move(installation(), slug, who, ids, listed.place.data or 0)
            return f"Moved {editing.counted(len(ids))}."
        case "right" | "wrong":
            editing.set_outcomes(installation(), slug, who, ids, button == "right")
            return f"Marked {editing.counted(len(ids))} as gone {button}."
        case "really-remove":
            editing.remove(installation(), slug, who, ids)
            return f"Removed {editing.counted(len(ids))} from the draft."
        case "hide-system":
            editing.trim_system_prompts(installation(), slug, who, is_trimmed=True)
            if has_system_prompts(draft_of(installation(), slug).stimuli, is_trimmed=False):
                return "The system prompts are hidden, but for any that is faulty or is its run's only step."
            return "The system prompts are hidden."
        case "show-system":
            editing.trim_system_prompts(installation(), slug, who, is_trimmed=False)
            return "The system prompts are shown."
        case "add-page":
            setting_up.add_page(installation(), slug, who)
            return "A page that shows the stimuli is added."
        case "replace-task":
            replace_example_task(installation(), slug, who)
            return "People now judge the stimuli, and the example task is gone."
        case "views-between" | "views-within":
            setting_up.add_view_factor(installation(), slug, who, within=button == "views-within")
            return "The three views are now the conditions of a factor."
        case "add-factor":
            name = factor.name.data.strip()
            setting_up.add_factor(
                installation(), slug, who, name, factor.within.data, factor.with_control.data
            )
            return f"The factor “{name}” is added, with a condition for each kind of advice."
    return ""

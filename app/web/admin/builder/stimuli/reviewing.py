"""An upload under review: what was read, and which of it to keep."""

from collections.abc import Sequence

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.usecases.authoring.drafts import Conflict, draft_of, fingerprint
from app.usecases.authoring.media.intake import Supplied
from app.usecases.authoring.stimuli import pending
from app.usecases.authoring.stimuli.editing import stimuli_data
from app.usecases.authoring.stimuli.importing import Joining, import_stimuli
from app.usecases.authoring.stimuli.pending import PendingUpload
from app.usecases.authoring.stimuli.upload_reading import ReadUpload
from app.usecases.installation import NotFound
from app.web.admin.access import account_name
from app.web.admin.builder.saving import SaveState
from app.web.admin.builder.stimuli.rows import has_system_prompts, rows_of
from app.web.admin.confirming import ask_first, is_confirmed
from app.web.admin.forms import AdminForm, CheckboxesField, RadioField, TextField, TickField
from app.web.admin.replies import redirect_refused, redirect_with
from app.web.http.context import installation

blueprint = Blueprint("upload", __name__, url_prefix="/upload/<key>")
_LIST = "admin.stimuli.list.page"


class PickingForm(AdminForm):
    ticked = CheckboxesField()
    joining = RadioField("The draft has stimuli already")
    hides_system_prompt = TickField(
        "Hide the system prompts", description="Participants then do not see them. You can undo this later"
    )
    seen = TextField()


def source_of(files: Sequence[Supplied]) -> str:
    name = files[0].label[:100]
    return name if len(files) == 1 else f"{len(files)} files"


def go_to_review(slug: str, source: str, read: ReadUpload) -> ResponseReturnValue:
    key = pending.keep(installation(), slug, source, read)
    return redirect(url_for("admin.stimuli.upload.review", slug=slug, key=key), 303)


@blueprint.route("", methods=["GET", "POST"])
def review(slug: str, key: str) -> ResponseReturnValue:
    try:
        upload = pending.find(installation(), slug, key)
    except NotFound as gone:
        return redirect_refused(str(gone), _LIST, slug=slug)
    form, button = PickingForm(), request.form.get("do", "all")
    if button == "discard":
        if not is_confirmed():
            consequences = [
                "None of its stimuli is added, and the draft stays as it is.",
                "To pick from them later, you would have to upload them again.",
            ]
            back = url_for(".review", slug=slug, key=key)
            return ask_first("Discard the upload?", consequences, "Discard the upload", back)
        pending.discard(installation(), key)
        return redirect_with("The upload is discarded, and nothing was added.", _LIST, slug=slug)
    state = SaveState(form.seen.data)
    if button == "keep":
        try:
            said = _keep(slug, upload, form)
            pending.discard(installation(), key)
            return redirect_with(" ".join(said), _LIST, slug=slug)
        except Conflict as conflict:
            state = SaveState.after_conflict(conflict)
        except Refused as refusal:
            state = SaveState(state.seen, [f"Nothing was added. {refusal}"], http_status=422)
    draft = draft_of(installation(), slug)
    clashing = [stimulus.id for stimulus in upload.stimuli if stimulus.id in draft.stimulus]
    form.joining.options = _ways_to_join(len(draft.stimuli), bool(clashing))
    form.joining.data = form.joining.data or Joining.ADD.value
    html = render_template(
        "admin/design/stimuli/review.html",
        tab="stimuli",
        study=draft,
        key=key,
        upload=upload,
        rows=rows_of(upload.stimuli, [*draft.media, *upload.pictures]),
        ticked=_ticked(upload, button, form),
        form=form,
        state=state,
        seen=state.seen or fingerprint(stimuli_data(draft)),
        shows_system_prompts=has_system_prompts(upload.stimuli, is_trimmed=False),
    )
    return html, state.http_status


@blueprint.get("/<name>")
def run(slug: str, key: str, name: str) -> str:
    """One of the upload's runs, to read before picking it."""
    upload, draft = pending.find(installation(), slug, key), draft_of(installation(), slug)
    stimulus = next((one for one in upload.stimuli if one.id == name and one.run), None)
    if not stimulus:
        abort(404)
    study = draft.but(media=draft.media | upload.pictures)
    return render_template(
        "admin/design/stimuli/uploaded_run.html", tab="stimuli", study=study, stimulus=stimulus
    )


def _keep(slug: str, upload: PendingUpload, form: PickingForm) -> list[str]:
    joining = next((way for way in Joining if way == form.joining.data), Joining.ADD)
    picked, hides = set(form.ticked.data), form.hides_system_prompt.data
    return import_stimuli(
        installation(), slug, account_name(), upload, picked, joining, hides, form.seen.data
    )


def _ticked(upload: PendingUpload, button: str, form: PickingForm) -> set[str]:
    match button:
        case "all":
            return {stimulus.id for stimulus in upload.stimuli}
        case "none":
            return set()
        case "went-right" | "went-wrong":
            wanted = button == "went-right"
            return {one.id for one in upload.stimuli if one.run and one.run.went_right is wanted}
    return set(form.ticked.data)


def _ways_to_join(present: int, has_clashes: bool) -> list[tuple[str, str]]:
    ways = {
        Joining.ADD: "Keep them all, and add these" + (". An id in use gets a number" if has_clashes else ""),
        Joining.UPDATE: "Overwrite those with the same id, with their marks, and add the others",
        Joining.REPLACE: f"Remove all {present:,}, with their marks, and keep only these",
    }
    return [(way.value, words) for way, words in ways.items() if has_clashes or way is not Joining.UPDATE]

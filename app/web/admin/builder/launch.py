"""A study's life cycle: the review before opening, its versions, pausing, closing and deleting."""

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.usecases.authoring import launch
from app.usecases.authoring.amending import amend_study
from app.usecases.authoring.drafts import Conflict, data_of, draft_of, fingerprint
from app.usecases.authoring.opening import probe_and_open
from app.usecases.authoring.probes import probe_models
from app.usecases.authoring.studies import delete_study, set_status
from app.usecases.authoring.study_models import model_settings
from app.usecases.fieldwork.rehearsal import rehearse
from app.web.admin.access import account_name, also_open_to
from app.web.admin.builder.mending import link_to_mend
from app.web.admin.confirming import ask_first, is_confirmed
from app.web.admin.forms import AdminForm, TextField, WholeNumberField
from app.web.admin.replies import redirect_refused, redirect_with
from app.web.http.context import installation

blueprint = Blueprint("launch", __name__, url_prefix="/studies/<slug>")
# The message travels in a cookie, which has little room.
_MAX_WARNINGS_SHOWN = 2


class ReviewedForm(AdminForm):
    """`digest` stands for the draft that the researcher reviewed."""

    digest = TextField()


class RehearsalForm(AdminForm):
    bots = WholeNumberField()


class StatusForm(AdminForm):
    status = TextField()


class RestoreForm(AdminForm):
    """`seen` is the fingerprint of the draft whose changes the researcher chose to discard."""

    seen = TextField()


class DeleteForm(AdminForm):
    slug = TextField()


@blueprint.route("/launch", methods=["GET", "POST"])
def review(slug: str) -> str:
    """The Launch page. Testing the model costs tokens, so only a POST does that."""
    probes = probe_models(installation(), slug) if request.method == "POST" else []
    draft = draft_of(installation(), slug)
    return render_template(
        "admin/launch.html",
        review=launch.review(installation(), slug, probes),
        draft=draft,
        link_to_mend=link_to_mend,
        seen=fingerprint(data_of(draft)),
        calls_model=bool(model_settings(draft)),
    )


@blueprint.post("/open")
def open_(slug: str) -> ResponseReturnValue:
    number, warnings = probe_and_open(installation(), slug, account_name(), ReviewedForm().digest.data)
    message = f"Version {number} is open."
    for warning in warnings[:_MAX_WARNINGS_SHOWN]:
        message += f" {warning.title}. {warning.detail}"
    return redirect_with(message, "admin.studies.show", slug=slug)


@blueprint.post("/amend")
def amend(slug: str) -> ResponseReturnValue:
    if not is_confirmed():
        consequences = [
            "The draft's hypotheses, rubrics and labels become a new version, by which the report then goes."
            " Nobody is let in.",
            "This cannot be undone. You can amend again, but the report marks each hypothesis that was added"
            " or changed after data collection began.",
        ]
        back = url_for(".review", slug=slug)
        return ask_first("Amend the analysis?", consequences, "Amend the analysis", back)
    number = amend_study(installation(), slug, account_name(), ReviewedForm().digest.data)
    return redirect_with(
        f"Version {number} has the draft's analysis. Nobody is let in.", ".review", slug=slug
    )


@blueprint.post("/rehearse")
def start_rehearsal(slug: str) -> ResponseReturnValue:
    rehearse(installation(), slug, account_name(), RehearsalForm().bots.data)
    return redirect_with("The rehearsal has begun.", "admin.studies.show", slug=slug, bots=1)


@blueprint.post("/status")
def change_status(slug: str) -> ResponseReturnValue:
    match StatusForm().status.data:
        case "open" | "paused" | "closed" as status:
            set_status(installation(), slug, status, account_name())
        case _:
            abort(400)
    return redirect_with(f"The study is {status}.", "admin.studies.show", slug=slug)


@blueprint.get("/versions/<int(max=1000000):number>")
@also_open_to("analyst")
def version(slug: str, number: int) -> str:
    changes = launch.version_changes(installation(), slug, number)
    return render_template("admin/version.html", number=number, changes=changes)


@blueprint.post("/versions/<int(max=1000000):number>/restore")
def restore(slug: str, number: int) -> ResponseReturnValue:
    try:
        launch.restore_draft(installation(), slug, account_name(), number, RestoreForm().seen.data)
    except Conflict:
        reason = "The draft has changed since you looked at it, so it was left as it is."
        return redirect_refused(reason, ".review", slug=slug)
    message = f"The draft is version {number} again. Undo brings your changes back."
    return redirect_with(message, "admin.history.page", slug=slug)


@blueprint.route("/delete", methods=["GET", "POST"])
def delete(slug: str) -> ResponseReturnValue:
    form = DeleteForm()
    form.slug.label.text = f"Type “{slug}” to confirm"
    if form.validate_on_submit():
        try:
            delete_study(installation(), slug, account_name(), form.slug.data)
            return redirect_with(f"Study {slug} is deleted.", "admin.studies.index")
        except Refused as refusal:
            form.refuse(refusal)
    return render_template("admin/delete.html", form=form), form.http_status

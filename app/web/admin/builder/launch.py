"""A study's life cycle: the review before opening, its versions, pausing, closing and deleting."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.usecases.authoring import launch
from app.usecases.authoring.drafts import Conflict, data_of, draft_of, fingerprint
from app.usecases.authoring.model_trials import model_settings
from app.usecases.authoring.opening import probe_and_open
from app.usecases.authoring.probes import probe_models
from app.usecases.authoring.studies import delete_study, set_status
from app.usecases.fieldwork.rehearsal import rehearse
from app.web.admin.access import also, who
from app.web.admin.replies import done, kept, status, typed
from app.web.http.context import installation

# The message travels in a cookie.
_MOST_TOLD = 2

blueprint = Blueprint("launch", __name__, url_prefix="/studies/<slug>")


@blueprint.route("/launch", methods=["GET", "POST"])
def review(slug: str) -> str:
    """Testing the model costs tokens, so it takes a POST."""
    probes = probe_models(installation(), slug) if request.method == "POST" else []
    draft = draft_of(installation(), slug)
    return render_template(
        "admin/launch.html",
        review=launch.review(installation(), slug, probes),
        draft=draft,
        seen=fingerprint(data_of(draft)),
        calls_model=bool(model_settings(draft)),
    )


@blueprint.post("/open")
def open_(slug: str) -> ResponseReturnValue:
    number, warnings = probe_and_open(installation(), slug, who(), typed("digest"))
    told = [f"Version {number} is open.", *(f"{each.title}. {each.detail}" for each in warnings[:_MOST_TOLD])]
    return done(" ".join(told), "admin.studies.show", slug=slug)


@blueprint.post("/rehearse")
def start_rehearsal(slug: str) -> ResponseReturnValue:
    rehearse(installation(), slug, who(), request.form.get("bots", 0, type=int))
    return done("The rehearsal has begun.", "admin.studies.show", slug=slug, bots=1)


@blueprint.post("/status")
def change_status(slug: str) -> ResponseReturnValue:
    match typed("status"):
        case "open" | "paused" | "closed" as wanted:
            set_status(installation(), slug, wanted, who())
        case _:
            abort(400)
    return done(f"The study is {wanted}.", "admin.studies.show", slug=slug)


@blueprint.get("/versions/<int(max=1000000):number>")
@also("analyst")
def version(slug: str, number: int) -> str:
    return render_template(
        "admin/version.html", number=number, changes=launch.version_changes(installation(), slug, number)
    )


@blueprint.post("/versions/<int(max=1000000):number>/restore")
def restore(slug: str, number: int) -> ResponseReturnValue:
    try:
        launch.restore_draft(installation(), slug, who(), number, typed("seen"))
    except Conflict:
        return done(
            "The draft has changed since you looked at it, so it was left as it is.", ".review", slug=slug
        )
    return done(f"The draft is version {number} again.", ".review", slug=slug)


@blueprint.route("/delete", methods=["GET", "POST"])
def delete(slug: str) -> ResponseReturnValue:
    refusal = None
    if request.method == "POST":
        try:
            delete_study(installation(), slug, who(), typed("slug"))
            return done(f"Study {slug} is deleted.", "admin.studies.index")
        except Refused as refused:
            refusal = refused
    return render_template(
        "admin/delete.html", confirmation=kept("slug", f"Type {slug} to confirm", "line", refusal)
    ), status(refusal)

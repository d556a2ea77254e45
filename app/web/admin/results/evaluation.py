"""The page that evaluates a study's assistant with no participant."""

import io

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.trial.modes import MODES
from app.storage.queries.jobs import EVALUATION
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.model_trials import model_settings
from app.usecases.evaluation.from_admin import Wanted, start_evaluation
from app.usecases.results import reports
from app.web.admin.access import who
from app.web.admin.replies import kept, status
from app.web.fields import Field, named
from app.web.http.context import installation

blueprint = Blueprint("evaluation", __name__, url_prefix="/studies/<slug>")


@blueprint.route("/evaluation", methods=["GET", "POST"])
def index(slug: str) -> ResponseReturnValue:
    form, refusal, draft = request.form, None, draft_of(installation(), slug)
    if request.method == "POST":
        wanted = Wanted(
            form.getlist("tasks"),
            form.getlist("modes"),
            form.get("repeats", 0, type=int),
            "known_good" in form,
            "afresh" in form,
        )
        try:
            start_evaluation(installation(), slug, who(), wanted)
            return redirect(url_for(".index", slug=slug), 303)
        except Refused as refused:
            refusal = refused

    def ticks(name: str, options: list[str]) -> Field:
        error = refusal.fields.get(name, "") if refusal else ""
        return Field(
            name,
            name.capitalize(),
            "checkboxes",
            ", ".join(form.getlist(name) if form else options),
            error,
            options=named(options),
        )

    tasks, job = (
        [task.id for task in draft.tasks if not task.open],
        reports.last_job(installation(), slug, EVALUATION),
    )
    fields = [
        ticks("tasks", tasks),
        ticks("modes", list(MODES)),
        kept("repeats", "Repeats", "line", refusal, "1"),
        kept(
            "known_good",
            "Execution alone",
            "tick",
            refusal,
            help="Use only the tasks whose fixed plan is rated 5, and that plan",
        ),
        kept(
            "afresh",
            "Start afresh",
            "tick",
            refusal,
            help="Otherwise, runs that were made with the same set-up are not made again",
        ),
    ]
    return render_template(
        "admin/evaluation.html",
        fields=fields if tasks else [],
        refusal=refusal,
        models={each.model or installation().config.planlab_model for each in model_settings(draft)}
        or {draft.settings.model or installation().config.planlab_model},
        job=job,
        article=job and job.outcome and job.result and reports.article_of(job.result),
    ), status(refusal)


@blueprint.get("/evaluation.zip")
def archive(slug: str) -> ResponseReturnValue:
    job = reports.last_job(installation(), slug, EVALUATION)
    if not job or not job.result:
        abort(404, "There is no report just now. Run an evaluation first.")
    return send_file(io.BytesIO(job.result), as_attachment=True, download_name=f"{slug}-evaluation.zip")

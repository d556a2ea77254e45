"""The Results page, which runs the analysis and shows its report."""

from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from app.usecases.authoring.launch import has_unfrozen_analysis
from app.usecases.fieldwork.overview import overview
from app.usecases.jobs.runner import last_job, last_result, report_of
from app.usecases.results.reports import WITH_BOTS, AnalysisJob, start_analysis
from app.web.admin.access import also_open_to
from app.web.admin.forms import AdminForm, FlagField
from app.web.admin.replies import download_file_of
from app.web.http.context import installation

blueprint = Blueprint("results", __name__, url_prefix="/studies/<slug>")


class AnalysisForm(AdminForm):
    bots = FlagField()


@blueprint.route("/results", methods=["GET", "POST"])
@also_open_to("analyst")
def index(slug: str) -> ResponseReturnValue:
    form = AnalysisForm()
    if form.validate_on_submit():
        start_analysis(installation(), slug, form.bots.data)
        return redirect(url_for(".index", slug=slug), 303)
    job = last_job(installation(), slug, AnalysisJob.kind)
    result = last_result(installation(), slug, AnalysisJob.kind)
    bots = overview(installation(), slug, "bot").started
    return render_template(
        "admin/results.html",
        job=job,
        result=result,
        article=report_of(installation(), result),
        bots=bots,
        had_bots=job is not None and job.subject == WITH_BOTS,
        is_draft_ahead=has_unfrozen_analysis(installation(), slug),
    )


@blueprint.get("/results.zip")
@also_open_to("analyst")
def archive(slug: str) -> ResponseReturnValue:
    job = last_result(installation(), slug, AnalysisJob.kind)
    if not job:
        abort(404, "There is no report just now. Run the analysis on the Results page.")
    return download_file_of(job, f"{slug}-results.zip")

"""The Results page, which runs the analysis and shows its report."""

from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from app.usecases.fieldwork.overview import overview
from app.usecases.results import reports
from app.web.admin.access import also_open_to
from app.web.admin.forms import AdminForm, FlagField
from app.web.admin.replies import download_archive
from app.web.http.context import installation

blueprint = Blueprint("results", __name__, url_prefix="/studies/<slug>")


class AnalysisForm(AdminForm):
    bots = FlagField()


@blueprint.route("/results", methods=["GET", "POST"])
@also_open_to("analyst")
def index(slug: str) -> ResponseReturnValue:
    form = AnalysisForm()
    if form.validate_on_submit():
        reports.start_analysis(installation(), slug, form.bots.data)
        return redirect(url_for(".index", slug=slug), 303)
    job = reports.last_job(installation(), slug)
    article = reports.article_of(job.result) if job and job.outcome and job.result else None
    bots = overview(installation(), slug, "bot").count_of()
    return render_template("admin/results.html", job=job, article=article, bots=bots)


@blueprint.get("/results.zip")
@also_open_to("analyst")
def archive(slug: str) -> ResponseReturnValue:
    job = reports.last_job(installation(), slug)
    if not job or not job.result:
        abort(404, "There is no report just now. Run the analysis on the Results page.")
    return download_archive(f"{slug}-results.zip", job.result)

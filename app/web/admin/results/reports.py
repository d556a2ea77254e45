"""The Results page, and the builder's page for the sample size."""

import io

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.usecases.authoring.drafts import draft_of
from app.usecases.fieldwork.overview import overview
from app.usecases.results import reports
from app.web.admin.access import also
from app.web.admin.replies import status, typed
from app.web.http.context import installation

blueprint = Blueprint("results", __name__, url_prefix="/studies/<slug>")
sizing = Blueprint("sizing", __name__, url_prefix="/studies/<slug>/design")


@blueprint.route("/results", methods=["GET", "POST"])
@also("analyst")
def index(slug: str) -> ResponseReturnValue:
    if request.method == "POST":
        reports.start_analysis(installation(), slug, "bots" in request.form)
        return redirect(url_for(".index", slug=slug), 303)
    job = reports.last_job(installation(), slug)
    return render_template(
        "admin/results.html",
        job=job,
        article=job and job.outcome and job.result and reports.article_of(job.result),
        bots=overview(installation(), slug, "bot").count_of(),
    )


@blueprint.get("/results.zip")
@also("analyst")
def archive(slug: str) -> ResponseReturnValue:
    job = reports.last_job(installation(), slug)
    if not job or not job.result:
        abort(404, "There is no report just now. Run the analysis on the Results page.")
    return send_file(io.BytesIO(job.result), as_attachment=True, download_name=f"{slug}-results.zip")


@sizing.route("/sample-size", methods=["GET", "POST"])
def sample_size(slug: str) -> ResponseReturnValue:
    draft = draft_of(installation(), slug)
    values = {"effect-size": 0.25, "alpha": draft.alpha, "power": 0.8, "groups": max(2, len(draft.cells))}
    given = {name: typed(name).strip().replace(",", ".") for name in values}
    answer, refusal = "", None
    if request.method == "POST":
        try:
            answer = reports.sample_size(installation(), given)
        except Refused as refused:
            refusal = refused
    return render_template(
        "admin/design/sample_size.html",
        tab="sample size",
        values=given if request.method == "POST" else values,
        answer=answer,
        refusal=refusal,
        within=any(factor.within for factor in draft.factors),
    ), status(refusal)

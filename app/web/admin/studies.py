"""The list of studies, and each study's own page."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.export.files import CSV_FILES
from app.usecases.enrol import start_preview
from app.usecases.overview import overview, overviews
from app.web.context import lab

blueprint = Blueprint("studies", __name__)


@blueprint.get("")
@blueprint.get("/")
def index() -> str:
    return render_template("admin/studies.html", studies=overviews(lab()))


@blueprint.get("/studies/<slug>")
def show(slug: str) -> str:
    about, latest = overview(lab(), slug)
    return render_template("admin/study.html", about=about, latest=latest, files=CSV_FILES)


@blueprint.post("/studies/<slug>/preview")
def preview(slug: str) -> ResponseReturnValue:
    return redirect(
        url_for("pages.show", token=start_preview(lab(), slug, request.form.get("cell", ""))), 303
    )

"""The list of studies, starting a new one, and each study's monitor."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.usecases.authoring.documents import read_document
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from app.usecases.authoring.study_files import built_in, load_study, study_from
from app.usecases.fieldwork.monitor import RECENT, monitor
from app.usecases.fieldwork.overview import all_slugs, overviews
from app.usecases.fieldwork.rehearsal import last_rehearsal
from app.usecases.participation.enrol import start_preview
from app.usecases.results.rating import desk
from app.web.admin.access import also, may, who
from app.web.admin.replies import done, kept, status, typed, upload
from app.web.http.context import installation

blueprint = Blueprint("studies", __name__)


@blueprint.get("")
@blueprint.get("/")
@also("analyst", "rater")
def index() -> str:
    studies = overviews(installation())
    if may("admin.studies.show"):
        return render_template("admin/studies.html", studies=studies)
    desks = {about.row.slug: desk(installation(), about.row.slug, who()) for about in studies}
    return render_template("admin/ratings/studies.html", desks=desks)


@blueprint.route("/new", methods=["GET", "POST"])
def new() -> ResponseReturnValue:
    refusal = None
    if request.method == "POST":
        try:
            create_study(installation(), _starting_point(), typed("slug").strip(), who())
            return done(
                "The study is created, as a draft.", "admin.design.section", slug=typed("slug").strip()
            )
        except Refused as refused:
            refusal = refused
    sources = [(f"preset:{name}", f"Preset {name}") for name in built_in(Study)]
    sources += [(f"clone:{slug}", f"A clone of {slug}") for slug in all_slugs(installation())]
    fields = [
        kept("slug", "Slug", "line", refusal, help="The study's name in links, like pilot-1"),
        kept(
            "source",
            "Start from",
            "select",
            refusal,
            request.args.get("source", "preset:plan-then-execute"),
            options=sources,
        ),
        kept("file", "Or upload a study file", "file", refusal, help="YAML, up to 1 MB", required=False),
    ]
    return render_template("admin/new.html", fields=fields), status(refusal)


@blueprint.get("/studies/<slug>")
@also("analyst")
def show(slug: str) -> str:
    bots = request.args.get("bots")
    return render_template(
        "admin/monitor.html",
        now=monitor(installation(), slug, "bot" if bots else "participant"),
        recent=RECENT,
        bots=bots,
        rehearsal=last_rehearsal(installation(), slug),
    )


@blueprint.post("/studies/<slug>/preview")
def preview(slug: str) -> ResponseReturnValue:
    return redirect(url_for("pages.show", token=start_preview(installation(), slug, typed("cell"))), 303)


def _starting_point() -> Study:
    file, (kind, _, name) = upload(), typed("source").partition(":")
    try:
        if file:
            return study_from(read_document(*file), installation().worlds, None)
        if kind != "clone":
            return load_study(name, installation().worlds, None)
        # A clone must not hand out the codes of its original.
        original = draft_of(installation(), name)
        return original.but(endings=original.endings.without_exits())
    except Refused as refusal:
        raise Refused.at("file" if file else "source", str(refusal)) from None

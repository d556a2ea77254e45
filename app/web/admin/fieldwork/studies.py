"""The list of studies, and each study's monitor."""

from flask import Blueprint, render_template, request

from app.usecases.fieldwork.monitor import RECENT, monitor
from app.usecases.fieldwork.overview import all_slugs
from app.usecases.fieldwork.rehearsal import last_rehearsal
from app.usecases.fieldwork.standing import attendances
from app.usecases.results import rating, text_rating
from app.web.admin.access import account_name, also_open_to, may
from app.web.http.context import installation

blueprint = Blueprint("studies", __name__)


@blueprint.get("")
@blueprint.get("/")
@also_open_to("analyst", "rater")
def index() -> str:
    """The list of studies. A rater sees only what each has to rate."""
    if may("admin.studies.show"):
        return render_template("admin/studies.html", attendances=attendances(installation()))
    slugs = all_slugs(installation())
    progress = {slug: rating.rater_progress(installation(), slug, account_name()) for slug in slugs}
    rubrics = {slug: text_rating.rated_so_far(installation(), slug, account_name()) for slug in slugs}
    return render_template("admin/ratings/studies.html", progress_by_study=progress, rubrics_by_study=rubrics)


@blueprint.get("/studies/<slug>")
@also_open_to("analyst")
def show(slug: str) -> str:
    """The monitor, of participants or of bots."""
    bots = request.args.get("bots")
    return render_template(
        "admin/monitor.html",
        monitor=monitor(installation(), slug, "bot" if bots else "participant"),
        recent=RECENT,
        bots=bots,
        rehearsal=last_rehearsal(installation(), slug),
    )

"""The notices of trouble at the top of every admin page."""

from flask import Blueprint, render_template

from app.usecases.operations.trouble import Trouble, troubles
from app.web.admin.access import also_open_to, may
from app.web.http.context import installation

blueprint = Blueprint("trouble", __name__)


@blueprint.get("/trouble")
@also_open_to("analyst", "rater")
def notices() -> str:
    """The notices alone, for a page that stays open."""
    return render_template("admin/trouble.html")


def visible_troubles() -> list[Trouble]:
    """Those that this account may see. A rater is blind to a study's models and to what they were sent."""
    sees_studies = may("admin.studies.show")
    return [trouble for trouble in troubles(installation()) if sees_studies or not trouble.slug]

"""The home page and the health check."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from app.usecases.fieldwork.overview import open_demo_slugs
from app.usecases.operations.health import obstacle_to_saving
from app.web.http.context import installation

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def index() -> str:
    return render_template("home.html", demos=open_demo_slugs(installation()))


@blueprint.get("/healthz")
def health() -> ResponseReturnValue:
    """Whether clicks can be saved."""
    if obstacle := obstacle_to_saving(installation()):
        return {"database": "failing", "cause": obstacle}, 503
    return {"database": "ok"}

"""The home page and the health check."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue
from sqlalchemy.exc import SQLAlchemyError

from app.usecases.fieldwork.overview import open_demo_slugs
from app.web.http.context import installation

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def index() -> str:
    return render_template("home.html", demos=open_demo_slugs(installation()))


@blueprint.get("/healthz")
def health() -> ResponseReturnValue:
    try:
        # Any query would do.
        open_demo_slugs(installation())
    except SQLAlchemyError:
        return {"database": "failing"}, 503
    return {"database": "ok"}

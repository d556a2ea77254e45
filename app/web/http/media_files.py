"""Serves media files and accent colours. An address follows from the content, so it is cached for good."""

import re

from flask import Blueprint, Response, abort, request
from werkzeug.wsgi import FileWrapper

from app.domain.media.colours import shades_of
from app.domain.media.formats import format_of, is_stored_name
from app.storage.queries.media import PART_BYTES
from app.usecases.participation.media import open_stored
from app.web.http.context import installation

blueprint = Blueprint("media", __name__, url_prefix="/media")
_FOR_GOOD = {"Cache-Control": "public, max-age=31536000, immutable"}


@blueprint.get("/<name>")
def file(name: str) -> Response:
    stored = open_stored(installation(), name) if is_stored_name(name) else None
    if not stored:
        abort(404)
    response = Response(
        FileWrapper(stored, PART_BYTES),  # type: ignore[arg-type]
        mimetype=format_of(name).media_type,
        headers=_FOR_GOOD,
        direct_passthrough=True,
    )
    response.content_length = stored.size
    response.set_etag(name)
    response.make_conditional(request, accept_ranges=True, complete_length=stored.size)
    return response


@blueprint.get("/accent-<digits>.css")
def accent(digits: str) -> Response:
    """A stylesheet of its own, since the content security policy allows no style within a page."""
    if not re.fullmatch("[0-9a-f]{6}", digits):
        abort(404)
    shades = shades_of(f"#{digits}")
    css = (
        f":root {{ --accent: {shades.accent}; --accent-dark: {shades.dark};"
        f" --accent-soft: {shades.soft}; }}\n"
        ".coach { background: var(--accent-soft); }\n"
    )
    return Response(css, mimetype="text/css", headers=_FOR_GOOD)

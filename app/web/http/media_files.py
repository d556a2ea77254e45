"""Serves media files and accent colours. An address follows from the content, so it is cached for good."""

import re
from wsgiref.types import WSGIEnvironment

from flask import Blueprint, Response, abort, request
from werkzeug.wsgi import FileWrapper

from app.domain.media.colours import shades_of
from app.domain.media.formats import format_of, is_stored_name
from app.storage.queries.media import PART_BYTES
from app.usecases.participation.media import open_stored
from app.web.http.context import installation

blueprint = Blueprint("media", __name__, url_prefix="/media")
_FOR_GOOD = {"Cache-Control": "public, max-age=31536000, immutable"}
MOST_OF_AN_OPEN_RANGE = 8 * PART_BYTES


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
    response.make_conditional(_with_bounded_range(), accept_ranges=True, complete_length=stored.size)
    return response


def _with_bounded_range() -> WSGIEnvironment:
    """The request, with an end to a range that has none.

    A player asks for all the rest of a file, and stops reading once it has enough. That would hold a thread
    for as long as its page is open. Given less, it asks again when it needs more.
    """
    if request.range and len(request.range.ranges) == 1:
        [(start, end)] = request.range.ranges
        if start >= 0 and end is None:
            return request.environ | {"HTTP_RANGE": f"bytes={start}-{start + MOST_OF_AN_OPEN_RANGE - 1}"}
    return request.environ


@blueprint.get("/accent-<digits>.css")
def accent(digits: str) -> Response:
    """A stylesheet of its own, since the content security policy allows no style within a page."""
    if not re.fullmatch("[0-9a-f]{6}", digits):
        abort(404)
    return Response(accent_styles(f"#{digits}"), mimetype="text/css", headers=_FOR_GOOD)


def accent_styles(colour: str) -> str:
    shades = shades_of(colour)
    return (
        f":root {{ --accent: {shades.accent}; --accent-dark: {shades.dark};"
        f" --accent-soft: {shades.soft}; }}\n"
        ".coach { background: var(--accent-soft); }\n"
    )

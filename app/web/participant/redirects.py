"""Sends a participant to the page that they are on."""

from flask import redirect, url_for
from werkzeug.wrappers import Response


def to_page(token: str) -> Response:
    return redirect(url_for("pages.show", token=token), 303)

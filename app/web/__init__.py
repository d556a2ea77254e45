"""The Flask application: participants' pages, admin pages and the front door."""

from typing import Any

from flask import Flask, Response, request
from jinja2 import StrictUndefined

from app.paths import data_folder
from app.usecases.lab import Lab
from app.web import admin, errors, home, participant, proxy, throttle
from app.web.logs import LOG
from app.web.markup import markdown

MAX_REQUEST_BYTES = 1_000_000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; object-src 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    # A participant's address is their key, so it must not reach other sites.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Planlab(Flask):
    def log_exception(self, exc_info: Any) -> None:
        """Flask's own message holds the address."""
        LOG.error("request_failed", exc_info=exc_info)


def create_app(lab: Lab, public: bool = False) -> Flask:
    """`public` says that the server can be reached from other machines."""
    app = _Planlab(__name__, template_folder=data_folder("templates"), static_folder=data_folder("static"))
    app.extensions.update(lab=lab, limiter=throttle.new_limiter())
    proxy.register(app, lab.config)
    app.config.update(
        PUBLIC=public or bool(lab.config.planlab_public_url or lab.config.planlab_proxies),
        SECRET_KEY=lab.secret_key(),
        SESSION_COOKIE_NAME="planlab",
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES,
    )
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    app.add_template_filter(markdown)
    app.register_blueprint(home.blueprint)
    participant.register(app)
    admin.register(app)
    errors.register(app)
    app.after_request(_add_headers)
    return app


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    LOG.debug("request", extra={"about": {"status": response.status_code}})
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
    return response

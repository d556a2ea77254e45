"""The Flask application: participants' pages, admin pages and the home page."""

from collections.abc import Iterable, MutableMapping
from typing import Any
from wsgiref.types import WSGIEnvironment

from flask import Flask, Response
from flask.templating import Environment
from jinja2 import StrictUndefined

from app.domain.base import counted
from app.paths import data_folder
from app.usecases.installation import Installation
from app.usecases.operations.throttling import TryCounter
from app.web import admin, home, participant, run_steps
from app.web.http import assets, click_watch, errors, framing, language, markup, proxy
from app.web.http.logs import LOG
from app.web.http.markup import RememberedMacros

MAX_REQUEST_BYTES = 1_000_000
_POLICY = "default-src 'self'; base-uri 'none'; object-src 'none'; form-action 'self'"
_HEADERS = {
    # A participant's address is their key, so it must not reach other sites.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _UnstreamedResponse(Response):
    def get_app_iter(self, environ: WSGIEnvironment) -> Iterable[bytes]:
        """The body as a list, which the server sends in one piece. Anything else it streams, at a cost."""
        chunks = super().get_app_iter(environ)
        return list(chunks) if self.is_sequence else chunks


class _Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        """A template's globals as a plain dict. Jinja's own ChainMap is slow to read, at every import."""
        return {**self.globals, **(d or {})}


class _Planlab(Flask):
    response_class = _UnstreamedResponse
    jinja_environment = _Templates

    def log_exception(self, exc_info: Any) -> None:
        """Logs a failure without Flask's own message, which holds the address and so a participant's key."""
        LOG.error("request_failed", exc_info=exc_info)


def create_app(installation: Installation, public: bool = False) -> Flask:
    """Builds the application. `public` says that the server can be reached from other machines."""
    app = _Planlab(__name__, template_folder=data_folder("templates"), static_folder=None)
    secret = installation.db.secret_key()
    app.extensions.update(installation=installation, tries=TryCounter(installation, secret))
    proxy.register(app, installation.config)
    behind_proxy = bool(installation.config.planlab_public_url or installation.config.planlab_proxies)
    app.config.update(
        PUBLIC=public or behind_proxy,
        SECRET_KEY=secret,
        SESSION_COOKIE_NAME="planlab",
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES,
    )
    # A cache of templates with no limit needs no lock or bookkeeping, and a page looks up fifteen.
    app.jinja_options = {
        "trim_blocks": True,
        "lstrip_blocks": True,
        "undefined": StrictUndefined,
        "cache_size": -1,
        "finalize": language.printed,
    }
    markup.register(app)
    app.add_template_global(RememberedMacros(), "remembered")
    app.add_template_global(zip)
    app.add_template_global(counted)
    language.register(app)
    run_steps.register(app)
    click_watch.register(app)
    assets.register(app)
    app.register_blueprint(home.blueprint)
    participant.register(app)
    admin.register(app)
    errors.register(app)
    app.after_request(_add_headers)
    return app


def _add_headers(response: Response) -> Response:
    if "immutable" not in response.headers.get("Cache-Control", ""):
        response.headers["Cache-Control"] = "no-store"
    response.headers.add("Content-Security-Policy", f"{_POLICY}; frame-ancestors {framing.ancestors()}")
    response.headers.extend(_HEADERS)
    LOG.debug("request", extra={"about": {"status": response.status_code}})
    return response

"""Times participants' clicks, and notices those that could not be saved. It only counts, in memory."""

import sqlite3
import time
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response, g, got_request_exception, request
from sqlalchemy import exc

from app.web.http.context import installation

_BEGAN = "planlab.began"
# A failure of the database itself, which no input can cause. PostgreSQL calls being read-only internal.
_DATABASE_FAILURES = (exc.OperationalError, exc.InternalError, exc.TimeoutError, sqlite3.OperationalError)


def register(app: Flask) -> None:
    inner = app.wsgi_app

    def timed(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ[_BEGAN] = time.perf_counter()
        return inner(environ, start_response)

    app.wsgi_app = timed  # type: ignore[method-assign]
    app.after_request(_count_click)
    got_request_exception.connect(_count_failure, app)


def _count_click(response: Response) -> Response:
    """Counts a request that its view has marked as a click, which the assistant's turn is not."""
    if study_id := g.get("click_study_id"):
        installation().vitals.count_click(study_id, time.perf_counter() - request.environ[_BEGAN])
    return response


def _count_failure(_app: Flask, exception: Exception, **_more: object) -> None:
    if request.method == "POST" and request.blueprint in ("entry", "pages"):
        installation().vitals.count_unsaved_click()
        if isinstance(exception, _DATABASE_FAILURES):
            installation().vitals.note_failed_write()

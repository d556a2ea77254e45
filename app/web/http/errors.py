"""Error pages that say what happened, and what to do."""

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from app.domain.base import Refused
from app.domain.participation.recruiting import BadLink
from app.usecases.installation import NotFound
from app.usecases.participation.admission import NotOpen

_EXPLANATIONS = {
    404: (
        "Page not found",
        "There is nothing at this address. Please check that you copied all of the link.",
    ),
    413: (
        "That was too much text",
        "A page can send at most {limit:g} MB. Nothing was saved. Please shorten your text.",
    ),
    500: (
        "Something went wrong on our side",
        "Your last step may not have been saved. All before it is safe. Please try again in a moment.",
    ),
}


def register(app: Flask) -> None:
    app.register_error_handler(Refused, _refused)
    app.register_error_handler(HTTPException, _failed)


def _refused(refusal: Refused) -> ResponseReturnValue:
    if isinstance(refusal, NotFound):
        title, status = "Page not found", 404
    elif isinstance(refusal, BadLink):
        title, status = "This link does not let you in", 400
    elif isinstance(refusal, NotOpen):
        title, status = "This study is not open", 403
    else:
        title, status = "That could not be done", 400
    return render_template("error.html", title=title, message=str(refusal), resend=None), status


def _failed(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    title, message = _EXPLANATIONS.get(status, (error.name, error.description))
    if status == 413:
        message = str(message).format(limit=(request.max_content_length or 0) / 1e6)
    headers = [(name, value) for name, value in error.get_headers() if name != "Content-Type"]
    # Sending a participant's form again is always harmless, and it saves what they typed.
    can_resend = status in (429, 500) and request.blueprint in ("entry", "pages")
    resend = request.form if can_resend else None
    return render_template("error.html", title=title, message=message, resend=resend), status, headers

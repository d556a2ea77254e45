"""Error pages that say what happened, and what to do."""

from decimal import Decimal

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from app.domain.base import Refused
from app.domain.languages.codes import ENGLISH
from app.domain.languages.translator import Translator, translator_for
from app.domain.participation.recruiting import BadLink
from app.domain.participation.vocabulary import NOT_UNDERSTOOD
from app.domain.phrases import _
from app.usecases.installation import NotFound
from app.usecases.participation.admission import NotOpen
from app.usecases.participation.visitors_language import translator_at_link, translator_for_token
from app.web.http.context import installation
from app.web.http.language import speaking, translator
from app.web.http.logs import LOG

_NOT_FOUND = _("Page not found")
_NOT_DONE = _("That could not be done")


def register(app: Flask) -> None:
    app.register_error_handler(Refused, _refused)
    app.register_error_handler(HTTPException, _failed)


def _refused(refusal: Refused) -> ResponseReturnValue:
    if isinstance(refusal, NotFound):
        title, status = _NOT_FOUND, 404
    elif isinstance(refusal, BadLink):
        title, status = _("This link does not let you in"), 400
    elif isinstance(refusal, NotOpen):
        title, status = _("This study is not open"), 403
    else:
        title, status = _NOT_DONE, 400
    with speaking(_visitors_translator()):
        return render_template("error.html", title=title, message=str(refusal), resend=None), status


def _failed(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    headers = [(name, value) for name, value in error.get_headers() if name != "Content-Type"]
    # Sending a participant's form again is always harmless, and it saves what they typed.
    can_resend = status in (429, 500) and request.blueprint in ("entry", "pages")
    resend = request.form if can_resend else None
    with speaking(_visitors_translator()):
        title, message = _explanation(error, status)
        return render_template("error.html", title=title, message=message, resend=resend), status, headers


def _explanation(error: HTTPException, status: int) -> tuple[str, str | None]:
    """The title and the text."""
    if status == 404:
        return _NOT_FOUND, _(
            "There is nothing at this address. Please check that you copied all of the link."
        )
    if status == 413:
        limit = Decimal(f"{(request.max_content_length or 0) / 1e6:g}")
        return _("That was too much text"), _(
            "A page can send at most {limit} MB. Nothing was saved. Please shorten your text.", limit=limit
        )
    if status == 429:
        return _("Too Many Requests"), error.description
    if status == 500:
        return _("Something went wrong on our side"), _(
            "Your last step may not have been saved. All before it is safe. Please try again in a moment."
        )
    # Werkzeug has its own words only in English.
    if translator().language != ENGLISH:
        return _NOT_DONE, NOT_UNDERSTOOD
    return error.name, error.description


def _visitors_translator() -> Translator:
    """That of the study whose address was asked for, even if the rest of the address is wrong."""
    try:
        match request.path.split("/"):
            case ["", "s", slug, *_rest]:
                return translator_at_link(installation(), slug)
            case ["", "p", token, *_rest]:
                return translator_for_token(installation(), token)
    except Exception:  # noqa: BLE001
        # What has failed may be the database, and the page must still show.
        LOG.debug("language_unknown")
    return translator_for(ENGLISH)

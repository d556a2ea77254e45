"""The way to an outside tool, and the way back.

The tool must not learn the participant's own address, which is their key. So its return address is the same
for everyone, and a cookie that is set on the way out says who has come back. The tool opens in a tab of its
own, so whoever has no cookie can still go on in the study's tab.
"""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from app.domain.base import Refused
from app.domain.participation.pages.outside import ComeBack, FinishOutside, GoOutside
from app.domain.study.wording import translator_of
from app.usecases.authoring.drafts import draft_of
from app.usecases.installation import NotFound
from app.usecases.participation.assistant_turn import Wait
from app.usecases.participation.outside import address_for, outside_page, slug_of, take_step
from app.usecases.participation.take_part import Visit, clock, visit
from app.web.http.context import installation
from app.web.http.language import speaking
from app.web.participant.drawing import draw_page
from app.web.participant.forms import Form, noticed_in, values_in
from app.web.participant.redirects import to_page

blueprint = Blueprint("outside", __name__)
COOKIE = "planlab-outside"


@blueprint.get("/p/<token>/outside/<int:number>/open")
def go(token: str, number: int) -> Response:
    here = visit(installation(), token)
    page = outside_page(here, number)
    if not page:
        return to_page(token)
    take_step(installation(), here, GoOutside())
    slug = slug_of(installation(), here)
    response = redirect(address_for(here, page, url_for(".back", slug=slug, _external=True)), 303)
    path = url_for(".back", slug=slug)
    response.set_cookie(COOKIE, token, path=path, secure=request.is_secure, httponly=True, samesite="Lax")
    return response


@blueprint.get("/s/<slug>/back")
def back(slug: str) -> ResponseReturnValue:
    here = _who_left()
    if not here:
        with speaking(translator_of(draft_of(installation(), slug))):
            return render_template("participant/back_from_outside.html")
    if outside_page(here):
        take_step(installation(), here, ComeBack(code=request.args.get("code", "")))
    return _back_for_good(here.row.token, slug)


def _who_left() -> Visit | None:
    """Whoever the cookie names. It can outlast them, as it does a deleted preview."""
    try:
        return visit(installation(), request.cookies[COOKIE]) if COOKIE in request.cookies else None
    except NotFound:
        return None


@blueprint.route("/p/<token>/outside/<int:number>", methods=["GET", "POST"])
def finish(token: str, number: int) -> ResponseReturnValue:
    here, values = visit(installation(), token), values_in(request.form)
    if request.method == "GET" or not outside_page(here, number):
        return to_page(token)
    try:
        command = FinishOutside(code=values.get("code", ""))
        take_step(installation(), here, command, noticed_in(request.form, here.study))
    except Refused as refusal:
        form, preview = Form.refused("", values, refusal), here.row.kind == "preview"
        return draw_page(
            here, form, clock(here), here.row.revision, Wait(), token=token, preview=preview
        ), form.status
    return _back_for_good(token, slug_of(installation(), here))


def _back_for_good(token: str, slug: str) -> Response:
    """The cookie goes, so that the next person at this computer cannot come to their pages by it."""
    response = to_page(token)
    response.delete_cookie(COOKIE, path=url_for(".back", slug=slug))
    return response

"""A study's link: coming back, the consent page, and enrolment."""

from datetime import timedelta
from urllib.parse import urlsplit

from flask import Blueprint, current_app, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from werkzeug.wrappers import Response

from app.domain.base import Refused
from app.domain.participation.recruiting import BadLink
from app.domain.phrases import _
from app.domain.study.consent import consent_version, notice
from app.domain.study.definition import Study
from app.domain.study.wording import translator_of
from app.usecases.authoring.drafts import draft_of
from app.usecases.participation import admission
from app.usecases.participation.admission import CodeOnly, Credentials, TurnedAway
from app.usecases.participation.enrol import ConsentChanged, enrol, enrol_bot, new_nonce
from app.usecases.participation.take_part import visit
from app.web.http import throttle
from app.web.http.context import installation
from app.web.http.language import speaking
from app.web.participant.endings import ending_page
from app.web.participant.forms import Form
from app.web.participant.redirects import to_page

blueprint = Blueprint("entry", __name__, url_prefix="/s/<slug>")
# Where a link carries no submission id, a cookie lets its owner come back. The study works without it.
COOKIE = "planlab-record"
REMEMBERED = 5
_NO_CHOICE = _("Your choice did not reach us. Please choose again.")


@blueprint.before_request
def guard() -> ResponseReturnValue | None:
    """Keeps strangers from filling the database, or spending the model's budget, as bots or in a demo."""
    slug = (request.view_args or {})["slug"]
    if "bot" in request.args:
        if not admission.matches_secret(request.args["bot"], admission.bot_pass(installation(), slug)):
            raise Refused("This bot does not come from the server's own data folder.")
    elif _from_outside() and admission.is_demo(installation(), slug) and not current_user.is_authenticated:
        return redirect(url_for("admin.login.form", next=request.path))
    return None


@blueprint.errorhandler(TurnedAway)
def turn_away(turned: TurnedAway) -> str:
    return ending_page(turned.study, turned.ending, turned.person)


@blueprint.errorhandler(CodeOnly)
def give_code(visitor: CodeOnly) -> str:
    ended = visit(installation(), visitor.token)
    return ending_page(
        ended.closing_study, ended.row.status, visitor.person, record=visitor.token, levels=ended.state.levels
    )


@blueprint.get("")
def consent(slug: str) -> ResponseReturnValue:
    if "bot" in request.args:
        return _consent_page(draft_of(installation(), slug))
    try:
        ticket, unsigned = admission.ticket_for(installation(), slug, request.args, request.base_url), None
    except BadLink as refusal:
        # Someone coming back with their submission's id needs no fresh signature.
        ticket, unsigned = "", refusal
    g.resume = admission.unfinished_token(installation(), slug, _remembered())
    try:
        entrance = admission.find_entrance(installation(), slug, _credentials(ticket))
    except BadLink as refusal:
        raise unsigned or refusal from None
    return to_page(entrance.token) if entrance.token else _consent_page(entrance.study, ticket)


@blueprint.post("")
def answer(slug: str) -> ResponseReturnValue:
    form, credentials = request.form, _credentials(request.form.get("ticket", ""))
    if "bot" in request.args:
        persona, seed = (request.args.get(name, "") for name in ("persona", "seed"))
        return to_page(enrol_bot(installation(), slug, form.get("nonce", ""), persona, seed))
    if form.get("consent") != "yes":
        entrance = admission.find_entrance(installation(), slug, credentials)
        if entrance.token:
            return to_page(entrance.token)
        if form.get("consent") == "no":
            return turn_away(TurnedAway("no_consent", entrance.study, entrance.arrival))
        return _consent_page(entrance.study, credentials.ticket, form=Form(notice=_NO_CHOICE)), 422
    throttle.count_enrolment()
    try:
        token = enrol(installation(), slug, form.get("nonce", ""), credentials, form.get("text", ""))
    except ConsentChanged as changed:
        study = admission.find_entrance(installation(), slug, credentials).study
        return _consent_page(study, credentials.ticket, form=Form(notice=str(changed))), 409
    response = to_page(token)
    if not visit(installation(), token).study.recruiting.recruiter.submission:
        _remember(response, [token, *credentials.remembered])
    return response


def _remember(response: Response, tokens: list[str]) -> None:
    response.set_cookie(
        COOKIE,
        ".".join(tokens[:REMEMBERED]),
        timedelta(days=7),
        path=request.path,
        secure=request.is_secure,
        httponly=True,
        samesite="Lax",
    )


def _consent_page(study: Study, ticket: str = "", **more: object) -> str:
    hidden = {"nonce": new_nonce(), "text": consent_version(study), "ticket": ticket}
    with speaking(translator_of(study)):
        return render_template(
            "participant/consent.html", study=study, data_notice=notice(study), hidden=hidden, **more
        )


def _credentials(ticket: str) -> Credentials:
    return Credentials(request.args, _remembered(), ticket)


def _remembered() -> list[str]:
    return [token for token in request.cookies.get(COOKIE, "").split(".") if token][:REMEMBERED]


def _from_outside() -> bool:
    proxied = any(header in request.headers for header in ("Forwarded", "X-Forwarded-For", "X-Real-IP"))
    local = urlsplit(request.host_url).hostname in ("localhost", "127.0.0.1", "::1")
    return current_app.config["PUBLIC"] or proxied or not local

"""A study's link: the consent page, and enrolment."""

from contextlib import suppress
from urllib.parse import urlsplit

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from app.usecases.enrol import NotOpen, enrol, entrance, new_nonce
from app.web.context import lab

blueprint = Blueprint("entry", __name__, url_prefix="/s/<slug>")


@blueprint.before_request
def keep_demos_private() -> ResponseReturnValue | None:
    """Strangers should not fill the database, or spend the model's budget, through a demo."""
    with suppress(NotOpen):
        slug = (request.view_args or {})["slug"]
        if _from_outside() and entrance(lab(), slug).row.demo and not current_user.is_authenticated:
            return redirect(url_for("admin.login.form", next=request.path))
    return None


@blueprint.get("")
def consent(slug: str) -> str:
    return render_template("participant/consent.html", study=entrance(lab(), slug).study, nonce=new_nonce())


@blueprint.post("")
def answer(slug: str) -> ResponseReturnValue:
    if request.form.get("consent") != "yes":
        return render_template(
            "participant/ending.html", study=entrance(lab(), slug).study, ending="no_consent"
        )
    return redirect(url_for("pages.show", token=enrol(lab(), slug, request.form.get("nonce", ""))), 303)


def _from_outside() -> bool:
    proxied = any(header in request.headers for header in ("Forwarded", "X-Forwarded-For", "X-Real-IP"))
    local = urlsplit(request.host_url).hostname in ("localhost", "127.0.0.1", "::1")
    return current_app.config["PUBLIC"] or proxied or not local

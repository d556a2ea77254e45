"""Researchers' pages. All but the login form need a login, and every form carries a CSRF token."""

from flask import Blueprint, Flask, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, current_user
from flask_wtf import CSRFProtect

from app.usecases.fieldwork.overview import overview
from app.web.admin import access, gallery, giving_way, trouble, uploads
from app.web.admin.accounts import login, resuming, users
from app.web.admin.builder import (
    design,
    history,
    language,
    launch,
    materials,
    media,
    pins,
    power,
    previews,
    sample_size,
    stimuli,
    texts,
)
from app.web.admin.builder.services import views as services
from app.web.admin.fieldwork import pay, people, studies
from app.web.admin.results import downloads, evaluation, ratings, reports, text_ratings
from app.web.http.context import installation

# A form can hold a whole study file, which grows when it is encoded.
MAX_REQUEST_BYTES = 4_000_000

blueprint = Blueprint("admin", __name__, url_prefix="/admin")
for _module in (
    login,
    users,
    trouble,
    studies,
    gallery,
    design,
    previews,
    history,
    stimuli,
    texts,
    services,
    media,
    language,
    pins,
    sample_size,
    power,
    evaluation,
    launch,
    materials,
    people,
    ratings,
    text_ratings,
    pay,
    reports,
    downloads,
):
    blueprint.register_blueprint(_module.blueprint)
giving_way.register(blueprint)
history.register(blueprint)
_csrf = CSRFProtect()


def register(app: Flask) -> None:
    app.config.update(WTF_CSRF_CHECK_DEFAULT=False, WTF_CSRF_TIME_LIMIT=None)
    _csrf.init_app(app)
    LoginManager(app, add_context_processor=False).user_loader(access.account_for)
    app.register_blueprint(blueprint)


@blueprint.before_request
def guard() -> ResponseReturnValue | None:
    """Checks the login, the role and the CSRF token."""
    if request.blueprint == "admin.login":
        _csrf.protect()
        return None
    request.max_content_length = request.max_form_memory_size = MAX_REQUEST_BYTES
    if not current_user.is_authenticated:
        if request.method != "POST":
            return redirect(url_for("admin.login.form", next=request.path))
        if reply := resuming.log_in_again(_csrf):
            return reply
    if not access.may(str(request.endpoint)):
        abort(403, f"This page is not open to an account with the role {current_user.role}.")
    return uploads.allow_for_media() or resuming.check_token(_csrf)


@blueprint.context_processor
def _for_every_template() -> dict[str, object]:
    slug = (request.view_args or {}).get("slug")
    return {
        "account": current_user,
        "may": access.may,
        "slug": slug,
        "load_overview": lambda: overview(installation(), str(slug)),
        "load_troubles": trouble.visible_troubles,
    }

"""Researchers' pages. All but the login form need a login, and every form carries a CSRF token."""

from flask import Blueprint, Flask, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, current_user
from flask_wtf import CSRFProtect

from app.web.admin import downloads, login, studies

blueprint = Blueprint("admin", __name__, url_prefix="/admin")
for _part in (login, studies, downloads):
    blueprint.register_blueprint(_part.blueprint)
_csrf = CSRFProtect()


def register(app: Flask) -> None:
    app.config.update(WTF_CSRF_CHECK_DEFAULT=False, WTF_CSRF_TIME_LIMIT=None)
    _csrf.init_app(app)
    LoginManager(app, add_context_processor=False).user_loader(login.account_for)
    app.register_blueprint(blueprint)


@blueprint.before_request
def guard() -> ResponseReturnValue | None:
    if request.blueprint != "admin.login" and not current_user.is_authenticated:
        return redirect(url_for("admin.login.form", next=request.path if request.method == "GET" else None))
    _csrf.protect()
    return None


@blueprint.context_processor
def _account() -> dict[str, object]:
    return {"account": current_user}

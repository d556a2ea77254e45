"""Logging in and out."""

import re
import secrets

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user, login_user, logout_user
from sqlalchemy.exc import SQLAlchemyError

from app.domain.base import Refused
from app.storage.queries.users import UserRow
from app.usecases.operations.accounts import authenticate
from app.usecases.operations.logins import end_login, new_login
from app.web.admin.access import Account
from app.web.admin.forms import AdminForm, PasswordField, TextField
from app.web.http import throttle
from app.web.http.context import installation

blueprint = Blueprint("login", __name__)
_LOCAL_PATH = re.compile(r"(/[\w.-]+)+")
_MARK = "login-mark"


class LoginForm(AdminForm):
    name = TextField("Name")
    password = PasswordField("Password")


@blueprint.route("/login", methods=["GET", "POST"], endpoint="form")
def log_in() -> ResponseReturnValue:
    form = LoginForm()
    if not form.validate_on_submit():
        return render_template("admin/login.html", form=form)
    user = check_password(form)
    if not user:
        return render_template("admin/login.html", form=form), 401
    start_login(user)
    return redirect(_next_page(), 303)


def check_password(form: LoginForm) -> UserRow | None:
    """Gives the account, or marks the form. Each try counts towards the limit on guesses."""
    throttle.count_login(form.name.data)
    user = authenticate(installation(), form.name.data, form.password.data)
    throttle.settle_login(form.name.data, right=bool(user))
    if not user:
        form.refuse(Refused.at(form.password.name, "The name or the password is wrong."))
    return user


def start_login(user: UserRow) -> None:
    _end_login()
    login_user(Account(new_login(user)))
    session[_MARK] = secrets.token_hex(8)


def mark_of_last_login() -> str:
    """A text that changes whenever someone logs in with this browser, and outlasts that login."""
    return str(session.get(_MARK, ""))


@blueprint.post("/logout")
def logout() -> ResponseReturnValue:
    _end_login()
    logout_user()
    return redirect(url_for(".form"), 303)


def _end_login() -> None:
    """Ends this browser's login on the server, if it has one. The browser forgets it in any case."""
    if not current_user.is_authenticated:
        return
    try:
        end_login(installation(), current_user.login)
    except SQLAlchemyError:
        flash(
            "This browser has forgotten your last login, but the server could not save that it has ended."
            " If anyone may have copied it, change your password once the database works again.",
            "calm",
        )


def _next_page() -> str:
    """The page that asked for the login. It is never on another site."""
    path = request.args.get("next", "")
    return path if _LOCAL_PATH.fullmatch(path) else url_for("admin.studies.index")

"""Logging in and out."""

import re

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import login_user, logout_user

from app.domain.base import Refused
from app.usecases.operations.accounts import authenticate
from app.web.admin.access import Account
from app.web.admin.forms import AdminForm, PasswordField, TextField
from app.web.http import throttle
from app.web.http.context import installation

blueprint = Blueprint("login", __name__)
_LOCAL_PATH = re.compile(r"(/[\w.-]+)+")


class LoginForm(AdminForm):
    name = TextField("Name")
    password = PasswordField("Password")


@blueprint.route("/login", methods=["GET", "POST"], endpoint="form")
def log_in() -> ResponseReturnValue:
    form = LoginForm()
    if not form.validate_on_submit():
        return render_template("admin/login.html", form=form)
    throttle.count_login(form.name.data)
    user = authenticate(installation(), form.name.data, form.password.data)
    throttle.settle_login(form.name.data, right=bool(user))
    if not user:
        form.refuse(Refused.at("password", "The name or the password is wrong."))
        return render_template("admin/login.html", form=form), 401
    login_user(Account(user))
    return redirect(_next_page(), 303)


@blueprint.post("/logout")
def logout() -> ResponseReturnValue:
    logout_user()
    return redirect(url_for(".form"), 303)


def _next_page() -> str:
    """The page that asked for the login. It is never on another site."""
    path = request.args.get("next", "")
    return path if _LOCAL_PATH.fullmatch(path) else url_for("admin.studies.index")

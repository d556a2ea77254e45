"""Logging in and out."""

import re

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import login_user, logout_user

from app.usecases.operations.accounts import authenticate
from app.web.admin.access import Account
from app.web.fields import Field
from app.web.http import throttle
from app.web.http.context import installation

blueprint = Blueprint("login", __name__)


@blueprint.route("/login", methods=["GET", "POST"])
def form() -> ResponseReturnValue:
    name, error = request.form.get("name", ""), ""
    if request.method == "POST":
        throttle.count_login(name)
        user = authenticate(installation(), name, request.form.get("password", ""))
        throttle.settle_login(name, right=bool(user))
        if user:
            login_user(Account(user))
            wanted = request.args.get("next", "")
            return redirect(
                wanted if re.fullmatch(r"(/[\w.-]+)+", wanted) else url_for("admin.studies.index"), 303
            )
        error = "The name or the password is wrong."
    fields = [Field("name", "Name", "line", name), Field("password", "Password", "password", error=error)]
    return render_template("admin/login.html", fields=fields), 401 if error else 200


@blueprint.post("/logout")
def logout() -> ResponseReturnValue:
    logout_user()
    return redirect(url_for(".form"), 303)

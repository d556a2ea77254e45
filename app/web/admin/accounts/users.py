"""Accounts, one's own password, and the log of changes."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from flask_login import login_user

from app.domain.base import Refused
from app.usecases.operations import accounts
from app.web.admin.access import Account, also, who
from app.web.admin.replies import done, kept, status, typed
from app.web.http.context import installation

blueprint = Blueprint("accounts", __name__)
_LENGTH = f"At least {accounts.SHORTEST_PASSWORD} characters"


@blueprint.route("/accounts", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    refusal = None
    if request.method == "POST":
        try:
            accounts.add_user(installation(), who(), typed("name"), typed("role"), typed("password"))
            return done("The account is added.", ".index")
        except Refused as refused:
            refusal = refused
    roles = [(role, f"{role.capitalize()}: {can.lower()}") for role, can in accounts.ROLES.items()]
    fields = [
        kept("name", "Name", "line", refusal),
        kept("role", "Role", "choice", refusal, options=roles),
        kept("password", "First password", "password", refusal, help=_LENGTH),
    ]
    return render_template(
        "admin/accounts.html", users=accounts.all_users(installation()), fields=fields
    ), status(refusal)


@blueprint.post("/accounts/remove")
def remove() -> ResponseReturnValue:
    accounts.remove_user(installation(), who(), typed("name"))
    return done("The account is removed. Its ratings stay.", ".index")


@blueprint.route("/password", methods=["GET", "POST"])
@also("analyst", "rater")
def password() -> ResponseReturnValue:
    refusal = None
    if request.method == "POST":
        try:
            if typed("password") != typed("again"):
                raise Refused.at("again", "The two new passwords differ.")
            login_user(
                Account(accounts.change_password(installation(), who(), typed("current"), typed("password")))
            )
            return done("Your password is changed, and your other logins have ended.", "admin.studies.index")
        except Refused as refused:
            refusal = refused
    fields = [
        kept("current", "Current password", "password", refusal),
        kept("password", "New password", "password", refusal, help=_LENGTH),
        kept("again", "New password again", "password", refusal),
    ]
    return render_template("admin/password.html", fields=fields), status(refusal)


@blueprint.get("/changes")
def changes() -> str:
    study, before = request.args.get("study"), request.args.get("before", 0, type=int) % 2**31
    rows = accounts.change_log(installation(), study, before)
    older = rows[-1].id if len(rows) == accounts.CHANGES_PER_PAGE else None
    return render_template("admin/changes.html", rows=rows, study=study, older=older)

"""The pages for accounts, for one's own password, and for the audit log."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import login_user

from app.domain.base import Refused
from app.usecases.operations import accounts
from app.usecases.operations.logins import new_login
from app.web.admin.access import Account, account_name, also_open_to
from app.web.admin.confirming import ask_first, is_confirmed
from app.web.admin.forms import (
    AdminForm,
    EqualTo,
    PasswordField,
    QueryForm,
    RadioField,
    RowIdField,
    TextField,
)
from app.web.admin.replies import redirect_with
from app.web.http.context import installation

blueprint = Blueprint("accounts", __name__)
_PASSWORD_HELP = f"At least {accounts.SHORTEST_PASSWORD} characters"
_ROLE_OPTIONS = [(role, f"{role.capitalize()}: {rights.lower()}") for role, rights in accounts.ROLES.items()]


class NewAccountForm(AdminForm):
    name = TextField("Name")
    role = RadioField("Role")
    password = PasswordField("First password", description=_PASSWORD_HELP)


class RemoveAccountForm(AdminForm):
    name = TextField()


class PasswordForm(AdminForm):
    current = PasswordField("Current password")
    password = PasswordField("New password", description=_PASSWORD_HELP)
    again = PasswordField("New password again", [EqualTo("password", "The two new passwords differ.")])


class AuditLogForm(QueryForm):
    before = RowIdField()


@blueprint.route("/accounts", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form = NewAccountForm()
    form.role.options = _ROLE_OPTIONS
    if form.validate_on_submit():
        try:
            accounts.add_user(
                installation(), account_name(), form.name.data, form.role.data, form.password.data
            )
            return redirect_with("The account is added.", ".index")
        except Refused as refusal:
            form.refuse(refusal)
    users = accounts.all_users(installation())
    return render_template("admin/accounts.html", users=users, form=form), form.http_status


@blueprint.post("/accounts/remove")
def remove() -> ResponseReturnValue:
    name = RemoveAccountForm().name.data
    if not is_confirmed():
        user = accounts.removable_user(installation(), name)
        consequences = [
            f"{user.name} is logged out at once, and can no longer log in. Studies, ratings and entries"
            " in the list of changes all stay, under that name.",
            f"This cannot be undone, but you can add {user.name} again as {user.role}, with a new password.",
        ]
        question = f"Remove the account {user.name}?"
        return ask_first(question, consequences, "Remove the account", url_for(".index"))
    accounts.remove_user(installation(), account_name(), name)
    return redirect_with("The account is removed. Its ratings stay.", ".index")


@blueprint.route("/password", methods=["GET", "POST"])
@also_open_to("analyst", "rater")
def password() -> ResponseReturnValue:
    form = PasswordForm()
    if form.validate_on_submit():
        try:
            user = accounts.change_password(
                installation(), account_name(), form.current.data, form.password.data
            )
            # The new password has ended this login too.
            login_user(Account(new_login(user)))
            return redirect_with(
                "Your password is changed, and your other logins have ended.", "admin.studies.index"
            )
        except Refused as refusal:
            form.refuse(refusal)
    return render_template("admin/password.html", form=form), form.http_status


@blueprint.get("/changes")
def changes() -> str:
    study = request.args.get("study")
    entries = accounts.audit_entries(installation(), study, AuditLogForm().before.data)
    older = entries[-1].id if len(entries) == accounts.CHANGES_PER_PAGE else None
    return render_template("admin/changes.html", entries=entries, study=study, older=older)

"""Saves a form that was sent after its login had ended.

The server stores nothing of it. The reply is a login form that holds the sent fields and goes to the same
address, so logging in sends them again, and the request then goes on as if the login had never ended.
"""

from urllib.parse import urlsplit

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, CSRFProtect
from werkzeug.datastructures import ImmutableMultiDict
from werkzeug.exceptions import RequestEntityTooLarge, TooManyRequests

from app.domain.base import Refused
from app.web.admin import access
from app.web.admin.accounts.login import LoginForm, check_password, mark_of_last_login, start_login

# What is typed into these never comes back in a page.
PASSWORD_FIELDS = ("password", "current", "again")
_PREFIX = "resume-"
# A browser lets no page fill in a file. This field keeps, as `field/name`, which to ask for again.
_CHOSEN = f"{_PREFIX}file"
_MOST_FILES_NAMED = 20
# This field makes the form good for one login. A browser's history keeps a post that led to no redirect, with
# its password, and after logging out Back and Reload would send it again.
_LAST_LOGIN = f"{_PREFIX}after"
# Anyone can have a form drawn, without a login, and each of its fields costs time and bytes.
MOST_FIELDS = 20_000


def log_in_again(csrf: CSRFProtect) -> ResponseReturnValue | None:
    """Answers a post without a login. Gives None if it has brought one along, and may go on."""
    try:
        _check_number_of_fields()
        has_token = _has_valid_token(csrf)
    except RequestEntityTooLarge:
        # The browser still has it.
        return render_template("admin/resume_by_reloading.html"), 413
    if not has_token and not _is_from_own_page():
        return redirect(url_for("admin.login.form"))
    form = LoginForm(prefix=_PREFIX)
    if not has_token or request.form.get(_LAST_LOGIN) != mark_of_last_login():
        return _page(form), 401
    try:
        user = check_password(form)
    except TooManyRequests as too_many:
        form.refuse(Refused.at(form.password.name, str(too_many.description)))
        return _page(form), 429
    if not user:
        return _page(form), 401
    if not access.role_may(user.role, str(request.endpoint)):
        reason = f"This form is not open to an account with the role {user.role}."
        form.refuse(Refused.at(form.name.name, reason))
        return _page(form), 403
    start_login(user)
    return None


def check_token(csrf: CSRFProtect) -> ResponseReturnValue | None:
    """Refuses a post whose token is wrong. One from a page of an earlier login is offered again."""
    try:
        csrf.protect()
    except CSRFError:
        if not _is_from_own_page():
            raise
        return _page(None), 400
    if request.method == "POST" and any(name.startswith(_PREFIX) for name in request.form):
        # A page may draw what it was sent, and must not get the password.
        sent = request.form.items(multi=True)
        request.form = ImmutableMultiDict([pair for pair in sent if not pair[0].startswith(_PREFIX)])
    return None


def _check_number_of_fields() -> None:
    """Counts them without parsing. Werkzeug limits only the parts of a form with files."""
    if request.mimetype != "multipart/form-data" and request.get_data().count(b"&") >= MOST_FIELDS:
        raise RequestEntityTooLarge


def _has_valid_token(csrf: CSRFProtect) -> bool:
    try:
        csrf.protect()
    except CSRFError:
        return False
    return True


def _is_from_own_page() -> bool:
    """Another site's post also comes without a login, and must never be offered for saving.

    No page can set these headers. Browsers send the first only over TLS or to localhost.
    """
    if site := request.headers.get("Sec-Fetch-Site"):
        return site == "same-origin"
    own = urlsplit(request.host_url)
    return request.origin == f"{own.scheme}://{own.netloc}"


def _page(form: LoginForm | None) -> str:
    """Without a form, the person is logged in and has only to press the button."""
    fields = [
        (name, value)
        for name, value in request.form.items(multi=True)
        if name not in ("csrf_token", *PASSWORD_FIELDS) and not name.startswith(_PREFIX)
    ]
    chosen = [f"{field}/{file.filename}" for field, file in request.files.items(multi=True) if file.filename]
    chosen = (chosen or request.form.getlist(_CHOSEN))[:_MOST_FILES_NAMED]
    if form:
        fields.append((_LAST_LOGIN, mark_of_last_login()))
    files: dict[str, list[str]] = {}
    for entry in chosen:
        field, _, name = entry.partition("/")
        files.setdefault(field, []).append(name)
    return render_template(
        "admin/resume.html",
        form=form,
        fields=[*fields, *((_CHOSEN, entry) for entry in chosen)],
        files=files,
        had_password=any(request.form.get(name) for name in PASSWORD_FIELDS),
    )

"""Who may use which admin page. A page is for researchers alone unless it says otherwise."""

import hashlib
from collections.abc import Callable
from typing import TypeVar

from flask import current_app
from flask_login import UserMixin, current_user

from app.storage.queries.users import UserRow
from app.usecases.operations.accounts import find_user
from app.web.http.context import installation

View = TypeVar("View", bound=Callable[..., object])
_FURTHER_ROLES: dict[object, tuple[str, ...]] = {}


class Account(UserMixin):
    """Someone who is logged in."""

    def __init__(self, user: UserRow) -> None:
        self.name = user.name
        self.role = user.role
        # A login lasts only as long as the password does.
        password_digest = hashlib.sha256(user.password_hash.encode()).hexdigest()[:24]
        self.id = f"{user.name} {password_digest}"


def account_for(login_id: str) -> Account | None:
    """The account that a session's cookie names, unless it is gone or has a new password."""
    name, _, _ = login_id.partition(" ")
    user = find_user(installation(), name)
    if not user:
        return None
    account = Account(user)
    return account if account.id == login_id else None


def also_open_to(*roles: str) -> Callable[[View], View]:
    """Opens a view to these roles, besides researchers."""

    def allow(view: View) -> View:
        _FURTHER_ROLES[view] = roles
        return view

    return allow


def may(endpoint: str) -> bool:
    """Whether the account that is logged in may use this page."""
    view = current_app.view_functions[endpoint]
    return current_user.role in ("researcher", *_FURTHER_ROLES.get(view, ()))


def account_name() -> str:
    """The name of the account that is logged in, as the audit log records it."""
    return str(current_user.name)

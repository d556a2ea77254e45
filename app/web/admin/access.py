"""Who may use which admin page. A page is for researchers alone unless it says otherwise."""

from collections.abc import Callable
from typing import TypeVar

from flask import current_app
from flask_login import UserMixin, current_user

from app.usecases.operations.logins import Login, find_login
from app.web.http.context import installation

View = TypeVar("View", bound=Callable[..., object])
_FURTHER_ROLES: dict[object, tuple[str, ...]] = {}


class Account(UserMixin):
    """Someone who is logged in."""

    def __init__(self, login: Login) -> None:
        self.login = login
        self.id = login.text
        self.name = login.user.name
        self.role = login.user.role


def account_for(login_id: str) -> Account | None:
    """The account that a session's cookie names, unless that login has ended."""
    login = find_login(installation(), login_id)
    return Account(login) if login else None


def also_open_to(*roles: str) -> Callable[[View], View]:
    """Opens a view to these roles, besides researchers."""

    def allow(view: View) -> View:
        _FURTHER_ROLES[view] = roles
        return view

    return allow


def may(endpoint: str) -> bool:
    """Whether the account that is logged in may use this page."""
    return role_may(current_user.role, endpoint)


def role_may(role: str, endpoint: str) -> bool:
    view = current_app.view_functions[endpoint]
    return role in ("researcher", *_FURTHER_ROLES.get(view, ()))


def account_name() -> str:
    """The name of the account that is logged in, as the audit log records it."""
    return str(current_user.name)

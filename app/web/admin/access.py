"""Who may use which admin page. A page is for researchers alone unless it says otherwise."""

import hashlib
from collections.abc import Callable
from typing import TypeVar

from flask import current_app
from flask_login import UserMixin, current_user

from app.storage.queries.users import UserRow
from app.usecases.operations.accounts import find_user
from app.web.http.context import installation

V = TypeVar("V", bound=Callable[..., object])
_ALLOWED: dict[object, tuple[str, ...]] = {}


class Account(UserMixin):
    def __init__(self, user: UserRow) -> None:
        self.name, self.role = user.name, user.role
        # A login lasts only as long as the password does.
        self.id = f"{user.name} {hashlib.sha256(user.password_hash.encode()).hexdigest()[:24]}"


def account_for(login: str) -> Account | None:
    user = find_user(installation(), login.partition(" ")[0])
    return account if user and (account := Account(user)).id == login else None


def also(*roles: str) -> Callable[[V], V]:
    def allow(view: V) -> V:
        _ALLOWED[view] = roles
        return view

    return allow


def may(endpoint: str) -> bool:
    return current_user.role in ("researcher", *_ALLOWED.get(current_app.view_functions[endpoint], ()))


def who() -> str:
    return str(current_user.name)

"""Limits on logins and enrolments, which hold across all workers and servers."""

import math
from typing import NamedTuple, NoReturn

from flask import current_app, request
from werkzeug.exceptions import TooManyRequests

from app.domain.phrases import _, ngettext
from app.storage.tables import now
from app.usecases.operations.throttling import TryCounter
from app.web.http.context import installation
from app.web.http.logs import LOG

# One address's guesses at a name run out long before the name's do, so a stranger cannot lock its owner out.
WRONG_LOGINS_PER_ADDRESS_AND_NAME = 10
WRONG_LOGINS_PER_ADDRESS = 50
WRONG_LOGINS_PER_NAME = 200


class _Allowance:
    """How often something may happen within the window. `key` says what, and for whom."""

    def __init__(self, most: int, *key: str) -> None:
        self._most = most
        self._subject = " ".join(key)

    def has_room(self) -> bool:
        return _counter().tries(self._subject).used < self._most

    def use(self) -> bool:
        """Counts one more, and gives whether there was room for it. A flood past the limit writes nothing."""
        return self.has_room() and _counter().add_one(self._subject).used <= self._most

    def reset(self) -> None:
        _counter().clear(self._subject)

    def refuse(self, message: str) -> NoReturn:
        left = _counter().tries(self._subject).expires_at - now()
        seconds = max(math.ceil(left.total_seconds()), 1)
        LOG.info("throttled")
        advice = ngettext(
            "{reason} Please try again in a minute.",
            "{reason} Please try again in {count} minutes.",
            math.ceil(seconds / 60),
            reason=message,
        )
        raise TooManyRequests(advice, retry_after=seconds)


class _LoginAllowances(NamedTuple):
    address_and_name: _Allowance
    address: _Allowance
    name: _Allowance


def count_login(name: str) -> None:
    """Counts a try at logging in, or refuses it if there have been too many wrong ones.

    It counts as wrong until `settle_login` forgives it, so that simultaneous guesses cannot slip through.
    """
    message = "There have been too many tries at logging in."
    allowances = _login_allowances(name)
    for allowance in (allowances.address, allowances.name):
        if not allowance.has_room():
            allowance.refuse(message)
    if not allowances.address_and_name.use():
        allowances.address_and_name.refuse(message)


def settle_login(name: str, right: bool) -> None:
    """Forgives the tries before a right password, or counts a wrong one against the address and the name."""
    allowances = _login_allowances(name)
    if right:
        allowances.address_and_name.reset()
    else:
        LOG.info("login_failed")
        allowances.address.use()
        allowances.name.use()


def count_enrolment() -> None:
    """Counts an enrolment, or refuses it if there have been too many from this address."""
    allowance = _Allowance(installation().config.planlab_enrolment_limit, "enrol", request.remote_addr or "")
    if not allowance.use():
        allowance.refuse(_("Too many people have entered from your network just now."))


def _login_allowances(name: str) -> _LoginAllowances:
    name = name.strip().lower()[:60]
    address = request.remote_addr or ""
    return _LoginAllowances(
        _Allowance(WRONG_LOGINS_PER_ADDRESS_AND_NAME, "both", f"{address} {name}"),
        _Allowance(WRONG_LOGINS_PER_ADDRESS, "address", address),
        _Allowance(WRONG_LOGINS_PER_NAME, "name", name),
    )


def _counter() -> TryCounter:
    counter: TryCounter = current_app.extensions["tries"]
    return counter

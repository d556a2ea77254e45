"""Limits on logins and enrolments. Addresses are counted in memory, and never stored."""

import math
import time

from flask import current_app, request
from limits import RateLimitItem, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

from app.web.http.context import installation
from app.web.http.logs import LOG

MINUTES = 10
# One address's guesses at a name run out long before the name's do, so a stranger cannot lock its owner out.
LOGINS = {"both": 10, "address": 50, "name": 200}
_TOO_MANY_LOGINS = "There have been too many tries at logging in."


def new_limiter() -> FixedWindowRateLimiter:
    return FixedWindowRateLimiter(MemoryStorage())


def count_login(name: str) -> None:
    """A try counts as wrong until it is forgiven, so that simultaneous guesses cannot slip through."""
    own, *shared = _logins(name)
    for limit, *key in shared:
        _allow(_limiter().test(limit, *key), limit, key, _TOO_MANY_LOGINS)
    _allow(_limiter().hit(*own), own[0], list(own[1:]), _TOO_MANY_LOGINS)


def settle_login(name: str, right: bool) -> None:
    own, *shared = _logins(name)
    if right:
        _limiter().clear(*own)
    else:
        LOG.info("login_failed")
        for each in shared:
            _limiter().hit(*each)


def count_enrolment() -> None:
    limit = RateLimitItemPerMinute(installation().config.planlab_enrolment_limit, MINUTES)
    key = ["enrol", request.remote_addr or ""]
    _allow(
        _limiter().hit(limit, *key), limit, key, "Too many people have entered from your network just now."
    )


def _logins(name: str) -> list[tuple[RateLimitItem, str, str]]:
    name, address = name.strip().lower()[:60], request.remote_addr or ""
    keys = {"both": f"{address} {name}", "address": address, "name": name}
    return [(RateLimitItemPerMinute(most, MINUTES), kind, keys[kind]) for kind, most in LOGINS.items()]


def _allow(within: bool, limit: RateLimitItem, key: list[str], message: str) -> None:
    if not within:
        seconds = max(math.ceil(_limiter().get_window_stats(limit, *key).reset_time - time.time()), 1)
        LOG.info("throttled")
        raise TooManyRequests(
            f"{message} Please try again in {math.ceil(seconds / 60)} minutes.", retry_after=seconds
        )


def _limiter() -> FixedWindowRateLimiter:
    limiter: FixedWindowRateLimiter = current_app.extensions["limiter"]
    return limiter

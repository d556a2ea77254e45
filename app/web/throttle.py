"""Limits on logins and enrolments. Addresses are counted in memory, and never stored."""

import math
import time

from flask import current_app, request
from limits import RateLimitItem, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

from app.web.context import lab
from app.web.logs import LOG

MINUTES = 10
# One address's guesses at a name run out long before the name's do, so a stranger cannot lock its owner out.
LOGINS = {"both": 10, "address": 50, "name": 200}


def new_limiter() -> FixedWindowRateLimiter:
    return FixedWindowRateLimiter(MemoryStorage())


def count_login(name: str) -> None:
    for limit, *key in _logins(name):
        _count(limit, key, "There have been too many tries at logging in.")


def forgive_login(name: str) -> None:
    limit, *key = _logins(name)[0]
    _limiter().clear(limit, *key)


def count_enrolment() -> None:
    limit = RateLimitItemPerMinute(lab().config.planlab_enrolment_limit, MINUTES)
    _count(
        limit,
        ["enrol", request.remote_addr or ""],
        "Too many people have entered from your network just now.",
    )


def _logins(name: str) -> list[tuple[RateLimitItem, str, str]]:
    name, address = name.strip().lower()[:60], request.remote_addr or ""
    keys = {"both": f"{address} {name}", "address": address, "name": name}
    return [(RateLimitItemPerMinute(most, MINUTES), kind, keys[kind]) for kind, most in LOGINS.items()]


def _count(limit: RateLimitItem, key: list[str], message: str) -> None:
    if not _limiter().hit(limit, *key):
        seconds = max(math.ceil(_limiter().get_window_stats(limit, *key).reset_time - time.time()), 1)
        LOG.info("throttled")
        raise TooManyRequests(
            f"{message} Please try again in {math.ceil(seconds / 60)} minutes.", retry_after=seconds
        )


def _limiter() -> FixedWindowRateLimiter:
    limiter: FixedWindowRateLimiter = current_app.extensions["limiter"]
    return limiter

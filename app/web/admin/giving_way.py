"""Lets clicks pass while an admin page is being worked out in the same process.

Python runs one thread at a time. A click gives up its turn at every query, and by default waits 5 ms for the
next one if another thread is computing. Short turns cost CPU, so they last only as long as admin requests do.
"""

import sys
import threading

from flask import Blueprint

SHORT_TURN_SECONDS = 0.0005
_USUAL_TURN_SECONDS = sys.getswitchinterval()

_lock = threading.Lock()
_admin_threads: set[int] = set()


def register(blueprint: Blueprint) -> None:
    blueprint.before_request(_begin)
    blueprint.teardown_request(_end)


def _begin() -> None:
    with _lock:
        _admin_threads.add(threading.get_ident())
        sys.setswitchinterval(SHORT_TURN_SECONDS)


def _end(_error: BaseException | None) -> None:
    with _lock:
        _admin_threads.discard(threading.get_ident())
        if not _admin_threads:
            sys.setswitchinterval(_USUAL_TURN_SECONDS)

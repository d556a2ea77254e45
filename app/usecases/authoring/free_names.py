"""Numbers a name that is taken."""

import itertools
from collections.abc import Callable


def first_free(wanted: str, joint: str, is_taken: Callable[[str], bool], most: int | None = None) -> str:
    """The name itself, or else `name-2`, `name-3` and so on. Only `most` characters stay before a number."""
    numbered = (f"{wanted[:most]}{joint}{number}" for number in itertools.count(2))
    return next(name for name in itertools.chain([wanted], numbered) if not is_taken(name))

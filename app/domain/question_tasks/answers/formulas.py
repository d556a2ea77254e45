"""Judges an answer against a key whose punctuation is mathematics, like (1,2), [0,1), x/2 or 5!."""

import re

_OPERATOR = r" ?[-+*/^\u2212] ?"
_ALGEBRA = re.compile(rf"[nxyz]{_OPERATOR}\d|\d{_OPERATOR}\d*[nxyz]|[nxyz][²³]")
_FACTORIAL = re.compile(r"(?:\d+|[a-z])!")
_BRACKETED = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")
_OPERATION_OR_PAIR = re.compile(r"\w ?[-+*/^,;] ?-?\w")
_WORD = re.compile(r"[^\W\d]{3}")
# Two letters, unless they could be a product like xy.
_SHORT_WORD = re.compile(r"[a-z][a-w]")
# As in 2*x.
_NEEDLESS_TIMES = re.compile(r"(?<=\d)\*(?=[a-z(])")


def is_formula(written: str, key: str) -> bool:
    """Whether a key is a formula. `key` is what was `written`, normalised."""
    if _WORD.search(key):
        return False
    if _FACTORIAL.fullmatch(key) or _is_algebra(written):
        return True
    return any(_OPERATION_OR_PAIR.search(inside) for inside in _BRACKETED.findall(key))


def same_formula(given: str, key: str) -> bool:
    """Whether an answer is the formula. Spaces do not count, nor round brackets around the whole key."""
    given, key = _compact(given), _compact(key)
    return key in (given, f"({given})")


def _is_algebra(written: str) -> bool:
    """Whether it is like 2x-1. X-15 is a name, which its capital shows."""
    return written.islower() and not _SHORT_WORD.search(written) and bool(_ALGEBRA.search(written))


def _compact(formula: str) -> str:
    formula = formula.replace(" ", "").replace(";", ",").removesuffix(".")
    return _NEEDLESS_TIMES.sub("", formula)

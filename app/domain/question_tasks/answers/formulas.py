"""Judges an answer against a key whose punctuation is mathematics, like (1,2), [0,1), x/2 or 5!."""

import re

_OPERATOR = r" ?[-+*/^\u2212] ?"
_ALGEBRA = re.compile(rf"[nxyz]{_OPERATOR}\d|\d{_OPERATOR}\d*[nxyz]|[nxyz][²³]")


def is_formula(written: str, key: str) -> bool:
    """`key` is what is `written`, made `plain`. One with a word in it is none."""
    if re.search(r"[^\W\d]{3}", key):
        return False
    if re.fullmatch(r"(?:\d+|[a-z])!", key) or _is_algebra(written):
        return True
    inside = re.findall(r"[(\[{]([^()\[\]{}]*)[)\]}]", key)
    return any(re.search(r"\w ?[-+*/^,;] ?-?\w", each) for each in inside)


def same_formula(given: str, key: str) -> bool:
    """Spaces do not count, and round brackets around the whole may be left out."""
    given, key = _bare(given), _bare(key)
    return key in (given, f"({given})")


def _is_algebra(written: str) -> bool:
    """Like 2x-1. X-15 is a name, which its capital shows."""
    return written.islower() and not re.search(r"[a-z][a-w]", written) and bool(_ALGEBRA.search(written))


def _bare(text: str) -> str:
    text = text.replace(" ", "").replace(";", ",").removesuffix(".")
    return re.sub(r"(?<=\d)\*(?=[a-z(])", "", text)

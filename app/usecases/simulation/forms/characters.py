"""Makes what other keyboards type comparable: full-width forms, other scripts' digits and accents."""

import re
import unicodedata

# Unicode's own compatibility forms would go too far, and make 102 of 10².
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_IN_QUOTES = re.compile("[„«»「『]([^„“«»「」『』]+)[“«»」』]")


def tidy(text: str) -> str:
    """The text with plain digits, signs and spaces."""
    text = _DIRECTION_MARKS.sub("", text).translate(_FULL_WIDTH)
    return " ".join(re.sub(r"\d", lambda digit: str(int(digit[0])), text).split())


def plain_code(text: str) -> str:
    """A code or a number in plain letters and digits, and a name without its quotes. Prose stays as it is."""
    if quoted := _IN_QUOTES.fullmatch(text.strip()):
        text = f"“{quoted[1]}”"
    is_code = not text.isascii() and tidy(text).isascii() and "\n" not in text
    return tidy(text) if is_code else text


def folded(text: str) -> str:
    """A word as it is looked up: in lower case, and without the accents that people leave out."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", tidy(text).casefold()))

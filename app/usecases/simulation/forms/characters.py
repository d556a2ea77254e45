"""Makes what other keyboards type comparable: full-width forms, other scripts' digits and accents."""

import re
import unicodedata

from app.domain.languages.figures import tidy

_IN_QUOTES = re.compile("[„«»「『]([^„“«»「」『』]+)[“«»」』]")


def plain_code(text: str) -> str:
    """A code or a number in plain letters and digits, and a name without its quotes. Prose stays as it is."""
    if quoted := _IN_QUOTES.fullmatch(text.strip()):
        text = f"“{quoted[1]}”"
    is_code = not text.isascii() and tidy(text).isascii() and "\n" not in text
    return tidy(text) if is_code else text


def folded(text: str) -> str:
    """A word as it is looked up: in lower case, and without the accents that people leave out."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", tidy(text).casefold()))

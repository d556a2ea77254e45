"""Markdown with pipes. What a pipe puts in stays text, so it is put in only after the rest has been drawn."""

import re
from collections.abc import Callable, Sequence
from urllib.parse import quote

from markupsafe import Markup, escape

from app.domain.piping import Piped

# Characters for private use mark each pipe's place. In an address, Markdown percent-encodes them.
_OPEN, _CLOSE = "\ue000", "\ue001"
_MARK = re.compile(rf"{_OPEN}(?P<in_text>\d+){_CLOSE}|{quote(_OPEN)}(?P<in_address>\d+){quote(_CLOSE)}")
_TAG = re.compile("(<[^>]*>)")


def draw_piped(text: Piped, draw: Callable[[str], Markup]) -> Markup:
    """`draw` turns plain Markdown into HTML. It gets the same text for everyone, so it may remember it."""
    marked = [f"{_OPEN}{index}{_CLOSE}" if index % 2 else own for index, own in enumerate(text.pieces)]
    parts = _TAG.split(str(draw("".join(marked))))
    return Markup("".join(_with_values(part, text.pieces) for part in parts))


def _with_values(html: str, pieces: Sequence[str]) -> str:
    is_tag = html.startswith("<")

    def value_for(mark: re.Match[str]) -> str:
        index = int(mark["in_text"] or mark["in_address"])
        if index >= len(pieces):
            return ""
        if mark["in_address"]:
            return quote(pieces[index], safe="")
        text = str(escape(pieces[index]))
        return text if is_tag else text.replace("\n", "<br>")

    return _MARK.sub(value_for, html)

"""`![Alt text](picture.png)`: how it is read, and where a study's texts have it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from app.domain.media.names import tidied

ALT_TO_REPLACE = "Describe it here"
# A file's name as people write it, up to its ending, and then perhaps a title.
_LOOSE_TARGET = re.compile(r'\(\s*([^<>\n"\[\]]{1,200}?\.\w{2,4})(?:\s+"([^"\n]*)")?\s*\)')


class Reference(NamedTuple):
    """A use of a file, under its tidied name. `location` leads to the text in the study's data."""

    name: str
    alt: str
    location: tuple[str | int, ...]


def markdown_parser() -> MarkdownIt:
    """Markdown as participants read it. Raw HTML stays text, and script links are not made."""
    parser = MarkdownIt("js-default")
    parser.inline.ruler.after("image", "loose_image", _loose_image)
    return parser


def pictures_only_parser() -> MarkdownIt:
    """For plain text, in which stars, backslashes and the like stay as they are."""
    parser = MarkdownIt("zero").enable("image")
    parser.inline.ruler.after("image", "loose_image", _loose_image)
    return parser


def _loose_image(state: StateInline, silent: bool) -> bool:
    """Reads a picture whose name has spaces, which plain Markdown would leave as text."""
    if not state.src.startswith("![", state.pos):
        return False
    label_end = state.md.helpers.parseLinkLabel(state, state.pos + 1, False)
    target = _LOOSE_TARGET.match(state.src, label_end + 1, state.posMax) if label_end >= 0 else None
    if not target:
        return False
    address = state.md.normalizeLink(target[1])
    if not state.md.validateLink(address):
        return False
    if not silent:
        token = state.push("image", "img", 0)
        token.content = state.src[state.pos + 2 : label_end]
        token.children = state.md.inline.parse(token.content, state.md, state.env, [])
        token.attrs = {"src": address, "alt": ""}
        if target[2]:
            token.attrs["title"] = target[2]
    state.pos = target.end()
    return True


_PARSER = markdown_parser()


def references_in(data: object, location: tuple[str | int, ...] = ()) -> Iterator[Reference]:
    """The references in every text of some JSON data, however deep it lies."""
    if isinstance(data, dict):
        for key, value in data.items():
            yield from references_in(value, (*location, key))
    elif isinstance(data, list):
        for index, value in enumerate(data):
            yield from references_in(value, (*location, index))
    elif isinstance(data, str) and "![" in data:
        for image in _images(data):
            yield Reference(tidied(str(image.attrs["src"])), image.content.strip(), location)


def _images(text: str) -> Iterator[Token]:
    for block in _PARSER.parse(text):
        yield from (token for token in block.children or () if token.type == "image")


def markdown_for(name: str) -> str:
    """What a researcher pastes into a text to show a file."""
    if not re.fullmatch(r"[\w./-]+", name):
        name = "<" + re.sub(r"([<>&])", r"\\\1", name) + ">"
    return f"![{ALT_TO_REPLACE}]({name})"

"""`![Alt text](picture.png)`: how it is read, and where a study's texts have it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from app.domain.media.names import tidied

ALT_TO_REPLACE = "Describe it here"
_MOST_OPEN_BRACKETS = 4
# A file's name as people write it, up to its ending, and then perhaps a title.
_LOOSE_TARGET = re.compile(r'\(\s*([^<>\n"\[\]]{1,200}?\.\w{2,4})(?:\s+"([^"\n]*)")?\s*\)')


class Reference(NamedTuple):
    """A use of a file, under its tidied name. `location` leads to the text in the study's data."""

    name: str
    alt: str
    location: tuple[str | int, ...]


def markdown_parser() -> MarkdownIt:
    """Markdown as participants read it. Raw HTML stays text, and script links are not made."""
    return _with_own_rules(MarkdownIt("js-default"))


def pictures_only_parser() -> MarkdownIt:
    """For plain text, in which stars, backslashes and the like stay as they are."""
    return _with_own_rules(MarkdownIt("zero").enable("image"))


def _with_own_rules(parser: MarkdownIt) -> MarkdownIt:
    parser.inline.ruler.before("link", "too_deep", _too_deep)
    parser.inline.ruler.after("image", "loose_image", _loose_image)
    return parser


def _too_deep(state: StateInline, silent: bool) -> bool:
    """Gives up the search for a closing bracket once too many are open.

    Each open one multiplies the work on the text after it. The parser's own limit also bounds lists and
    quotations, so it cannot be this low.
    """
    if silent and state.level > _MOST_OPEN_BRACKETS and state.src.startswith(("[", "!["), state.pos):
        state.pos = state.posMax
        return True
    return False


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
        for name, alt in _names_and_alts(data):
            yield Reference(name, alt, location)


@lru_cache(maxsize=256)
def _names_and_alts(text: str) -> tuple[tuple[str, str], ...]:
    tokens = (token for block in _PARSER.parse(text) for token in block.children or ())
    images = (token for token in tokens if token.type == "image")
    return tuple((tidied(str(image.attrs["src"])), image.content.strip()) for image in images)


def markdown_for(name: str) -> str:
    """What a researcher pastes into a text to show a file."""
    if not re.fullmatch(r"[\w./-]+", name):
        name = "<" + re.sub(r"([<>&])", r"\\\1", name) + ">"
    return f"![{ALT_TO_REPLACE}]({name})"

"""Researchers' Markdown as safe HTML: raw HTML stays text, and script links are not made."""

from functools import lru_cache

from markdown_it import MarkdownIt
from markupsafe import Markup

_MARKDOWN = MarkdownIt("js-default")


@lru_cache(maxsize=256)
def markdown(text: str) -> Markup:
    return Markup(_MARKDOWN.render(text))

"""Pieces of pages: Markdown, and the macros of a template."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any

from flask import current_app
from markdown_it import MarkdownIt
from markupsafe import Markup

_MARKDOWN = MarkdownIt("js-default")


@lru_cache(maxsize=256)
def markdown(text: str) -> Markup:
    """Markdown as HTML. Raw HTML stays text, and script links are not made."""
    return Markup(_MARKDOWN.render(text))


@lru_cache(maxsize=2048)
def remembered(macro: Callable[..., Markup], *arguments: Hashable) -> Markup:
    """A macro's cached output. It may read only its arguments, and equal arguments must look the same."""
    return macro(*arguments)


def macros_of(template: str) -> Any:
    """A template as a module, whose attributes are its macros."""
    return current_app.jinja_env.get_template(template).module

"""Pieces of pages: Markdown, and the macros of a template."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from flask import Flask, current_app
from markdown_it import MarkdownIt
from markupsafe import Markup
from pydantic_core import to_json

MOST_REMEMBERED_CHARACTERS = 4_000_000
_MARKDOWN = MarkdownIt("js-default")


def register(app: Flask) -> None:
    app.add_template_filter(markdown)
    app.add_template_filter(inline_markdown)


@lru_cache(maxsize=256)
def markdown(text: str) -> Markup:
    """Markdown as HTML. Raw HTML stays text, and script links are not made."""
    return Markup(_MARKDOWN.render(text))


@lru_cache(maxsize=4096)
def inline_markdown(text: str) -> Markup:
    """One line of Markdown, such as a label, without a paragraph around it."""
    return Markup(_MARKDOWN.renderInline(text))


class RememberedMacros:
    """Gives a macro's output from a cache, in which its arguments are known by their JSON.

    The macro may read nothing but its arguments. Most of a trial's page is the same from click to click.
    """

    def __init__(self) -> None:
        self._drawn: dict[tuple[object, bytes], Markup] = {}
        self._size = 0

    def __call__(self, macro: Callable[..., Markup], *arguments: object) -> Markup:
        values = to_json(arguments, fallback=repr)
        drawn = self._drawn.get((macro, values))
        if drawn is None:
            if self._size > MOST_REMEMBERED_CHARACTERS:
                self._drawn, self._size = {}, 0
            drawn = self._drawn[macro, values] = macro(*arguments)
            self._size += len(values) + len(drawn)
        return drawn


def macros_of(template: str) -> Any:
    """A template as a module, whose attributes are its macros."""
    return current_app.jinja_env.get_template(template).module

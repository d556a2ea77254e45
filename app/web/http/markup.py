"""Pieces of pages: Markdown, and the macros of a template."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from flask import Flask, current_app
from markupsafe import Markup, escape
from pydantic_core import to_json

from app.domain.media.references import markdown_parser, pictures_only_parser
from app.domain.piping import Piped
from app.web.http import media_files, media_tags
from app.web.http.language import translator
from app.web.http.media_tags import NO_MEDIA, PageMedia, page_media
from app.web.http.piped_markdown import draw_piped

MOST_REMEMBERED_CHARACTERS = 4_000_000
_MARKDOWN = markdown_parser()
_MARKDOWN.add_render_rule("image", media_tags.draw_image)
_PICTURES_ONLY = pictures_only_parser()
_PICTURES_ONLY.add_render_rule("image", media_tags.draw_image)


def register(app: Flask) -> None:
    app.add_template_filter(markdown)
    app.add_template_filter(inline_markdown)
    app.add_template_filter(with_media)
    media_tags.register(app)
    app.register_blueprint(media_files.blueprint)


def markdown(text: str) -> Markup:
    """Markdown as HTML. Raw HTML stays text, and script links are not made."""
    if isinstance(text, Piped):
        return draw_piped(text, markdown)
    return _paragraphs(text, _media_for(text))


def inline_markdown(text: str) -> Markup:
    """One line of Markdown, such as a label, without a paragraph around it."""
    if isinstance(text, Piped):
        return draw_piped(text, inline_markdown)
    return _line(text, _media_for(text))


def with_media(text: str) -> Markup:
    """Plain text, in which nothing is Markdown but the study's own pictures, audio and video."""
    media = _media_for(text)
    if not media:
        return escape(text)
    if isinstance(text, Piped):
        return draw_piped(text, with_media)
    return _plain(text, media)


def _media_for(text: str) -> PageMedia:
    """What a text's HTML depends on, and so is remembered by, besides the text itself."""
    return page_media() if "![" in text else NO_MEDIA


@lru_cache(maxsize=256)
def _paragraphs(text: str, media: PageMedia) -> Markup:
    return Markup(_MARKDOWN.render(text, {"media": dict(media)}))


@lru_cache(maxsize=4096)
def _line(text: str, media: PageMedia) -> Markup:
    return Markup(_MARKDOWN.renderInline(text, {"media": dict(media)}))


@lru_cache(maxsize=256)
def _plain(text: str, media: PageMedia) -> Markup:
    return Markup(_PICTURES_ONLY.renderInline(text, {"media": dict(media)}))


class RememberedMacros:
    """Gives a macro's output from a cache, in which its arguments are known by their JSON.

    The macro may read nothing but its arguments, and the page's language and media. Most of a trial's page is
    the same from click to click.
    """

    def __init__(self) -> None:
        self._drawn: dict[tuple[object, ...], Markup] = {}
        self._size = 0

    def __call__(self, macro: Callable[..., Markup], *arguments: object) -> Markup:
        values = to_json(arguments, fallback=repr)
        key = (macro, translator(), page_media(), values)
        drawn = self._drawn.get(key)
        if drawn is None:
            if self._size > MOST_REMEMBERED_CHARACTERS:
                self._drawn, self._size = {}, 0
            drawn = self._drawn[key] = macro(*arguments)
            self._size += len(values) + len(drawn)
        return drawn


def macros_of(template: str) -> Any:
    """A template as a module, whose attributes are its macros."""
    return current_app.jinja_env.get_template(template).module

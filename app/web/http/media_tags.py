"""The HTML for a study's pictures, audio and video."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from flask import Flask, before_render_template, g
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict
from markupsafe import Markup

from app.domain.base import Same
from app.domain.media.formats import format_of
from app.domain.media.names import is_address, stored_name_of
from app.domain.study.definition import Study
from app.domain.study.media import logo_of

# A study's `media`, in a form that can be a cache's key.
PageMedia = frozenset[tuple[str, str]]
NO_MEDIA: PageMedia = frozenset()
_TAGS = {
    "picture": Markup('<img class="media" src="{src}" alt="{alt}"{title}>'),
    "audio": Markup(
        '<audio class="media" src="{src}" controls preload="metadata" aria-label="{alt}"{title}>{alt}</audio>'
    ),
    "video": Markup(
        '<video class="media" src="{src}" controls playsinline preload="metadata" aria-label="{alt}"{title}>'
        "{alt}</video>"
    ),
}


def register(app: Flask) -> None:
    before_render_template.connect(_note_study, app)
    app.jinja_env.globals.update(media_tag=media_tag, media_address=media_address, logo_of=logo_of)


def _note_study(_app: Flask, context: dict[str, Any], **_more: object) -> None:
    """A template that is given a `study` shows that study's media, and so do the macros that it calls."""
    if isinstance(study := context.get("study"), Study):
        use_media_of(study)


def use_media_of(study: Study) -> None:
    """Texts that are drawn from now on, in this request, show this study's media."""
    g.media = _media_of(Same(study)) if study.media else NO_MEDIA


@lru_cache(maxsize=64)
def _media_of(study: Same[Study]) -> PageMedia:
    return frozenset(study.value.media.items())


def page_media() -> PageMedia:
    media: PageMedia = g.get("media", NO_MEDIA)
    return media


def media_address(stored_name: str) -> str:
    return f"/media/{stored_name}"


def media_tag(stored_name: str, alt: str, title: str = "") -> Markup:
    return _tag(format_of(stored_name).kind, media_address(stored_name), alt, title)


def draw_image(
    renderer: RendererHTML, tokens: Sequence[Token], index: int, options: OptionsDict, env: EnvType
) -> str:
    """Markdown's rule for `![Alt text](name)`. A file's name never reaches the page."""
    image = tokens[index]
    name, title = str(image.attrs["src"]), str(image.attrs.get("title", ""))
    alt = renderer.renderInlineAsText(image.children, options, env)
    if stored := stored_name_of(name, env["media"]):
        tag = media_tag(stored, alt, title)
    elif is_address(name):
        # Browsers load it only if it is on this site, where a lab's proxy may serve it.
        tag = _tag("picture", name, alt, title)
    else:
        tag = Markup('<span class="missing-media">{}</span>').format(alt)
    # Markup would escape the HTML that the renderer adds it to.
    return str(tag)


def _tag(kind: str, address: str, alt: str, title: str) -> Markup:
    titled = Markup(' title="{}"').format(title) if title else ""
    return _TAGS[kind].format(src=address, alt=alt, title=titled)

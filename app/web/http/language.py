"""Draws pages in a language. Outside `speaking`, and so on admin pages, that is English."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

from flask import Flask
from jinja2 import pass_eval_context
from jinja2.filters import do_xmlattr
from jinja2.nodes import EvalContext
from markupsafe import Markup

from app.domain.languages.catalogues import wordings
from app.domain.languages.codes import ENGLISH
from app.domain.languages.translator import Translator, translator_for
from app.domain.phrases import Figure, Phrase, listed, number

_ENGLISH = translator_for(ENGLISH)
_TRANSLATOR = ContextVar("translator", default=_ENGLISH)
# The translator of the page that is being drawn. It belongs in the key of any cache of drawn text.
translator = _TRANSLATOR.get


@contextmanager
def speaking(chosen: Translator) -> Iterator[None]:
    before = _TRANSLATOR.set(chosen)
    try:
        yield
    finally:
        _TRANSLATOR.reset(before)


def translated(value: object) -> str:
    """A phrase, figure, number or date in the page's language. It is Markup only if a value in it is."""
    speaker = translator()
    pieces = list(speaker.pieces(value, isolate=speaker.direction == "rtl"))
    if any(isinstance(piece, Markup) for piece in pieces):
        return Markup("").join(pieces)
    return "".join(pieces)


def printed(value: object) -> object:
    """What a template prints for a value. A bare number stays as it is, since a form may send it back."""
    return translated(value) if isinstance(value, (Phrase, Figure)) else value


def register(app: Flask) -> None:
    app.jinja_env.globals.update(
        _=_gettext,
        ngettext=_ngettext,
        number=number,
        listed=listed,
        Figure=Figure,
        translator=translator,
        in_language=_in_language,
        script_phrases=lambda: _script_phrases(translator()),
    )
    app.jinja_env.filters.update(translated=translated, xmlattr=_xmlattr)


def _gettext(wording: str, /, **values: object) -> str:
    speaker = translator()
    if not values:
        return _without_values(wording, speaker)
    # A page has dozens of these, and most studies are in English.
    if speaker.changes_nothing and all(type(value) in (str, int) for value in values.values()):
        return wording.format_map(values)
    return translated(Phrase(wording, values))


@lru_cache(maxsize=8192)
def _without_values(wording: str, speaker: Translator) -> str:
    return "".join(speaker.pieces(Phrase(wording, {}), isolate=speaker.direction == "rtl"))


def _ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    return translated(Phrase(singular, {"count": count, **values}, plural))


def _in_language(language: str) -> Markup:
    """The attributes of an element whose text is in this language."""
    return Markup(' lang="{}" dir="{}"').format(language, translator_for(language).direction)


@pass_eval_context
def _xmlattr(context: EvalContext, attributes: Mapping[str, object]) -> str:
    return do_xmlattr(context, {name: printed(value) for name, value in attributes.items()})


@lru_cache(maxsize=256)
def _script_phrases(speaker: Translator) -> Markup:
    """The attribute from which `phrases.js` takes the scripts' words. Their placeholders stay unfilled."""
    if speaker.changes_nothing:
        return Markup()
    phrases = {
        english: translated(Phrase(english, {name: f"{{{name}}}" for name in wording.placeholders}))
        for english, wording in wordings().items()
        if any(place.startswith("static/") for place in wording.places)
    }
    return Markup(' data-phrases="{}"').format(json.dumps(phrases, ensure_ascii=False))

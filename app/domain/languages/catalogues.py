"""All of Planlab's phrases, and the translations that it ships. They are constants, kept in `po/`."""

import gettext
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from babel import Locale
from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po

from app.domain.languages.codes import locale_of
from app.domain.phrases import PLACEHOLDER

# Each is model-translated, and has not been checked by a speaker.
SHIPPED = ("de", "es", "zh")
FOLDER = files("app.domain.languages") / "po"
# The plural forms that languages tell apart, by their names in Unicode's CLDR.
FORMS = ("zero", "one", "two", "few", "many", "other")

# A phrase's words. One that depends on a count may have words for each plural form.
Words = str | Mapping[str, str]


class Wording(NamedTuple):
    """One of Planlab's phrases in English."""

    english: str
    plural: str | None
    # The source files that say it.
    places: tuple[str, ...]

    @property
    def placeholders(self) -> set[str]:
        named = set(PLACEHOLDER.findall(f"{self.english} {self.plural or ''}"))
        return named | {"count"} if self.plural else named


@cache
def wordings() -> dict[str, Wording]:
    """Every phrase, by its English. A phrase with a count goes by its singular."""
    found = {}
    for message in _read("phrases.pot"):
        english, plural = (message.id, None) if isinstance(message.id, str) else message.id
        if english:
            found[english] = Wording(english, plural, tuple(place for place, _line in message.locations))
    return found


def shipped_for(code: str) -> str | None:
    """The shipped language that serves this one: `de` for `de-CH`, but not `zh` for traditional Chinese."""
    locale = locale_of(code)
    return locale.language if locale.language in SHIPPED and locale.script != "Hant" else None


@cache
def translations(shipped: str) -> dict[str, Words]:
    catalogue = _read(f"{shipped}.po")
    index = gettext.c2py(catalogue.plural_expr)
    counts = example_counts(locale_of(shipped))
    found: dict[str, Words] = {}
    for message in catalogue:
        if message.fuzzy or not message.id or not message.string:
            continue
        if isinstance(message.id, str):
            found[message.id] = str(message.string)
        elif all(message.string):
            found[message.id[0]] = {form: message.string[index(some[-1])] for form, some in counts.items()}
    return found


@cache
def example_counts(locale: Locale) -> dict[str, list[int]]:
    """The plural forms that a language has for counts, each with the first few counts that take it."""
    counts: dict[str, list[int]] = {}
    for count in range(200):
        counts.setdefault(locale.plural_form(count), []).append(count)
    return {form: counts[form][:4] for form in FORMS if form in counts}


def _read(name: str) -> Catalog:
    with (FOLDER / name).open("rb") as file:
        return read_po(file)

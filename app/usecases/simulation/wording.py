"""Turns a service's texts into phrases and figures, which a page can translate."""

from contextlib import suppress

from app.domain.languages.codes import standard_code
from app.domain.trial.said import OwnWords, spoken, stored
from simulated_apis.display import Marked
from simulated_apis.service import Action


def own_words(action: Action, language: str) -> OwnWords:
    """A lab's translations of its own service. Those for `de` serve `de-CH` too."""
    translations = {}
    for code, words in action.translations.items():
        # A study that is written with `zh_CN` has the language `zh-Hans-CN`.
        with suppress(ValueError):
            translations[standard_code(code)] = words
    return translations.get(language) or translations.get(language.partition("-")[0], {})


def translatable(text: str, own: OwnWords) -> str:
    """A text that is not marked, such as a name, stays as it is."""
    return spoken(stored(text.parts, own)) if isinstance(text, Marked) else text

"""The language of a study, Planlab's translations, and the phrases that a study replaces."""

from app.domain.languages.codes import LanguageCode
from app.domain.languages.own_phrases import OwnPhrases

__all__ = ["LanguageCode", "OwnPhrases"]

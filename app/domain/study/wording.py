"""The words in which a study's participants are addressed: its language, its own phrases and its levels'."""

from functools import lru_cache

from app.domain.base import Same
from app.domain.languages import OwnPhrases
from app.domain.languages.translator import Translator, translator_for
from app.domain.study.definition import Study
from app.domain.values import Levels


def translator_of(study: Study, levels: Levels | None = None) -> Translator:
    """A level's phrases outrank the study's, and a later factor's outrank an earlier one's."""
    known = levels or {}
    of_levels = [factor.phrases.get(known.get(factor.name, "")) for factor in study.factors]
    replaced = tuple(Same(phrases) for phrases in (study.phrases, *of_levels) if phrases)
    return _with_own_phrases(study.language, replaced) if replaced else translator_for(study.language)


@lru_cache(maxsize=256)
def _with_own_phrases(language: str, replaced: tuple[Same[OwnPhrases], ...]) -> Translator:
    return Translator(language, [same.value for same in replaced])

"""The words in which a study's participants are addressed: its language, its own phrases and its levels'."""

from functools import lru_cache

from app.domain.base import Same
from app.domain.languages.translator import Translator, translator_for
from app.domain.study.definition import Study
from app.domain.values import Levels


def translator_of(study: Study, levels: Levels | None = None) -> Translator:
    """A level's phrases outrank the study's, and a later factor's outrank an earlier one's."""
    known = levels or {}
    with_phrases = tuple(
        (index, known[factor.name])
        for index, factor in enumerate(study.factors)
        if known.get(factor.name) in factor.phrases
    )
    if not study.phrases and not with_phrases:
        return translator_for(study.language)
    return _with_own_phrases(Same(study), with_phrases)


@lru_cache(maxsize=256)
def _with_own_phrases(same: Same[Study], levels: tuple[tuple[int, str], ...]) -> Translator:
    study = same.value
    of_levels = [study.factors[index].phrases[level] for index, level in levels]
    return Translator(study.language, [study.phrases, *of_levels])

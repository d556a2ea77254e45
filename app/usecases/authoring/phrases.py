"""Changing a draft's language, and the phrases that it replaces."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from app.domain.base import Refused
from app.domain.languages import OwnPhrases
from app.domain.languages.codes import code_named, standard_code
from app.domain.languages.own_phrases import OwnWords
from app.domain.languages.phrase_table import changes_anything
from app.domain.languages.translator import Translator, translator_for
from app.domain.study.definition import Study
from app.domain.study.labels import factor_label, level_label
from app.domain.study.wording import translator_of
from app.usecases.authoring.documents import Document
from app.usecases.authoring.drafts import revise
from app.usecases.authoring.limits import check_study_size
from app.usecases.installation import Installation, NotFound


class Audience(NamedTuple):
    """Who gets a set of replaced phrases: one level of a factor, or with neither named, the whole study."""

    factor: str = ""
    level: str = ""

    @property
    def label(self) -> str:
        return f"level {self.level} of {self.factor}" if self.factor else "the whole study"

    def condition(self, study: Study) -> str:
        """The level's label, after its factor's if another factor has a level with that label."""
        factor = study.factor[self.factor]
        label = level_label(factor, self.level)
        labels = [level_label(one, level) for one in study.factors for level in one.levels]
        return label if labels.count(label) == 1 else f"{factor_label(factor)}: {label}"

    def in_words(self, study: Study) -> str:
        return f"“{self.condition(study)}”" if self.factor else self.label

    def phrases(self, study: Study) -> OwnPhrases:
        if not self.factor:
            return study.phrases
        for factor in study.factors:
            if factor.name == self.factor and self.level in factor.levels:
                return factor.phrases.get(self.level, {})
        raise NotFound(f"The draft has no {self.label}.")

    def translator(self, study: Study) -> Translator:
        return translator_of(study, {self.factor: self.level})

    def usual_translator(self, study: Study) -> Translator:
        """The one that they would get without phrases of their own."""
        return translator_of(study) if self.factor else translator_for(study.language)

    def with_phrases(self, study: Study, phrases: OwnPhrases) -> Study:
        if not self.factor:
            return study.but(phrases=phrases)
        factors = []
        for factor in study.factors:
            if factor.name == self.factor:
                by_level = factor.phrases | {self.level: phrases}
                factor = factor.but(phrases={level: own for level, own in by_level.items() if own})
            factors.append(factor)
        return study.but(factors=tuple(factors))


def audiences(study: Study) -> list[Audience]:
    return [
        Audience(),
        *(Audience(factor.name, level) for factor in study.factors for level in factor.levels),
    ]


def set_language(installation: Installation, slug: str, who: str, typed: str) -> None:
    try:
        code = standard_code(code_named(typed) or typed)
    except ValueError as fault:
        raise Refused.at("language", str(fault)) from None
    revise(installation, slug, who, f"Set the language to {code}", lambda study: study.but(language=code))


def replace_phrases(
    installation: Installation,
    slug: str,
    who: str,
    audience: Audience,
    checked: Mapping[str, OwnWords],
    seen: str | None = None,
) -> None:
    """Sets these phrases and leaves the others. Words that are the usual ones are no replacement.

    `seen` is the fingerprint of the audience's phrases, as the editor last saw them.
    """

    def merged(study: Study) -> OwnPhrases:
        phrases, usual = dict(audience.phrases(study)), audience.usual_translator(study)
        for english, words in checked.items():
            if changes_anything(english, words, usual):
                phrases[english] = words
            else:
                phrases.pop(english, None)
        return phrases

    _revise(installation, slug, who, f"Replaced phrases for {audience.label}", audience, merged, seen)


def restore_phrases(
    installation: Installation, slug: str, who: str, audience: Audience, english: str | None, seen: str
) -> None:
    """Removes the replacement of one phrase, or with None, of all."""

    def remaining(study: Study) -> OwnPhrases:
        return {kept: words for kept, words in audience.phrases(study).items() if english not in (None, kept)}

    _revise(installation, slug, who, f"Restored phrases for {audience.label}", audience, remaining, seen)


def _revise(
    installation: Installation,
    slug: str,
    who: str,
    what: str,
    audience: Audience,
    new_phrases: Callable[[Study], OwnPhrases],
    seen: str | None,
) -> None:
    def change(study: Study) -> Study:
        # The rest is not checked again, so replacements that a release has outdated can be mended one by one.
        changed = audience.with_phrases(study, new_phrases(study))
        check_study_size(Document(""), changed)
        return changed

    revise(installation, slug, who, what, change, seen, audience.phrases)

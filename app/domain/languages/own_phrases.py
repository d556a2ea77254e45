"""The phrases of Planlab's that a study or a level replaces, and the rules for them."""

import difflib
from typing import Annotated, Any

from pydantic import PlainValidator

from app.domain.base import when_authored
from app.domain.faults import FaultAt
from app.domain.languages.catalogues import FORMS, Wording, wordings
from app.domain.phrases import PLACEHOLDER
from app.domain.piping import PIPE_START

MAX_PHRASE_CHARACTERS = 2_000

OwnWords = str | dict[str, str]


def wording_of(english: str) -> Wording:
    """The phrase with this English. Raises ValueError, with the nearest one, if Planlab has none."""
    if english in wordings():
        return wordings()[english]
    start = english[:300]
    by_folded = {known[:300].casefold(): known for known in wordings()}
    by_folded |= {known.plural.casefold(): known.english for known in wordings().values() if known.plural}
    close = difflib.get_close_matches(start.casefold(), by_folded, n=1)
    hint = f"did you mean “{by_folded[close[0]]}”?" if close else "the table of phrases lists them all"
    raise ValueError(f"Planlab has no phrase “{start}”; {hint}")


def check_words(wording: Wording, words: str) -> None:
    """Raises ValueError unless the words can stand for the phrase. Only a count may be left unsaid."""
    if not words.strip():
        raise ValueError("give the words that replace the phrase")
    if len(words) > MAX_PHRASE_CHARACTERS:
        raise ValueError(f"a phrase can have at most {MAX_PHRASE_CHARACTERS:,} characters")
    if PIPE_START.search(words):
        raise ValueError("a pipe is not filled in within a phrase; give each level phrases of its own")
    used = set(PLACEHOLDER.findall(words))
    if unknown := used - wording.placeholders:
        known = ", ".join(f"{{{name}}}" for name in sorted(wording.placeholders))
        hint = f"keep {known} untranslated" if known else "it has none"
        raise ValueError(f"{{{min(unknown)}}} is not a placeholder of “{wording.english}”; {hint}")
    if missing := wording.placeholders - used - ({"count"} if wording.plural else set()):
        raise ValueError(f"the words for “{wording.english}” need the placeholder {{{min(missing)}}}")


def check_form(wording: Wording, form: str) -> None:
    if not wording.plural:
        raise ValueError(f"“{wording.english}” does not depend on a count, so it has no plural forms")
    if form not in FORMS:
        raise ValueError(f"“{form[:40]}” is not a plural form; they are {', '.join(FORMS)}")


def check_replacement(english: str, words: OwnWords) -> None:
    wording = wording_of(english)
    if isinstance(words, str):
        check_words(wording, words)
        return
    for form, text in words.items():
        check_form(wording, form)
        check_words(wording, text)


def _checked(phrases: dict[str, OwnWords]) -> dict[str, OwnWords]:
    for english, words in phrases.items():
        try:
            check_replacement(english, words)
        except ValueError as fault:
            raise FaultAt((english,), str(fault)) from None
    return phrases


def _text_or_forms(given: Any) -> OwnWords:
    if isinstance(given, str):
        return given
    if isinstance(given, dict) and given and all(isinstance(part, str) for part in (*given, *given.values())):
        return given
    raise ValueError("give a text in quotes, or a text for each plural form, such as one and other")


# By a phrase's English, the study's own words for it.
OwnPhrases = Annotated[
    dict[str, Annotated[OwnWords, PlainValidator(_text_or_forms, json_schema_input_type=OwnWords)]],
    when_authored(_checked),
]

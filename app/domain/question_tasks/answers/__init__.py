"""Judges a typed answer. How it is written does not count, and what it says does.

A key is one accepted answer. Both are normalised (`letters`, `number_words`, `tokens`). Then the kind of
key says how they are compared: see `formulas`, `dates`, `amounts` and `words`. In a study that is not in
English, `other_languages` first rewrites the figures in both.
"""

import re
from collections.abc import Iterable, Sequence

from app.domain.languages.codes import ENGLISH
from app.domain.phrases import _
from app.domain.question_tasks.answers.amounts import Quantity, gives_amount, wanted_amount
from app.domain.question_tasks.answers.dates import is_clock, read_clock, read_day, weekdays_differ
from app.domain.question_tasks.answers.formulas import is_formula, same_formula
from app.domain.question_tasks.answers.letters import with_shared_marks, without_umlauts
from app.domain.question_tasks.answers.other_languages import in_english, readings_of
from app.domain.question_tasks.answers.tokens import normalised, tokenise
from app.domain.question_tasks.answers.words import gives_words, without_article, without_preposition

_LEAD_IN = re.compile(r"^(?:i think )?(?:(?:the |my )?(?:final )?answer(?: is:?|:)|it is|it was|its|option) ")
# As in “x = 5”.
_VARIABLE = re.compile(r"^[a-z] ?= ?")
_LIST_OF_NUMBERS = re.compile(r"\d, -?\d")
# A comma that has no space after it, and does not mark thousands.
_TIGHT_COMMA = re.compile(r",(?!\d{3}|\s)")
_GENERAL_FORM = _("Give only the answer, not a sentence. Capitals do not matter.")


def is_right(given: str, accepted: Iterable[str], language: str = ENGLISH) -> bool:
    """Whether an answer gives one of the keys. Both are written in the study's language."""
    for key in accepted:
        read_as = _language_for(key, language)
        answer = normalised(in_english(given, read_as))
        for reading in readings_of(key, read_as):
            if any(_gives(answer, spelling) for spelling in _spellings(reading)):
                return True
    return False


def _language_for(written: str, language: str) -> str:
    """The language in which a key and its answers are read. In “(1,2)” and “1, 2” no comma is a decimal's."""
    key = normalised(written)
    if is_formula(written, key) or re.fullmatch(r"-?\d+(?:, -?\d+)+", key):
        return ENGLISH
    return language


def can_be_judged(key: str) -> bool:
    """Whether a key has a letter, a digit or a symbol, so that some answer can give it."""
    return any(map(str.isalnum, key)) or bool(tokenise(normalised(key)))


def form_wanted(accepted: Sequence[str], language: str = ENGLISH) -> str:
    """What to tell someone before they answer. It names no unit, which could be the answer itself."""
    forms = {_form_of(in_english(key, _language_for(key, language))) for key in accepted}
    return forms.pop() if len(forms) == 1 else _GENERAL_FORM


def _form_of(written: str) -> str:
    key = normalised(written)
    if is_formula(written, key):
        return _("Give only the answer, in figures and symbols.")
    if day := read_day(key):
        if not day.day:
            return _("Give the month and year, with the month as a word.")
        if not day.year:
            return _("Give the day and month, with the month as a word.")
        return _("Give the day, month and year, with the month as a word.")
    if is_clock(key):
        return _("Give only the answer, with a colon in any time.")
    if _amount_of(written, key):
        return _("Give one number. It needs no unit.")
    return _GENERAL_FORM


def _spellings(key: str) -> set[str]:
    """The key as it is, and with “ue” for “ü” and so on."""
    return {key, without_umlauts(key)}


def _gives(answer: str, written: str) -> bool:
    """Whether a normalised answer gives the key that was `written` so."""
    answer, key = with_shared_marks(answer, normalised(written))
    if answer == key:
        return True
    stated = _LEAD_IN.sub("", answer)
    if is_formula(written, key):
        return same_formula(stated, key)
    if day := read_day(key):
        return read_day(stated) == day and not weekdays_differ(stated, key)
    if is_clock(key) and read_clock(stated) == read_clock(key):
        return True
    if (amount := _amount_of(written, key)) and gives_amount(tokenise(answer), amount):
        return True
    if _LIST_OF_NUMBERS.search(key):
        # So “1,2” is two numbers.
        answer = _TIGHT_COMMA.sub(", ", answer)
    return gives_words(answer, key, written) or gives_words(_LEAD_IN.sub("", answer), key, written)


def _amount_of(written: str, key: str) -> Quantity | None:
    key = without_article(without_preposition(_VARIABLE.sub("", key)))
    return wanted_amount(tokenise(key), written)

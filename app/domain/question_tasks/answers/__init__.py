"""Judges a typed answer. How it is written does not count, and what it says does."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from app.domain.question_tasks.answers.amounts import Amount, gives_amount, wanted_amount
from app.domain.question_tasks.answers.dates import is_clock, read_clock, read_day, weekdays_differ
from app.domain.question_tasks.answers.formulas import is_formula, same_formula
from app.domain.question_tasks.answers.letters import pointed_alike
from app.domain.question_tasks.answers.tokens import Number, Token, plain, tokens, with_roman_numerals
from app.domain.question_tasks.answers.units import UNITS

_LEAD_IN = re.compile(r"^(?:i think )?(?:(?:the |my )?(?:final )?answer(?: is:?|:)|it is|it was|its|option) ")
_PREPOSITION = re.compile(r"^(on|in|at|by|from|to|during|about|around|approximately|roughly) (?=\S)")
# In “A major” and “A positive”, the letter is the answer.
_AN_ARTICLE = r"(?:the|an|a(?! (?:major|minor|sharp|flat|plus|minus|positive|negative|and|or|\w\b)))"
_ARTICLE = re.compile(rf"^\W*{_AN_ARTICLE} (?=\W*\w)")
# After another word than these, it may be a letter, as in “hepatitis A virus”.
_LATER_ARTICLE = re.compile(rf"(,|\b(?:and|or|of|in|on|upon|at|to|for|with|as|is)) {_AN_ARTICLE} (?=\w)")
_UNKNOWN = re.compile(r"^[a-z] ?= ?")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})


def is_right(given: str, accepted: Iterable[str]) -> bool:
    said = plain(given)
    return any(_gives(said, spelling) for key in accepted for spelling in _spellings(key))


def can_be_judged(key: str) -> bool:
    return any(map(str.isalnum, key)) or bool(tokens(plain(key)))


def form_wanted(accepted: Sequence[str]) -> str:
    """What to tell someone before they answer. It names no unit, which could be the answer itself."""
    forms = set(map(_form, accepted))
    return forms.pop() if len(forms) == 1 else _form("")


def _form(key: str) -> str:
    text = plain(key)
    if is_formula(key, text):
        return "Give only the answer, in figures and symbols."
    if day := read_day(text):
        if not day.day:
            return "Give the month and year, with the month as a word."
        if not day.year:
            return "Give the day and month, with the month as a word."
        return "Give the day, month and year, with the month as a word."
    if is_clock(text):
        return "Give only the answer, with a colon in any time."
    if _amount(key, text):
        return "Give one number. It needs no unit."
    return "Give only the answer, not a sentence. Capitals do not matter."


def _spellings(key: str) -> set[str]:
    return {key, unicodedata.normalize("NFC", key).translate(_UMLAUTS)}


def _gives(said: str, key: str) -> bool:
    said, text = pointed_alike(said, plain(key))
    if said == text:
        return True
    bare = _LEAD_IN.sub("", said)
    if is_formula(key, text):
        return same_formula(bare, text)
    if day := read_day(text):
        return read_day(bare) == day and not weekdays_differ(bare, text)
    if is_clock(text) and read_clock(bare) == read_clock(text):
        return True
    if (amount := _amount(key, text)) and gives_amount(tokens(said), amount):
        return True
    if re.search(r"\d, -?\d", text):
        # The key is a list, so “1,2” is two numbers.
        said = re.sub(r",(?!\d{3}|\s)", ", ", said)
    return any(_same_words(*pair) for pair in _without_openings(said, text, key))


def _amount(key: str, text: str) -> Amount | None:
    for opening in (_UNKNOWN, _PREPOSITION, _ARTICLE):
        text = opening.sub("", text)
    return wanted_amount(tokens(text), key)


def _without_openings(said: str, text: str, key: str) -> Iterator[tuple[str, str]]:
    """Either may have a preposition that the other lacks, unless it opens a title like “On the Road”."""
    words = key.split()
    is_title = len(words) > 2 and words[0].istitle() and words[-1].istitle()
    for each in (said, _LEAD_IN.sub("", said)):
        yield each, text
        yield _PREPOSITION.sub("", each), text
        if not is_title:
            yield each, _PREPOSITION.sub("", text)


def _same_words(said: str, text: str) -> bool:
    for given, wanted in ((said, text), (_ARTICLE.sub("", said), _ARTICLE.sub("", text))):
        ours, theirs = _telling(given), _telling(wanted)
        # A V may be a numeral, as in “Henry V”, or a letter, as in “T.V.”.
        if _alike(ours, theirs) or _alike(with_roman_numerals(ours), with_roman_numerals(theirs)):
            return True
    return False


def _telling(text: str) -> list[Token]:
    """Its tokens, without the articles and the “and” between them."""
    return tokens(re.sub(r"(?<=\S )(?:the|and) (?=\S)", "", _LATER_ARTICLE.sub(r"\1 ", text)))


def _alike(given: list[Token], wanted: list[Token]) -> bool:
    given, wanted = _joined(given), _joined(wanted)
    return bool(given) and len(given) == len(wanted) and all(map(_same, given, wanted))


def _joined(found: list[Token]) -> list[Token]:
    """Neighbouring words are joined, since people differ on spaces and hyphens."""
    joined: list[Token] = []
    for each in found:
        if not joined or not isinstance(each, str):
            joined.append(each)
        elif isinstance(joined[-1], str):
            joined[-1] += each
        else:
            joined.append(UNITS.get(each, each))
    return joined


def _same(given: Token, wanted: Token) -> bool:
    if isinstance(given, Number) and isinstance(wanted, Number):
        # Among words a decimal may be a version, and Python 3.10 is not Python 3.1.
        return given.gives(wanted) and (wanted.value.denominator == 1 or given.digits == wanted.digits)
    return given == wanted

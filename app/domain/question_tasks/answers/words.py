"""Judges an answer against a key word by word. Articles, spaces and hyphens do not count."""

import re

from app.domain.question_tasks.answers.tokens import Number, Token, tokenise, with_roman_numerals
from app.domain.question_tasks.answers.units import UNITS

_OPENING_PREPOSITION = re.compile(r"^(on|in|at|by|from|to|during|about|around|approximately|roughly) (?=\S)")
# In “A major” and “A positive”, the letter is the answer.
_AN_ARTICLE = r"(?:the|an|a(?! (?:major|minor|sharp|flat|plus|minus|positive|negative|and|or|\w\b)))"
_OPENING_ARTICLE = re.compile(rf"^\W*{_AN_ARTICLE} (?=\W*\w)")
# After another word than these, it may be a letter, as in “hepatitis A virus”.
_LATER_ARTICLE = re.compile(rf"(,|\b(?:and|or|of|in|on|upon|at|to|for|with|as|is)) {_AN_ARTICLE} (?=\w)")
_INNER_THE_OR_AND = re.compile(r"(?<=\S )(?:the|and) (?=\S)")


def gives_words(answer: str, key: str, written: str) -> bool:
    """Whether a normalised answer has the words of a normalised key, which was `written` so.

    Either may open with a preposition that the other lacks, unless the key is a title like “On the Road”.
    """
    if _same_words(answer, key) or _same_words(without_preposition(answer), key):
        return True
    return not _is_title(written) and _same_words(answer, without_preposition(key))


def without_preposition(text: str) -> str:
    return _OPENING_PREPOSITION.sub("", text)


def without_article(text: str) -> str:
    return _OPENING_ARTICLE.sub("", text)


def _is_title(written: str) -> bool:
    words = written.split()
    return len(words) > 2 and words[0].istitle() and words[-1].istitle()


def _same_words(answer: str, key: str) -> bool:
    for answer_text, key_text in ((answer, key), (without_article(answer), without_article(key))):
        given, wanted = _content_tokens(answer_text), _content_tokens(key_text)
        if _same_tokens(given, wanted):
            return True
        # A V may be a numeral, as in “Henry V”, or a letter, as in “T.V.”.
        if _same_tokens(with_roman_numerals(given), with_roman_numerals(wanted)):
            return True
    return False


def _content_tokens(text: str) -> list[Token]:
    """The tokens of a text, without the articles and the “and” between them."""
    text = _LATER_ARTICLE.sub(r"\1 ", text)
    return tokenise(_INNER_THE_OR_AND.sub("", text))


def _same_tokens(given: list[Token], wanted: list[Token]) -> bool:
    given, wanted = _with_words_joined(given), _with_words_joined(wanted)
    return bool(given) and len(given) == len(wanted) and all(map(_same_token, given, wanted))


def _with_words_joined(tokens: list[Token]) -> list[Token]:
    """The tokens with neighbouring words joined, since people differ on spaces and hyphens."""
    joined: list[Token] = []
    for token in tokens:
        if not joined or isinstance(token, Number):
            joined.append(token)
        elif isinstance(joined[-1], str):
            joined[-1] += token
        else:
            joined.append(UNITS.get(token, token))
    return joined


def _same_token(given: Token, wanted: Token) -> bool:
    if isinstance(given, Number) and isinstance(wanted, Number):
        # Among words a decimal may be a version, and Python 3.10 is not Python 3.1.
        return given.gives(wanted) and (wanted.value.denominator == 1 or given.digits == wanted.digits)
    return given == wanted

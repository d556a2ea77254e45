"""Judges an answer against a key that is one number, with or without a unit."""

import re
from typing import NamedTuple

from app.domain.question_tasks.answers.tokens import Number, Token
from app.domain.question_tasks.answers.units import CURRENCIES, UNITS, same_unit, units_in

# With one of these, an answer does not say that it is the number. The second lot count only just before it.
_QUALIFIERS = frozenset(("or", "not", "never", "isnt", "squared", "cubed", "factorial", "π", "bc", "decade"))
_LEADING_QUALIFIERS = frozenset(
    (
        *("than", "under", "over", "above", "below", "least", "most", "before", "after", "except"),
        *("twice", "double", "half", "root", "sqrt", "-"),
    )
)
# Words for a multiple that are not worked out, as in “5 lakh”, “5 Millionen” and “5万”.
_MULTIPLE = re.compile(
    r"[十百千万萬亿億兆백천만억]|тыс|млн|миллион|lakh|crore|dozen|hundred|thousand|tausend"
    r"|(?:m|b|tr)ill?i(?:on|ard)|millon|milh[ao][oe]|(?:mil|mille|mio|mrd)$"
)
_FILLERS = frozenset(("of", "a", "an", "the", "each", "all", "total"))
_HARMLESS_SYMBOLS = frozenset("=#~\u2248")


class Quantity(NamedTuple):
    """A number, with its currency and whatever follows it as `words`."""

    number: Number
    words: list[str]

    @property
    def units(self) -> list[str]:
        return units_in(self.words)

    @property
    def nouns(self) -> list[str]:
        return [word.removesuffix("s") for word in self.words if word not in UNITS and word not in _FILLERS]


def wanted_amount(key: list[Token], written: str) -> Quantity | None:
    """The amount that a key is, if it is one. “18 bags” is, but “12 Monkeys” and “First aid” are names."""
    numbers = [token for token in key if isinstance(token, Number)]
    if len(numbers) != 1:
        return None
    amount = _amount_in(key)
    if not amount:
        return None
    if any(token not in UNITS for token in key[: key.index(amount.number)]):
        return None
    if amount.nouns and _is_name_or_time(amount, written):
        return None
    return amount


def gives_amount(answer: list[Token], wanted: Quantity) -> bool:
    """Whether an answer's one number is the wanted one. Words may surround it, but no other unit."""
    given = _amount_in(answer)
    if not given or not given.number.gives(wanted.number):
        return False
    if not wanted.words or not given.words:
        return True
    given_nouns, wanted_nouns = set(given.nouns), set(wanted.nouns)
    if given_nouns - wanted_nouns and wanted_nouns - given_nouns:
        return False  # “10 km south” for “10 km north”
    if given.units:
        return len(given.units) == len(wanted.units) and all(map(same_unit, given.units, wanted.units))
    return bool(wanted.nouns) and wanted.nouns[-1] in given_nouns


def _is_name_or_time(amount: Quantity, written: str) -> bool:
    if amount.number.is_ordinal and not re.search(r"\d", written):
        return True
    if "am" in amount.words or "pm" in amount.words:
        return True
    later_words = written.split()[1:]
    return any(word[0].isupper() and word.lower().strip(".") not in UNITS for word in later_words)


def _amount_in(tokens: list[Token]) -> Quantity | None:
    """The one amount that some tokens state, if they state one."""
    number = _only_number(tokens)
    if not number or number.in_name:
        return None
    position = tokens.index(number)
    before = [token for token in tokens[:position] if isinstance(token, str)]
    after = [token for token in tokens[position + 1 :] if isinstance(token, str)]
    currency = []
    if before and UNITS.get(before[-1]) in CURRENCIES:
        currency.append(before.pop())
    if _is_qualified([word for word in before if word != "of"], after):
        return None
    return Quantity(number, currency + after)


def _only_number(tokens: list[Token]) -> Number | None:
    numbers = [token for token in tokens if isinstance(token, Number)]
    # “The first train takes 30 minutes” gives one amount.
    if cardinals := [number for number in numbers if not number.is_ordinal]:
        numbers = cardinals
    return numbers[0] if len(numbers) == 1 else None


def _is_qualified(before: list[str], after: list[str]) -> bool:
    """Whether the words and symbols around a number make it mean something else."""
    if _QUALIFIERS.intersection(before + after):
        return True
    if before and before[-1] in _LEADING_QUALIFIERS:
        return True
    if after and _MULTIPLE.match(after[0]):
        return True
    symbols = [word for word in before + after if len(word) == 1 and not word.isalpha()]
    return any(symbol not in UNITS and symbol not in _HARMLESS_SYMBOLS for symbol in symbols)

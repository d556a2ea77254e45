"""Judges an answer against a key that is one number, with or without a unit."""

import re
from typing import NamedTuple

from app.domain.question_tasks.answers.tokens import Number, Token
from app.domain.question_tasks.answers.units import UNITS, same_unit, units_in

# With one of these, an answer does not say that it is the number.
_ANYWHERE = "or not never isnt squared cubed factorial π bc decade"
_JUST_BEFORE = "than under over above below least most before after except twice double half root sqrt -"
_CHANGES, _CHANGES_NEXT = frozenset(_ANYWHERE.split()), frozenset(_JUST_BEFORE.split())
# Words for a multiple that are not worked out, as in “5 lakh”, “5 Millionen” and “5万”.
_MULTIPLE = re.compile(
    r"[十百千万萬亿億兆백천만억]|тыс|млн|миллион|lakh|crore|dozen|hundred|thousand|tausend"
    r"|(?:m|b|tr)ill?i(?:on|ard)|millon|milh[ao][oe]|(?:mil|mille|mio|mrd)$"
)
_FILLERS = frozenset(("of", "a", "an", "the", "each", "all", "total"))
_HARMLESS_SYMBOLS = frozenset("=#~\u2248")


class Amount(NamedTuple):
    """`words` are its currency and whatever follows the number."""

    number: Number
    words: list[str]

    @property
    def units(self) -> list[str]:
        return units_in(self.words)

    @property
    def nouns(self) -> list[str]:
        return [word.removesuffix("s") for word in self.words if word not in UNITS and word not in _FILLERS]


def wanted_amount(key: list[Token], written: str) -> Amount | None:
    """“18 bags” is an amount. “12 Monkeys” is a name, which its capital shows."""
    numbers = [each for each in key if isinstance(each, Number)]
    if len(numbers) != 1 or not (amount := _amount(key)):
        return None
    if any(each not in UNITS for each in key[: key.index(amount.number)]):
        return None
    if amount.nouns and amount.number.is_rank and not re.search(r"\d", written):
        return None  # “First aid”
    capitals = [
        word for word in written.split()[1:] if word[0].isupper() and word.lower().strip(".") not in UNITS
    ]
    if amount.nouns and (capitals or {"am", "pm"} & set(amount.words)):
        return None
    return amount


def gives_amount(given: list[Token], wanted: Amount) -> bool:
    """It holds just one number. Words may stand around that, but a unit must be the key's."""
    amount = _amount(given)
    if not amount or not amount.number.gives(wanted.number):
        return False
    if not wanted.words or not amount.words:
        return True
    ours, theirs = set(amount.nouns), set(wanted.nouns)
    if ours - theirs and theirs - ours:
        return False  # “10 km south” for “10 km north”
    if wanted.units and amount.units:
        return len(amount.units) == len(wanted.units) and all(map(same_unit, amount.units, wanted.units))
    return not amount.units and not ours.isdisjoint(wanted.nouns[-1:])


def _amount(found: list[Token]) -> Amount | None:
    numbers = [each for each in found if isinstance(each, Number)]
    # “The first train takes 30 minutes” gives one amount.
    numbers = [each for each in numbers if not each.is_rank] or numbers
    if len(numbers) != 1 or numbers[0].in_name:
        return None
    at = found.index(numbers[0])
    before = [each for each in found[:at] if isinstance(each, str)]
    after = [each for each in found[at + 1 :] if isinstance(each, str)]
    currency = [before.pop()] if before and UNITS.get(before[-1]) in (*"$€£¥₹", "franc") else []
    before = [word for word in before if word != "of"]
    if _CHANGES.intersection(before + after) or _CHANGES_NEXT.intersection(before[-1:]):
        return None
    if after and _MULTIPLE.match(after[0]):
        return None
    symbols = [each for each in before + after if len(each) == 1 and not each.isalpha()]
    if any(each not in UNITS and each not in _HARMLESS_SYMBOLS for each in symbols):
        return None
    return Amount(numbers[0], currency + after)

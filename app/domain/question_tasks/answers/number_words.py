"""Rewrites numbers that are spelled in English as digits."""

import re
from decimal import Decimal

_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
    " seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"
    " fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth"
    " sixtieth seventieth eightieth ninetieth"
)
_VALUES: list[int] = [*range(20), *range(20, 100, 10)]
_CARDINAL_VALUES = dict(zip(_CARDINALS.split(), _VALUES, strict=True))
_ORDINAL_VALUES = dict(zip(_ORDINALS.split(), _VALUES, strict=True)) | {"hundredth": 100}
_DENOMINATORS = {word: value for word, value in _ORDINAL_VALUES.items() if value > 2} | {
    "half": 2,
    "halve": 2,
    "quarter": 4,
}
_MULTIPLES = {"dozen": 12, "hundred": 100}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}

_SCALE = "|".join([*_MULTIPLES, *_SCALES])
_WORD = "|".join([*_CARDINAL_VALUES, _SCALE])
_DIGIT = "|".join(_CARDINALS.split()[:10])
# As in “1.5 million”, “a hundred and six” and “twenty-one”.
_WHOLE_NUMBER = re.compile(
    rf"(?:(?<![\w.,])\d{{1,9}}(?:\.\d{{1,9}}|,\d\d?)? ?(?:{_SCALE})|\b(?:a (?=(?:{_SCALE})\b))?(?:{_WORD}))\b"
    rf"(?:(?:(?:(?<=hundred)|(?<=thousand)|(?<=illion))(?: and |, )|[ -])(?:{_WORD})\b){{0,20}}"
)
# As in “three point one four”.
_DECIMAL = re.compile(rf"({_WHOLE_NUMBER.pattern}|\b\d+) point((?: (?:{_DIGIT}|\d+)\b)+)")
# As in “2 and a half” and “3 quarters”, once the whole numbers are in digits.
_FRACTION = re.compile(rf"\b(?:(\d+) and )?(an?|\d{{1,2}})[ -]({'|'.join(_DENOMINATORS)})s?\b")
# In “1 second”, “per second” and “a second”, the word is no ordinal.
_ORDINAL = re.compile(rf"(?<!\d )(?<!\d-)(?<!per )(?<!/)(?<!\ba )\b({'|'.join(_ORDINAL_VALUES)})\b")
_COMPOUND_ORDINAL = re.compile(
    rf"\b({'|'.join(_CARDINALS.split()[20:])})[ -]({'|'.join(_ORDINALS.split()[1:10])})\b"
)


def in_digits(text: str) -> str:
    """A folded text with its numbers in digits. An ordinal keeps an ending, as in “21th”."""
    text = re.sub(r"(?<=\d) ?bn\b", " billion", text)
    text = re.sub(r"(?<=\d)k\b", " thousand", text)
    text = re.sub(r"\bhalf a (dozen|million|billion)\b", r"0.5 \1", text)
    text = _COMPOUND_ORDINAL.sub(_compound_ordinal, text)
    text = _DECIMAL.sub(_decimal, text)
    text = _WHOLE_NUMBER.sub(_whole_number, text)
    text = re.sub(r"^half$", "1/2", text)
    text = _FRACTION.sub(_fraction, text)
    return _ORDINAL.sub(_ordinal, text)


def _ordinal(match: re.Match[str]) -> str:
    return f"{_ORDINAL_VALUES[match[1]]}th"


def _compound_ordinal(match: re.Match[str]) -> str:
    tens, ones = match.groups()
    return f"{_CARDINAL_VALUES[tens] + _ORDINAL_VALUES[ones]}th"


def _decimal(match: re.Match[str]) -> str:
    whole, decimals = match.groups()
    return f"{_WHOLE_NUMBER.sub(_whole_number, whole)}.{''.join(_one_by_one(decimals.split()))}"


def _fraction(match: re.Match[str]) -> str:
    whole, count, part = match.groups()
    numerator = count if count.isdecimal() else "1"
    fraction = f"{numerator}/{_DENOMINATORS[part]}"
    return f"{whole} {fraction}" if whole else fraction


def _whole_number(match: re.Match[str]) -> str:
    words = [word for word in re.findall(r"[a-z]+|\d[\d.,]*", match[0]) if word not in ("a", "and")]
    if (year := _year(words)) is not None:
        return str(year)
    # `group` is what has been read since the last word like “thousand”.
    total = group = Decimal(0)
    for word in words:
        if word in _MULTIPLES:
            group = (group or Decimal(1)) * _MULTIPLES[word]
        elif word in _SCALES:
            total += (group or 1) * _SCALES[word]
            group = Decimal(0)
        elif word not in _CARDINAL_VALUES:
            group = Decimal(word.replace(",", "."))
        elif _can_follow(group, _CARDINAL_VALUES[word]):
            group += _CARDINAL_VALUES[word]
        else:
            return " ; ".join(_one_by_one(words))
    return f"{(total + group).normalize():f}"


def _can_follow(group: Decimal, value: int) -> bool:
    """Whether the two make one number, as in “twenty two”. “One two” is two numbers."""
    tens_and_ones = group % 100
    if tens_and_ones == 0:
        return True
    return tens_and_ones >= 20 and tens_and_ones % 10 == 0 and value <= 9


def _one_by_one(words: list[str]) -> list[str]:
    return [str(_CARDINAL_VALUES.get(word, word)) for word in words]


def _year(words: list[str]) -> int | None:
    """The year that words like “nineteen eighty-four” spell, if they spell one."""
    values = [_CARDINAL_VALUES.get(word, -1) for word in words]
    if len(values) < 2 or not 12 < values[0] <= 20:
        return None
    century, tens, *ones = values
    if not ones and tens >= 10:
        return 100 * century + tens
    if len(ones) == 1 and tens >= 20 and 0 < ones[0] < 10:
        return 100 * century + tens + ones[0]
    return None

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
_SMALL = dict(zip(_CARDINALS.split(), _VALUES, strict=True))
_RANKS = dict(zip(_ORDINALS.split(), _VALUES, strict=True)) | {"hundredth": 100}
_PARTS = {word: value for word, value in _RANKS.items() if value > 2} | {"half": 2, "halve": 2, "quarter": 4}
_MULTIPLES = {"dozen": 12, "hundred": 100}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}

_SCALE = "|".join([*_MULTIPLES, *_SCALES])
_WORD = "|".join([*_SMALL, _SCALE])
_DIGIT = "|".join(_CARDINALS.split()[:10])
_SPELLED = re.compile(
    rf"(?:(?<![\w.,])\d{{1,9}}(?:\.\d{{1,9}}|,\d\d?)? ?(?:{_SCALE})|\b(?:a (?=(?:{_SCALE})\b))?(?:{_WORD}))\b"
    rf"(?:(?:(?:(?<=hundred)|(?<=thousand)|(?<=illion))(?: and |, )|[ -])(?:{_WORD})\b){{0,20}}"
)
_DECIMALS = re.compile(rf"({_SPELLED.pattern}|\b\d+) point((?: (?:{_DIGIT}|\d+)\b)+)")
_FRACTION = re.compile(rf"\b(?:(\d+) and )?(an?|\d{{1,2}})[ -]({'|'.join(_PARTS)})s?\b")
_RANK = re.compile(rf"(?<!\d )(?<!\d-)(?<!per )(?<!/)(?<!\ba )\b({'|'.join(_RANKS)})\b")
_COMPOUND_RANK = re.compile(
    rf"\b({'|'.join(_CARDINALS.split()[20:])})[ -]({'|'.join(_ORDINALS.split()[1:10])})\b"
)


def in_digits(text: str) -> str:
    """Of folded text. An ordinal keeps an ending, as in “21th”."""
    text = re.sub(r"(?<=\d)k\b", " thousand", re.sub(r"(?<=\d) ?bn\b", " billion", text))
    text = re.sub(r"\bhalf a (dozen|million|billion)\b", r"0.5 \1", text)
    text = _COMPOUND_RANK.sub(lambda rank: f"{_SMALL[rank[1]] + _RANKS[rank[2]]}th", text)
    text = _SPELLED.sub(_whole, _DECIMALS.sub(_decimals, text))
    text = _FRACTION.sub(_fraction, re.sub(r"^half$", "1/2", text))
    return _RANK.sub(lambda rank: f"{_RANKS[rank[1]]}th", text)


def _decimals(number: re.Match[str]) -> str:
    digits = "".join(str(_SMALL.get(word, word)) for word in number[2].split())
    return f"{_SPELLED.sub(_whole, number[1])}.{digits}"


def _whole(spelled: re.Match[str]) -> str:
    words = [word for word in re.findall(r"[a-z]+|\d[\d.,]*", spelled[0]) if word not in ("a", "and")]
    if (year := _year(words)) is not None:
        return str(year)
    total = group = Decimal(0)
    for word in words:
        if word in _MULTIPLES:
            group = (group or Decimal(1)) * _MULTIPLES[word]
        elif word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], Decimal(0)
        elif word not in _SMALL:
            group = Decimal(word.replace(",", "."))
        elif group % 10 or (group % 100 and (group % 100 < 20 or _SMALL[word] > 9)):
            return " ; ".join(str(_SMALL.get(word, word)) for word in words)  # “One two” is two numbers.
        else:
            group += _SMALL[word]
    return f"{(total + group).normalize():f}"


def _year(words: list[str]) -> int | None:
    """As in “nineteen eighty-four”."""
    values = [_SMALL.get(word, -1) for word in words]
    if len(values) < 2 or not 12 < values[0] <= 20:
        return None
    century, tens, *ones = values
    if not ones and tens >= 10:
        return 100 * century + tens
    if len(ones) == 1 and tens >= 20 and 0 < ones[0] < 10:
        return 100 * century + tens + ones[0]
    return None


def _fraction(fraction: re.Match[str]) -> str:
    whole, above, part = fraction.groups()
    return f"{whole or ''} {above if above.isdecimal() else 1}/{_PARTS[part]}".lstrip()

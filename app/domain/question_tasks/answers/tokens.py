"""Cuts an answer into words, numbers and symbols. Punctuation goes, unless it is part of a number."""

from dataclasses import dataclass
from fractions import Fraction

import regex

from app.domain.question_tasks.answers.letters import folded
from app.domain.question_tasks.answers.number_words import in_digits
from app.domain.question_tasks.answers.units import UNITS

_LONGEST_NUMBER = 40
# A number with its sign, currency, fraction and ending, or else the `text` of a word or a symbol.
_TOKEN = regex.compile(
    r"""
    (?P<sign>(?<![\w)])[-+]|(?<=^|[=:(]\ ?)[-+]\ )?(?P<currency>\p{Sc}\ ?)?(?P<late_sign>(?<=\p{Sc})-)?
    (?:(?P<whole>\d{1,9})\ (?=\d{1,3}/\d))?
    (?P<digits>[1-9]\d{0,2}(?:[ ']\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)
    (?:e(?P<power>[-+]?\d{1,2})\b|\ ?/\ ?(?P<denominator>\d+)(?![.,]?\d)|(?P<ordinal>st|nd|rd|th)\b)?
    | (?P<text>
        [\p{L}\p{M}\p{Nl}\p{No}]+ | [\p{S}\#%*@\u2030]
        | (?<=[\p{L}\d]\ ?)-(?![ -]*[\p{L}\d])                  # O-
        | (?<=\d\ ?)/                                           # 1/x
        | (?<=(?<![\p{L}.])[a-z]\ ?)[-/](?=\ ?[a-z](?![\p{L}.]|\ \p{L}{2}))  # x - y, but not J-P Sartre
        | (?<=^|=\ ?)-(?=\p{L})                                 # -x
    )
    """,
    regex.VERBOSE,
)
_WITH_DECIMAL_POINT = regex.compile(r"(?:[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|(?:[, ']\d{3})+)|\d*)(?:\.\d+)?")
_WITH_DECIMAL_COMMA = regex.compile(r"(?:[1-9]\d{0,2}(?:[. ']\d{3})+|\d+)(?:,\d+)?")
# Folding would make 10² into 102, and 1½ into 11/2.
_BEFORE_FOLDING = [
    (regex.compile(r"(?<=[0-9)])(?=[\u2070\u00b9\u00b2\u00b3\u2074-\u207b])"), "^"),
    (regex.compile(r"(?<=[0-9])(?=[\u00bc-\u00be\u2150-\u215e])"), " "),
    (regex.compile(r"(?<=[0-9] ?)[\u00ba\u02da]"), "°"),
]
_AFTER_FOLDING = [
    (regex.compile(pattern), replacement)
    for pattern, replacement in (
        # Markdown's emphasis, and apostrophes.
        (r"^(\*+)([^*]+)\1\.?$", r"\2"),
        (r"(?<=\p{L})'|'(?=\p{L})", ""),
        # Powers: 2**3, 5 * 10^3 and m^2.
        (r"(?<=[\w)])\*\*(?=\d)", "^"),
        (r"(?<=\d) ?[*\u00d7] ?(?=10\^)", "x"),
        (r"(?<=\p{L})\^(?=\d)", ""),
        # Short forms: “$5m”, “&” and “,5”.
        (r"(?<=\p{Sc}\d[\d.,]*) ?m\b", " million"),
        (r"&", " and "),
        (r"^(-?),(?=\d)", r"\g<1>0,"),
        # “18 in total” is 18.
        (r"(?<=\d) (?:in total|in all|total|altogether)\W*$", ""),
        # Times of day, and eras.
        (r"\b([ap])\.m\b\.?", r"\1m"),
        (r"\bb\.?c\.?e?\b\.?(?<=\d.*)", "bc"),
        (r"(?<=\d ?)(?:a\.?d|c\.?e)\b\.?|\ba\.?d\.? (?=\d)", ""),
        # Units.
        (r"\bper cent\b", "percent"),
        (r"(?<=\d ?)([ckm]?m|ft)2\b", r" square \1"),
        (r"(?<=\d ?)([ckm]?m|ft)3\b", r" cubic \1"),
        (r"(?<=\p{L}) ?/ ?(?=(?:h|s|sec|l)\b)", " per "),
        (r"(?<=[\p{L}\d]) ?/ ?(?=(?:hr|hour|min|minute|day|week|month|year|person|kg)\b)", " per "),
        (r"\bmph\b", "miles per hour"),
        (r"\bk[mp]h\b", "km per hour"),
    )
]
_AFTER_NUMBER_WORDS = [
    (regex.compile(pattern), replacement)
    for pattern, replacement in (
        # Negative numbers.
        (r"(?<!\d )\b(?:minus|negative|moins|menos?|минус) (?=\p{Sc}?\.?\d)", "-"),
        (r"(?<!\d ?)(?:负|負|零下|マイナス|마이너스) ?(?=\d)", " -"),
        (r"(?<![\d.,-])(\d[\d.,]*+.{0,20}?) below (?:0|freezing)\b", r"-\1"),
        # A range is two numbers.
        (r"(?<=\d)(?: ?- ?| to )(?=\d)", " ; "),
        # “1990s” is not the year 1990.
        (r"(?<=\d{3}0)s\b", " decade"),
    )
]
_SYNONYMS = {"plus": "+", "positive": "+", "minus": "-", "negative": "-", "sharp": "#", "flat": "\u266d"}
_SYNONYMS |= {"pi": "π", "saint": "st", "mount": "mt", "doctor": "dr"}
_ROMAN = {
    f"{'x' * tens}{ones}": 10 * tens + value
    for tens in range(4)
    for value, ones in enumerate(["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"])
}


@dataclass(frozen=True)
class Number:
    """A number in an answer or a key."""

    value: Fraction
    digits: str
    # Its value where the comma is the decimal mark, if that is a second way to read it.
    other_value: Fraction | None = None
    is_ordinal: bool = False
    # As in B7 or 3D, which are no amounts.
    in_name: bool = False

    def gives(self, wanted: "Number") -> bool:
        """Whether it counts as the wanted number. 1.716 gives 1716, but 1,500 does not give 1.5."""
        if self.value == wanted.value:
            return True
        return self.other_value == wanted.value and self.digits == wanted.digits


Token = str | Number


def normalised(text: str) -> str:
    """The text folded, with its numbers in digits, and with one spelling for what has several."""
    text = _rewritten(text, _BEFORE_FOLDING)
    text = " ".join(folded(text).split())
    text = _rewritten(text, _AFTER_FOLDING)
    text = in_digits(" ".join(text.split()))
    return _rewritten(text, _AFTER_NUMBER_WORDS)


def tokenise(text: str) -> list[Token]:
    """The words, numbers and symbols of a normalised text."""
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        if match["text"]:
            tokens.append(_SYNONYMS.get(match["text"], match["text"]))
            continue
        if match["currency"]:
            tokens.append(match["currency"].strip())
        tokens += _numbers(match)
    return tokens


def with_roman_numerals(tokens: list[Token]) -> list[Token]:
    """The tokens with numbers for the numerals that follow a name, as in “Henry VIII”."""
    return tokens[:1] + [_as_numeral(token) for token in tokens[1:]]


def _rewritten(text: str, rules: list[tuple[regex.Pattern[str], str]]) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text


def _as_numeral(token: Token) -> Token:
    # A lone X is a letter.
    if isinstance(token, str) and token in _ROMAN and token != "x":
        return Number(Fraction(_ROMAN[token]), "")
    return token


def _numbers(match: regex.Match[str]) -> list[Token]:
    """The tokens for a match of digits. It is mostly one number."""
    if len(match[0]) > _LONGEST_NUMBER:
        return [match[0]]
    denominator = int(match["denominator"] or 1)
    if denominator == 0:
        return [match[0]]
    written = match["digits"]
    readings = _readings(written)
    if not readings:
        # A list or a version, like 1,2,3.
        return [Number(Fraction(part), part) for part in regex.findall(r"\d+", written)]
    scale = Fraction(10) ** int(match["power"] or 0) / denominator
    values = [int(match["whole"] or 0) + reading * scale for reading in readings]
    if match["late_sign"] or "-" in (match["sign"] or ""):
        values = [-value for value in values]
    number = Number(
        value=values[0],
        digits=regex.sub(r"\D", "", written),
        other_value=values[1] if len(values) > 1 else None,
        is_ordinal=bool(match["ordinal"]),
        in_name=_is_in_name(match),
    )
    return [number]


def _readings(written: str) -> list[Fraction]:
    """The values that some digits and marks can have: with a decimal point, then with a decimal comma."""
    values = []
    if _WITH_DECIMAL_POINT.fullmatch(written):
        values.append(Fraction(regex.sub("[, ']", "", written)))
    if _WITH_DECIMAL_COMMA.fullmatch(written):
        values.append(Fraction(regex.sub("[. ']", "", written).replace(",", ".")))
    return values


def _is_in_name(match: regex.Match[str]) -> bool:
    """Whether one or two letters touch the number, and are no unit."""
    text, start, end = match.string, match.start(), match.end()
    before = regex.search(r"\b[a-z]{1,2}$", text[max(start - 3, 0) : start])
    after = regex.match(r"[a-z]{1,2}\b", text[end : end + 3])
    if after and after[0] not in UNITS:
        return True
    return bool(before) and not match["currency"]

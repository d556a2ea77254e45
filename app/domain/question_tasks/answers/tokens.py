"""Cuts an answer into words, numbers and symbols. Punctuation goes, unless it is part of a number."""

from dataclasses import dataclass
from fractions import Fraction

import regex

from app.domain.question_tasks.answers.letters import folded
from app.domain.question_tasks.answers.number_words import in_digits
from app.domain.question_tasks.answers.units import UNITS

_LONGEST_NUMBER = 40
_TOKEN = regex.compile(
    r"""
    (?P<sign>(?<![\w)])[-+]|(?<=^|[=:(]\ ?)[-+]\ )?(?P<currency>\p{Sc}\ ?)?(?P<late_sign>(?<=\p{Sc})-)?
    (?:(?P<whole>\d{1,9})\ (?=\d{1,3}/\d))?
    (?P<digits>[1-9]\d{0,2}(?:[ ']\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)
    (?:e(?P<power>[-+]?\d{1,2})\b|\ ?/\ ?(?P<below>\d+)(?![.,]?\d)|(?P<rank>st|nd|rd|th)\b)?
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
_WITH_POINT = regex.compile(r"(?:[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|(?:[, ']\d{3})+)|\d*)(?:\.\d+)?")
_WITH_COMMA = regex.compile(r"(?:[1-9]\d{0,2}(?:[. ']\d{3})+|\d+)(?:,\d+)?")
# Before folding, which would make 10² into 102, and 1½ into 11/2.
_RAISED = [
    (regex.compile(r"(?<=[0-9)])(?=[\u2070\u00b9\u00b2\u00b3\u2074-\u207b])"), "^"),
    (regex.compile(r"(?<=[0-9])(?=[\u00bc-\u00be\u2150-\u215e])"), " "),
    (regex.compile(r"(?<=[0-9] ?)[\u00ba\u02da]"), "°"),
]
_REWRITTEN = [
    (regex.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^(\*+)([^*]+)\1\.?$", r"\2"),
        (r"(?<=\p{L})'|'(?=\p{L})", ""),
        (r"(?<=[\w)])\*\*(?=\d)", "^"),
        (r"(?<=\d) ?[*\u00d7] ?(?=10\^)", "x"),
        (r"(?<=\p{L})\^(?=\d)", ""),
        (r"(?<=\p{Sc}\d[\d.,]*) ?m\b", " million"),
        (r"&", " and "),
        (r"^(-?),(?=\d)", r"\g<1>0,"),
        (r"(?<=\d) (?:in total|in all|total|altogether)\W*$", ""),
        (r"\b([ap])\.m\b\.?", r"\1m"),
        (r"\bb\.?c\.?e?\b\.?(?<=\d.*)", "bc"),
        (r"(?<=\d ?)(?:a\.?d|c\.?e)\b\.?|\ba\.?d\.? (?=\d)", ""),
        (r"\bper cent\b", "percent"),
        (r"(?<=\d ?)([ckm]?m|ft)2\b", r" square \1"),
        (r"(?<=\d ?)([ckm]?m|ft)3\b", r" cubic \1"),
        (r"(?<=\p{L}) ?/ ?(?=(?:h|s|sec|l)\b)", " per "),
        (r"(?<=[\p{L}\d]) ?/ ?(?=(?:hr|hour|min|minute|day|week|month|year|person|kg)\b)", " per "),
        (r"\bmph\b", "miles per hour"),
        (r"\bk[mp]h\b", "km per hour"),
    )
]
_AFTER_SPELLING = [
    (regex.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<!\d )\b(?:minus|negative|moins|menos?|минус) (?=\p{Sc}?\.?\d)", "-"),
        (r"(?<!\d ?)(?:负|負|零下|マイナス|마이너스) ?(?=\d)", " -"),
        (r"(?<![\d.,-])(\d[\d.,]*+.{0,20}?) below (?:0|freezing)\b", r"-\1"),
        (r"(?<=\d)(?: ?- ?| to )(?=\d)", " ; "),
        (r"(?<=\d{3}0)s\b", " decade"),
    )
]
_SAID = {"plus": "+", "positive": "+", "minus": "-", "negative": "-", "sharp": "#", "flat": "\u266d"}
_SAID |= {"pi": "π", "saint": "st", "mount": "mt", "doctor": "dr"}
_ROMAN = {
    f"{'x' * tens}{ones}": 10 * tens + value
    for tens in range(4)
    for value, ones in enumerate(["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"])
}


@dataclass(frozen=True)
class Number:
    """`other` is its value where the comma is the decimal mark, if that is a second way to read it."""

    value: Fraction
    digits: str
    other: Fraction | None = None
    is_rank: bool = False
    # As in B7 or 3D, which are no amounts.
    in_name: bool = False

    def gives(self, wanted: "Number") -> bool:
        """So 1.716 gives 1716, whose digits it has, but 1,500 does not give 1.5."""
        return self.value == wanted.value or (self.other == wanted.value and self.digits == wanted.digits)


Token = str | Number


def plain(text: str) -> str:
    """Folded, with numbers in digits, and one spelling for what has several."""
    for pattern, replacement in _RAISED:
        text = pattern.sub(replacement, text)
    text = " ".join(folded(text).split())
    for pattern, replacement in _REWRITTEN:
        text = pattern.sub(replacement, text)
    text = in_digits(" ".join(text.split()))
    for pattern, replacement in _AFTER_SPELLING:
        text = pattern.sub(replacement, text)
    return text


def tokens(text: str) -> list[Token]:
    """Of a text that is `plain`."""
    found: list[Token] = []
    for match in _TOKEN.finditer(text):
        if match["text"]:
            found.append(_SAID.get(match["text"], match["text"]))
        else:
            found += [match["currency"].strip()] if match["currency"] else []
            found += _numbers(match)
    return found


def with_roman_numerals(found: list[Token]) -> list[Token]:
    """Those that follow a name, as in “Henry VIII”. A lone X is a letter."""
    return found[:1] + [
        Number(Fraction(_ROMAN[each]), "")
        if isinstance(each, str) and each in _ROMAN and each != "x"
        else each
        for each in found[1:]
    ]


def _numbers(match: regex.Match[str]) -> list[Token]:
    written = match["digits"]
    if len(match[0]) > _LONGEST_NUMBER or not int(match["below"] or 1):
        return [match[0]]
    values = []
    if _WITH_POINT.fullmatch(written):
        values.append(Fraction(regex.sub("[, ']", "", written)))
    if _WITH_COMMA.fullmatch(written):
        values.append(Fraction(regex.sub("[. ']", "", written).replace(",", ".")))
    if not values:
        # A list or a version, like 1,2,3.
        return [Number(Fraction(part), part) for part in regex.findall(r"\d+", written)]
    sign = -1 if "-" in f"{match['sign']}{match['late_sign']}" else 1
    scale = Fraction(10) ** int(match["power"] or 0) / int(match["below"] or 1)
    first, *second = (sign * (int(match["whole"] or 0) + value * scale) for value in values)
    digits = regex.sub(r"\D", "", written)
    return [Number(first, digits, second[0] if second else None, bool(match["rank"]), _is_in_name(match))]


def _is_in_name(match: regex.Match[str]) -> bool:
    before = regex.findall(r"\b[a-z]{1,2}$", match.string[max(match.start() - 3, 0) : match.start()])
    after = regex.findall(r"^[a-z]{1,2}\b", match.string[match.end() : match.end() + 3])
    return any(letters not in UNITS for letters in after) or (bool(before) and not match["currency"])

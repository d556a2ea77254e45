"""Finds a script's patterns in what a person wrote, and tells when the finds cannot be trusted.

A value is taken whole, with the words that belong to it. Its service then reads all of it or refuses it.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

import regex

from app.assistant.scripted.keywords import is_negated

PATTERN_SECONDS = 0.25

_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_MONTH = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|[ey]|ust|t|t?ember|o?ber)?\b"
)
_NTH = r"\d\d?(?:st|nd|rd|th)"
_DAY_FIRST = rf"(?:the )?(?:(?:{_NTH}|\d\d?) (?:of )?{_MONTH}(?: 20\d\d)?|{_NTH}\b)"
_MONTH_FIRST = rf"{_MONTH} (?:{_NTH}|\d\d?)\b(?![:.]\d| ?[ap]m)"
_RELATIVE_DAY = (
    rf"(?:next|last) {_WEEKDAY}|{_WEEKDAY} next week|(?:day|week) (?:before|after) (?:tomorrow|{_WEEKDAY})"
)
# “Friday, October 3”, “the 3rd”, “the day after tomorrow”
_DATE = rf"\b(?:(?:{_WEEKDAY},? )?(?:{_DAY_FIRST}|{_MONTH_FIRST})|{_RELATIVE_DAY})"

_DAY = rf"(?:{_WEEKDAY}s?|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun|week(?:day|end)s?|every ?day|daily)\b"
_AND = r"(?:,? and |,? ?[,&/-] ?| to | through | until | )"
_EXCEPT = r"(?:except|apart from|other than|excluding|without|minus)"
_MORE_DAYS = rf"(?:\.?{_AND}{_DAY})"
# Days are left out in “weekdays but Thursday”, but not in “not Monday but Thursday”.
_BUT = rf"(?<!not )(?<!not on )(?:{_DAY}|days?|week|all){_MORE_DAYS}*,? (?:but|{_EXCEPT})"
_LEFT_OUT = rf"(?:{_BUT}|{_EXCEPT}|(?:weekdays|every day),? not)(?: not| for| on| the)* {_DAY}"
# “Mon, Wed and Friday”, “every day except Saturday and Sunday”
_DAYS = rf"\b(?:{_LEFT_OUT}{_MORE_DAYS}*|{_DAY}{_MORE_DAYS}+)"

_NUMBER = r"(?:\b\d{1,3}(?: \d{3})+\b|\d+)(?:[,.:']\d+)*"
_AM_PM = r" ?[ap]\.?m\b| (?:in the |at |this )?(?:morning|afternoon|evening|night|tonight)\b"
_MINUTES = r"(?:quarter|half|five|ten|twenty(?:[ -]five)?|\w+(?= minutes| past)|(?<!from )\d\d?)(?: minutes)?"
_PAST_OR_TO = rf"\b{_MINUTES} (?:past|to|after|before) (?=\d\d?(?::|{_AM_PM}))"
_EVENING_AT = r"\b(?:afternoon|evening|night|tonight),? at "
_AFTER_HOURS = r" hours? (?:and a half|(?:and )?\d+ min\w*)"

_CURRENCY = r"(?:usd|eur|gbp|jpy|(?:us )?dollars?|euros?|pounds?|yen|[$€£¥])"
_FOREIGN = r"(?:chf|cad|aud|cny|inr|sek|nok|dkk|(?:swiss )?francs?|yuan|rupees?|pesos?|kron[aeo]r?|baht)\b"
_FOREIGN_CODE = rf"(?!{_CURRENCY})(?-i:[A-Z]{{3}})\b"
_WHOSE_DOLLARS = rf"(?:(?!(?:{_CURRENCY}|with|using|for|into|to) )[a-z]+ ){{1,2}}(?:dollar|pound)s?\b"
_SIGN = r"(?<!\S)[+-]|\b(?!us)[a-z]{1,2}\$"
_SCALE = r"(?:k|hundred|thousand|million)\b"
# “12 000”, “12k”, “900 CHF”, “A$900”, “twenty past 8 in the evening”, “2 hours 30 minutes”
_FIGURE = (
    rf"(?:{_PAST_OR_TO}|{_EVENING_AT}|{_SIGN})?{_NUMBER}"
    rf"(?:{_AM_PM}|{_AFTER_HOURS}| ?(?:{_SCALE}|{_FOREIGN})| {_FOREIGN_CODE}| {_WHOSE_DOLLARS})?"
)
_WHOLE = re.compile(rf"(?P<date>{_DATE})|{_DAYS}|{_FIGURE}|\b(?:{_SCALE}|{_FOREIGN})", re.IGNORECASE)

_QUANTITY = re.compile(r"\d[\d,. ]*(?:(?:min|hour).*)?", re.IGNORECASE)
_UNIT = rf"(?: ?{_CURRENCY}| (?!is\b|are\b)\w+)?"
# The “too” of “too expensive”, and not that of “sell it too, please”.
_TOO = r"(?:far |much |way )?too (?!(?:please|and|but|as|then|thanks)\b)\w+"
_COMPLAINT = re.compile(rf"{_UNIT}(?: is| are| was)? {_TOO}", re.IGNORECASE)
# These make a quantity a difference or a price: “by 500 EUR”, “500 EUR more”, “euros for $500”.
_SHIFT_BEFORE = re.compile(
    r"\b(?:by|add|plus|minus|subtract|deduct|take (?:off|away)|extra|another|additional|further"
    r"|(?:lower|raise|reduce|increase) it"
    rf"|half(?: of)?|twice|double|spend|{_CURRENCY} (?:for|with|worth))(?: the)? (?:{_CURRENCY} ?)?$",
    re.IGNORECASE,
)
_SHIFT_AFTER = re.compile(
    rf"{_UNIT} (?:more|less|fewer|higher|lower|earlier|later|longer|shorter|extra|off|on top|worth"
    rf"|{_TOO}|of {_CURRENCY})(?!\w)",
    re.IGNORECASE,
)


class FoundValue(NamedTuple):
    name: str
    value: str
    span: tuple[int, int]
    ruled_out: bool


def find_values(patterns: Iterable[str], text: str) -> list[FoundValue]:
    """What the patterns' groups hold, the earliest first. Part of a number, day or time gives all of it."""
    wholes = [each.span() for each in _WHOLE.finditer(text)]
    matches = sorted((match for each in patterns for match in _matches(each, text)), key=regex.Match.start)
    found = []
    for match in matches:
        for name in (name for name, value in match.groupdict().items() if value):
            start, end = match.span(name)
            for first, last in wholes:
                if first < match.start() and start < last:
                    start = first
                if last > match.end() and end > first:
                    end = last
            ruled_out = _is_ruled_out(text, min(start, match.start()), max(end, match.end()))
            found.append(FoundValue(name, text[start:end], (start, end), ruled_out))
    return found


def _matches(pattern: str, text: str) -> list[regex.Match[str]]:
    """A researcher's pattern that backtracks without end must not hold up the server."""
    try:
        return list(regex.finditer(pattern, text, regex.IGNORECASE, timeout=PATTERN_SECONDS))
    except TimeoutError:
        return []


def _is_ruled_out(text: str, start: int, end: int) -> bool:
    """As in “not route 1” and “route 1 is too expensive”."""
    return is_negated(text, start) or bool(_COMPLAINT.match(text, end))


def says_more(text: str, found: list[FoundValue], familiar: str) -> bool:
    """Whether a text says something about a value that the finds leave out."""
    if any(_is_shifted(text, each) for each in found):
        return True
    known = {_bare(each[0]) for each in _WHOLE.finditer(familiar)}
    for each in _WHOLE.finditer(text):
        was_found = any(find.span[0] < each.end() and each.start() < find.span[1] for find in found)
        is_small = each["date"] or re.fullmatch(r"\d\d?(\.\d){0,2}", each[0])
        if not (was_found or is_small or _bare(each[0]) in known or _is_ruled_out(text, *each.span())):
            return True
        is_half_a_time = re.fullmatch(r"([1-9]|1[01]):\d\d", each[0]) and "morning" not in text.lower()
        if is_half_a_time and re.search(r"\b(afternoon|evening|night|tonight|p\.?m)\b", text, re.IGNORECASE):
            return True
    return False


def _is_shifted(text: str, find: FoundValue) -> bool:
    if not _QUANTITY.fullmatch(find.value):
        return False
    start, end = find.span
    return bool(_SHIFT_BEFORE.search(text, max(start - 60, 0), start) or _SHIFT_AFTER.match(text, end))


def _bare(text: str) -> str:
    return re.sub(r"\W", "", text).casefold()

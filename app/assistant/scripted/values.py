"""Finds a script's patterns in what a person wrote, and tells when the values found cannot be trusted.

A value is taken whole, with the words that belong to it. Its service then reads all of it or refuses it.
"""

import re
from typing import NamedTuple

import regex

from app.assistant.scripted.keywords import LOOK_BACK, is_negated
from app.assistant.scripted.matching import Matcher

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
# The German “M2 ist falsch”, “Lösche M2 nicht” and “M2 bitte nicht weiterleiten”.
_DENIED_AFTER = re.compile(
    r" (?:ist|war) (?:d(?:er|ie|as) )?falsche?\b"
    r"|(?: bitte| doch| lieber)* nicht(?: \w+en| weiter| ab)? ?(?:[,.;!]|$)",
    re.IGNORECASE,
)
# These make a quantity a difference or a price: “by 500 EUR”, “500 EUR more”, “euros for $500”.
_SHIFT_BEFORE = re.compile(
    r"\b(?:by|add|plus|minus|subtract|deduct|take (?:off|away)|extra|another|additional|further"
    r"|(?:lower|raise|reduce|increase) it"
    rf"|half(?: of)?|twice|double|spend|{_CURRENCY} (?:for|with|worth))(?: the)? (?:{_CURRENCY} ?)?$"
    r"|\b(?:weitere|zusätzliche?|otr[oa]s) $|(?:增加|减少|再加|多买|少买|提前|推迟) ?$",
    re.IGNORECASE,
)
_SHIFT_AFTER = re.compile(
    rf"{_UNIT} (?:more|less|fewer|higher|lower|earlier|later|longer|shorter|extra|off|on top|worth"
    r"|mehr|weniger|früher|später|länger|kürzer|más|menos|antes|después"
    rf"|{_TOO}|of {_CURRENCY})(?!\w)",
    re.IGNORECASE,
)
_LATER_IN_THE_DAY = re.compile(
    r"\b(?:afternoon|evening|night|tonight|p\.?m|nachts?|la tarde|noche)\b|(?:abend|nachmittag)s?\b|下午|晚",
    re.IGNORECASE,
)


class FoundValue(NamedTuple):
    """A value for the parameter `name`. It is `ruled_out` if the text speaks against it."""

    name: str
    value: str
    span: tuple[int, int]
    ruled_out: bool


def find_values(patterns: Matcher, text: str) -> list[FoundValue]:
    """What the patterns' groups hold, the earliest first. Part of a number, day or time gives all of it."""
    matches = sorted(patterns.matches(text), key=regex.Match.start)
    wholes = [whole.span() for whole in _WHOLE.finditer(text)] if matches else []
    found = []
    for match in matches:
        for name, value in match.groupdict().items():
            if value:
                start, end = _widened(match, name, wholes)
                ruled_out = _is_ruled_out(text, min(start, match.start()), max(end, match.end()))
                found.append(FoundValue(name, text[start:end], (start, end), ruled_out))
    return found


def _widened(match: regex.Match[str], group: str, wholes: list[tuple[int, int]]) -> tuple[int, int]:
    """A group's span, widened over any whole value that the match cuts through."""
    start, end = match.span(group)
    for whole_start, whole_end in wholes:
        if whole_start < match.start() and start < whole_end:
            start = whole_start
        if whole_end > match.end() and end > whole_start:
            end = whole_end
    return start, end


def _is_ruled_out(text: str, start: int, end: int) -> bool:
    """Whether the text speaks against a value, as in “not route 1” and “route 1 is too expensive”."""
    return is_negated(text, start) or bool(_COMPLAINT.match(text, end) or _DENIED_AFTER.match(text, end))


def says_more(text: str, found: list[FoundValue], familiar: str) -> bool:
    """Whether a text says something about a value that those found leave out.

    It may quote any value in `familiar` without that counting.
    """
    if any(_is_shifted(text, value) for value in found):
        return True
    known = {_bare(whole[0]) for whole in _WHOLE.finditer(familiar)}
    for whole in _WHOLE.finditer(text):
        was_found = any(value.span[0] < whole.end() and whole.start() < value.span[1] for value in found)
        is_aside = _is_minor(whole) or _bare(whole[0]) in known or _is_ruled_out(text, *whole.span())
        if not (was_found or is_aside) or _is_half_a_time(whole[0], text):
            return True
    return False


def _is_minor(whole: re.Match[str]) -> bool:
    """Whether it is a date or a small number, such as a step's, which people mention in passing."""
    return bool(whole["date"] or re.fullmatch(r"\d\d?(\.\d){0,2}", whole[0]))


def _is_half_a_time(value: str, text: str) -> bool:
    """Whether a time reads as a morning's while other words put it later, as in “9:15 on Friday evening”."""
    if not re.fullmatch(r"([1-9]|1[01]):\d\d", value) or "morning" in text.lower():
        return False
    return bool(_LATER_IN_THE_DAY.search(text))


def _is_shifted(text: str, found: FoundValue) -> bool:
    """Whether the words around a quantity make it a difference or a price."""
    if not _QUANTITY.fullmatch(found.value):
        return False
    start, end = found.span
    return bool(_SHIFT_BEFORE.search(text, max(start - LOOK_BACK, 0), start) or _SHIFT_AFTER.match(text, end))


def _bare(text: str) -> str:
    return re.sub(r"\W", "", text).casefold()

"""Reads an answer that is nothing but a date, or a time of day."""

import re
from typing import NamedTuple

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    spelling: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for spelling in (name, name[:3])
} | {"sept": 9}
_FILLER = re.compile(r"\b(?:it is|it was|its|on|in|at|the|of|[a-z]+day)\b|(?<=\d)(?:st|nd|rd|th)\b")
_WEEKDAY = re.compile(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b")
_CLOCK = re.compile(r"(\d\d?)(?:[:.h](\d\d))? ?(am|pm|oclock)?")
_NAMED_TIMES = {"noon": "12:00", "midday": "12:00", "midnight": "0:00"}


class PartialDate(NamedTuple):
    """A date, which may lack its year or its day."""

    year: int | None
    month: int
    day: int | None


def read_day(text: str) -> PartialDate | None:
    """The date that a normalised text is. 9/5/1921 is none, since it may be in May or in September."""
    parts = re.findall(r"[^\W\d]+|\d+", _FILLER.sub(" ", text))
    months = [_MONTHS[part] for part in parts if part in _MONTHS]
    years = [int(part) for part in parts if re.fullmatch(r"\d{3,4}", part)]
    days = [int(part) for part in parts if re.fullmatch(r"\d\d?", part)]
    if len(months) + len(years) + len(days) < len(parts):
        return None
    match years, months, days:
        case [] | [_], [month], [day]:
            return PartialDate(years[0] if years else None, month, day)
        case [year], [month], []:
            return PartialDate(year, month, None)
        case [year], [], [first, second] if year >= 1000 and not re.search(r"\d[,:]", text):
            return _in_figures(
                year, first, second, year_leads=len(parts[0]) == 4, dotted=text.count(".") >= 2
            )
    return None


def weekdays_differ(one: str, other: str) -> bool:
    """Whether both texts name a weekday, and not the same one."""
    first, second = _WEEKDAY.search(one), _WEEKDAY.search(other)
    return bool(first and second and first[0] != second[0])


def _in_figures(year: int, first: int, second: int, year_leads: bool, dotted: bool) -> PartialDate | None:
    """A date whose month is a number, if it is clear which of the two numbers that is."""
    if year_leads or first == second or second > 12:
        month, day = first, second
    elif first > 12 or dotted:
        month, day = second, first
    else:
        return None
    return PartialDate(year, month, day) if 1 <= month <= 12 and 1 <= day <= 31 else None


def is_clock(text: str) -> bool:
    """Whether a key is a time of day, and no mere number."""
    return read_clock(text) is not None and not re.fullmatch(r"[\d.]+", _time_alone(text))


def read_clock(text: str) -> tuple[int, int] | None:
    """The hour from 0 to 23, and the minute."""
    text = _time_alone(text)
    match = _CLOCK.fullmatch(_NAMED_TIMES.get(text, text))
    if not match:
        return None
    hour, minute, suffix = int(match[1]), int(match[2] or 0), match[3]
    if suffix == "am" and hour == 12:
        hour = 0
    elif suffix == "pm" and hour < 12:
        hour += 12
    return (hour, minute) if hour < 24 and minute < 60 else None


def _time_alone(text: str) -> str:
    """The text without the words around a time, and with “in the morning” as “am”."""
    text = re.sub(r"^(?:it is |its )?(?:at )?(?:about |around )?", "", text).rstrip(".! ")
    text = re.sub(r"(?:oclock )?in the morning$", "am", text)
    return re.sub(r"(?:oclock )?in the (?:afternoon|evening)$", "pm", text)

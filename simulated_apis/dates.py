"""Parameter types for days and times, read against the task's simulated date."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer, ValidationInfo, WithJsonSchema

from simulated_apis.phrases import WEEK, Weekday, _
from simulated_apis.times import counts_back_from_midnight, lacks_am_or_pm, take_time
from simulated_apis.values import argument, reads

MONTHS = "january february march april may june july august september october november december"

_DAYS_AHEAD = {"today": 0, "tomorrow": 1, "overmorrow": 2}
_FILLERS = re.compile(r"(?<=\d)(st|nd|rd|th)\b|'s\b|\b(at|on|the|of|by|for|from|until)\b")
_WHICH_WEEK = re.compile(r"\b(?:this )?(coming|this|next)( week)?\b")
_DAY_SETS = dict.fromkeys(["weekdays", "weekday", "workdays", "workday"], "mon-fri")
_DAY_SETS |= dict.fromkeys(["weekends", "weekend"], "sat-sun")
_DAY_SETS |= dict.fromkeys(["daily", "everyday", "day"], "mon-sun")


def _position(word: str, names: list[str]) -> int | None:
    """Where a name, or at least its first three letters, stands in the list."""
    if len(word) < 3:
        return None
    return next((index for index, name in enumerate(names) if name.startswith(word)), None)


def _weekday(word: str) -> int | None:
    return _position(word, [f"{day.lower()}s" for day in WEEK])


def named_days(weekday: int, which: str, today: date) -> set[date]:
    """What “Friday”, “this Friday”, “next Friday” or “Friday next week” could mean."""
    this_week = today + timedelta(weekday - today.weekday())
    next_week = this_week + timedelta(7)
    soonest = this_week if this_week >= today else next_week
    coming = this_week if this_week > today else next_week
    meanings = {
        "": {soonest, coming},
        "this": {soonest},
        "coming": {coming},
        "next": {coming, next_week},
        "this week": {this_week},
        "next week": {next_week},
    }
    return meanings.get(which, set())


def _readings(text: str, today: date) -> set[date]:
    """Every date that a text could mean. Where it names the day in several ways, they must agree."""
    plain = " ".join(_FILLERS.sub(" ", text).split()).replace("day after tomorrow", "overmorrow")
    which = " ".join("".join(words) for words in _WHICH_WEEK.findall(plain))
    weekdays, calendar_parts = [], []
    # For each way in which the day is named, the dates that it could mean.
    meanings = []
    for part in re.findall(r"[^\s,./()@-]+", _WHICH_WEEK.sub(" ", plain)):
        if part in _DAYS_AHEAD:
            meanings.append({today + timedelta(_DAYS_AHEAD[part])})
        elif (weekday := _weekday(part)) is not None:
            weekdays.append(weekday)
        else:
            calendar_parts.append(part)
    if calendar_parts:
        meanings.append(_calendar_dates(calendar_parts, today))
    if which and not weekdays:
        return set()
    # Beside a date, a bare weekday only has to fit it.
    if which or not meanings:
        meanings += [named_days(weekday, which, today) for weekday in weekdays]
    if not meanings:
        return set()
    return {
        day for day in set.intersection(*meanings) if all(day.weekday() == weekday for weekday in weekdays)
    }


def _calendar_dates(parts: list[str], today: date) -> set[date]:
    """Every date that a day, a month and perhaps a year could mean."""
    years = [part for part in parts if len(part) == 4 and part.isdecimal()]
    rest = [part for part in parts if part not in years]
    if len(rest) != 2 or len(years) > 1:
        return set()
    year = int(years[0]) if years else today.year
    is_iso_order = parts[0] in years and all(map(str.isdecimal, rest))
    orders = [rest] if is_iso_order else [rest, rest[::-1]]
    dates = set()
    for month, day_of_month in orders:
        with suppress(ValueError, OverflowError):
            dates.add(date(year, _month_number(month), int(day_of_month)))
    return dates


def _month_number(month: str) -> int:
    position = _position(month, MONTHS.split())
    return int(month) if position is None else position + 1


def _date(text: str, rest: str, info: ValidationInfo) -> date:
    """The one day that `rest` means, which is `text` without its time."""
    readings = _readings(rest, (info.context or {})["today"])
    if len(readings) > 1:
        raise ValueError(
            _("“{text}” could mean more than one day. Write it like 5 March 2025, or “tomorrow”.", text=text)
        )
    if not readings:
        raise ValueError(
            _("“{text}” is not a day that can be read. Write it like 5 March 2025, or “tomorrow”.", text=text)
        )
    return readings.pop()


def _day(value: object, info: ValidationInfo) -> date:
    text = argument(value, info)
    return _date(text, take_time(text)[1], info)


def _moment(value: object, info: ValidationInfo) -> datetime:
    text = argument(value, info)
    clock, rest = take_time(text)
    if clock is None or not rest.strip():
        raise ValueError(
            _("“{text}” needs both a day and a time, like “5 March 2025 at 9:15 am”.", text=text)
        )
    if lacks_am_or_pm(text):
        raise ValueError(_("“{text}” could be in the morning or the evening. Add am or pm.", text=text))
    if counts_back_from_midnight(text):
        raise ValueError(
            _("“{text}” could mean more than one day. Write it like “5 March 2025 at 23:45”.", text=text)
        )
    return datetime.combine(_date(text, rest, info), clock)


def _time_of_day(text: str) -> time:
    with_colon = re.sub(r"^(\d\d?)\.(\d\d)$", r"\1:\2", text)
    clock, rest = take_time(re.sub(r"(?i)^(12 )?midnight$", "0:00", with_colon))
    if clock is None or rest.strip() not in ("", "at"):
        raise ValueError(_("“{text}” is not a clear time. Write it like 09:15 or 9:15 pm.", text=text))
    return clock


def _weekdays(value: object, info: ValidationInfo) -> list[Weekday]:
    entries = value if isinstance(value, list) else [value]
    text = ",".join(argument(entry, info) for entry in entries)
    named, *left_out = re.split(r"\b(?:except|but not|excluding)\b", text.lower())
    chosen = _days_in(named).difference(*map(_days_in, left_out))
    if not chosen:
        raise ValueError(_("Name at least one day of the week."))
    return [WEEK[index] for index in sorted(chosen)]


def _days_in(text: str) -> set[int]:
    """The weekdays in a text like “weekends and Mon-Wed”, with Monday as 0."""
    plain = re.sub(r"""['\u2019]s\b|["'.]|\b(and|every|each|all|on|for|from|only|the)\b""", " ", text)
    plain = re.sub(r"\b(week|work)(?:ing)? day", r"\1day", plain)
    spans = re.sub(r" *(-|\u2013|\u2014|\b(to|through|thru|until|till)\b) *", "-", plain)
    chosen: set[int] = set()
    for span in re.findall(r"[^\s,;/&]+", spans):
        start, _dash, end = _DAY_SETS.get(span, span).partition("-")
        first, last = _weekday(start), _weekday(end or start)
        if first is None or last is None:
            raise ValueError(_("“{text}” is not a day of the week.", text=span))
        chosen |= {(first + ahead) % 7 for ahead in range((last - first) % 7 + 1)}
    return chosen


_TEXT = WithJsonSchema({"type": "string"})
_MINUTES = PlainSerializer(lambda value: value.isoformat(timespec="minutes"), return_type=str)

Day = Annotated[date, BeforeValidator(_day), _TEXT]
Moment = Annotated[datetime, BeforeValidator(_moment), _MINUTES, _TEXT]
TimeOfDay = Annotated[time, reads(_time_of_day), _MINUTES, _TEXT]
Weekdays = Annotated[list[Weekday], BeforeValidator(_weekdays)]

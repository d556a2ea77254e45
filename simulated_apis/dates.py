"""Parameter types for days and times, read against the task's simulated date."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, PlainSerializer, ValidationInfo, WithJsonSchema

from simulated_apis.values import reads, words

Weekday = Literal["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
WEEK: tuple[Weekday, ...] = get_args(Weekday)
MONTHS = "january february march april may june july august september october november december"

_CLOCK = re.compile(
    r"(?<![\d:.])(?:(?P<hour>\d{1,2})(?:[:.](?P<minute>\d\d))?(?::00)? ?(?P<half>[ap])\.?m\b\.?"
    r"|(?P<hour24>\d{1,2}):(?P<minute24>\d\d)(?::00(?:\.0+)?)?(?![\d:])|\b(?P<noon>noon|midday)\b)"
)
_RELATIVE = {"today": 0, "tonight": 0, "tomorrow": 1, "day after tomorrow": 2}
_DAY_SETS = {"weekdays": "mon-fri", "weekday": "mon-fri", "weekends": "sat-sun", "weekend": "sat-sun"}
_DAY_SETS |= {"daily": "mon-sun", "everyday": "mon-sun", "day": "mon-sun"}


def _position(word: str, names: list[str]) -> int | None:
    """Where a name, or at least its first three letters, stands in the list."""
    return next((i for i, name in enumerate(names) if len(word) > 2 and name.startswith(word)), None)


def _weekday(word: str) -> int | None:
    return _position(word, [f"{day.lower()}s" for day in WEEK])


def _take_time(text: str) -> tuple[time | None, str]:
    """The time of day in a text, and the rest of the text."""
    lowered = re.sub(r"(?<=\d)t(?=\d)", " ", text.lower())
    found = _CLOCK.search(lowered)
    if not found:
        return None, lowered
    hour = int(found["hour"] or found["hour24"] or 12)
    minute = int(found["minute"] or found["minute24"] or 0)
    if minute > 59 or hour not in (range(1, 13) if found["half"] else range(24)):
        raise ValueError(f"“{text}” is not a time that a clock shows.")
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    return time(hour, minute), f"{lowered[: found.start()]} {lowered[found.end() :]}"


def _readings(parts: list[str], today: date) -> set[date]:
    """Every date that these words and numbers could mean."""
    if (offset := _RELATIVE.get(" ".join(parts))) is not None:
        return {today + timedelta(offset)}
    if parts and (weekday := _weekday(parts[0])) is not None:
        if parts[1:]:
            return {day for day in _readings(parts[1:], today) if day.weekday() == weekday}
        return {day for ahead in range(8) if (day := today + timedelta(ahead)).weekday() == weekday}
    years = [part for part in parts if len(part) == 4 and part.isdecimal()]
    rest = [part for part in parts if part not in years]
    if len(rest) != 2 or len(years) > 1:
        return set()
    year_first = parts[0] in years and all(map(str.isdecimal, rest))
    found = set()
    for month, day_of_month in [rest] if year_first else [rest, rest[::-1]]:
        named = _position(month, MONTHS.split())
        with suppress(ValueError, OverflowError):
            number = int(month) if named is None else named + 1
            found.add(date(int(years[0]) if years else today.year, number, int(day_of_month)))
    return found


def _date(text: str, rest: str, info: ValidationInfo) -> date:
    parts = re.findall(r"[^\s,./-]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b|\b(at|on|the|of)\b", " ", rest))
    readings = _readings(parts, (info.context or {})["today"])
    if len(readings) != 1:
        cause = "could mean more than one day" if readings else "is not a day that can be read"
        raise ValueError(f"“{text}” {cause}. Write it like 5 March 2025, or “tomorrow”.")
    return readings.pop()


def _day(value: object, info: ValidationInfo) -> date:
    text = words(value)
    return _date(text, _take_time(text)[1], info)


def _moment(value: object, info: ValidationInfo) -> datetime:
    text = words(value)
    clock, rest = _take_time(text)
    if clock is None or not rest.strip():
        raise ValueError(f"“{text}” needs both a day and a time, like “5 March 2025 at 9:15 am”.")
    return datetime.combine(_date(text, rest, info), clock)


def _time_of_day(text: str) -> time:
    clock, rest = _take_time(text)
    if clock is None or rest.strip():
        raise ValueError(f"“{text}” is not a clear time. Write it like 09:15 or 9:15 pm.")
    return clock


def _weekdays(value: object) -> list[Weekday]:
    text = ",".join(map(words, value)) if isinstance(value, list) else words(value)
    spans = re.sub(r" ?(-|\u2013|\bto\b|\bthrough\b) ?", "-", text.lower())
    chosen: set[int] = set()
    for span in re.findall(r"[^\s,;/&]+", re.sub(r"\b(and|every|on)\b", " ", spans)):
        start, _, end = _DAY_SETS.get(span, span).partition("-")
        first, last = _weekday(start), _weekday(end or start)
        if first is None or last is None:
            raise ValueError(f"“{span}” is not a day of the week.")
        chosen |= {(first + ahead) % 7 for ahead in range((last - first) % 7 + 1)}
    if not chosen:
        raise ValueError("Name at least one day of the week.")
    return [WEEK[index] for index in sorted(chosen)]


_TEXT = WithJsonSchema({"type": "string"})
_MINUTES = PlainSerializer(lambda value: value.isoformat(timespec="minutes"), return_type=str)

Day = Annotated[date, BeforeValidator(_day), _TEXT]
Moment = Annotated[datetime, BeforeValidator(_moment), _MINUTES, _TEXT]
TimeOfDay = Annotated[time, reads(_time_of_day), _MINUTES, _TEXT]
Weekdays = Annotated[list[Weekday], BeforeValidator(_weekdays)]

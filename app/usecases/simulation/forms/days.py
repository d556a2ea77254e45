"""Rewrites a day or a time for a service: the German “22. September, 14.30 Uhr” as 2025-09-22T14:30.

Every way of reading a text is tried, and they must come to one result. A text with a word that the language
lacks is left for the service, which may know it as English.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from babel import Locale
from babel.dates import get_period_id

from app.domain.base import Refused
from app.domain.languages.translator import Translator
from app.domain.phrases import Figure, _
from app.usecases.simulation.forms.calendar_words import CalendarWords, Meaning, calendar_words
from app.usecases.simulation.forms.characters import folded
from simulated_apis.dates import named_days

_EXAMPLE_TIME = time(14, 30)
# No day with its time has more words than this, and each that has several meanings multiplies the readings.
_MOST_WORDS = 12
# People stretch a part of the day by so many hours beyond those that the CLDR gives it.
_LEEWAY = 2
_SHORT_YEAR = re.compile(r"(?<![\d./-])(\d\d?([./-])\d\d?\2)(\d\d)(?![./:-]?\d)")
# An hour that is not the end of a date, of a span or of another time.
_HOUR = r"(?<!\d)(?<!\d[:./-])(?P<hour>\d\d?)"


class _Clock(NamedTuple):
    """A time of day as it is written, before any “pm” is heeded."""

    hour: int
    minute: int | None


class _Reading(NamedTuple):
    """One way to take a text apart: any time of day, the other numbers, and what its words mean."""

    clock: _Clock | None
    numbers: list[str]
    meanings: frozenset[Meaning]

    def named(self, kind: str) -> list[int]:
        return [int(meaning.value) for meaning in self.meanings if meaning.kind == kind]

    @property
    def periods(self) -> list[str]:
        return [str(meaning.value) for meaning in self.meanings if meaning.kind == "period"]

    @property
    def is_only_a_time(self) -> bool:
        return not self.numbers and all(meaning.kind in ("period", "filler") for meaning in self.meanings)


def rewrite_day(text: str, today: date, speaker: Translator) -> str:
    """As for a service, a day may come with a time."""
    words = calendar_words(speaker)
    if not (readings := list(_readings(text, words))):
        return text
    _check_weekday(text, readings, today, words)
    days = {day.isoformat() for reading in readings for day in _days(reading, today, words)}
    example = Figure(today.isoformat(), today, "long")
    fault = _("“{text}” is not a day in the calendar. Write it like {example}.", text=text, example=example)
    return _only(days, text, example, fault)


def rewrite_moment(text: str, today: date, speaker: Translator) -> str:
    words = calendar_words(speaker)
    if not (readings := list(_readings(text, words))):
        return text
    _check_weekday(text, readings, today, words)
    moments = {
        f"{day + timedelta(later)}T{clock:%H:%M}"
        for reading in readings
        for day in _days(reading, today, words)
        for clock in _times(reading, speaker.locale)
        for later in ((0, 1) if _may_be_the_night_after(reading, clock) else (0,))
    }
    example = Figure(f"{today} {_EXAMPLE_TIME:%H:%M}", datetime.combine(today, _EXAMPLE_TIME), "long")
    fault = _(
        "“{text}” needs a day in the calendar and a clear time. Write it like {example}.",
        text=text,
        example=example,
    )
    return _only(moments, text, example, fault)


def rewrite_time(text: str, speaker: Translator) -> str:
    if not (readings := list(_readings(text, calendar_words(speaker), has_day=False))):
        return text
    alone = [reading for reading in readings if reading.is_only_a_time]
    times = {f"{clock:%H:%M}" for reading in alone for clock in _times(reading, speaker.locale)}
    example = Figure(f"{_EXAMPLE_TIME:%H:%M}", _EXAMPLE_TIME)
    fault = _("“{text}” is not a clear time. Write it like {example}.", text=text, example=example)
    return _only(times, text, example, fault)


def _check_weekday(text: str, readings: list[_Reading], today: date, words: CalendarWords) -> None:
    """Whoever changes the date in a filled form easily leaves its weekday as it was."""
    if any(_days(reading, today, words) for reading in readings):
        return
    for reading in readings:
        others = frozenset(meaning for meaning in reading.meanings if meaning.kind != "weekday")
        if _days(reading._replace(meanings=others), today, words):
            raise Refused(
                _("The weekday in “{text}” does not fit its date. Mend it, or leave it out.", text=text)
            )


def _may_be_the_night_after(reading: _Reading, clock: time) -> bool:
    """As “heute Nacht um 2 Uhr” is. With a date, the day is the calendar's."""
    is_night = any(period.startswith("night") for period in reading.periods)
    return is_night and clock.hour < 12 and not reading.numbers


def _only(results: set[str], text: str, example: Figure, if_none: str) -> str:
    if not results:
        raise Refused(if_none)
    if len(results) > 1:
        raise Refused(
            _("“{text}” could be read in two ways. Write it like {example}.", text=text, example=example)
        )
    return results.pop()


def _readings(text: str, words: CalendarWords, has_day: bool = True) -> Iterator[_Reading]:
    plain = folded(text)
    if words.order[0] != "y":
        plain = _SHORT_YEAR.sub(r"\g<1>20\3", plain)
    for clock, rest in [(None, plain), *_clocks(plain, words, has_day)]:
        if not (parts := words.read(rest)) or len(parts[1]) > _MOST_WORDS:
            continue
        numbers, meanings_by_word = parts
        ways = {frozenset[Meaning]()}
        for meanings in meanings_by_word:
            ways = {way | {meaning} for way in ways for meaning in meanings}
        yield from (_Reading(clock, numbers, way) for way in ways)


def _clocks(text: str, words: CalendarWords, has_day: bool) -> Iterator[tuple[_Clock, str]]:
    """Each part of a text that could be its time of day, with the rest of the text."""
    after = f" ?{words.after_the_hour}"
    dotted = rf"{_HOUR}\.(?P<minute>\d\d)(?![.\d])"
    spellings = [
        rf"{_HOUR}:(?P<minute>\d\d)(?::[0-5]\d)?(?![\d:])(?:{after})?",
        dotted + after,
        dotted,
        rf"{_HOUR}{after}",
        rf"{_HOUR}{after} ?(?P<minute>\d\d?)(?![./-]?\d)",
        rf"{_HOUR}(?= ?{words.part_of_the_day})",
    ]
    for spelling in spellings:
        for found in re.finditer(spelling, text):
            minute = found.groupdict().get("minute")
            rest = f"{text[: found.start()]} {text[found.end() :]}"
            # In “Mittwoch 23.09”, the numbers are more likely a date.
            if spelling is dotted and has_day and 1 <= int(minute or 0) <= 12 and not re.search(r"\d", rest):
                continue
            yield _Clock(int(found["hour"]), int(minute) if minute else None), rest


def _times(reading: _Reading, locale: Locale) -> list[time]:
    """The times that agree with every part of the day that is named. Without one, the clock has 24 hours."""
    if not reading.clock:
        return []
    hour, minute = reading.clock
    if hour > 23 or (minute or 0) > 59:
        return []
    hours = {hour}
    if reading.periods and 1 <= hour <= 12:
        hours = {hour % 12, hour % 12 + 12}
    # “12 at night” may begin its day or end it. Only a clock of 12 hours makes 00:30 of “12:30 am”.
    if hour == 12 and (minute is None or "H" in locale.time_formats["short"].pattern):
        hours.discard(0)
    times = [time(hour, minute or 0) for hour in hours]
    return [clock for clock in times if all(_falls_in(clock, period, locale) for period in reading.periods)]


def _falls_in(clock: time, period: str, locale: Locale) -> bool:
    if period in ("am", "pm"):
        return (clock.hour < 12) == (period == "am")
    near = range(max(clock.hour - _LEEWAY, 0), min(clock.hour + _LEEWAY + 1, 24))
    times = [clock, *(time(hour, 30) for hour in near)]
    return any(get_period_id(other, locale=locale) == period for other in times)


def _days(reading: _Reading, today: date, words: CalendarWords) -> set[date]:
    """Every day that a reading could mean. Where it names the day in several ways, they must agree."""
    ways = [{today + timedelta(ahead)} for ahead in reading.named("ahead")]
    weekdays, months = reading.named("weekday"), reading.named("month")
    if reading.numbers or months:
        ways.append(_calendar_days(reading.numbers, months, today, words.order))
    # Beside a date, a weekday only has to fit it.
    ways = ways or [named_days(weekday, "", today) for weekday in weekdays]
    days = set.intersection(*ways) if ways else set()
    return {day for day in days if all(day.weekday() == weekday for weekday in weekdays)}


def _calendar_days(numbers: list[str], months: list[int], today: date, order: str) -> set[date]:
    """`order` is that of the language's short dates, such as dMy."""
    years = [number for number in numbers if len(number) == 4]
    rest = [int(number) for number in numbers if len(number) != 4]
    if len(years) > 1 or len(months) > 1 or len(months) + len(rest) != 2:
        return set()
    if months:
        months_and_days = [[*months, *rest]]
    elif numbers[0] in years:
        months_and_days = [rest]
    elif years and order[0] == "y":
        # The language has no dates that end in their year, so nothing tells the day from the month.
        months_and_days = [rest, rest[::-1]]
    else:
        months_and_days = [rest if order.index("M") < order.index("d") else rest[::-1]]
    days = set()
    for month, day in months_and_days:
        with suppress(ValueError, OverflowError):
            days.add(date(int(years[0]) if years else today.year, month, day))
    return days

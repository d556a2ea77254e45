"""Finds the time of day in a text. A simulated world has one clock, so a time zone changes nothing."""

import re
from datetime import time

from simulated_apis.phrases import _
from simulated_apis.values import in_figures

_HOURS = {
    "morning": range(12),
    "afternoon": range(12, 19),
    "evening": range(16, 24),
    "night": range(18, 24),
}
_PART_OF_DAY = re.compile(r"(?:\b(?:in the|at) )?\b(morning|afternoon|evening|night)\b")
_MINUTES = {"five": 5, "ten": 10, "quarter": 15, "twenty": 20, "twenty five": 25, "half": 30}
_MINUTE = r"twenty[ -]five|five|ten|quarter|twenty|half|[12]?[05]"
_HOUR = r"1[0-2]|[1-9]|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
# “5 to 7 pm” and “from five to seven” may be spans of hours.
_SPAN = r"\d+ to |(?<=from )(?:five|ten) to "
# “A quarter to six”, “twenty-five past 8 pm”, “10 minutes to 8”
_SPOKEN = re.compile(
    rf"(?<![:.-])\b(?!{_SPAN})(?:a )?(?P<minutes>{_MINUTE})(?: minutes)? (?P<way>past|after|to) "
    rf"(?P<hour>{_HOUR})(?![:.]?\d)(?:(?: o'?clock)? ?(?P<am_pm>[ap])\.? ?m\b\.?|\b)"
)
_CLOCK = re.compile(
    r"(?<![\d:.])(?P<hour>\d{1,2})(?:[:.](?P<minute>\d\d))?(?: o'?clock)? ?(?P<am_pm>[ap])\.? ?m\b\.?"
    r"|(?<![\d:.])(?P<hour24>\d{1,2})[:h](?P<minute24>\d\d)(?![\d:])(?: ?(?:h|hrs|hours|o'?clock)\b)?"
    r"|\b(?:12 )?(?P<noon>noon|midday)\b"
)
# Only a part of the day makes these clear, as in “8 in the evening”.
_BARE_HOUR = re.compile(r"(?:^|(?<=\bat ))(\d{1,2})(?:\.(\d\d))?(?: o'?clock)?(?= *(?:$|,|on |to|this |@))")
# In “09:00-10:00” the second half is no offset, so a minus sign counts only after a “T” or seconds.
_ISO_TIME = re.compile(r"(?:(?<=\d)|^)t(\d\d:\d\d)(?::[0-5]\d(?:[.,]\d+)?)?(?:-[01]\d(?::?\d\d)?$)?")
_SECONDS = re.compile(r"(?<![\d:])(\d{1,2}:\d\d):[0-5]\d(?:\.\d+)?(?:-[01]\d(?::?\d\d)?$)?")
_ZONE = re.compile(r"(?<=:\d\d) ?(?:z|\+[01]\d(?::?\d\d)?)$| \(?(?:utc|gmt|local time)\)?$")


def parts_of_day(text: str) -> set[str]:
    return set(_PART_OF_DAY.findall(text.lower().replace("tonight", "night")))


def lacks_am_or_pm(text: str) -> bool:
    """Whether a time is said like “half past six”, with nothing to tell morning from evening."""
    spoken = _SPOKEN.search(text.lower())
    return spoken is not None and not spoken["am_pm"] and not parts_of_day(text)


def counts_back_from_midnight(text: str) -> bool:
    """Whether a time is said like “a quarter to 12 am”, which may fall on the day before the one named."""
    spoken = _SPOKEN.search(text.lower())
    if not spoken:
        return False
    return (spoken["way"], in_figures(spoken["hour"]), spoken["am_pm"]) == ("to", "12", "a")


def take_time(text: str) -> tuple[time | None, str]:
    """The time of day in a text, and the rest of the text in lower case."""
    plain = _normalised(text)
    parts = parts_of_day(plain)
    plain = _PART_OF_DAY.sub(" ", plain)
    if match := _CLOCK.search(plain):
        hour = match["hour"] or match["hour24"] or "12"
        minute = match["minute"] or match["minute24"]
        am_pm = "p" if match["noon"] else match["am_pm"]
    elif parts and (match := _BARE_HOUR.search(plain)):
        hour, minute = match.groups()
        am_pm = None
    else:
        return None, plain
    before, after = plain[: match.start()], plain[match.end() :]
    if re.search(r"\d to $", before):
        raise ValueError(_("“{text}” is not a clear time. Write it like 09:15 or 9:15 pm.", text=text))
    if int(hour) > 23 or int(minute or 0) > 59:
        raise ValueError(_("“{text}” is not a time that a clock shows.", text=text))
    hours = _possible_hours(hour, am_pm, parts)
    if len(hours) != 1:
        raise ValueError(
            _("“{text}” is not a time that a clock shows. Write it like 09:15 or 9:15 pm.", text=text)
        )
    return time(hours[0], int(minute or 0)), f"{before} {after}"


def _normalised(text: str) -> str:
    """The text in lower case, with its time in figures and without seconds or a zone."""
    text = text.lower().replace("\u2019", "'")
    text = in_figures(_SPOKEN.sub(_as_clock_time, text))
    text = _ISO_TIME.sub(r" \1", text)
    text = _SECONDS.sub(r"\1", text)
    text = _ZONE.sub("", text)
    text = text.replace("tonight", "today night")
    return re.sub(r"\bthis (?=morning|afternoon|evening)", "today ", text)


def _as_clock_time(spoken: re.Match[str]) -> str:
    minutes = _MINUTES.get(spoken["minutes"].replace("-", " ")) or int(spoken["minutes"])
    hour, am_pm = int(in_figures(spoken["hour"])), spoken["am_pm"]
    if spoken["way"] == "to":
        # The am or pm belongs to the hour that is named, so a quarter to 12 pm is in the morning.
        if hour == 12 and am_pm:
            am_pm = "a" if am_pm == "p" else "p"
        hour = 12 if hour == 1 else hour - 1
        minutes = 60 - minutes
    clock = f"{hour}:{minutes:02}"
    return f"{clock} {am_pm}m" if am_pm else clock


def _possible_hours(written: str, am_pm: str | None, parts: set[str]) -> list[int]:
    """The hours from 0 to 23 that agree with all that a text says about its time."""
    number = int(written)
    hours = [number]
    if 1 <= number <= 12 and (am_pm or (parts and not written.startswith("0"))):
        hours = [number % 12, number % 12 + 12]
    if am_pm == "a":
        hours = [hour for hour in hours if hour < 12]
    elif am_pm == "p":
        hours = [hour for hour in hours if hour >= 12]
    return [hour for hour in hours if all(hour in _HOURS[part] for part in parts)]

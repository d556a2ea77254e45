"""Rewrites the numbers, dates and times of another language as English has them, which the rules can read."""

import re
from functools import lru_cache

from babel import Locale, dates

from app.domain.languages.codes import ENGLISH, locale_of
from app.domain.languages.figures import has_english_numbers, read_number
from app.domain.question_tasks.answers.dates import read_day
from app.domain.question_tasks.answers.letters import folded, without_umlauts

_MARKED_NUMBER = re.compile(r"\d+(?:[.,\uff0c\uff0e]\d+)+")
_FRACTION_OR_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d\d[1-9](?![.,]?\d)")
# What stands between the parts of a date, as in “am 3. Mai” and “el 3 de mayo del 2020”.
_DATE_FILLERS = re.compile(r"\b(?:am|im|de[lmnr]?|e[ln]|le|il)\b|(?<=\d)(?:\.?o|er)\b")
_DAY_FIRST = re.compile(r"(\d\d?)[./-] ?(\d\d?)(?:[./-] ?(\d{4})|\.)")
# As in “1990年10月3日”.
_WITH_SIGNS = re.compile(r"(?:(\d{3,4}) ?[年년] ?)?(\d\d?) ?[月월] ?(?:(\d\d?) ?[日号號일])?")
# As in “14.30 Uhr”, “a las 14:30 horas” and “14点30分”.
_CLOCK = re.compile(
    r"(?:um )?(\d\d?)(?:[.:](\d\d))? ?uhr|(?:a las? )?(\d\d?):(\d\d)(?: ?(?:horas|h))?"
    r"|(\d\d?)点(?:(\d\d?)分)?"
)
_ENGLISH_MONTHS = dates.get_month_names("wide", locale=ENGLISH)
_ENGLISH_DAYS = dates.get_day_names("wide", locale=ENGLISH)


def in_english(text: str, language: str) -> str:
    """An answer or a key, with its figures rewritten. A number that the language would not write is left."""
    if has_english_numbers(language):
        return text
    locale = locale_of(language)
    plain = " ".join(folded(text).split())
    if rewritten := _as_date(plain, locale) or _as_time(plain):
        return rewritten
    if locale.language == "de" and text[:1].isdigit():
        # Every German noun has a capital, so “18 Tüten” is an amount and no name.
        text = text.lower()
    return _MARKED_NUMBER.sub(lambda number: _as_number(number[0], language), text)


def readings_of(key: str, language: str) -> set[str]:
    """What a key may mean, in English. A bank gives a spreadsheet's fractions with a point, as in 1.125."""
    if has_english_numbers(language):
        return {key}
    as_fraction = _FRACTION_OR_THOUSANDS.sub(r"\g<0>0", key)
    return {in_english(key, language), in_english(as_fraction, language)}


def _as_number(written: str, language: str) -> str:
    try:
        plain = f"{read_number(written, language):f}"
    except ValueError:
        return written
    # With three decimals, it could still pass for a number of thousands.
    return f"{plain}0" if re.search(r"\.\d{3}$", plain) else plain


def _as_time(text: str) -> str | None:
    clock = _CLOCK.fullmatch(text.rstrip(".。"))
    if not clock:
        return None
    hour, minute, *_rest = *filter(None, clock.groups()), "00"
    return f"{hour}:{minute:0>2}"


def _as_date(text: str, locale: Locale) -> str | None:
    """The date that a folded text is, with its month in English."""
    if signs := _WITH_SIGNS.fullmatch(text.rstrip(".。")):
        year, month, day = signs.groups("")
        return _spelled(day, month, year)
    names = _english_names(locale)
    words = re.sub(
        r"[^\W\d]+", lambda word: names.get(word[0], word[0]), _DATE_FILLERS.sub(" ", text)
    ).strip()
    if (figures := _DAY_FIRST.fullmatch(words)) and locale.date_formats["short"].pattern.startswith("d"):
        return _spelled(*figures.groups(""))
    return words if re.search("[a-z]", words) and read_day(words) else None


def _spelled(day: str, month: str, year: str) -> str | None:
    name = _ENGLISH_MONTHS.get(int(month))
    return f"{day} {name} {year}".strip() if name else None


@lru_cache(maxsize=64)
def _english_names(locale: Locale) -> dict[str, str]:
    """By each folded spelling of a month or a weekday, its English name."""
    named = [(name, _ENGLISH_DAYS[day]) for day, name in dates.get_day_names("wide", locale=locale).items()]
    for forms in locale.months.values():
        for width in ("abbreviated", "wide"):
            named += ((name, _ENGLISH_MONTHS[month]) for month, name in forms[width].items())
    return {
        folded(spelling).rstrip("."): english.lower()
        for name, english in named
        for spelling in (name, without_umlauts(name))
    }

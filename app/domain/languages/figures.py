"""Numbers, dates and times as a language writes them, and numbers as its speakers type them."""

import re
import unicodedata
from datetime import date, datetime, time, timedelta
from decimal import Decimal, localcontext

from babel import Locale, dates, numbers

from app.domain.languages.codes import locale_of

# Marks of direction, which come along when a number is copied from right-to-left text.
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u2066-\u2069]")


def write_number(value: int | float | Decimal, locale: Locale, grouped: bool) -> str:
    """The number with all its decimal places, so that 12.50 keeps its zero."""
    exact = Decimal(str(value))
    places = len(f"{exact:f}".partition(".")[2])
    whole = locale.decimal_formats[None].pattern.partition(".")[0] if grouped else "0"
    # Babel fails on a number with more digits than the precision, which is usually 28.
    with localcontext(prec=len(f"{exact:f}")):
        return numbers.format_decimal(exact, f"{whole}.{'0' * places}" if places else whole, locale)


def write_moment(value: date | time | timedelta, locale: Locale, style: str) -> str:
    """`style` is for the date: short, medium, long or full, or a skeleton or pattern of Unicode's CLDR."""
    if isinstance(value, timedelta):
        return dates.format_timedelta(value, threshold=2, locale=locale)
    if isinstance(value, time):
        return dates.format_time(value, "short", locale=locale)
    if style in locale.datetime_skeletons:
        day = dates.format_skeleton(style, value, locale=locale)
    else:
        day = dates.format_date(value, style, locale)
    if not isinstance(value, datetime):
        return day
    joined = str(dates.get_datetime_format("medium", locale)).replace("'", "")
    return joined.format(dates.format_time(value.time(), "short", locale=locale), day)


def read_number(typed: str, language: str) -> Decimal:
    """A number as it is typed in the language: in German, 1.234,5. Raises ValueError for anything else.

    Marks between thousands must stand where the language puts them, so a German 1.5 is never read as 15.
    """
    locale = locale_of(language)
    point, group = numbers.get_decimal_symbol(locale), numbers.get_group_symbol(locale)
    text = _DIRECTION_MARKS.sub("", unicodedata.normalize("NFKC", typed)).strip()
    # A keyboard has a plain space and a plain apostrophe, and an Arabic one has marks of its own.
    marks = {
        "\N{MINUS SIGN}": "-",
        "\N{ARABIC DECIMAL SEPARATOR}": point,
        "\N{ARABIC THOUSANDS SEPARATOR}": group,
        **dict.fromkeys(" '\N{RIGHT SINGLE QUOTATION MARK}", group),
    }
    text = text.translate(str.maketrans(marks))
    mark = re.escape(group)
    whole = rf"\d+|(?!0)\d{{1,3}}(?:{mark}\d{{2,3}})*{mark}\d{{3}}"
    if not re.fullmatch(rf"[+-]?(?:(?:{whole})(?:{re.escape(point)}\d*)?|{re.escape(point)}\d+)", text):
        raise ValueError(f"not a number in {language}")
    return Decimal(text.replace(group, "").replace(point, "."))

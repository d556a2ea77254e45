"""Numbers, dates and times as a language writes them, and numbers as its speakers type them."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal, localcontext

from babel import Locale, dates, numbers

from app.domain.languages.codes import ENGLISH, locale_of

# Marks of direction, which come along when a number is copied from right-to-left text.
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# Unicode's own compatibility forms would go too far, and make 102 of 10².
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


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


def tidy(text: str) -> str:
    """Typed text with plain digits, signs and spaces, whatever the keyboard."""
    text = _DIRECTION_MARKS.sub("", text).translate(_FULL_WIDTH)
    return " ".join(re.sub(r"\d", lambda digit: str(int(digit[0])), text).split())


def has_english_numbers(language: str) -> bool:
    """Whether it is English with a decimal point. That of Germany or South Africa has a comma."""
    locale = locale_of(language)
    return locale.language == ENGLISH and numbers.get_decimal_symbol(locale) == "."


def read_number(typed: str, language: str) -> Decimal:
    """A number as it is typed in the language: in German, 1.234,5. Raises ValueError for anything else.

    Marks between thousands must stand where the language puts them, so a German 1.5 is never read as 15.
    """
    locale = locale_of(language)
    point, group = numbers.get_decimal_symbol(locale), numbers.get_group_symbol(locale)
    # A keyboard has a plain space and a plain apostrophe, and an Arabic one has marks of its own.
    marks = {
        "\N{MINUS SIGN}": "-",
        "\N{ARABIC DECIMAL SEPARATOR}": point,
        "\N{ARABIC THOUSANDS SEPARATOR}": group,
        **dict.fromkeys(" '\N{RIGHT SINGLE QUOTATION MARK}", group),
    }
    text = tidy(typed).translate(str.maketrans(marks))
    mark = re.escape(group)
    # India has groups of two digits before the last three, as in 12,34,567.
    size = min(locale.decimal_formats[None].grouping[1], 3)
    whole = rf"\d+|(?!0)\d{{1,3}}(?:{mark}\d{{{size},3}})*{mark}\d{{3}}"
    if not re.fullmatch(rf"[+-]?(?:(?:{whole})(?:{re.escape(point)}\d*)?|{re.escape(point)}\d+)", text):
        raise ValueError(f"not a number in {language}")
    return Decimal(text.replace(group, "").replace(point, "."))

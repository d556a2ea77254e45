"""The types of a table's cells, and how each is read into its one spelling.

That spelling is text: `1200.5`, `2026-03-04`, `09:30` or `yes`. An empty cell is empty in every type.
"""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator

from app.domain.base import counted

Kind = Literal["text", "long_text", "whole_number", "number", "money", "day", "time", "yes_no", "choice"]
# What settles “1,500” and “03/04/2026”.
Convention = Literal["decimal_point", "decimal_comma", "day_first", "month_first"]

NUMBERS: tuple[Kind, ...] = ("whole_number", "number", "money")
TEXTS: tuple[Kind, ...] = ("text", "long_text", "choice")
LONGEST_TEXT = 200
LONGEST_LONG_TEXT = 2_000
MOST_DIGITS = 15
MOST_DECIMALS = 9

_SIGNS = {"€": "EUR", "$": "USD", "US$": "USD", "£": "GBP", "¥": "JPY", "元": "CNY", "₹": "INR", "₩": "KRW"}
_CODES = "USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|INR|KRW|BRL|MXN|ZAR|SGD|HKD|TRY|ILS"
_CURRENCY = "|".join([*map(re.escape, _SIGNS), _CODES])
_AMOUNT = re.compile(rf"([-+]?)(?:({_CURRENCY}) ?)?([-+]?)([0-9.,][0-9.,' ]*?)(?: ?({_CURRENCY}))?")
_FIGURES = {
    "decimal_point": re.compile(r"([0-9]*|[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+)(?:\.([0-9]+))?"),
    "decimal_comma": re.compile(r"([0-9]*|[1-9][0-9]{0,2}(?:[.' ][0-9]{3})+)(?:,([0-9]+))?"),
}
_WITH_EXPONENT = re.compile(r"-?[0-9]([.,][0-9]+)?[eE][-+][0-9]{1,2}")
# A terminal's colour codes, and any other control character.
_CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f]")
_NUMERIC_DAY = re.compile(r"([0-9]{1,2})([./-]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{2})")
_YEAR_FIRST = re.compile(r"([0-9]{4})[-/.年]([0-9]{1,2})[-/.月]([0-9]{1,2})日?(?:[ T]00:00(?::00)?)?")
_NAMED_MONTHS = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_EXCELS_FIRST_DAY = date(1899, 12, 30)
_CLOCK = re.compile(r"([0-9]{1,2}):([0-9]{2})(?::00)?(?: ?([ap])\.?m\.?| ?uhr)?")
_YES_NO = {
    **dict.fromkeys(("yes", "y", "true", "1", "ja", "wahr", "sí", "si", "verdadero", "oui", "是"), "yes"),
    **dict.fromkeys(("no", "n", "false", "0", "nein", "falsch", "falso", "non", "否"), "no"),
}


def as_written(value: object) -> object:
    """A single value of YAML or JSON as text. Anything else is left for its field to refuse."""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int() | float():
            return plain(Decimal(str(value)))
        case date():
            return value.isoformat()
    return value


def _as_code(word: object) -> object:
    return re.sub("[ /-]+", "_", word.strip().lower()) if isinstance(word, str) else word


Written = Annotated[str, BeforeValidator(as_written, json_schema_input_type=str | None)]
# Lets a fixed word be typed as it is spoken: “whole number” or “yes/no”.
Spoken = BeforeValidator(_as_code)


class Amount(NamedTuple):
    value: Decimal
    currency: str | None


def plain(number: Decimal) -> str:
    """A number without separators or trailing zeros."""
    return f"{number.normalize():f}" if number else "0"


def folded(text: str) -> str:
    """A text as it is compared: letter case, Unicode form and spaces make no difference."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def tidied(text: str) -> str:
    """A text in one Unicode form, with single spaces and at most one empty line in a row."""
    lines = unicodedata.normalize("NFC", _CONTROLS.sub("", text)).splitlines()
    return re.sub(r"\n{3,}", "\n\n", "\n".join(" ".join(line.split()) for line in lines).strip())


def currency_in(heading: str) -> str | None:
    """The currency that a heading such as “Price (€)” names."""
    found = re.search(rf"(?<![A-Za-z])({_CURRENCY})(?![A-Za-z])", heading)
    return _SIGNS.get(found[1], found[1]) if found else None


def amount_in(text: str, convention: Convention) -> Amount | None:
    if _WITH_EXPONENT.fullmatch(text):
        return Amount(Decimal(text.replace(",", ".")), None)
    signs = str.maketrans("\u2212\u2019", "-'")
    found = _AMOUNT.fullmatch(unicodedata.normalize("NFKC", text).translate(signs))
    if not found:
        return None
    sign, before, later_sign, figures, after = found.groups()
    parts = _FIGURES[convention].fullmatch(figures)
    if not parts or (sign and later_sign) or (before and after):
        return None
    whole, decimals = re.sub("[^0-9]", "", parts[1]), parts[2] or "0"
    currency = before or after
    return Amount(Decimal(f"{sign}{later_sign}{whole}.{decimals}"), _SIGNS.get(currency, currency))


def day_in(text: str, convention: Convention) -> date | None:
    with suppress(ValueError):
        if found := _YEAR_FIRST.fullmatch(text):
            return date(*map(int, found.groups()))
        if found := _NUMERIC_DAY.fullmatch(text):
            first, separator, second, year = found.groups()
            # Nobody who writes days with points puts the month first.
            day, month = (first, second) if convention == "day_first" or separator == "." else (second, first)
            return date(int(year), int(month), int(day)) if len(year) == len("2026") else None
    for spelling in _NAMED_MONTHS:
        with suppress(ValueError):
            return datetime.strptime(re.sub("[ ,.-]+", " ", text), spelling).date()  # noqa: DTZ007
    return None


def is_day_number(text: str) -> bool:
    """Whether it may be a day from 1927 to 2091, as Excel saves one that has lost its format."""
    return bool(re.fullmatch("[1-6][0-9]{4}", text))


def time_in(text: str) -> time | None:
    if found := _CLOCK.fullmatch(folded(text)):
        hour, minute, half = int(found[1]), int(found[2]), found[3]
        if half and hour not in range(1, 13):
            return None
        with suppress(ValueError):
            return time(hour % 12 + 12 * (half == "p") if half else hour, minute)
    return None


def yes_or_no(text: str) -> str | None:
    return _YES_NO.get(folded(text))


def read_cell(
    text: str, kind: Kind, options: tuple[str, ...] = (), convention: Convention | None = None
) -> str:
    """A cell in its one spelling. Raises ValueError with the reason why it is not of this type."""
    text = tidied(text)
    if not text:
        return ""
    if kind in NUMBERS:
        return _number(text, kind, "decimal_comma" if convention == "decimal_comma" else "decimal_point")
    if kind == "day":
        return _day(text, convention)
    if kind == "time":
        if clock := time_in(text):
            return f"{clock:%H:%M}"
        raise ValueError(f"{quoted(text)} is not a time; write it like 09:30")
    if kind == "yes_no":
        if answer := yes_or_no(text):
            return answer
        raise ValueError(f"{quoted(text)} is neither yes nor no")
    if kind == "choice":
        if chosen := next((option for option in options if folded(option) == folded(text)), None):
            return chosen
        raise ValueError(f"{quoted(text)} is not among the options: {', '.join(options)}")
    longest = LONGEST_LONG_TEXT if kind == "long_text" else LONGEST_TEXT
    if len(text) > longest:
        raise ValueError(f"this has {len(text):,} characters, and {spoken(kind)} has at most {longest:,}")
    return text if kind == "long_text" else " ".join(text.split())


def _number(text: str, kind: Kind, convention: Convention) -> str:
    amount = amount_in(text, convention)
    if amount is None or (amount.currency and kind != "money"):
        example = "1200.50" if convention == "decimal_point" else "1200,50"
        raise ValueError(f"{quoted(text)} is not a number; write it like {example}")
    whole, _point, decimals = f"{abs(amount.value):f}".partition(".")
    most = {"whole_number": 0, "money": 2}.get(kind, MOST_DECIMALS)
    if len(whole) > MOST_DIGITS:
        raise ValueError(f"{quoted(text)} has more than {MOST_DIGITS} digits; give it the type text")
    if len(decimals.rstrip("0")) > most:
        reason = f"has more than {counted(most, 'decimal')}" if most else "is not a whole number"
        raise ValueError(f"{quoted(text)} {reason}")
    return plain(amount.value)


def _day(text: str, convention: Convention | None) -> str:
    if is_day_number(text):
        return (_EXCELS_FIRST_DAY + timedelta(int(text))).isoformat()
    orders: tuple[Convention, ...] = ("day_first", "month_first")
    readings = {day_in(text, order) for order in orders if convention not in orders or order == convention}
    days = [day for day in readings if day]
    if len(days) != 1:
        cause = "could be read in two ways" if days else "is not a day"
        raise ValueError(f"{quoted(text)} {cause}; write it like 2026-03-04")
    return days[0].isoformat()


def quoted(text: str) -> str:
    """A cell for a message, which has no room for a long one."""
    return f"“{text[:40]}…”" if text[40:] else f"“{text}”"


def spoken(code: str) -> str:
    return "yes/no" if code == "yes_no" else code.replace("_", " ")

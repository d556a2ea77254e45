"""Names and values as a person reads them in English."""

from datetime import date, datetime, time
from decimal import Decimal
from typing import Literal, Self

from pydantic import JsonValue

# How a receipt is drawn, where a plain table would not do. Its values have their parts by their order:
#   inbox     each row has the sender, the subject and the date, and then anything else
#   email     the details have the subject first and the text last, with the other headers between
#   products  each row has the name and the price, and then anything else
#   basket    each row ends with its sum, and the details stand below the rows, with the total last
Look = Literal["inbox", "email", "products", "basket"]


class LongText:
    """Marks a parameter that may have several lines, as in `Annotated[str, LongText]`."""


class Marked(str):
    """English text that remembers what it was made of, so that a page can say it in another language."""

    parts: JsonValue

    def __str__(self) -> Self:
        """Itself, so that the message of an exception keeps its parts."""
        return self


def marked(english: str, parts: JsonValue) -> Marked:
    text = Marked(english)
    text.parts = parts
    return text


def parts_of(text: str) -> JsonValue:
    """What a text was made of. One that is not marked, such as a name, is the same in every language."""
    return text.parts if isinstance(text, Marked) else text


def label(name: str) -> str:
    return name.replace("_", " ").capitalize()


def show(value: object) -> str:
    """An amount, a date, a time or a list as text, which other languages write in their own way."""
    match value:
        case Decimal():
            english = f"{value:,.0f}" if value == value.to_integral_value() else f"{value:,.2f}"
            return marked(english, {"amount": english.replace(",", "")})
        case float():
            return decimal(str(value))
        case datetime():
            return marked(f"{show(value.date())}, {value:%H:%M}", {"moment": f"{value.date()}T{value:%H:%M}"})
        case date():
            return marked(f"{value:%a} {value.day} {value:%b %Y}", {"day": value.isoformat()})
        case time():
            return marked(f"{value:%H:%M}", {"time": f"{value:%H:%M}"})
        case list() | tuple():
            texts = [show(entry) for entry in value]
            return marked(", ".join(texts), [parts_of(text) for text in texts])
        case _:
            return str(value)


def decimal(figures: str) -> str:
    """A number that is no amount, such as 4.5. Other languages change only its decimal mark."""
    return marked(figures, {"number": figures})


def day_and_month(day: date) -> str:
    return marked(f"{day.day} {day:%b}", {"day_and_month": day.isoformat()})


def money(amount: Decimal, currency: str) -> str:
    figure = show(amount)
    return marked(f"{figure} {currency}", {"amount": figure.replace(",", ""), "currency": currency})


def usd(amount: Decimal) -> str:
    return money(amount, "USD")

"""Reads a number as people type or paste it: with a decimal point or a decimal comma."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from app.domain.base import Refused
from app.domain.tasks.services.cells import Convention, amount_in, quoted
from app.web.admin.builder.sections.task.world.cells import Text

CONVENTIONS: tuple[Convention, ...] = ("decimal_point", "decimal_comma")


@dataclass(frozen=True, kw_only=True)
class Number(Text):
    """A number. It refuses 1.200 and 1,200, and so shows a stored one in a spelling that is clear."""

    def to_text(self, value: JsonValue) -> str:
        text = super().to_text(value)
        readings = readings_of(text)
        return _clear(readings["decimal_point"]) if len(set(readings.values())) > 1 else text

    def from_text(self, text: str) -> JsonValue:
        return super().from_text(number_in(text.strip()))


def readings_of(text: str) -> dict[Convention, str]:
    """The number that a text is by each convention that can read it."""
    amounts = {one: amount_in(text, one) for one in CONVENTIONS}
    return {
        one: f"{amount.value:f}".removesuffix(".0")
        for one, amount in amounts.items()
        if amount and not amount.currency
    }


def number_in(text: str, conventions: Sequence[Convention] = CONVENTIONS) -> str:
    """The number with a decimal point. A text that is none stays, for the world's model to judge."""
    readings = readings_of(text)
    settled = {readings[one] for one in conventions if one in readings} or set(readings.values())
    if len(settled) > 1:
        whole, fraction = sorted(settled, key=len)
        raise Refused(f"{quoted(text)} could be read in two ways. Write {whole} or {_clear(fraction)}.")
    return settled.pop() if settled else text


def _clear(number: str) -> str:
    """A number that had three digits after its mark, with fewer or more."""
    if "." not in number:
        return number
    return number[:-1] if number.endswith("0") else f"{number}0"

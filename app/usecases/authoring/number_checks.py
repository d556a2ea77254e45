"""Bounds the numbers in a task's world. A page would write out every digit of 1e999999."""

import math
from collections.abc import Iterator
from decimal import Decimal

from app.domain.faults import Location
from app.domain.tasks.services.cells import MOST_DECIMALS, MOST_DIGITS
from simulated_apis.gateway import BUILT_IN
from simulated_apis.service import Service, World

# The built-in services count minutes and months with them, and the calendar ends in the year 9999.
_MOST_DIGITS_OF_A_COUNT = 9
# A lab's own service may keep a card's number as one.
_MOST_DIGITS_OF_A_WHOLE_NUMBER = 20
# It leaves room for a rate that a program has computed.
_MOST_DECIMALS_WRITTEN = 30


def number_faults(service: Service[World], world: World) -> dict[Location, str]:
    """The numbers that are out of bounds, by where they lie in the world."""
    most = _MOST_DIGITS_OF_A_COUNT if service in BUILT_IN else _MOST_DIGITS_OF_A_WHOLE_NUMBER
    values = _values_in(world.model_dump(by_alias=True), ())
    return {location: reason for location, value in values if (reason := _fault(value, most))}


def _fault(value: object, most_whole_digits: int) -> str | None:
    if isinstance(value, int) and abs(value) >= 10**most_whole_digits:
        return f"this is too large; give a number of at most {most_whole_digits} digits"
    if isinstance(value, float) and not math.isfinite(value):
        return "this is too large, or is no number"
    if not isinstance(value, Decimal):
        return None
    if not value.is_finite() or value.adjusted() >= MOST_DIGITS:
        return f"this is too large; give a number of at most {MOST_DIGITS} digits before the decimal point"
    is_tiny = value and value.adjusted() < -MOST_DECIMALS
    if is_tiny or int(value.as_tuple().exponent) < -_MOST_DECIMALS_WRITTEN:
        return f"this has too many decimals; round it to {MOST_DECIMALS} or fewer"
    return None


def _values_in(value: object, location: Location) -> Iterator[tuple[Location, object]]:
    if isinstance(value, dict):
        for key, entry in value.items():
            yield (*location, str(key), "[key]"), key
            yield from _values_in(entry, (*location, str(key)))
    elif isinstance(value, list | tuple | set | frozenset):
        for index, entry in enumerate(value):
            yield from _values_in(entry, (*location, index))
    else:
        yield location, value

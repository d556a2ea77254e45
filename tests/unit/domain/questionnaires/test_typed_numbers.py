"""Numbers as people type them into a questionnaire."""

import pytest

from app.domain.base import Refused
from app.domain.questionnaires.items.number import NumberItem

NUMBER = NumberItem(id="amount", text="How much?")


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        ("2,5", 2.5),
        ("-0,125", -0.125),
        (",5", 0.5),
        ("12,34", 12.34),
        ("1234,567", 1234.567),
        ("3,400.25", 3400.25),
        ("3.400,25", 3400.25),
        ("3,400,000", 3400000),
        ("3.400.000", 3400000),
        ("3 400", 3400),
        ("3\N{NARROW NO-BREAK SPACE}400,5", 3400.5),
        ("3'400.5", 3400.5),
        ("3,40,000", 340000),
        ("3.125", 3.125),
        ("\N{MINUS SIGN}7", -7),
        ("１２．５", 12.5),  # noqa: RUF001
        ("12.0", 12),
        ("1e3", 1000),
        ("0e99999999999999999999", 0),
        ("9999999999999999", 9999999999999999),
    ],
)
def test_a_number_is_read_as_it_was_meant(typed, number):
    assert repr(NUMBER.read(typed)) == repr(number)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("3,400", "3,400 could mean 3400 or 3.4"),
        ("-10,000", "could mean -10000 or -10. "),
        *(
            (typed, "Please write a number")
            for typed in ("1,2,3", "3,400,25", "3.400.5", "3,40.5", "1 2", "2, 5")
        ),
        *((typed, "Please write a number") for typed in ("10²", "nan", "1e999", "ten")),
        ("9" * 51, "at most 50 digits"),
    ],
)
def test_a_number_that_is_unclear_is_refused_with_the_reason(typed, message):
    with pytest.raises(Refused, match=message):
        NUMBER.read(typed)

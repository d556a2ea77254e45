"""The calculator."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.domain.base import Refused
from app.domain.question_tasks.calculator import calculate


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("(12 + 3) * 4", "60"),
        ("0.1+0.2", "0.3"),
        ("1,000 \u00d7 07 =", "7,000"),
        ("2^10", "1,024"),
        ("80 x 25%", "20"),
        ("1/3*3", "1"),
        ("-2^2", "-4"),
        ("SQRT(2)", "1.4142135624"),
        ("0*-1", "0"),
        ("10^20", "100" + ",000" * 6),
    ],
)
def test_the_calculator_calculates(expression, value):
    assert calculate(expression) == value


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("9^9^9^9", "too large"),
        ("10**100", "too large"),
        ("1/0", "no value"),
        ("0^-1", "no value"),
        ("sqrt(-1)", "no value"),
        ("__import__('os')", "not be read"),
        ('"1"', "not be read"),
        ("1 2", "not be read"),
        ("1,5", "not be read"),
        ("2(3)", "not be read"),
        ("7//2", "not be read"),
        ("1+" * 101, "at most 200"),
    ],
)
def test_the_calculator_refuses(expression, cause):
    with pytest.raises(Refused, match=cause):
        calculate(expression)


@given(st.text("0123456789.,+-*/^%() sqrt", max_size=30) | st.text(max_size=30))
def test_no_text_breaks_the_calculator(text):
    with suppress(Refused):
        assert calculate(text)[-1].isdigit()

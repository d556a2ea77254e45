"""A calculator. It reads an expression's tree, runs no code, and works to a fixed number of digits."""

import ast
import decimal
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Literal

from babel.numbers import get_decimal_symbol

from app.domain.base import Refused
from app.domain.languages.codes import ENGLISH, locale_of
from app.domain.languages.figures import has_english_numbers, read_number, tidy
from app.domain.phrases import Phrase, _

MAX_CHARACTERS = 200
Fault = Literal["too_long", "unreadable", "unreadable_with_comma", "too_large", "no_value"]
# By the code that the log keeps.
FAULTS: dict[str, Phrase] = {
    "too_long": _("The calculator takes at most {limit} characters.", limit=MAX_CHARACTERS),
    "unreadable": _(
        "That could not be read. Use numbers, + - * / ^ %, brackets and sqrt(), with a point for decimals."
    ),
    "unreadable_with_comma": _(
        "That could not be read. Use numbers, + - * / ^ %, brackets and sqrt(), with a comma for decimals."
    ),
    "too_large": _("That number is too large."),
    "no_value": _("That has no value. Is something divided by zero?"),
}
# A number in any language. A space or an apostrophe may mark its thousands.
_LOCAL_NUMBER = re.compile(r"[\d.,\u066b\u066c]+(?:[\s'\u2019]\d{3}(?!\d)[\d.,]*)*")
# The stop of East Asian keyboards, and the colon with which much of Europe divides.
_LOCAL_SIGNS = str.maketrans("。:", "./")
_NUMBER = re.compile(r"(?<![\d,.])[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d*)?|\d+\.?\d*|\.\d+", re.ASCII)
# These three are for an expression whose numbers have been put in quotes.
_PERCENTAGE = re.compile(r'("[\d.]+") ?%')
_ADJACENT_NUMBERS = re.compile(r'" ?"')
_ARITHMETIC = re.compile(r'("[\d.]+"|sqrt|[-+*/() ])+')
_SIGNS = str.maketrans(
    {"\u00d7": "*", "x": "*", "·": "*", "÷": "/", "\u2212": "-", "^": "**", "$": "", "€": "", "£": ""}
)
_OPERATIONS: dict[type, Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


class Incalculable(Refused):
    """An expression that has no value."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(FAULTS[fault])
        self.fault = fault


def calculate(expression: str, language: str = ENGLISH) -> str:
    """The value of an expression that was typed in a language, as English writes it."""
    if len(expression) > MAX_CHARACTERS:
        raise Incalculable("too_long")
    try:
        source = _as_python(_as_english(expression, language))
        with decimal.localcontext(prec=30, Emax=99, Emin=-99):
            result = _rounded(_value(ast.parse(source, mode="eval").body))
    except (SyntaxError, MemoryError, ValueError):
        takes_comma = get_decimal_symbol(locale_of(language)) == ","
        raise Incalculable("unreadable_with_comma" if takes_comma else "unreadable") from None
    except decimal.Overflow:
        raise Incalculable("too_large") from None
    except ArithmeticError:
        raise Incalculable("no_value") from None
    return f"{result:,f}"


def _as_english(expression: str, language: str) -> str:
    """The expression with plain numbers. Raises ValueError for one that the language would not write."""
    if has_english_numbers(language):
        return expression
    text = tidy(expression).translate(_LOCAL_SIGNS)
    return _LOCAL_NUMBER.sub(lambda number: f"{read_number(number[0], language):f}", text)


def _as_python(expression: str) -> str:
    """The expression in Python's syntax. Numbers become strings, so that 0.1 + 0.2 is 0.3 and 07 is 7."""
    text = " ".join(expression.lower().translate(_SIGNS).split()).removesuffix("=")
    text = _NUMBER.sub(lambda number: f'"{number[0].replace(",", "")}"', text)
    text = _PERCENTAGE.sub(r'(\1/"100")', text)
    if '"' in expression or _ADJACENT_NUMBERS.search(text) or not _ARITHMETIC.fullmatch(text):
        raise SyntaxError
    return text.strip()


def _rounded(value: Decimal) -> Decimal:
    if not value.is_finite():
        raise ZeroDivisionError
    # A larger number has no room for ten decimals.
    if abs(value) < 10**18:
        value = round(value, 10)
    # Adding 0 turns -0 into 0.
    return value.normalize() + 0


def _value(node: ast.expr) -> Decimal:
    match node:
        case ast.Constant(value=str(digits)):
            return Decimal(digits)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_value(operand)
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return _value(operand)
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATIONS:
            return _OPERATIONS[type(sign)](_value(left), _value(right))
        case ast.Call(func=ast.Name(id="sqrt"), args=[inner], keywords=[]):
            return _value(inner).sqrt()
    raise SyntaxError

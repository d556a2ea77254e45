"""A calculator. It reads an expression's tree, runs no code, and works to a fixed number of digits."""

import ast
import decimal
import operator
import re
from collections.abc import Callable
from decimal import Decimal

from app.domain.base import Refused

MAX_CHARACTERS = 200
_UNREADABLE = (
    "That could not be read. Use numbers, + - * / ^ %, brackets and sqrt(), with a point for decimals."
)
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


def calculate(expression: str) -> str:
    """The value of an expression, as it is shown. Raises `Refused` if it has none."""
    if len(expression) > MAX_CHARACTERS:
        raise Refused(f"The calculator takes at most {MAX_CHARACTERS} characters.")
    source = _as_python(expression)
    try:
        with decimal.localcontext(prec=30, Emax=99, Emin=-99):
            result = _rounded(_value(ast.parse(source, mode="eval").body))
    except (SyntaxError, MemoryError):
        raise Refused(_UNREADABLE) from None
    except decimal.Overflow:
        raise Refused("That number is too large.") from None
    except ArithmeticError:
        raise Refused("That has no value. Is something divided by zero?") from None
    return f"{result:,f}"


def _as_python(expression: str) -> str:
    """The expression in Python's syntax. Numbers become strings, so that 0.1 + 0.2 is 0.3 and 07 is 7."""
    text = " ".join(expression.lower().translate(_SIGNS).split()).removesuffix("=")
    text = _NUMBER.sub(lambda number: f'"{number[0].replace(",", "")}"', text)
    text = _PERCENTAGE.sub(r'(\1/"100")', text)
    if '"' in expression or _ADJACENT_NUMBERS.search(text) or not _ARITHMETIC.fullmatch(text):
        raise Refused(_UNREADABLE)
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

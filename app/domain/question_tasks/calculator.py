"""A calculator. It reads an expression's tree, runs no code, and works to a fixed number of digits."""

import ast
import decimal
import operator
import re
from collections.abc import Callable
from decimal import Decimal

from app.domain.base import Refused

MAX_CHARACTERS = 200
_HELP = "Use numbers, + - * / ^ %, brackets and sqrt(), with a point for decimals."
_NUMBER = re.compile(r"(?<![\d,.])[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d*)?|\d+\.?\d*|\.\d+", re.ASCII)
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
    if len(expression) > MAX_CHARACTERS:
        raise Refused(f"The calculator takes at most {MAX_CHARACTERS} characters.")
    text = " ".join(expression.lower().translate(_SIGNS).split()).removesuffix("=")
    # Numbers stay text, so that 0.1 + 0.2 is 0.3 and 07 is 7.
    text = re.sub(
        r'("[\d.]+") ?%', r'(\1/"100")', _NUMBER.sub(lambda number: f'"{number[0].replace(",", "")}"', text)
    )
    if '"' in expression or re.search(r'" ?"', text) or not re.fullmatch(r'("[\d.]+"|sqrt|[-+*/() ])+', text):
        raise Refused(f"That could not be read. {_HELP}")
    try:
        with decimal.localcontext(prec=30, Emax=99, Emin=-99):
            value = _value(ast.parse(text.strip(), mode="eval").body)
            if not value.is_finite():
                raise ZeroDivisionError
            shown = (round(value, 10) if abs(value) < 10**18 else +value).normalize() + 0
    except (SyntaxError, MemoryError):
        raise Refused(f"That could not be read. {_HELP}") from None
    except decimal.Overflow:
        raise Refused("That number is too large.") from None
    except ArithmeticError:
        raise Refused("That has no value. Is something divided by zero?") from None
    return f"{shown:,f}"


def _value(node: ast.expr) -> Decimal:
    match node:
        case ast.Constant(value=str(digits)):
            return Decimal(digits)
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            return -_value(operand) if isinstance(sign, ast.USub) else _value(operand)
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATIONS:
            return _OPERATIONS[type(sign)](_value(left), _value(right))
        case ast.Call(func=ast.Name(id="sqrt"), args=[inner], keywords=[]):
            return _value(inner).sqrt()
    raise SyntaxError

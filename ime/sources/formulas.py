"""What follows the prefix `v`: a number to spell out, or a sum to work out."""

import ast
import operator
import re
from collections.abc import Callable
from decimal import Context, Decimal, localcontext

from qiaopin.ime.sources.numbers import LIMIT, amount_in_capitals, spoken_number

FORMULA = re.compile(r"[-(]*\d[-+*/^().,\d]*|[-(]+")

_NUMBER = re.compile(r"\d+\.?\d*|\.\d+")
_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_PLACES = 10  # shown after the point
_OPERATIONS: dict[type, Callable[..., Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def results(formula: str) -> list[str]:
    """Nothing while the formula is unfinished, or has no value."""
    plain = _THOUSANDS_COMMA.sub("", formula)
    # Quoted, a number reaches Decimal exactly as typed.
    source = _NUMBER.sub(lambda number: f"('{number[0]}')", plain).replace("^", "**")
    try:
        with localcontext(Context(prec=40, Emin=-40, Emax=39)):
            value = _value(ast.parse(source, mode="eval").body)
            is_sum = not _NUMBER.fullmatch(plain.removeprefix("-"))
            value = _rounded(value) if is_sum else value
            spelt = [amount_in_capitals(value), spoken_number(value)] if abs(value) < LIMIT else []
    except (SyntaxError, ArithmeticError, LookupError, RecursionError):
        return []
    return [f"{value:f}", f"{formula}={value:f}", *spelt] if is_sum else spelt


def _rounded(value: Decimal) -> Decimal:
    if value % 1:
        value = round(value, max(_PLACES, _PLACES - 1 - value.adjusted()))
    return value.normalize() + 0  # adding turns -0 into 0


def _value(node: ast.expr) -> Decimal:
    match node:
        case ast.Constant(str(number)):
            return Decimal(number)
        case ast.UnaryOp(sign, operand):
            return _OPERATIONS[type(sign)](_value(operand))
        case ast.BinOp(left, operation, right):
            return _OPERATIONS[type(operation)](_value(left), _value(right))
    raise SyntaxError

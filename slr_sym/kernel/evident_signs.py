"""The sign that an expression's form alone shows: a sum of squares is not negative.

+1 means "not negative" and -1 "not positive"; 0 means unknown.
"""

import math
from collections.abc import Callable
from functools import lru_cache

from slr_sym.language import nodes as node
from slr_sym.language.indicators import Indicator, same_group
from slr_sym.language.nodes import Expression


def sign_from_shape(expression: Expression, of: Callable[[Expression], int], strict: bool = False) -> int:
    """The sign that follows from the signs `of` its operands. If `strict`, zero must be ruled out too."""
    if expression.is_Rational:
        return -1 if expression < 0 else int(expression != 0 or not strict)
    if expression.definition is not None:
        return of(expression.definition)
    match expression:
        case node.Constant():
            return int(expression.positive)
        case node.Index():
            return 1
        case node.Total(body=body) if (pair := same_group(body)) and pair[0] != pair[1]:
            return int(expression.index in node.rows(body) or not strict)  # a row is in its own group
        case node.Entry():
            return int(expression.column.kind == "positive")
        case node.Neg(args=(operand,)):
            return -of(operand)
        case node.Plus() | node.Total():
            first, *others = expression.parts
            return sign if (sign := of(first)) and all(of(part) == sign for part in others) else 0
        case node.Times() | node.Over():
            return math.prod(map(of, expression.args))
        case node.Power(args=(base, exponent)) if exponent.is_Integer and exponent % 2:
            return of(base)
        case node.Power(args=(base, exponent)) if exponent.is_Rational:
            return abs(of(base)) if strict else 1
        case node.Sqrt() | node.Abs():
            return abs(of(expression.args[0])) if strict else 1
        case node.Variance() | node.Delta() | Indicator():
            return int(not strict)
    return 0


@lru_cache(maxsize=20_000)
def evident_sign(expression: Expression, strict: bool = False) -> int:
    if strict and isinstance(expression, node.Plus) and any(evident_sign(t, True) for t in expression.args):
        return evident_sign(expression)
    if strict and isinstance(expression, node.Over):  # a divisor is never zero
        return evident_sign(expression.args[0], True) * evident_sign(expression.args[1])
    return sign_from_shape(expression, lambda part: evident_sign(part, strict), strict)

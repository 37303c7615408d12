"""An expression as a reader sees it, with names, sums and moments left closed.

Two expressions have the same `look` if school algebra alone leads from one to the other. That is told by
giving each closed part an arbitrary value, so it is quick, and it proves nothing.
"""

from __future__ import annotations

import math
import zlib
from functools import lru_cache

from slr_sym.language import nodes as node
from slr_sym.language.nodes import Expression, parts
from slr_sym.proof.rearranging import is_deviation, with_deviations

_ARITHMETIC = (node.Plus, node.Neg, node.Times, node.Over, node.Power, node.Sqrt)
_SIZE = 7.3
"""The value for n. Every other closed part is between 0 and 1, so that n - 2 and 1 - r² have roots."""


@lru_cache(maxsize=50_000)
def look(expression: Expression) -> float:
    """A number that stands for it, and for any rearrangement of it."""
    return float(f"{_value(expression):.9g}")


@lru_cache(maxsize=50_000)
def _value(expression: Expression) -> float:
    try:
        value = _computed(expression)
    except (ZeroDivisionError, OverflowError):
        value = math.inf
    return value if math.isfinite(value) else _closed(expression)


def _computed(expression: Expression) -> float:
    if expression.is_Rational:
        return float(expression.p / expression.q)
    match expression:
        case node.Plus():
            terms = [_value(part) for part in expression.args]
            total = math.fsum(terms)
            return total if abs(total) > 1e-11 * max(map(abs, terms)) else 0.0
        case node.Neg(args=(operand,)):
            return -_value(operand)
        case node.Times():
            return math.prod(map(_value, expression.args))
        case node.Over(args=(top, bottom)):
            return _value(top) / _value(bottom)
        case node.Power(args=(base, exponent)) if exponent.is_Integer:
            return _value(base) ** int(exponent)
        case node.Power(args=(base, exponent)):
            return math.pow(abs(_value(base)), _value(exponent))
        case node.Sqrt(args=(radicand,)):
            return math.sqrt(abs(_value(radicand)))
    return _SIZE if expression == node.n else _closed(expression)


def _closed(part: Expression) -> float:
    return 0.35 + 0.55 * zlib.crc32(repr(_identity(part)).encode()) / 2**32


def _identity(part: Expression) -> object:
    match part:
        case node.Variance() | node.Covariance():
            return "Cov", sorted([look(part.args[0]), look(part.args[-1])])
        case node.Delta():
            return "Delta", sorted(map(look, part.args))
        case node.Entry() if part.definition is not None:  # so hᵢⱼ and hⱼᵢ look alike
            return part.column.label, look(part.definition)
        case node.Entry():
            return part.column.label, [look(row) for row in part.parts]
        case node.Named():
            return part.label, look(part.definition)
        case node.Total():
            return type(part).__name__, look(part.index), [look(each) for each in part.parts]
    return type(part).__name__, getattr(part, "label", ""), [look(each) for each in parts(part)]


@lru_cache(maxsize=50_000)
def closed_parts(expression: Expression) -> tuple[Expression, ...]:
    """The names, sums and moments that its arithmetic is about."""
    if isinstance(expression, (*_ARITHMETIC, node.Abs, node.Log)):
        return tuple(dict.fromkeys(inner for part in expression.args for inner in closed_parts(part)))
    is_symbol = isinstance(expression, node.Leaf | node.Entry) and expression.definition is None
    return () if expression.is_Rational or is_symbol else (expression,)


@lru_cache(maxsize=50_000)
def terms(expression: Expression) -> int:
    """About how many terms a student would write in multiplying it out."""
    match expression:
        case node.Plus() if not is_deviation(expression):
            return sum(map(terms, with_deviations(expression).args))
        case node.Times():
            return math.prod(map(terms, expression.args))
        case node.Over(args=(top, bottom)):
            return terms(top) + terms(bottom) - 1
        case node.Power(args=(base, exponent)) if exponent.is_Integer and 0 < exponent < 20:
            return math.comb(terms(base) + int(exponent) - 1, int(exponent))
        case node.Neg() | node.Sqrt() | node.Power():
            return terms(expression.args[0])
        case node.Total():
            return terms(expression.body)
    return 1


@lru_cache(maxsize=50_000)
def width(expression: Expression) -> int:
    """About how many characters it takes in a terminal."""
    if expression.is_Rational:
        return len(str(expression))
    inside = sum(map(width, parts(expression)))
    match expression:
        case node.Entry():
            return 1 + inside
        case node.Named() if "(" in expression.label:
            return 5 + sum(map(width, expression.shown))
        case node.Named():
            return 1 if "bar" in expression.label else 3
        case node.Plus():
            return inside + 3 * len(expression.args) - 1
        case node.Times():
            return inside + len(expression.args) - 1
        case node.Over():
            return inside + 2 + sum(isinstance(part, node.Times | node.Total) for part in expression.args)
        case node.Total() | node.Expect():
            return inside + 3
        case node.Moment():
            return inside + 6
        case node.Neg() | node.Power():
            return inside
    return inside + 1

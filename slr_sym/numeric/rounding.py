"""The two shapes that a statistic takes, and rounding exact values to floats, once."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq

_ONE = fmpq(1)


class Quotient(NamedTuple):
    """numerator / denominator. As in IEEE arithmetic, 0/0 is NaN and anything else over 0 is infinite."""

    numerator: Any
    denominator: Any


class Root(NamedTuple):
    """The square root of numerator / denominator, with the sign of `sign`."""

    numerator: Any
    denominator: Any
    sign: Any = 1


def nearest(top: int, bottom: int) -> float:
    """The float64 nearest to top / bottom, for bottom ≥ 0. Python divides integers with one rounding."""
    try:
        return top / bottom
    except (OverflowError, ZeroDivisionError):
        return math.inf if top > 0 else -math.inf if top else math.nan


def nearest_root(top: int, bottom: int) -> float:
    """The float64 nearest to the square root of top / bottom, for top, bottom ≥ 0."""
    if not top or not bottom:
        return nearest(top, bottom)
    shift = max(0, 58 - (top.bit_length() - bottom.bit_length()) // 2)
    square, rest = divmod(top << 2 * shift, bottom)
    root = math.isqrt(square)
    # The root has over 55 bits. A last bit that says "inexact" keeps it on its side of every tie.
    return nearest(root | (rest != 0 or root * root != square), 1 << shift)


def rounded(formula: Quotient | Root) -> float:
    """A formula whose parts are exact rationals, rounded once."""
    if formula.denominator:
        ratio = _ONE * formula.numerator / formula.denominator
        top, bottom = int(ratio.numerator), int(ratio.denominator)
    else:
        top, bottom = (formula.numerator > 0) - (formula.numerator < 0), 0
    if isinstance(formula, Quotient):
        return nearest(top, bottom)
    root = nearest_root(top, bottom)
    return -root if formula.sign < 0 else root


def value_of(formula: Quotient | Root) -> fmpq:
    """The value of a quotient, or the square of a root."""
    return _ONE * formula.numerator / formula.denominator


def rational(value: float | Fraction) -> fmpq:
    """The same number, as FLINT's."""
    return fmpq(*value.as_integer_ratio())


def to_fraction(value: fmpq) -> Fraction:
    """The same number, as Python's."""
    return Fraction(int(value.p), int(value.q))


def to_float(value: fmpq) -> float:
    """The nearest float64."""
    return nearest(int(value.p), int(value.q))


def low_part(value: fmpq, high: float) -> float:
    """What is left of a value once it is rounded to `high`, rounded in turn."""
    return to_float(value - rational(high)) if math.isfinite(high) else 0.0


def doubled(value: fmpq) -> tuple[float, float]:
    """The nearest double-double."""
    high = to_float(value)
    return high, low_part(value, high)

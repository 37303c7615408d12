"""The two shapes that a statistic takes, and rounding them exactly once."""

import math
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

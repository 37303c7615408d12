"""Roots and Student's t in mpmath, at a precision that rises until the answer stands still."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Any

import mpmath

FIRST_DIGITS = 50
_AGREED_DIGITS = 30
# Up to here in t², the tail is 1 minus the centre, at a cost of no more than 10 digits.
_CENTRE = 40

Context = Any
Real = Any


def nearest_float(value: Fraction) -> float:
    """Infinite if it overflows."""
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def real(mp: Context, value: Fraction) -> Real:
    """A fraction as mpmath's number, at the context's precision."""
    return mp.mpf(value.numerator) / value.denominator


def fraction(value: Real) -> Fraction:
    """mpmath's number as a fraction, exactly."""
    mantissa, exponent = value.man_exp
    return Fraction(int(mantissa) if value > 0 else -int(mantissa)) * Fraction(2) ** int(exponent)


def settled(
    compute: Callable[[Context], Real], certain: Callable[[Real, int], bool] = lambda *_: True
) -> Real:
    """Double the digits until two runs agree, and the result is `certain` at that many digits."""
    mp, previous = mpmath.MPContext(), None
    mp.dps = FIRST_DIGITS
    while True:
        value = compute(mp)
        agreed = previous is not None and abs(value - previous) * 10**_AGREED_DIGITS <= abs(value)
        if agreed and certain(value, mp.dps):
            return value
        previous, mp.dps = value, 2 * mp.dps


def root(square: Fraction) -> Fraction:
    """So close to the root that both round to the same float."""

    def certain(value: Real, digits: int) -> bool:
        near, slack = fraction(value), Fraction(1, 10 ** (digits - 5))
        return near**2 == square or nearest_float(near * (1 - slack)) == nearest_float(near * (1 + slack))

    return fraction(settled(lambda mp: mp.sqrt(real(mp, square)), certain))


def two_sided(t_squared: Fraction, df: int) -> Real:
    """P(|T| > t)."""
    return settled(lambda mp: _tail(mp, real(mp, t_squared), df))


@lru_cache(maxsize=64)
def critical(level: float, df: int) -> Fraction:
    """The t with P(|T| < t) = level."""

    def solve(mp: Context) -> Real:
        # The tail is convex, so Newton's steps climb from 0 to the root and never overshoot.
        t, peak = mp.zero, 2 / (mp.sqrt(df) * mp.beta(mp.mpf(df) / 2, 0.5))
        while True:
            density = peak * (1 + t**2 / df) ** (-mp.mpf(df + 1) / 2)
            step = (level - _centre(mp, t**2, df)) / density
            t += step
            if step <= t * mp.sqrt(mp.eps):
                return t

    return fraction(settled(solve))


def _is_central(t_squared: Real, df: int) -> bool:
    return bool(t_squared < min(df, _CENTRE))


def _centre(mp: Context, t_squared: Real, df: int) -> Real:
    if _is_central(t_squared, df):
        return _beta(mp, mp.mpf(0.5), mp.mpf(df) / 2, t_squared, df)
    return 1 - _tail(mp, t_squared, df)


def _tail(mp: Context, t_squared: Real, df: int) -> Real:
    if _is_central(t_squared, df):
        return 1 - _centre(mp, t_squared, df)
    return _beta(mp, mp.mpf(df) / 2, mp.mpf(0.5), mp.mpf(df), t_squared)


def _beta(mp: Context, a: Real, b: Real, part: Real, rest: Real) -> Real:
    """The regularised incomplete beta function at part/(part + rest), by its continued fraction.

    `mpmath.betainc` stalls for large a. The convergents follow the three-term recurrence.
    """
    x, complement = part / (part + rest), rest / (part + rest)
    top, bottom, top_before, bottom_before = mp.one, mp.one, mp.zero, mp.one
    for k in count(1):
        m = k // 2
        term = x * (-(a + m) * (a + b + m) if k % 2 else m * (b - m)) / ((a + k - 1) * (a + k))
        top, top_before = top + term * top_before, top
        bottom, bottom_before = bottom + term * bottom_before, bottom
        if (
            k % 2
            and abs(top * bottom_before - top_before * bottom) <= abs(top * bottom_before) * mp.eps * 2**20
        ):
            break
    return x**a * complement**b / (a * mp.beta(a, b)) * top / bottom

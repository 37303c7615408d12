"""Roots and logarithms to 100 digits, with a bound on the error that arithmetic carries along.

The bound is what lets the oracle tell a small number from zero, and a real gap from rounding.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import mpmath

DIGITS = 100
_SAFETY = 1024  # bounds are first-order, and are themselves rounded


class Rounded(Fraction):
    """A fraction within `error` of the true value. The error is an mpmath float, which cannot underflow."""

    error: Any

    def __add__(self, other: Any) -> Any:
        return _within(Fraction(self) + Fraction(other), self.error + _error(other))

    def __mul__(self, other: Any) -> Any:
        error = self.error * (_size(other) + _error(other)) + _size(self) * _error(other)
        return _within(Fraction(self) * Fraction(other), error)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Fraction:
        return _within(-Fraction(self), self.error)

    def __abs__(self) -> Fraction:
        return _within(abs(Fraction(self)), self.error)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __pow__(self, exponent: Any) -> Any:
        """To a whole power. The base must be clear of zero."""
        value = Fraction(self) ** int(exponent)
        return _within(value, _size(value) * abs(exponent) * _relative_error(self))

    def __truediv__(self, other: Any) -> Any:
        return self * (other if isinstance(other, Rounded) else Fraction(other)) ** -1

    def __rtruediv__(self, other: Any) -> Any:
        return self**-1 * other


def _within(value: Fraction, error: Any) -> Rounded:
    rounded = Rounded(value)
    rounded.error = error
    return rounded


def _error(value: Any) -> Any:
    return value.error if isinstance(value, Rounded) else mpmath.mpf(0)


def _size(value: Fraction | int) -> Any:
    return mpmath.mpf(abs(value.numerator)) / value.denominator


def _relative_error(value: Fraction) -> Any:
    return _error(value) / _size(value)


def may_be_zero(value: Fraction) -> bool:
    return bool(_size(value) <= _SAFETY * value.error if isinstance(value, Rounded) else value == 0)


def widened(value: Fraction, error: Fraction) -> Rounded:
    return _within(Fraction(value), _error(value) + _size(error))


def _computed(function: Callable[..., Any], *arguments: Fraction) -> Fraction:
    with mpmath.workdps(DIGITS + 20):
        value = function(*(mpmath.mpf(a.numerator) / a.denominator for a in arguments))
    with mpmath.workdps(DIGITS):
        mantissa, exponent = (+value).man_exp
    return (-1 if value < 0 else 1) * abs(int(mantissa)) * Fraction(2) ** int(exponent)


def pi() -> Rounded:
    return widened(_computed(mpmath.acos, Fraction(-1)), Fraction(1, 10 ** (DIGITS - 1)))


def log(value: Fraction) -> Rounded:
    found = _computed(mpmath.log, value)
    return _within(found, (1 + _size(found)) / 10**DIGITS + _relative_error(value))


def power(base: Fraction, exponent: Fraction) -> Rounded:
    found = _computed(mpmath.power, base, exponent)
    return _within(
        found, _size(found) * (mpmath.mpf(10) ** -DIGITS + _size(exponent) * _relative_error(base))
    )


def power_of_zero(base: Fraction, exponent: Fraction) -> Fraction:
    """A positive power of a base that may be zero."""
    if not isinstance(base, Rounded):
        return Fraction()
    return _within(Fraction(), (_size(base) + base.error) ** _size(exponent))

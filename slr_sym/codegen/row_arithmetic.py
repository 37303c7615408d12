"""Arithmetic on many rows at once, in double-doubles that carry a bound on their error.

Where an operand may be outside its domain, or anything overflows, the bound is infinite or NaN. Such
rows are left to exact arithmetic. NumPy has no fused multiply-add, which the engine's balls need.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq

from slr_sym.arithmetic import Arithmetic
from slr_sym.codegen.exact_arithmetic import Exact, midpoint
from slr_sym.numeric.engine.ball import NARROW, TINY, two_sum
from slr_sym.numeric.kernel_input import enclosed

_ROUNDING = 2.0**-101  # of one operation here, relative to its operands
_LIBRARY_ROUNDING = 2.0**-50  # of NumPy's log and power
_LONGEST_POWER = 1 << 12


class BoundedDouble(NamedTuple):
    """high + low. To first order, which a factor of 2 covers, it is within `error` of the true value."""

    high: Any
    low: Any = 0.0
    error: Any = 0.0

    @classmethod
    def of(cls, value: Exact) -> "BoundedDouble":
        """A rational or a ball."""
        high, low, error = map(np.float64, enclosed(midpoint(value)))
        return cls(high, low, error + (float(value.rad()) + TINY if isinstance(value, arb) else 0.0))

    def is_narrow(self) -> Any:
        """Where it is surely not zero, and known to several digits."""
        return self.error < abs(self.high) * NARROW

    def is_zero(self) -> Any:
        """Where it is surely zero."""
        return (self.high == 0) & (self.error == 0)


def _halves(value: Any) -> tuple[Any, Any]:
    """Two parts of 26 bits, whose products are exact."""
    fraction, exponent = np.frexp(value)
    high = np.ldexp(np.rint(fraction * 2.0**26), exponent - 26)
    return high, value - high


def _product(a: Any, b: Any) -> tuple[Any, Any]:
    """The rounded product and its error (Dekker)."""
    high, (a1, a2), (b1, b2) = a * b, _halves(a), _halves(b)
    return high, (a1 * b1 - high) + a1 * b2 + a2 * b1 + a2 * b2


def by_squaring(arithmetic: Arithmetic, base: Any, exponent: float) -> Any:
    """A power whose exponent is a multiple of ½, from products, a root and a quotient."""
    if exponent % 1:
        return by_squaring(arithmetic, arithmetic.sqrt(base), 2 * exponent)
    if exponent == 0:  # which is undefined just where this is
        return arithmetic.divide(base, base)
    if exponent < 0:
        return arithmetic.divide(arithmetic.number(1, 1), by_squaring(arithmetic, base, -exponent))
    if exponent == 1:
        return base
    square = by_squaring(arithmetic, arithmetic.multiply(base, base), exponent // 2)
    return arithmetic.multiply(square, base) if exponent % 2 else square


class RowArithmetic(Arithmetic):
    """On `BoundedDouble`. Run it with NumPy's warnings off."""

    is_coarse = False
    """Whether it has taken a logarithm or a general power, which have the accuracy of one float."""

    def number(self, numerator: int, denominator: int) -> BoundedDouble:
        return BoundedDouble.of(fmpq(numerator, denominator))

    def add(self, a: BoundedDouble, b: BoundedDouble) -> BoundedDouble:
        high, rest = two_sum(a.high, b.high)
        error = a.error + b.error + (abs(a.high) + abs(b.high)) * _ROUNDING
        return BoundedDouble(*two_sum(high, rest + (a.low + b.low)), error)

    def negate(self, a: BoundedDouble) -> BoundedDouble:
        return BoundedDouble(-a.high, -a.low, a.error)

    def multiply(self, a: BoundedDouble, b: BoundedDouble) -> BoundedDouble:
        high, rest = _product(a.high, b.high)
        a_size, b_size = abs(a.high) + a.error, abs(b.high) + b.error
        underflow = np.minimum(np.minimum(a_size, b_size) / NARROW, TINY)  # none if a factor is exactly 0
        error = a_size * b.error + b_size * a.error + abs(high) * _ROUNDING + underflow
        return BoundedDouble(*two_sum(high, rest + (a.high * b.low + a.low * b.high)), error)

    def divide(self, a: BoundedDouble, b: BoundedDouble) -> BoundedDouble:
        high = a.high / b.high
        back, lost = _product(high, b.high)
        rest = (a.high - back) - lost + a.low - high * b.low
        underflow = np.where(a.is_zero(), 0.0, TINY)
        error = (a.error + underflow + abs(high) * b.error) / abs(b.high) + abs(high) * _ROUNDING + underflow
        return BoundedDouble(*two_sum(high, rest / b.high), np.where(b.is_narrow(), error, math.inf))

    def sqrt(self, a: BoundedDouble) -> BoundedDouble:
        high, is_zero = np.sqrt(a.high), a.is_zero()
        back, lost = _product(high, high)
        low = np.where(is_zero, 0.0, ((a.high - back) - lost + a.low) / (2 * high))
        error = np.where(a.is_narrow(), (a.error + TINY) / high + high * _ROUNDING, math.inf)
        return BoundedDouble(*two_sum(high, low), np.where(is_zero, 0.0, error))

    def absolute(self, a: BoundedDouble) -> BoundedDouble:
        return BoundedDouble(abs(a.high), np.sign(a.high) * a.low, a.error)

    def log(self, a: BoundedDouble) -> BoundedDouble:
        self.is_coarse = True
        high = np.log(a.high)
        error = a.error / a.high + abs(high) * _LIBRARY_ROUNDING + _ROUNDING
        return BoundedDouble(*two_sum(high, a.low / a.high), np.where(a.is_narrow(), error, math.inf))

    def power(self, base: BoundedDouble, exponent: BoundedDouble) -> BoundedDouble:
        power = exponent.high
        if not (np.ndim(power) or exponent.error or power % 0.5) and abs(power) <= _LONGEST_POWER:
            return by_squaring(self, base, power)  # type: ignore[no-any-return]
        self.is_coarse = True
        high, logarithm = np.power(base.high, power), np.log(base.high)
        change = power * base.low / base.high + exponent.low * logarithm
        doubt = abs(power) * base.error / base.high + abs(logarithm) * exponent.error + change**2
        error = np.where(
            base.is_narrow() & (doubt < NARROW), high * (doubt + _LIBRARY_ROUNDING) + TINY, math.inf
        )
        return BoundedDouble(*two_sum(high, high * change), error)

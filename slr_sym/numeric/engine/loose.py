"""Double-doubles whose error is bounded once for a block of rows, at about a third of the cost of balls.

Each row has a `high` and a `low` part, which may overlap. Three bounds hold in every row of the block:
`size` ≥ |high|, `slack` ≥ |low|, and `radius` ≥ the distance from high + low to the true value. They are
worked out after the rows, from the few peaks that a `Watch` has seen. Their own roundings are left to
the MARGIN of the ball that is made in the end. What overflows or is undefined leaves a part that is not
finite.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from slr_sym.numeric.engine.ball import NARROW, TINY, Ball, Element, U, two_sum

Watch = Callable[[Element], Element]
"""Gives the largest size that a value has in the block. For a block of one row, that is `abs`."""

_ROUNDER = 1.5 * 2.0**52  # adding this, and taking it off again, rounds to a whole number
_LOG_2 = sum((Fraction(2, k * 3**k) for k in range(1, 81, 2)), Fraction(0))
_ATANH = [Fraction(1, 2 * k + 1) for k in range(19)]
_EXP = [Fraction(1, math.factorial(k)) for k in range(22)]


class Loose:
    """`low` is None for a value that is one float."""

    def __init__(self, watch: Watch, high: Element, low: Element, bounds: Sequence[Element]) -> None:
        self.watch, self.high, self.low = watch, high, low
        self.size, self.slack, self.radius = bounds

    @classmethod
    def exact(cls, watch: Watch, value: Element) -> "Loose":
        """A float."""
        size = watch(value)
        return cls(watch, value, None, (size, size.constant(0.0), size.constant(0.0)))

    @classmethod
    def of(cls, ball: Ball) -> "Loose":
        """As a block of one row."""
        return cls(abs, ball.high, ball.low, (abs(ball.high), abs(ball.low), ball.radius))

    def ball(self) -> Ball:
        """For a block of one row."""
        return Ball.around(self.high, self.low_part(), self.radius)

    def low_part(self) -> Element:
        """`low`, even if it is always 0."""
        return self.high.constant(0.0) if self.low is None else self.low

    def _number(self, value: Fraction | int) -> "Loose":
        high = float(value)
        low = float(value - Fraction(high))
        bounds = [self.size.constant(bound) for bound in (abs(high), abs(low), 2 * U * abs(low))]
        return Loose(self.watch, self.high.constant(high), self.high.constant(low) if low else None, bounds)

    def _widened(self, more: Element, is_valid: Any) -> "Loose":
        radius = (self.radius + more).where(is_valid, math.inf)
        return Loose(self.watch, self.high, self.low, (self.size, self.slack, radius))

    def __neg__(self) -> "Loose":
        low = None if self.low is None else -self.low
        return Loose(self.watch, -self.high, low, (self.size, self.slack, self.radius))

    def __add__(self, other: "Loose") -> "Loose":
        high, low = two_sum(self.high, other.high)
        for part in (self.low, other.low):
            low = low if part is None else low + part
        size = self.watch(high)  # since the sum may cancel
        slack = size.fma(U, self.slack + other.slack + TINY)
        return Loose(self.watch, high, low, (size, slack, slack.fma(2 * U, self.radius + other.radius)))

    def __mul__(self, other: "Loose") -> "Loose":
        high = self.high * other.high
        low = self.high.fma(other.high, -high)
        for factor, part in ((self.high, other.low), (other.high, self.low)):
            low = low if part is None else factor.fma(part, low)
        size = self.size * other.size
        slack = size.fma(U, self.size.fma(other.slack, other.size.fma(self.slack, TINY)))
        spread = (self.size + self.slack) * other.radius
        spread = (other.size + other.slack + other.radius).fma(self.radius, spread)
        # Two additions round, and the product of the lows is left out.
        radius = slack.fma(2 * U, self.slack.fma(other.slack, spread + TINY))
        return Loose(self.watch, high, low, (size, slack, radius))

    def __truediv__(self, other: "Loose") -> "Loose":
        return self * other._reciprocal()

    def _reciprocal(self) -> "Loose":
        """With r = 1 - high × self, it is high × (1 + r + r²/(1 - r))."""
        high = self.high.constant(1.0) / self.high
        rest = (-high).fma(self.high, 1.0)
        rest = rest if self.low is None else (-high).fma(self.low, rest)
        size, rest_size = self.watch(high), self.watch(rest)
        # The first rest is at most 4u, even where `high` is subnormal. It rounds, as do the next two steps.
        doubt = size.fma(self.radius, rest_size.fma(2 * U, 4 * U * U))
        reach = rest_size + doubt
        radius = size.fma(reach.fma(reach * 2.0, doubt), TINY).where(reach < NARROW, math.inf)
        return Loose(self.watch, high, rest * high, (size, size.fma(rest_size, TINY), radius))

    def sqrt(self) -> "Loose":
        """One Newton step t, which leaves under t²/high."""
        high = self.high.sqrt()
        rate = high.constant(0.5) / high
        low = ((-high).fma(high, self.high) + self.low_part()) * rate
        steepest, slack = self.watch(rate), self.watch(low)
        doubt = steepest.fma(self.radius + TINY, slack.fma(4 * U, TINY))
        reach = (slack + doubt) * steepest
        radius = reach.fma((slack + doubt) * 2.0, doubt).where(reach < NARROW, math.inf)
        return Loose(self.watch, high, low, (self.size.sqrt(), slack, radius))

    def _parted(self) -> "Loose":
        """With parts that do not overlap, so that `high` has the sign."""
        if self.low is None:
            return self
        high, low = two_sum(self.high, self.low)
        size = self.watch(high)
        return Loose(self.watch, high, low, (size, size.fma(U, TINY), self.radius))

    def __abs__(self) -> "Loose":
        value = self._parted()
        low = None if value.low is None else (-value.low).where(value.high < 0.0, value.low)
        return Loose(self.watch, abs(value.high), low, (value.size, value.slack, value.radius))

    def _times_power_of_two(self, factor: Element) -> "Loose":
        high, low = self.high * factor, self.low_part() * factor
        radius = self.watch(factor).fma(self.radius, TINY)
        return Loose(self.watch, high, low, (self.watch(high), self.watch(low), radius))

    def _series(self, coefficients: Sequence[Fraction], reach: float) -> "Loose":
        """For a size of up to `reach` ≤ ½, and coefficients that fall, so that the rest is a short sum."""
        value = self._number(coefficients[-1])
        for coefficient in coefficients[-2::-1]:
            value = value * self + self._number(coefficient)
        rest = 2 * float(coefficients[-1]) * reach ** len(coefficients)
        return value._widened(rest, self.size + self.slack + self.radius < reach)

    def log(self) -> "Loose":
        """k log 2 + 2 atanh((m - 1)/(m + 1)), where the value is 2ᵏm and m is within √2 of 1."""
        value, one = self._parted(), self._number(1)
        exponent = (value.high * math.sqrt(2)).exponent()
        near_one = value._times_power_of_two((-exponent).power_of_two())
        ratio = ((near_one + -one)._parted() / (near_one + one))._parted()
        atanh = ratio * (ratio * ratio)._series(_ATANH, 0.03)
        return Loose.exact(self.watch, exponent) * self._number(_LOG_2) + atanh * self._number(2)

    def exp(self) -> "Loose":
        """2ᵏ exp(r), where the value is k log 2 + r."""
        value = self._parted()
        exponent = value.high.fma(1 / math.log(2), _ROUNDER) - _ROUNDER
        rest = (value + Loose.exact(self.watch, exponent) * self._number(-_LOG_2))._parted()
        return rest._series(_EXP, 0.35)._times_power_of_two(exponent.power_of_two())

    def __pow__(self, exponent: "Loose") -> "Loose":
        return (exponent * self.log()).exp()

    def added(self, high: Element, low: Element) -> tuple[Element, Element]:
        """A running sum's two parts, with this row in them."""
        high, error = two_sum(high, self.high)
        return high, low + (error if self.low is None else error + self.low)

    def radius_of_sum(self, rows: Element) -> Element:
        """That of a running sum which has taken all the block's rows."""
        largest_step = (self.size * rows).fma(U, self.slack)
        return ((rows + 1.0) * (rows + 1.0) * U).fma(largest_step, self.radius * rows)

"""Balls that know when they are exact, at about twice the cost.

A radius of 0 means that the midpoint is the value. Such a ball can settle a zero, a tie, a sum that
cancels almost to nothing, and a division by zero, which gives the infinity or NaN of `rounded`.
Overflow is told from that by the NaN that it leaves in the low part or the radius.
"""

from math import inf
from typing import Any

from slr_sym.numeric.engine.ball import MARGIN, Ball, two_sum

CLEAR = 2.0**-900  # above this, the rounding error of a product of two floats cannot underflow


def _is_float(ball: Ball) -> Any:
    return ball.low.equals(0.0) & ball.radius.equals(0.0)


def _is_zero(ball: Ball) -> Any:
    return ball.high.equals(0.0) & _is_float(ball)


def _has_sign(ball: Ball) -> Any:
    return ball.narrow() | _is_zero(ball)


def _exact_where(condition: Any, ball: Ball) -> "Sharp":
    return Sharp(ball.high, ball.low, ball.radius.where(~(condition & (ball.radius < inf)), 0.0))


def _float_where(condition: Any, value: Any, ball: Ball) -> "Sharp":
    return Sharp(
        value.where(condition, ball.high), *(p.where(~condition, 0.0) for p in (ball.low, ball.radius))
    )


class Sharp(Ball):
    """A ball whose radius stays 0 while nothing is rounded."""

    def __add__(self, other: Ball | int) -> "Sharp":
        """The radius gains the two errors that were made, in place of a bound on them."""
        other = self._ball(other)
        high, error = two_sum(self.high, other.high)
        lows, first = two_sum(self.low, other.low)
        low, second = two_sum(error, lows)
        high, low = two_sum(high, low)
        return Sharp(high, low, (abs(first) + abs(second) + other.radius + self.radius) * MARGIN)

    def __mul__(self, other: Ball | int) -> "Sharp":
        other = self._ball(other)
        product = super().__mul__(other)
        is_kept = _is_float(self) & _is_float(other) & ~(abs(product.high) < CLEAR)
        return _exact_where(is_kept | _is_zero(self) | _is_zero(other), product)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Ball | int) -> "Sharp":
        other = self._ball(other)
        quotient = super().__truediv__(other)
        # The quotient's two parts are exact if the remainder that the second stands for was, and divides.
        rest, lost = two_sum((-(self.high / other.high)).fma(other.high, self.high), self.low)
        divides = (-(rest / other.high)).fma(other.high, rest).equals(0.0) & lost.equals(0.0)
        is_clear = ~(abs(self.high) < CLEAR) & (rest.equals(0.0) | ~(abs(rest) < CLEAR))
        is_kept = divides & is_clear & self.radius.equals(0.0) & _is_float(other)
        quotient = _exact_where(is_kept | _is_zero(self), quotient)
        return _float_where(_is_zero(other) & _has_sign(self), self.high * inf, quotient)

    def sqrt(self) -> "Sharp":
        is_own_root = _is_zero(self) | (_is_float(self) & ~(self.high < inf))
        return _float_where(is_own_root, self.high, super().sqrt())

    def signed_as(self, other: Ball | int) -> "Sharp":
        other = self._ball(other)
        high, low, _ = super().signed_as(other)
        return Sharp(high, low, self.radius.where(_has_sign(other), inf))

    def certain(self) -> Any:
        """`high` is the midpoint rounded to nearest, so that settles an exact ball, even at a tie."""
        return super().certain() | (self.radius.equals(0.0) & (abs(self.low) < inf))

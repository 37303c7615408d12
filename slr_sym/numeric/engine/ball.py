"""Ball arithmetic: a double-double midpoint, and a radius that provably holds the true value.

It is written once, for any element type with the operations of `Lanes`. The kernel runs it on
LLVM vectors, and the tests on floats, against exact rationals.

With u = 2**-53, every ball has |low| ≤ u·|high|. Each radius is a short sum of terms that are not
negative, so MARGIN covers its own rounding. TINY covers underflow. Overflow leaves a NaN or an
infinity in the radius, and such a ball is never `certain`.
"""

from collections.abc import Iterator
from typing import Any, TypeAlias

U = 2.0**-53
TINY = 2.0**-1000
NARROW = 2.0**-20  # a divisor, or a number under a root, must be known to this relative accuracy
MARGIN = 1 + 2.0**-18

Element: TypeAlias = Any


def two_sum(a: Any, b: Any) -> tuple[Any, Any]:
    """The rounded sum and its error, which together are exact (Knuth)."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


class Ball:
    """The true value is within `radius` of high + low."""

    def __init__(self, high: Element, low: Element, radius: Element) -> None:
        self.high, self.low, self.radius = high, low, radius

    def __iter__(self) -> Iterator[Element]:
        return iter((self.high, self.low, self.radius))

    @classmethod
    def around(cls, high: Element, low: Element, radius: Element) -> "Ball":
        """From parts that may overlap, and a radius that was rounded."""
        high, low = two_sum(high, low)
        return cls(high, low, radius.fma(MARGIN, TINY))

    def _ball(self, other: "Ball | int") -> "Ball":
        if isinstance(other, Ball):
            return other
        zero = self.high.constant(0.0)
        return type(self)(self.high.constant(other), zero, zero)

    def __neg__(self) -> "Ball":
        return type(self)(-self.high, -self.low, self.radius)

    def __abs__(self) -> "Ball":
        return type(self)(abs(self.high), (-self.low).where(self.high < 0.0, self.low), self.radius)

    def __add__(self, other: "Ball | int") -> "Ball":
        other = self._ball(other)
        high, error = two_sum(self.high, other.high)
        lows = self.low + other.low
        low = error + lows
        return Ball.around(high, low, (abs(lows) + abs(low)).fma(U, self.radius + other.radius))

    def __sub__(self, other: "Ball | int") -> "Ball":
        return self + -other

    def __rsub__(self, other: int) -> "Ball":
        return -self + other

    def __mul__(self, other: "Ball | int") -> "Ball":
        other = self._ball(other)
        high = self.high * other.high
        low = self.high.fma(other.low, self.low.fma(other.high, self.high.fma(other.high, -high)))
        # The product of the lows is left out (u²), and two additions round (2u² and 3u²).
        spread = abs(self.high).fma(other.radius, (abs(other.high) + other.radius) * self.radius)
        return Ball.around(high, low, abs(high).fma(8 * U * U, spread))

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, power: int) -> "Ball":
        return self if power == 1 else self * self ** (power - 1)

    def __truediv__(self, other: "Ball | int") -> "Ball":
        other = self._ball(other)
        high = self.high / other.high
        rest = (-high).fma(other.low, (-high).fma(other.high, self.high) + self.low)
        # The remainder is at most 3u of the dividend. It rounds twice (2u² and 3u²), is divided by
        # the divisor's high part alone (3u²), and that division rounds (3u²).
        spread = abs(high).fma(other.radius, self.radius + TINY) / abs(other.high)
        radius = abs(high).fma(16 * U * U, spread).where(other.narrow(), float("inf"))
        return Ball.around(high, rest / other.high, radius)

    def sqrt(self) -> "Ball":
        """Infinitely wide unless the ball is `narrow`."""
        high = self.high.sqrt()
        rest = (-high).fma(high, self.high) + self.low
        # One Newton step from within 1.5u leaves 1.2u², and it rounds twice (1.5u² each).
        radius = high.fma(8 * U * U, (self.radius + TINY) / high).where(self.narrow(), float("inf"))
        return Ball.around(high, rest / (high + high), radius)

    def signed_as(self, other: "Ball | int") -> "Ball":
        """Negated where the other is negative, and infinitely wide where that is in doubt."""
        other = self._ball(other)
        sign = self.high.constant(-1.0).where(other.high < 0.0, 1.0)
        return Ball(self.high * sign, self.low * sign, self.radius.where(other.narrow(), float("inf")))

    def narrow(self) -> Any:
        """Whether its sign and its leading digits are known."""
        return self.radius < abs(self.high) * NARROW

    def certain(self) -> Any:
        """Whether every number in the ball rounds to `high`: both ends do, and rounding is monotonic."""
        reach = abs(self.high).fma(2 * U * U, self.radius) * MARGIN  # covers the rounding of low ± reach
        upper, lower = self.high + (self.low + reach), self.high + (self.low - reach)
        return upper.equals(self.high) & lower.equals(self.high)

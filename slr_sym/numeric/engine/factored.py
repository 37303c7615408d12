"""Numbers kept as products, so that a model's formulas cancel only in exact arithmetic.

Multiplying and dividing only count factors. Adding takes out the common ones, and multiplies out the rest
exactly. What is left for balls to do is a quotient of two products, which cannot cancel.
"""

from collections import Counter
from functools import cached_property, reduce
from math import inf
from operator import mul

from slr_sym.numeric.engine.ball import Element
from slr_sym.numeric.engine.fixed_point import Fixed
from slr_sym.numeric.engine.sharp_ball import CLEAR, Sharp


class BaseFactor:
    """An exact number, or a positive scale that is known only as a ball, and so must be common to a sum."""

    def __init__(self, value: Fixed | Sharp) -> None:
        self.value = value.carried() if isinstance(value, Fixed) else value
        self.is_positive = self.is_scale = isinstance(value, Sharp)

    @cached_property
    def ball(self) -> Sharp:
        """Its value."""
        return self.value if isinstance(self.value, Sharp) else self.value.ball()


class Factored:
    """A whole `coefficient` times powers of factors. A divisor must be a count or a sum of weights."""

    def __init__(self, zero: Element, powers: dict[BaseFactor, int], coefficient: int = 1) -> None:
        self._zero, self._powers, self._coefficient = zero, Counter(powers), coefficient

    @classmethod
    def of(cls, zero: Element, value: Fixed | Sharp) -> "Factored":
        """One factor."""
        return cls(zero, {BaseFactor(value): 1})

    def like(self, other: "Factored | int") -> "Factored":
        """The other, or a whole number as a product."""
        return other if isinstance(other, Factored) else Factored(self._zero, {}, other)

    def __mul__(self, other: "Factored | int") -> "Factored":
        other, powers = self.like(other), Counter(self._powers)
        powers.update(other._powers)
        return Factored(self._zero, powers, self._coefficient * other._coefficient)

    def __pow__(self, power: int) -> "Factored":
        powers = {factor: power * count for factor, count in self._powers.items()}
        return Factored(self._zero, powers, self._coefficient**power)

    def __truediv__(self, other: "Factored") -> "Factored":
        ((divisor, power),) = other._powers.items()
        assert power == other._coefficient == 1
        divisor.is_positive = True
        return self * Factored(self._zero, {divisor: -1})

    def __neg__(self) -> "Factored":
        return self * -1

    def __add__(self, other: "Factored | int") -> "Factored":
        other = self.like(other)
        common = {
            factor: min(self._powers[factor], other._powers[factor])
            for factor in {**self._powers, **other._powers}
        }
        total = self._multiplied_out(common) + other._multiplied_out(common)
        return Factored(self._zero, common | {BaseFactor(total): 1})

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: "Factored | int") -> "Factored":
        return self + -other

    def __rsub__(self, other: int) -> "Factored":
        return -self + other

    def _multiplied_out(self, common: dict[BaseFactor, int]) -> Fixed:
        values = []
        for factor, power in common.items():
            for _ in range(self._powers[factor] - power):
                assert isinstance(factor.value, Fixed)
                values.append(factor.value)
        number = Fixed.whole(self._zero.constant(self._coefficient), abs(self._coefficient))
        return reduce(mul, values if values and self._coefficient == 1 else [number, *values])

    def over(self, other: "Factored | int") -> tuple[Sharp, Sharp]:
        """A numerator and a denominator. A factor that may be zero stays in both."""
        other = self.like(other)
        top, bottom = Counter(self._powers), Counter(other._powers)
        for factor in {**top, **bottom}:
            if factor.is_positive:
                net = top[factor] - bottom[factor]
                top[factor], bottom[factor] = max(net, 0), max(-net, 0)
        return self._ball(top), other._ball(bottom)

    def _ball(self, powers: Counter[BaseFactor]) -> Sharp:
        zero = self._zero
        number = Sharp(zero.constant(self._coefficient), zero, zero)
        exact, scales = (
            [f.ball for f in powers.elements() if f.is_scale == is_scale] for is_scale in (False, True)
        )
        product = reduce(mul, exact if exact and self._coefficient == 1 else [number, *exact])
        return _scaled(product, reduce(mul, scales)) if scales else product


def _scaled(value: Sharp, scale: Sharp) -> Sharp:
    """A product that stays exact if the scale is a power of two, as it mostly is, so that ties are seen."""
    product = value * scale
    is_exact = scale.high.equals(scale.high.exponent().power_of_two()) & (abs(product.high) < inf)
    is_exact &= scale.low.equals(0.0) & scale.radius.equals(0.0) & value.radius.equals(0.0)
    is_exact &= ~(abs(product.low) < CLEAR)
    return Sharp(product.high, product.low, product.radius.where(~is_exact, 0.0))

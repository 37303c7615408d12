"""A float with the operations of `Lanes`, so that error bounds can be tested without compiling."""

import math
from fractions import Fraction

import numpy as np

from tests.numeric.reference import ratio


class Float(np.float64):
    """One lane."""

    def fma(self, factor, addend):
        if not all(map(math.isfinite, (self, factor, addend))):
            return self * factor + addend
        return Float(ratio(Fraction(self) * Fraction(factor) + Fraction(addend), 1))

    def constant(self, value):
        return Float(value)

    def sqrt(self):
        return Float(np.sqrt(self))

    def where(self, condition, otherwise):
        return Float(self if condition else otherwise)

    def exponent(self):
        return Float(math.frexp(self)[1] - 1 if 2.0**-1022 <= abs(self) < math.inf else -1023)

    def power_of_two(self):
        return Float(2.0**self if abs(self) < 1023 else math.nan)

    equals = np.float64.__eq__


for name in ("__add__", "__sub__", "__mul__", "__truediv__", "__neg__", "__abs__"):
    setattr(Float, name, lambda *operands, name=name: Float(getattr(np.float64, name)(*operands)))

"""Exact integer arithmetic on lanes: each number is a few limbs of 24 bits, and each limb is a float.

Floats add and multiply whole numbers exactly up to 2⁵³. A bound on every limb is known while the
instructions are written, so carries are put just where they are needed, and nothing is ever rounded.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import zip_longest
from operator import add
from typing import Any

from slr_sym.numeric.engine.ball import Element
from slr_sym.numeric.engine.sharp_ball import Sharp

BITS = 24
HALF = 1 << (BITS - 1)
"""No limb is larger than this after a carry."""
ROOM = 2**53 - 2**30
"""No limb may be larger than this, so that it can still take a carry."""
_ROUNDER = 1.5 * 2.0**52  # adding this, and taking it off again, rounds to a whole number


class Fixed:
    """Σ limbs[k] × 2²⁴ᵏ, whose size is at most `reach`, times 2 to the `exponent`."""

    def __init__(self, limbs: Sequence[Element], bounds: Sequence[int], reach: int, exponent: int) -> None:
        assert max(bounds) <= ROOM
        self.limbs, self.bounds, self.reach, self.exponent = limbs, bounds, reach, exponent

    @classmethod
    def whole(cls, value: Element, reach: int) -> "Fixed":
        """From a float that is a whole number."""
        return cls([value], [reach], reach, 0)

    @classmethod
    def of_limbs(cls, limbs: Sequence[Element]) -> "Fixed":
        """A number between -1 and 1, from a `LimbGrid`."""
        top = BITS * len(limbs) - 1
        return cls(limbs, [HALF] * len(limbs), 1 << top, -top)

    def like(self, limbs: Sequence[Element], times: int = 1) -> "Fixed":
        """Other limbs, which hold a sum of so many numbers like this one."""
        return Fixed(limbs, [bound * times for bound in self.bounds], self.reach * times, self.exponent)

    def carried(self) -> "Fixed":
        """The same number, with no limb larger than HALF."""
        if max(self.bounds) <= HALF:
            return self
        count = len(self.limbs)
        while (top := (self.reach >> BITS * (count - 1)) + 2) > HALF:
            count += 1
        limbs, carry = list[Element](), None
        for limb, _ in zip_longest(self.limbs, range(count)):
            limb = limb if carry is None else carry if limb is None else limb + carry
            if len(limbs) < count - 1:
                carry = limb.fma(2.0**-BITS, _ROUNDER) - _ROUNDER
                limb = carry.fma(-(2.0**BITS), limb)
            limbs.append(limb)
        return Fixed(limbs, [*[HALF] * (count - 1), top], self.reach, self.exponent)

    def __add__(self, other: "Fixed") -> "Fixed":
        assert self.exponent == other.exponent
        if max(self.bounds) + max(other.bounds) > ROOM:
            return self.carried() + other.carried()
        pairs = zip_longest(self.limbs, other.limbs)
        limbs = [reduce(add, (limb for limb in pair if limb is not None)) for pair in pairs]
        bounds = list(map(sum, zip_longest(self.bounds, other.bounds, fillvalue=0)))
        return Fixed(limbs, bounds, self.reach + other.reach, self.exponent)

    def __mul__(self, other: "Fixed") -> "Fixed":
        return self.times(other)

    def times(self, other: "Fixed", start: Sequence[Element] = ()) -> "Fixed":
        """The product. Its limbs may be added onto some others, whose bounds are then the caller's care."""
        a = self.carried()
        b = a if other is self else other.carried()
        limbs: list[Any] = list(start) or [None] * (len(a.limbs) + len(b.limbs) - 1)
        bounds = [0] * len(limbs)
        for j, left in enumerate(a.limbs):
            for k, right in enumerate(b.limbs):
                bounds[j + k] += a.bounds[j] * b.bounds[k]
                if a is not b or j <= k:  # a square has each cross term twice
                    factor = left + left if a is b and j < k else left
                    limbs[j + k] = factor * right if limbs[j + k] is None else factor.fma(right, limbs[j + k])
        return Fixed(limbs, bounds, a.reach * b.reach, a.exponent + b.exponent)

    def ball(self) -> Sharp:
        """It is exact if the number is short, and always if it is zero."""
        assert self.exponent > -1000
        limbs, terms = self.carried().limbs, []
        zero = limbs[0].constant(0.0)
        for k in range(0, len(limbs), 2):
            pair = limbs[k + 1].fma(2.0**BITS, limbs[k]) if k + 1 < len(limbs) else limbs[k]
            terms.append(Sharp(pair.fma(2.0 ** (BITS * k + self.exponent), 0.0), zero, zero))
        return reduce(add, terms)


class LimbGrid:
    """Limbs for floats of size up to `peak`. Those with no bits below the last limb are held exactly."""

    def __init__(self, peak: Element, limbs: int) -> None:
        self.top = peak.where(peak.constant(0.0) < peak, 1.0).exponent() + 1.0
        """A float is its `Fixed` times 2 to this power."""
        places = [self.top + (1.0 - BITS * (k + 1)) for k in range(limbs)]
        self._units = [(-place.power_of_two(), (-place).power_of_two()) for place in places]

    def cut(self, value: Element) -> tuple[Fixed, Element]:
        """The value, and what is left of it. That is NaN if the value, or the peak, is out of range."""
        limbs = []
        for less_unit, per_unit in self._units:
            limbs.append(value.fma(per_unit, _ROUNDER) - _ROUNDER)
            value = limbs[-1].fma(less_unit, value)
        return Fixed.of_limbs(limbs[::-1]), value

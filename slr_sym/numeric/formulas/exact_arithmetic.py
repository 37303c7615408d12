"""Arithmetic on exact rationals, which become Arb's rigorous balls at an irrational root or a logarithm."""

import math
import os
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from flint import arb, ctx, fmpq

from slr_sym.numeric.formulas.steps import SignRule
from slr_sym.numeric.rounding import rational, to_float

Exact = Any  # fmpq or arb
Answer = TypeVar("Answer")
PRECISIONS = (128, 512, 2048, 8192, 32768)
_MAX_POWER_BITS = 1 << 22  # a longer power is held as a ball
_MAX_SUM_BITS = 1 << 16  # and so is a longer sum of rows
_precision_lock = threading.RLock()  # Arb has one working precision for all threads


def _new_lock() -> None:
    global _precision_lock
    _precision_lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_new_lock)


class OutsideDomain(ArithmeticError):
    """The expression has no value on this data."""


class TooWide(ArithmeticError):
    """A ball is too wide to show a sign or a rounding."""


class ExactArithmetic:
    """At one precision. At the last, a ball that still holds zero, or a tie, is taken to be that."""

    def __init__(self, bits: int) -> None:
        self._bits, self._is_last = bits, bits == PRECISIONS[-1]

    def compute(self, work: Callable[["ExactArithmetic"], Answer]) -> Answer:
        """Call `work` with Arb set to this precision."""
        with _precision_lock, ctx.workprec(self._bits):
            return work(self)

    def sign(self, value: Exact) -> int:
        """-1, 0 or 1."""
        if value > 0:
            return 1
        if value < 0:
            return -1
        if value == 0 or (self._is_last and value.is_finite() and value.rad() < arb(2) ** (-self._bits // 2)):
            return 0
        raise TooWide

    def require(self, value: Exact, rule: SignRule) -> None:
        """Raise OutsideDomain unless this value meets the rule."""
        sign = self.sign(value)
        if not rule.is_met(sign < 0, sign == 0, sign > 0):
            raise OutsideDomain(rule.message())

    def rounded(self, value: Exact) -> float:
        """The nearest float."""
        if isinstance(value, fmpq):
            return to_float(value)
        if not value.is_finite():
            raise TooWide
        low, high = to_float(midpoint(value.lower())), to_float(midpoint(value.upper()))
        if low == high:
            return high
        if self._is_last and math.nextafter(low, high) == high and math.isfinite(high - low):
            return to_float((rational(low) + rational(high)) / 2)  # as √2·√8 can be
        raise TooWide

    def total(self, terms: Sequence[Exact]) -> Exact:
        """Added in pairs, since a running total's denominator would make the sum quadratic."""
        if len(terms) < 2:
            return terms[0] if terms else fmpq(0)
        whole = self.total(terms[: len(terms) // 2]) + self.total(terms[len(terms) // 2 :])
        return arb(whole) if isinstance(whole, fmpq) and whole.height_bits() > _MAX_SUM_BITS else whole

    def sqrt(self, a: Exact) -> Exact:
        """Exact, if it is rational."""
        return self.power(a, fmpq(1, 2))

    def divide(self, a: Exact, b: Exact) -> Exact:
        """a / b."""
        if not self.sign(b):
            raise OutsideDomain("the expression divides by zero")
        return a / b

    def power(self, base: Exact, exponent: Exact) -> Exact:
        """The base to any real power."""
        is_whole = isinstance(exponent, fmpq) and exponent.q == 1
        if is_whole and 0 < (count := int(exponent)) <= 4:  # Arb's general power fails on a ball around zero
            return math.prod([base] * (count - 1), start=base)
        sign = self.sign(base)
        if not sign:
            if self.sign(exponent) <= 0:
                raise OutsideDomain("the expression divides by zero")
            return fmpq(0)
        if sign < 0 and not is_whole:
            raise OutsideDomain("the expression takes a root of a negative number")
        is_rational = isinstance(base, fmpq) and isinstance(exponent, fmpq)
        if is_rational and base.height_bits() * max(abs(exponent.p), exponent.q) <= _MAX_POWER_BITS:
            root = base if is_whole else fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
            if root ** int(exponent.q) == base:
                return root ** int(exponent.p)
        return arb(base) ** arb(exponent)

    def log(self, a: Exact) -> Exact:
        """The natural logarithm."""
        if self.sign(a) <= 0:
            raise OutsideDomain("the expression takes the logarithm of a number that is not positive")
        return fmpq(0) if a == 1 else arb(a).log()


def midpoint(value: Exact) -> fmpq:
    """The middle of a ball, or a rational itself."""
    if isinstance(value, fmpq):
        return value
    if not value.is_finite():
        raise TooWide
    mantissa, exponent = value.mid().man_exp()
    # Far outside the range of floats, the exact exponent only costs memory.
    size = max(-2200, min(2200, int(exponent) + mantissa.bit_length()))
    return mantissa * fmpq(2) ** (size - mantissa.bit_length())


def with_rising_precision(work: Callable[[ExactArithmetic], Answer]) -> Answer:
    """What `work` gives at the first precision at which no ball is too wide."""
    for bits in PRECISIONS:
        try:
            return ExactArithmetic(bits).compute(work)
        except TooWide:
            continue
    raise OutsideDomain(f"the expression cancels more than {PRECISIONS[-1]:,} bits")

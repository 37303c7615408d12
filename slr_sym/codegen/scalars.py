"""Arithmetic on exact rationals, which become Arb's rigorous balls at an irrational root or a logarithm."""

import math
import operator
import threading
from collections.abc import Callable
from functools import reduce
from typing import Any

from flint import arb, ctx, fmpq

from slr_sym.language import nodes as node
from slr_sym.numeric.record import rational
from slr_sym.numeric.rounding import Quotient, rounded

Number = Any  # fmpq or arb
MAX_POWER_BITS = 1 << 22  # a longer power is held as a ball
_PRECISIONS = (128, 512, 2048, 8192, 32768)
_precision_lock = threading.RLock()  # Arb has one working precision for all threads


class Undefined(ArithmeticError):
    """An operand is outside the operation's domain."""


def _power(base: Number, exponent: Number) -> Number:
    is_whole = isinstance(exponent, fmpq) and exponent.q == 1
    if base == 0 and exponent < 0:
        raise Undefined("divides by zero")
    if not is_whole and base < 0:
        raise Undefined("takes a root of a negative number")
    is_rational = isinstance(base, fmpq) and isinstance(exponent, fmpq)
    if is_rational and base.height_bits() * max(abs(exponent.p), exponent.q) <= MAX_POWER_BITS:
        root = base if is_whole else fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return root ** int(exponent.p)
    if is_whole and 0 <= exponent <= 4:  # Arb's general power fails on a ball around zero
        return math.prod([base] * int(exponent), start=fmpq(1))
    return arb(base) ** arb(exponent)


def _divide(top: Number, bottom: Number) -> Number:
    if bottom == 0:
        raise Undefined("divides by zero")
    return top / bottom


def _log(value: Number) -> Number:
    if value <= 0:
        raise Undefined("takes the logarithm of a number that is not positive")
    return fmpq(0) if value == 1 else arb(value).log()


OPERATIONS: dict[type, Callable[..., Number]] = {
    node.Plus: lambda *terms: reduce(operator.add, terms),
    node.Times: lambda *factors: reduce(operator.mul, factors),
    node.Neg: operator.neg,
    node.Over: _divide,
    node.Power: _power,
    node.Sqrt: lambda value: _power(value, fmpq(1, 2)),
    node.Abs: abs,
    node.Log: _log,
}


def midpoint(value: Number) -> fmpq:
    if isinstance(value, fmpq):
        return value
    if not value.is_finite():
        raise Undefined("divides by zero, or takes a root of it, as far as any precision shows")
    mantissa, exponent = value.mid().man_exp()
    # Far outside the range of floats, the exact exponent only costs memory.
    size = max(-2200, min(2200, int(exponent) + mantissa.bit_length()))
    return mantissa * fmpq(2) ** (size - mantissa.bit_length())


def settled(compute: Callable[[], Any]) -> Any:
    """The number that `compute` gives, rounded once. Precision rises until its whole ball rounds one way."""
    for bits in _PRECISIONS:
        with _precision_lock, ctx.workprec(bits):
            value = compute()
            if not isinstance(value, arb):
                return rounded(Quotient(value, 1)) if isinstance(value, fmpq) else value
            if value.is_finite():
                low, high = (rounded(Quotient(midpoint(end), 1)) for end in (value.lower(), value.upper()))
                if low == high:
                    return high
    midpoint(value)
    if math.nextafter(low, high) != high or math.isinf(high - low):
        raise Undefined(f"cancels more than {bits:,} bits")
    # It is a tie, such as √2·√8 = 4 can be, to 32,000 bits.
    return rounded(Quotient(rational(low) + rational(high), 2))

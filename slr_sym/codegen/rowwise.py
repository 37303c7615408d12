"""Formulas that are not polynomials, evaluated row by row in double-double arithmetic on arrays."""

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from slr_sym.language import nodes as node
from slr_sym.numeric.engine.ball import two_sum


class Double(NamedTuple):
    high: Any
    low: Any = 0.0


def _halves(value: Any) -> tuple[Any, Any]:
    """Two parts of 26 bits, whose products are exact."""
    fraction, exponent = np.frexp(value)
    high = np.ldexp(np.rint(fraction * 2.0**26), exponent - 26)
    return high, value - high


def _add(a: Double, b: Double) -> Double:
    high, error = two_sum(a.high, b.high)
    return Double(*two_sum(high, error + (a.low + b.low)))


def _negate(a: Double) -> Double:
    return Double(-a.high, -a.low)


def multiply(a: Double, b: Double) -> Double:
    high, (a1, a2), (b1, b2) = a.high * b.high, _halves(a.high), _halves(b.high)
    error = (a1 * b1 - high) + a1 * b2 + a2 * b1 + a2 * b2  # Dekker
    return Double(*two_sum(high, error + (a.high * b.low + a.low * b.high)))


def _divide(a: Double, b: Double) -> Double:
    high = np.divide(a.high, b.high)
    return Double(*two_sum(high, _add(a, multiply(b, Double(-high))).high / b.high))


def _sqrt(a: Double) -> Double:
    high = np.sqrt(a.high)
    rest = _add(a, multiply(Double(high), Double(-high))).high
    return Double(*two_sum(high, rest / np.where(high == 0, 1, 2 * high)))


def _power(a: Double, exponent: Double) -> Double:
    power = exponent.high
    if np.ndim(power) or exponent.low or 2 * power % 1:
        high = np.power(a.high, power)
        change = np.where(high == 0, 0, power * np.divide(a.low, a.high) + exponent.low * np.log(abs(a.high)))
        return Double(*two_sum(high, high * change))
    if power % 1:
        return _power(_sqrt(a), Double(2 * power))
    if power < 0:
        return _divide(Double(1.0), _power(a, Double(-power)))
    if power < 2:
        return a if power else Double(1.0)
    square = _power(multiply(a, a), Double(power // 2))
    return multiply(square, a) if power % 2 else square


def _of_many(operation: Callable[[Double, Double], Double]) -> Callable[..., Double]:
    def applied(*operands: Double) -> Double:
        return reduce(operation, operands)

    return applied


OPERATIONS: dict[type, Callable[..., Double]] = {
    node.Plus: _of_many(_add),
    node.Times: _of_many(multiply),
    node.Neg: _negate,
    node.Over: _divide,
    node.Power: _power,
    node.Sqrt: _sqrt,
    node.Abs: lambda a: Double(abs(a.high), np.sign(a.high) * a.low),
    node.Log: lambda a: Double(*two_sum(np.log(a.high), np.divide(a.low, a.high))),
}

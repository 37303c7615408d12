"""Numbers as a textbook prints them: significant figures, trailing zeros, and powers of ten."""

import math
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from fractions import Fraction
from numbers import Integral

Number = int | float | Decimal | Fraction
WIDE = Context(prec=60, traps=[])
_PLAIN = range(-4, 9)  # powers of ten at which a number is written out in full


def _scientific(value: Decimal) -> str:
    power = value.adjusted()
    return rf"{value.scaleb(-power, WIDE):f} \times 10^{{{power}}}"


def _rounded(value: Decimal, digits: int) -> Decimal:
    short = Context(prec=digits, rounding=ROUND_HALF_UP).plus(value)
    return short.quantize(Decimal(1).scaleb(short.adjusted() - digits + 1), context=WIDE)


def decimal(value: Number) -> Decimal:
    """A float counts as the shortest decimal that it prints as."""
    if isinstance(value, Fraction):
        return WIDE.divide(value.numerator, value.denominator)
    if isinstance(value, Integral | Decimal):
        return Decimal(int(value)) if isinstance(value, Integral) else value
    return Decimal(repr(float(value)))


def shown(value: Number, digits: int) -> Decimal:
    """The value as `numeral` prints it."""
    exact = decimal(value)
    if isinstance(value, int) or not exact or not exact.is_finite():
        return exact
    short = _rounded(exact, digits)
    return _rounded(exact, max(digits, exact.adjusted() + 1)) if short.adjusted() in _PLAIN else short


def numeral(value: Number, digits: int = 4) -> str:
    """LaTeX for a value to `digits` significant figures. Whole-number digits are never zeroed."""
    short = shown(value, digits)
    if not short.is_finite():
        return r"\text{undefined}" if short.is_nan() else "-" * (short < 0) + r"\infty"
    if not short:
        return "0"
    return f"{short:f}" if short.adjusted() in _PLAIN or isinstance(value, int) else _scientific(short)


def interval_digits(low: Number, high: Number, digits: int) -> int:
    """More than `digits` where the ends would otherwise barely differ."""
    ends = decimal(low), decimal(high)
    shared = max(end.adjusted() for end in ends) - (ends[1] - ends[0]).adjusted()
    return min(16, max(digits, shared + 2)) if low != high else digits


def interval(ends: Iterable[Number], digits: int = 4) -> str:
    """LaTeX for [low, high]."""
    low, high = ends
    digits = interval_digits(low, high, digits)
    return rf"[{numeral(low, digits)},\; {numeral(high, digits)}]"


def as_given(value: Number) -> str:
    """LaTeX for a datum, with the digits that it was typed with."""
    exact = decimal(value).normalize(WIDE)
    is_plain = -7 < exact.adjusted() < 16 and not f"{exact:f}".endswith("0" * 9)
    return f"{WIDE.plus(exact):f}" if is_plain else _scientific(exact)


def p_value(p: float, log10_p: float, digits: int = 4) -> str:
    """LaTeX for a p-value. One too small for a float is written from its logarithm."""
    if p > 1e-300 or not math.isfinite(log10_p):
        return numeral(p, digits)
    power = math.floor(log10_p)
    # The logarithm's whole part uses up digits that the mantissa then lacks.
    known = max(1, min(digits, 12 - len(str(-power))))
    mantissa = _rounded(Decimal(10 ** (log10_p - power)), known)
    carry = mantissa.adjusted()
    return rf"{mantissa.scaleb(-carry):f} \times 10^{{{power + carry}}}"


def column(values: Sequence[Number], scale: Number, digits: int = 4, spare: int = 1) -> list[str]:
    """Numbers to the decimals that give `scale` its digits, so that their points line up.

    If all are exact with fewer decimals, or with up to `spare` more, they are written exactly.
    """
    exact, power = [decimal(value) for value in values], decimal(scale).adjusted()
    if power not in _PLAIN or max(map(abs, exact)) > 1e15:
        return [numeral(value, digits) for value in values]
    most = max(0, digits - 1 - power)
    with localcontext(WIDE):
        whole = (k for k in range(most + spare + 1) if all(round(value, k) == value for value in exact))
        place = Decimal(1).scaleb(-next(whole, most))
        return [f"{value.quantize(place, ROUND_HALF_UP) + 0:f}" for value in exact]

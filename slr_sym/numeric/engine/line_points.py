"""The instructions for a fitted line at a point: its value, its standard error, and a band about it.

Each formula reads its operands by name. `offset` and `factor` are balls, with `_low` and `_radius` parts.
`x` and `y` are floats, and may have a `_low` part, and a `_scale` that has one too.
"""

import math

from slr_sym.numeric.engine.ball import TINY
from slr_sym.numeric.engine.lanes import Lanes, LoopLanes, Mask
from slr_sym.numeric.engine.loose import Loose
from slr_sym.numeric.engine.pointwise import Doubt
from slr_sym.numeric.engine.pointwise import at_each_point as at_each_point

_ROUNDING = 2.0**-100  # of the whole formula, relative to the sizes of its terms
_CLEAR = 2.0**50  # a value this many times its bound has not cancelled or underflowed
_LEAST_SQUARE = 2.0**-900
Operands = dict[str, Lanes]


def _double(operands: Operands, name: str) -> Loose:
    """Its bounds are left unused, since _ROUNDING covers them at less cost."""
    high = operands[name]
    return Loose(abs, high, operands.get(f"{name}_low"), [high] * 3)


def _point(operands: Operands, name: str) -> Loose:
    value = _double(operands, name)
    return value * _double(operands, f"{name}_scale") if f"{name}_scale" in operands else value


def _line(operands: Operands, doubt: Doubt) -> Lanes:
    x, offset, factor = _point(operands, "x"), _double(operands, "offset"), _double(operands, "factor")
    terms = [factor * x, offset]
    total = terms[0] + offset
    fixed = abs(offset.high).fma(_ROUNDING, abs(factor.high).fma(TINY, operands["offset_radius"] + TINY))
    rate = abs(factor.high).fma(_ROUNDING, operands["factor_radius"])
    wide_bound = abs(x.high).fma(rate * _CLEAR, fixed * _CLEAR)
    if "y" in operands:
        terms.append(_point(operands, "y"))
        total = terms[-1] + -total
        wide_bound = abs(terms[-1].high).fma(_ROUNDING * _CLEAR, wide_bound)
    value = total.high + total.low
    found = LoopLanes(value)
    with value.builder.if_then((~(wide_bound < abs(value))).anywhere(), likely=False):
        size = sum((abs(term.high) for term in terms[1:]), abs(terms[0].high))
        is_sound = ((wide_bound < size) & (abs(value) < math.inf)) | size.equals(0.0)
        found.set((value + 0.0).where(~(abs(value) * _CLEAR < wide_bound), 0.0).where(is_sound, math.nan))
        doubt(~is_sound & _is_defined(operands))
    return found.get()


def _is_defined(operands: Operands) -> Mask:
    """Elsewhere a point is not a finite number, or its fit has failed, so NaN is the right result."""
    is_defined = abs(operands["x"]) < math.inf
    if "y" in operands:
        is_defined &= abs(operands["y"]) < math.inf
    slope = operands["factor" if "factor" in operands else "rate"]
    return is_defined & slope.equals(slope)


def _reach(operands: Operands, doubt: Doubt) -> Lanes:
    x, floor = _point(operands, "x"), operands["floor"]
    distance = (x.high - operands["centre"]) + (x.low_part() - operands["centre_low"]) - operands["shift"]
    rise: Lanes = distance * operands["rate"]
    square = rise.fma(rise, floor * floor)
    if "weight" in operands:
        square += square.constant(1.0) / operands["weight"]
    is_sound = (square.constant(_LEAST_SQUARE) < square) & (square < math.inf)
    with square.builder.if_then((~is_sound).anywhere(), likely=False):
        doubt(
            ~is_sound & ~(rise.equals(0.0) & floor.equals(0.0) & square.equals(0.0)) & _is_defined(operands)
        )
    return square.sqrt().where(abs(x.high) < math.inf, math.nan)


def line(operands: Operands, doubt: Doubt) -> list[Lanes]:
    """offset + factor × x, or y less that. It is 0 if its bound cannot tell it from 0, and NaN in doubt."""
    return [_line(operands, doubt)]


def reach(operands: Operands, doubt: Doubt) -> list[Lanes]:
    """The root of floor² + (rate × (x - centre - shift))², and of 1/weight if there is one."""
    return [_reach(operands, doubt)]


def band(operands: Operands, doubt: Doubt) -> list[Lanes]:
    """The `line`, less and plus `width` times the `reach`."""
    middle, half = _line(operands, doubt), _reach(operands, doubt) * operands["width"]
    return [middle - half, middle + half]

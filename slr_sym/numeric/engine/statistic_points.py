"""The instructions for diagnostics and calibration at a point: the generated formulas, on floats."""

import math
from collections.abc import Callable
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

from slr_sym.numeric.engine import line_points
from slr_sym.numeric.engine.lanes import Lanes
from slr_sym.numeric.engine.line_points import Operands
from slr_sym.numeric.engine.pointwise import Doubt, PointFormula
from slr_sym.numeric.engine.pointwise import at_each_point as at_each_point
from slr_sym.numeric.generated.diagnostics import from_known_errors, from_residual

_LEAST_LEFT = 2.0**-9  # of the differences that cancel; each input errs by a few units in the last place


class _Operand:
    """Lanes with all the operators that a generated formula uses."""

    def __init__(self, lanes: Lanes) -> None:
        self.lanes = lanes

    def _other(self, other: "_Operand | float") -> Lanes:
        return other.lanes if isinstance(other, _Operand) else self.lanes.constant(other)

    def __add__(self, other: "_Operand | float") -> "_Operand":
        return _Operand(self.lanes + self._other(other))

    def __sub__(self, other: "_Operand | float") -> "_Operand":
        return _Operand(self.lanes - self._other(other))

    def __rsub__(self, other: float) -> "_Operand":
        return _Operand(self._other(other) - self.lanes)

    def __mul__(self, other: "_Operand | float") -> "_Operand":
        return _Operand(self.lanes * self._other(other))

    __rmul__ = __mul__

    def __truediv__(self, other: "_Operand | float") -> "_Operand":
        return _Operand(self.lanes / self._other(other))

    def __pow__(self, power: int) -> "_Operand":
        return self if power == 1 else self * self ** (power - 1)


_ROWS = SimpleNamespace(sqrt=lambda value: _Operand(value.lanes.sqrt()))


def _diagnostics(operands: Operands, doubt: Doubt, known_errors: bool) -> list[Lanes]:
    """NaN in a row that was left out. Where digits would cancel, the leverage is infinite."""
    (residual,), (reach,) = line_points.line(operands, doubt), line_points.reach(operands, doubt)
    leverage, is_used = reach * reach, residual.equals(residual)
    if "w" in operands:
        weight = operands["w"] * operands["w_scale"] if "w_scale" in operands else operands["w"]
        residual, leverage = residual * weight.sqrt(), leverage * weight
        is_used &= weight.constant(0.0) < weight
    formula = from_known_errors if known_errors else from_residual
    given = (residual, leverage, operands["rse"], operands["df"], operands["parameters"])
    found = [value.lanes for value in formula(_ROWS, *map(_Operand, given))]
    left = -leverage + 1.0
    if not known_errors:
        left = abs(left) * (-(found[1] * found[1]) / operands["df"] + 1.0)
    found[0] = leverage.where(left.constant(_LEAST_LEFT) < left, math.inf)
    return [value.where(is_used, math.nan) for value in found]


DIAGNOSTICS = {known: partial(_diagnostics, known_errors=known) for known in (False, True)}


@cache
def on_floats(formula: Callable[..., tuple[Any, ...]]) -> PointFormula:
    """`formula(rows, **operands)`, for `at_each_point`."""

    def write(operands: Operands, _doubt: Doubt) -> list[Lanes]:
        return [value.lanes for value in formula(_ROWS, **{k: _Operand(v) for k, v in operands.items()})]

    return write

"""offset + factor × x - y at new points, from coefficients kept wider than float64."""

import math
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from slr_sym.numeric.columns import Array, DataColumn
from slr_sym.numeric.engine import can_compile, load_kernels
from slr_sym.numeric.engine.layout import with_room
from slr_sym.numeric.kernel_input import as_doubles
from slr_sym.numeric.rounding import rational, to_float

FEW = 1000  # up to this many points, exact coefficients are used as they are


class Coefficient(NamedTuple):
    """A ball, for one fit or an array of fits, and its exact value where that is known."""

    high: Any
    low: Any = 0.0
    radius: Any = 0.0
    exact: fmpq | None = None

    def __neg__(self) -> "Coefficient":
        return Coefficient(-self.high, -self.low, self.radius, None if self.exact is None else -self.exact)

    def is_lost(self) -> bool:
        """Whether it underflowed."""
        return bool(self.exact) and self.high == 0

    def value(self) -> fmpq:
        """For one fit."""
        return rational(self.high) + rational(self.low) if self.exact is None else self.exact

    def columns(self) -> list[DataColumn]:
        """Exact numbers that add up to it."""
        parts = [self.high, self.low] if self.exact is None else [np.array(self.exact, dtype=object)]
        return [DataColumn((np.asarray(part),)) for part in parts]


ZERO, ONE = Coefficient(0.0, exact=fmpq(0)), Coefficient(1.0, exact=fmpq(1))
NOTHING = DataColumn((np.zeros(()),))


def affine_at(offset: Coefficient, factor: Coefficient, x: float) -> float:
    """`affine` for one fit at one finite number, without the cost of arrays."""
    value = to_float(offset.value() + factor.value() * rational(x))
    return 0.0 if offset.exact is None and abs(value) < offset.radius + abs(x) * factor.radius else value


def affine(offset: Coefficient, factor: Coefficient, x: DataColumn, y: DataColumn = NOTHING) -> Array:
    """offset + factor × x - y, broadcast together. It is NaN where x or y is not a finite number."""
    shape = np.broadcast_shapes(*map(np.shape, (offset.high, factor.high, x.parts[0], y.parts[0])))
    size = math.prod(shape)
    is_exact = offset.exact is not None and factor.exact is not None
    has_objects = x.parts[0].dtype == object or y.parts[0].dtype == object
    if (is_exact and (size <= FEW or has_objects or factor.is_lost())) or not can_compile():
        values = np.full(size, np.nan)
    else:
        values = _compiled(shape, [*offset[:3], *factor[:3], *as_doubles(x), *as_doubles(y)])
    # What the kernel could not do, or was not given, is done in rationals.
    if (again := np.flatnonzero(np.isnan(values))).size:
        for column in (x, y, *offset.columns(), *factor.columns()):
            if (flaws := column.all_flaws()) is not None:
                again = again[np.broadcast_to(flaws, shape).flat[again] == 0]

        def exactly(*columns: DataColumn) -> Any:
            picked = (c.map(lambda a: np.broadcast_to(a, shape).flat[again]).exact() for c in columns)
            return sum(whole * scale for whole, scale in picked)

        exact = exactly(*offset.columns()) + exactly(*factor.columns()) * exactly(x) - exactly(y)
        values[again] = list(map(to_float, exact))
    return values.reshape(shape)


def _compiled(shape: tuple[int, ...], parts: list[Any]) -> Array:
    size = math.prod(shape)
    flat = [np.broadcast_to(part, shape if np.ndim(part) else size).reshape(-1) for part in parts]
    out = np.empty(with_room(size))
    load_kernels().affine()(tuple(flat), out)
    return out[:size]

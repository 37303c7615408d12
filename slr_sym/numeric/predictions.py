"""A line, its residuals and its bands at new points, from coefficients kept wider than float64."""

from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from slr_sym.numeric.columns import Array, DataColumn
from slr_sym.numeric.engine import can_compile, load_points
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


def affine(offset: Coefficient, factor: Coefficient, x: DataColumn, y: DataColumn | None = None) -> Array:
    """offset + factor × x, or y less that, broadcast together. It is NaN where x or y is not finite."""
    points = {"x": x} if y is None else {"x": x, "y": y}
    if _is_for_rationals(offset, factor, points):
        columns = (column.parts[0] for column in points.values())
        values = np.full(np.broadcast_shapes(*map(np.shape, (offset.high, factor.high, *columns))), np.nan)
    else:
        values, has_doubt = _compiled("line", 1, {"offset": offset, "factor": factor}, points)
        values = values.reshape(values.shape[1:])
        if not has_doubt:
            return values
    # What the kernel could not do, or was not given, is done in rationals.
    again, y = np.flatnonzero(np.isnan(values)), y or NOTHING
    for column in (x, y, *offset.columns(), *factor.columns()):
        if (flaws := column.all_flaws()) is not None:
            again = again[np.broadcast_to(flaws, values.shape).flat[again] == 0]

    def exactly(*columns: DataColumn) -> Any:
        picked = (c.map(lambda a: np.broadcast_to(a, values.shape).flat[again]).exact() for c in columns)
        return sum(whole * scale for whole, scale in picked)

    line = exactly(*offset.columns()) + exactly(*factor.columns()) * exactly(x)
    values.flat[again] = list(map(to_float, exactly(y) - line if "y" in points else line))
    return values


class Reach(NamedTuple):
    """The root of floor² + (rate × (x - centre - shift))², to which a standard error at x is proportional."""

    centre: Coefficient
    rate: Any
    floor: Any
    shift: Any = 0.0
    weight: Any = None
    """That of a new point, whose own variance 1/weight then stands under the root too."""

    def at(self, x: DataColumn) -> Array:
        """Its values, broadcast together."""
        if not _is_for_rationals(self.centre, ONE, {"x": x}):
            values, has_doubt = _compiled("reach", 1, self._asdict(), {"x": x})
            if not has_doubt:
                return values.reshape(values.shape[1:])
        with np.errstate(all="ignore"):
            found = np.hypot(self.floor, self.rate * (affine(-self.centre, ONE, x) - self.shift))
            return np.asarray(found if self.weight is None else np.hypot(found, 1 / np.sqrt(self.weight)))


def nearest_floats(column: DataColumn) -> Array:
    """NaN for what is not a finite number."""
    if column.is_plain and column.all_flaws() is None:
        return column.parts[0].astype(float, copy=False)
    return affine(ZERO, ONE, column)


def band(offset: Coefficient, factor: Coefficient, reach: Reach, width: Any, x: DataColumn) -> list[Array]:
    """offset + factor × x, less and plus the width times the reach."""
    if not _is_for_rationals(offset, factor, {"x": x}):
        operands = {"offset": offset, "factor": factor, "width": width, **reach._asdict()}
        ends, has_doubt = _compiled("band", 2, operands, {"x": x})
        if not has_doubt:
            return list(ends)
    middle = affine(offset, factor, x)
    with np.errstate(all="ignore"):
        half = width * reach.at(x)
        return [middle - half, middle + half]


def _is_for_rationals(offset: Coefficient, factor: Coefficient, points: dict[str, DataColumn]) -> bool:
    if offset.exact is not None and factor.exact is not None:
        heads = [column.parts[0] for column in points.values()]
        if all(head.size <= FEW for head in heads) or any(head.dtype == object for head in heads):
            return True
        if factor.is_lost():
            return True
    return not can_compile()


def _compiled(
    formula: str, results: int, given: dict[str, Any], points: dict[str, DataColumn]
) -> tuple[Array, bool]:
    operands = {}
    for name, value in given.items():
        if isinstance(value, Coefficient):
            operands[name], operands[f"{name}_low"], operands[f"{name}_radius"] = value[:3]
        elif value is not None:
            operands[name] = value
    for name, column in points.items():
        operands |= {name + part: values for part, values in as_doubles(column).items()}
    kernels = load_points()
    return kernels.at_each_point(getattr(kernels, formula), results, operands)  # type: ignore[no-any-return]

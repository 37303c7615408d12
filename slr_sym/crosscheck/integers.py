"""The data as integers, so that the judge's sums are exact whatever the input's type or range."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slr_sym.numeric.containers import read_column

_CHUNK = 1 << 14

Integers = NDArray[Any]


@dataclass(frozen=True)
class IntegerColumn:
    """Each value is `unit` times an integer: the sum of the limbs, each shifted left by its bits."""

    limbs: list[tuple[Integers, Any]]
    unit: Fraction

    def integers(self, rows: slice | NDArray[np.intp]) -> Integers:
        """Those of these rows, as Python's."""
        shifted = (
            limb[rows].astype(object) << (bits[rows].astype(object) if np.ndim(bits) else bits)
            for limb, bits in self.limbs
        )
        return sum(shifted, np.zeros(1, object))

    def fractions(self, rows: NDArray[np.intp]) -> list[Fraction]:
        """The values of these rows."""
        return [int(whole) * self.unit for whole in self.integers(rows)]


@dataclass(frozen=True)
class IntegerSample:
    """The columns of one fit."""

    x: IntegerColumn
    y: IntegerColumn
    weights: IntegerColumn | None
    rows: NDArray[np.intp]
    """Those that count: complete, and with a weight above zero."""

    def some_rows(self, most: int) -> NDArray[np.intp]:
        """Spread over the data, and with two values of x among them."""
        if len(self.rows) <= most:
            return self.rows
        chosen = self.rows[np.linspace(0, len(self.rows) - 1, most - 1).astype(int)]
        (first,) = self.x.integers(chosen[:1])
        for batch in self.batches():
            if len(others := batch[self.x.integers(batch) != first]):
                return np.unique(np.append(chosen, others[0]))
        return np.asarray(chosen)

    def batches(self) -> Iterator[NDArray[np.intp]]:
        """The rows that count, some thousands at a time."""
        return (self.rows[start : start + _CHUNK] for start in range(0, len(self.rows), _CHUNK))

    def chunks(self) -> Iterator[tuple[Integers, Integers, Integers | None]]:
        """x, y and the weights, for each batch."""
        for rows in self.batches():
            weights = None if self.weights is None else self.weights.integers(rows)
            yield self.x.integers(rows), self.y.integers(rows), weights


def sample_of(x: Any, y: Any, weights: Any) -> IntegerSample:
    """For data that `fit` has accepted."""
    (xs, x_present), (ys, y_present) = _column(x), _column(y)
    counted, precisions = x_present & y_present, None
    if weights is not None:
        precisions, present = _column(weights)
        counted &= present & np.any([limb != 0 for limb, _ in precisions.limbs], axis=0)
    return IntegerSample(xs, ys, precisions, np.flatnonzero(counted))


def _column(values: Any) -> tuple[IntegerColumn, NDArray[np.bool_]]:
    """The column, and where its values are present."""
    column = read_column("a column", values).map(np.ravel)
    head, unit, flaws = column.parts[0], Fraction(column.scale), column.all_flaws()
    present = np.ones(len(head), bool) if flaws is None else flaws == 0
    if head.dtype.kind == "f":
        mantissas, exponents = np.frexp(np.where(present, head, 0).astype(float))
        least = int(exponents.min())
        limb = np.ldexp(mantissas, 53).astype(np.int64), exponents - least
        return IntegerColumn([limb], unit * Fraction(2) ** (least - 53)), present
    if head.dtype == object:
        denominator = math.lcm(*{int(value.denominator) for value in head})
        integers = [int(value.numerator) * (denominator // int(value.denominator)) for value in head]
        return IntegerColumn([(np.array(integers, object), 0)], unit / denominator), present
    return IntegerColumn([(limb, 64 * k) for k, limb in enumerate(reversed(column.parts))], unit), present

"""The data as integers, so that the judge's sums are exact whatever the input's type or range."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slr_sym.numeric import Scaled, exact_values

_CHUNK = 1 << 14
# Infinity gets past `fit` only in a row of weight zero.
_GAPS = {"nan", "nat", "<na>", "inf", "-inf", "infinity", "-infinity"}

Integers = NDArray[Any]


@dataclass(frozen=True)
class IntegerColumn:
    """Each value is `unit` times an integer: the sum of the limbs, each shifted left by its bits."""

    limbs: list[tuple[Integers, Any]]
    unit: Fraction

    def integers(self, rows: slice | NDArray[np.intp]) -> Integers:
        shifted = (
            limb[rows].astype(object) << (bits[rows].astype(object) if np.ndim(bits) else bits)
            for limb, bits in self.limbs
        )
        return sum(shifted, np.zeros(1, object))


@dataclass(frozen=True)
class IntegerSample:
    x: IntegerColumn
    y: IntegerColumn
    weights: IntegerColumn | None
    rows: NDArray[np.intp]
    """Those that count: complete, and with a weight above zero."""

    def batches(self) -> Iterator[NDArray[np.intp]]:
        return (self.rows[start : start + _CHUNK] for start in range(0, len(self.rows), _CHUNK))

    def chunks(self) -> Iterator[tuple[Integers, Integers, Integers | None]]:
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
    """The column, with zero where a value is missing, and where values are present."""
    if isinstance(values, Scaled):
        limbs = [(limb, 64 * k) for k, limb in enumerate(reversed(values.limbs))]
        return IntegerColumn(limbs, values.scale), np.ones(len(values), bool)
    array = np.asarray(values)
    # NumPy would round a list or a Series that mixes large integers with floats or gaps.
    is_float = str(getattr(values, "dtype", "")).lower().startswith("float")
    if array.dtype == float and not is_float and (abs(array) >= 2**53).any():
        array = np.array(values.to_list() if hasattr(values, "to_list") else values, object)
    array = array.ravel()
    present = (
        ~np.ma.getmaskarray(values).ravel() if np.ma.isMaskedArray(values) else np.ones(len(array), bool)
    )
    if array.dtype.kind in "iub":
        return IntegerColumn(
            [(array.astype(np.uint8) if array.dtype == bool else array, 0)], Fraction(1)
        ), present
    if array.dtype.kind == "f" and array.itemsize <= 8:
        present &= ~np.isnan(array)
        mantissas, exponents = np.frexp(np.where(present & np.isfinite(array), array, 0).astype(float))
        least = int(exponents.min())
        return IntegerColumn(
            [(np.ldexp(mantissas, 53).astype(np.int64), exponents - least)], Fraction(2) ** (least - 53)
        ), present
    present &= np.array([value is not None and str(value).lower() not in _GAPS for value in array], bool)
    fractions = exact_values(array[present])
    denominator = math.lcm(*{value.denominator for value in fractions})
    integers = np.zeros(len(array), object)
    integers[present] = [value.numerator * (denominator // value.denominator) for value in fractions]
    return IntegerColumn([(integers, 0)], Fraction(1, denominator)), present

"""Columns as the floats that the kernels read: offsets taken out, and flaws as NaN or infinity."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from slr_sym.numeric.columns import MASKED, MISSING, WHOLE_FLOATS, Array, DataColumn, are_floats
from slr_sym.numeric.engine.ball import TINY, U
from slr_sym.numeric.rounding import doubled, rational
from slr_sym.numeric.samples import Samples

TOO_LARGE = 2.0**1000
"""A kernel settles nothing that holds a value this large."""
LARGEST_OFFSET = 2**62
_FLOAT = np.dtype(float)


class Rescaling(NamedTuple):
    """What is taken off x and y before they are summed, and the units that the formulas then need."""

    offsets: tuple[Any, Any] = (0, 0)
    units: Array | None = None
    """Balls for the generated FRAME, or None if the values count as they stand."""


def rescaling(samples: Samples, shifted: bool) -> Rescaling | None:
    """With or without offsets. None if they are wanted, and there are none to take out."""
    columns = list(samples.columns.values())
    offsets = (likely_offset(columns[0]), likely_offset(columns[1])) if shifted else (0, 0)
    if shifted and not any(offsets):
        return None
    return Rescaling(offsets, units_of(offsets, tuple(column.scale for column in columns)))


def likely_offset(column: DataColumn) -> Any:
    """Only a guess from five values. `_shifted` checks that taking it out is exact."""
    values = column.parts[0]
    first, *others = [values.item((values.size - 1) * k // 4) for k in range(5)]
    is_close = 0 < max([abs(other - first) for other in others]) <= abs(first) / 256
    is_wide = isinstance(first, int) and abs(first) >= WHOLE_FLOATS
    return first if (is_close or is_wide) and abs(first) < LARGEST_OFFSET else 0


@lru_cache(maxsize=1024)
def units_of(offsets: tuple[Any, Any], scales: tuple[Fraction | int, ...]) -> Array | None:
    """The units of x, y and any weights, which are stored as (value / scale) - offset."""
    if not any(offsets) and all(scale == 1 for scale in scales):
        return None
    x_scale, y_scale, w_scale = map(rational, (*scales, 1)[:3])
    x_offset, y_offset = map(rational, offsets)
    units = (x_offset * x_scale, x_scale, y_offset * y_scale, y_scale, w_scale)
    return np.append([enclosed(unit) for unit in units], [doubled(x_offset), doubled(y_offset)])


def enclosed(value: fmpq) -> tuple[float, float, float]:
    """The parts of a ball around it, whose radius is 0 if it is a float."""
    high, low = doubled(value)
    is_float = math.isfinite(high) and rational(high) == value
    return high, low, 0.0 if is_float else 2 * U * abs(low) + TINY


def kernel_arguments(columns: list[DataColumn], omit: bool, rescaled: Rescaling) -> tuple[Any, ...]:
    """x, y, w, whether NaN drops a row, the size up to which the floats are exact, and the units."""
    arrays, limit = [], TOO_LARGE
    for column, offset in zip(columns, (*rescaled.offsets, 0), strict=False):
        arrays.append(stored_floats(column, offset))
        if not offset and column.parts[0].dtype.kind != "f":
            limit = WHOLE_FLOATS
    is_flawed = any(column.flaws is not None for column in columns)
    if is_flawed:  # NaN now stands for a row to drop, and infinity for one to refuse
        for at, column in enumerate(columns):
            flaws = column.all_flaws()
            if flaws is not None:
                dropped = (flaws == MASKED) | ((flaws == MISSING) & omit)
                arrays[at] = np.where(dropped, np.nan, np.where(flaws, np.inf, arrays[at]))
    weights = arrays[2] if len(arrays) > 2 else None
    return arrays[0], arrays[1], weights, omit or is_flawed, limit, rescaled.units


def stored_floats(column: DataColumn, offset: Any) -> Array:
    """A column of machine numbers less its offset, with NaN for each flaw."""
    values = column.parts[0]
    floats = _floats(values, offset) if offset or values.dtype != _FLOAT else values
    return floats if column.flaws is None else np.where(column.flaws, np.nan, floats)


def _floats(values: Array, offset: Any) -> Array:
    if values.ndim == 2 and values.strides[0] == 0:  # one x for all the fits
        return np.broadcast_to(_floats(values[0], offset), values.shape)
    return _shifted(values, offset) if offset else values.astype(float)


def _shifted(values: Array, offset: Any) -> Array:
    """values - offset as floats. One that may have been rounded becomes TOO_LARGE."""
    if values.dtype.kind == "f":
        with np.errstate(all="ignore"):
            moved: Array = np.subtract(values, offset, dtype=float)
        bound = abs(offset) / 2  # Sterbenz's lemma
    else:
        # With an offset under 2**62, a difference that wraps around comes out as 2**62 or more.
        signed = np.minimum(values, np.uint64(2**63 - 1)) if values.dtype.kind == "u" else values
        whole = signed.astype(np.int64, copy=False) - offset
        moved, bound = whole.astype(float), WHOLE_FLOATS
    if not -bound < moved.min() <= moved.max() < bound:
        inexact = (abs(moved) >= bound) & np.isfinite(moved)
        if values.dtype.kind != "f":  # whole seconds, in nanoseconds, are still exact
            inexact &= np.where(abs(moved) < 2.0**62, moved, 0).astype(np.int64) != whole
        moved[inexact] = TOO_LARGE
    return moved


def as_doubles(column: DataColumn) -> dict[str, Any]:
    """The nearest floats, under the key "". A flawed one is NaN.

    Only if they are needed, "_low" has what is to be added to those, and "_scale" and "_scale_low" have a
    double-double that the sum is to be multiplied by.
    """
    head, scale, parts = column.parts[0], column.scale, dict[str, Any]()
    if head.dtype == object or len(column.parts) > 1:
        whole, factor = column.map(np.ravel).exact()
        pairs = np.array([doubled(value * factor) for value in whole]).reshape(*head.shape, 2)
        parts[""], parts["_low"], scale = pairs[..., 0], pairs[..., 1], 1
    elif are_floats(head):
        parts[""] = head.astype(float, copy=False)
    else:
        parts[""], last_bits = head.astype(float), head & 0x7FF
        parts["_low"] = ((head - last_bits).astype(float) - parts[""]) + last_bits
    if column.flaws is not None:
        parts[""] = np.where(column.flaws, np.nan, parts[""])
    if scale != 1:
        parts["_scale"], parts["_scale_low"] = doubled(rational(scale))
    return parts

"""The fast path over a table: records whose rounding is certain, and NaN counts for the rest."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from slr_sym.numeric.columns import MASKED, MISSING, WHOLE_FLOATS, Array, DataColumn, read_column
from slr_sym.numeric.engine import kernels
from slr_sym.numeric.engine.lanes import WIDTH
from slr_sym.numeric.engine.threads import share
from slr_sym.numeric.record import FIELDS, ModelKind, enclosed
from slr_sym.numeric.samples import Samples

PIECE = 1 << 17  # rows handed to a thread at a time
_TOO_LARGE = 2.0**1000
_FLOAT = np.dtype(float)
_EMPTY = np.empty(0)


class Rescaling(NamedTuple):
    """What is taken off each column before it is summed, and the units that the formulas then need."""

    shifts: tuple[Any, ...]
    units: Array


AS_GIVEN = Rescaling((0, 0, 0), np.array([(unit, 0.0, 0.0) for unit in (0, 1, 0, 1, 1)]).ravel())


def frame_for(table: Samples) -> Rescaling | None:
    """A frame that takes out offsets and scales, or None if there are none.

    An offset is only a guess from five values, and `_shifted` checks that taking it out is exact.
    """
    shifts, units = [0, 0, 0], list[float]()
    for at, column in enumerate(table.columns.values()):
        values = column.parts[0]
        if at < 2:
            first, *others = (values.item((values.size - 1) * k // 4) for k in range(5))
            is_close = 0 < max(abs(other - first) for other in others) <= abs(first) / 256
            is_wide = isinstance(first, int) and abs(first) >= WHOLE_FLOATS
            shifts[at] = first if (is_close or is_wide) and abs(first) < 2**62 else 0
        units += _units(shifts[at], column.scale)[3 * (at == 2) :]
    is_needed = any(shifts) or not all(column.is_plain for column in table.columns.values())
    return Rescaling(tuple(shifts), np.array(units)) if is_needed else None


@lru_cache(maxsize=64)
def _units(shift: float, scale: Any) -> tuple[float, ...]:
    factor = fmpq(*scale.as_integer_ratio())
    return *enclosed(fmpq(*shift.as_integer_ratio()) * factor), *enclosed(factor)


@lru_cache(maxsize=1024)
def units_from(start: int, dtype: np.dtype[Any]) -> Array | None:
    """The units when x is dates, stored as their ticks less `start`. None if that will not do."""
    if abs(start) >= 2**62 or not dtype.isnative or np.datetime_data(dtype)[0] in ("Y", "M", "generic"):
        return None
    units = AS_GIVEN.units.copy()
    units[:6] = _units(start, read_column("x", np.zeros(1, dtype)).scale)
    return units


def _shifted(values: Array, shift: Any) -> Array:
    """values - shift as floats. One that may have been rounded becomes too large to be vouched for."""
    if values.dtype.kind == "f":
        with np.errstate(all="ignore"):
            moved: Array = np.subtract(values, shift, dtype=float)
        bound = abs(shift) / 2  # Sterbenz's lemma
    else:
        # With a shift under 2**62, a difference that wraps around comes out as 2**62 or more.
        signed = np.minimum(values, np.uint64(2**63 - 1)) if values.dtype.kind == "u" else values
        whole = signed.astype(np.int64, copy=False) - shift
        moved, bound = whole.astype(float), WHOLE_FLOATS
    if not -bound < moved.min() <= moved.max() < bound:
        inexact = (abs(moved) >= bound) & np.isfinite(moved)
        if values.dtype.kind != "f":  # whole seconds, in nanoseconds, are still exact
            inexact &= np.where(abs(moved) < 2.0**62, moved, 0).astype(np.int64) != whole
        moved[inexact] = _TOO_LARGE
    return moved


def _arguments(
    columns: list[DataColumn], omit: bool, frame: Rescaling
) -> tuple[Array, Array, Array, bool, float, Array]:
    """x, y, w, whether NaN drops a row, the size up to which the floats are exact, and the units."""
    arrays, limit, flawed = [], _TOO_LARGE, False
    for column, shift in zip(columns, frame.shifts, strict=False):
        array = whole = column.parts[0]
        if shift or array.dtype != _FLOAT:
            is_shared = array.ndim == 2 and array.strides[0] == 0  # one x for all the fits
            array = array[0] if is_shared else array
            array = _shifted(array, shift) if shift else array.astype(float)
            array = np.broadcast_to(array, whole.shape) if is_shared else array
            limit = limit if shift or whole.dtype.kind == "f" else WHOLE_FLOATS
        arrays.append(array)
        flawed = flawed or column.flaws is not None
    if flawed:  # NaN now stands for a row to drop, and infinity for one to refuse
        for at, column in enumerate(columns):
            flaws = column.all_flaws()
            if flaws is not None:
                dropped = (flaws == MASKED) | ((flaws == MISSING) & omit)
                arrays[at] = np.where(dropped, np.nan, np.where(flaws, np.inf, arrays[at]))
    return arrays[0], arrays[1], arrays[-1], omit or flawed, limit, frame.units


def one(table: Samples, kind: ModelKind, frame: Rescaling, sharp: bool = False) -> tuple[float, ...]:
    kernel = kernels.one_fit(kind, sharp)
    if table.length <= PIECE:
        return kernel(*_arguments(table.rows(0, PIECE), table.omit, frame), np.zeros(kernels.TOTALS_SIZE))

    def add(totals: Array, start: int) -> None:
        kernel(*_arguments(table.rows(start, start + PIECE), table.omit, frame), totals)

    shares = share(range(0, table.length, PIECE), lambda: np.zeros(kernels.TOTALS_SIZE), add)
    return kernel(_EMPTY, _EMPTY, _EMPTY, False, 0.0, frame.units, np.concatenate(shares))


def many(table: Samples, kind: ModelKind, frame: Rescaling, earlier: Array | None = None) -> Array:
    """A record in each column, for the samples in flat order.

    Given an `earlier` result of this function, the sharp tier completes that in place.
    """
    count, columns = math.prod(table.shape), list(table.columns.values())
    sharp = earlier is not None
    records = np.empty((len(FIELDS), count + -count % WIDTH))[:, :count] if earlier is None else earlier
    is_adjacent = all(column.parts[0].strides[-1] == column.parts[0].itemsize for column in columns)
    if table.length > PIECE // WIDTH and (is_adjacent or count < WIDTH // 2):
        for at, index in enumerate(np.ndindex(table.shape)):
            if not sharp or math.isnan(records[0, at]):
                record = one(table.sample(index), kind, frame, sharp)
                if not sharp or record[0] > 0:
                    records[:, at] = record
        return records
    kernel, step = kernels.many_fits(kind, sharp), WIDTH * max(1, PIECE // WIDTH // (table.length + 30))
    columns = [column.map(_merged) for column in columns]

    def fit(totals: Array, start: int) -> None:
        def chosen(array: Array) -> Array:
            if array.ndim == 2:
                return array[start : start + step]
            return array[np.unravel_index(np.arange(start, min(start + step, count)), table.shape)]

        piece = [column.map(chosen) for column in columns]
        kernel(*_arguments(piece, table.omit, frame), totals, records[:, start:])

    share(range(0, count, step), lambda: np.empty(kernels.TOTALS_SIZE), fit)
    return records


def _merged(array: Array) -> Array:
    """With one axis for the fits, if that takes no copy."""
    try:
        return array.reshape((math.prod(array.shape[:-1]), array.shape[-1]), copy=False)
    except ValueError:
        return array


def tails(t: Array, df: Array) -> tuple[Array, Array]:
    """`student.two_sided` for arrays."""
    kernel, step = kernels.many_tails(), 1 << 13
    t, df = np.broadcast_arrays(t, df)
    arrays = [np.asarray(t, float).ravel(), np.asarray(df, float).ravel(), np.empty(t.size), np.empty(t.size)]
    share(range(0, t.size, step), tuple, lambda _, at: kernel(*(array[at : at + step] for array in arrays)))
    return arrays[2].reshape(t.shape), arrays[3].reshape(t.shape)

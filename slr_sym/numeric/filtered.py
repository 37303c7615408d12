"""The fast path over a table: records whose rounding is certain, and NaN counts for the rest."""

import math

import numpy as np

from slr_sym.numeric import kernels
from slr_sym.numeric.columns import MASKED, MISSING, WHOLE_FLOATS, Array, Column
from slr_sym.numeric.lanes import WIDTH
from slr_sym.numeric.record import FIELDS, Kind
from slr_sym.numeric.table import Table
from slr_sym.numeric.threads import share

PIECE = 1 << 17  # rows handed to a thread at a time
_FLOAT = np.dtype(float)
_EMPTY = np.empty(0)


def _floats(columns: list[Column], omit: bool) -> tuple[Array, Array, Array, bool, float]:
    """The kernel's arguments: x, y, w, whether NaN drops a row, and the size up to which the floats are exact."""
    arrays, limit, flawed = [], math.inf, False
    for column in columns:
        array = column.parts[0]
        if array.dtype != _FLOAT:
            limit = limit if array.dtype.kind == "f" else WHOLE_FLOATS
            array = _converted(array)
        arrays.append(array)
        flawed = flawed or column.flaws is not None
    if flawed:  # NaN now stands for a row to drop, and infinity for one to refuse
        for at, column in enumerate(columns):
            flaws = column.all_flaws()
            if flaws is not None:
                dropped = (flaws == MASKED) | ((flaws == MISSING) & omit)
                arrays[at] = np.where(dropped, np.nan, np.where(flaws, np.inf, arrays[at]))
    return arrays[0], arrays[1], arrays[-1], omit or flawed, limit


def _converted(array: Array) -> Array:
    if array.ndim == 2 and array.strides[0] == 0:  # one x for all the fits
        return np.broadcast_to(array[0].astype(float), array.shape)
    return array.astype(float)


def one(table: Table, kind: Kind) -> tuple[float, ...]:
    kernel, columns = kernels.one_fit(kind), list(table.columns.values())
    if table.length <= PIECE:
        return kernel(*_floats(columns, table.omit), np.zeros(kernels.TOTALS_SIZE))

    def add(totals: Array, start: int) -> None:
        piece = [column.map(lambda array: array[start : start + PIECE]) for column in columns]
        kernel(*_floats(piece, table.omit), totals)

    shares = share(range(0, table.length, PIECE), lambda: np.zeros(kernels.TOTALS_SIZE), add)
    return kernel(_EMPTY, _EMPTY, _EMPTY, False, 0.0, np.concatenate(shares))


def many(table: Table, kind: Kind) -> Array:
    """A record in each column, for the samples in flat order."""
    count, columns = math.prod(table.shape), list(table.columns.values())
    records = np.empty((len(FIELDS), count + -count % WIDTH))
    is_adjacent = all(column.parts[0].strides[-1] == column.parts[0].itemsize for column in columns)
    if table.length > PIECE // WIDTH and (is_adjacent or count < WIDTH // 2):
        for at, index in enumerate(np.ndindex(table.shape)):
            records[:, at] = one(table.sample(index), kind)
        return records[:, :count]
    kernel, step = kernels.many_fits(kind), WIDTH * max(1, PIECE // WIDTH // (table.length + 30))

    def fit(totals: Array, start: int) -> None:
        stop = min(start + step, count)
        chosen = (
            slice(start, stop)
            if len(table.shape) == 1
            else np.unravel_index(np.arange(start, stop), table.shape)
        )
        piece = [column.map(lambda array: array[chosen]) for column in columns]
        kernel(*_floats(piece, table.omit), totals, records, start)

    share(range(0, count, step), lambda: np.empty(kernels.TOTALS_SIZE), fit)
    return records[:, :count]


def tails(t: Array, df: Array) -> tuple[Array, Array]:
    """`student.two_sided` for arrays."""
    kernel, step = kernels.many_tails(), 1 << 13
    t, df = np.broadcast_arrays(t, df)
    arrays = [t.astype(float).ravel(), df.astype(float).ravel(), np.empty(t.size), np.empty(t.size)]
    share(range(0, t.size, step), tuple, lambda _, at: kernel(*(array[at : at + step] for array in arrays)))
    return arrays[2].reshape(t.shape), arrays[3].reshape(t.shape)

"""Known standard deviations, as the weights 1/σ²."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from slr_sym.numeric.columns import MASKED, MISSING, Array, DataColumn, DataError, ValueKind, position
from slr_sym.numeric.containers import read_column
from slr_sym.numeric.kernel_input import as_doubles

_WIDEST = 2.0**500  # from 1, either way: within that, 1/σ² neither overflows nor loses digits


def as_weights(sigma: Any, omit: bool) -> DataColumn:
    """Each is within 2⁻⁵¹ of 1/σ². A missing σ is an error unless its row may be omitted."""
    column = read_column("sigma", sigma)
    if column.is_plain and column.flaws is None:
        values, scale = column.parts[0], Fraction(1)
    else:
        values = as_doubles(column._replace(scale=1))[0] * (1 if column.scale > 0 else -1)
        scale = Fraction(column.scale) ** -2
    if values.size and not 1 / _WIDEST < float(values.min()) <= float(values.max()) < _WIDEST:
        values, power = _in_range(values.astype(float), column, omit)
        scale /= Fraction(4) ** power
    weights = np.square(values, dtype=float, out=np.empty(values.shape))
    return DataColumn((np.reciprocal(weights, out=weights),), scale, column.flaws, ValueKind.NUMBER, column.axes)


def _in_range(values: Array, column: DataColumn, omit: bool) -> tuple[Array, int]:
    """The values over a power of two, and that power."""
    flaws = column.all_flaws()
    flaws = np.zeros(values.shape, np.uint8) if flaws is None else flaws
    is_used = (flaws != MASKED) & ~((flaws == MISSING) & omit)
    faults = {
        'sigma is NaN or missing{}; nan_policy="omit" drops such rows': flaws == MISSING,
        "sigma is infinite{}": np.isinf(values),
        "sigma is zero or negative{}, but an error bar is a positive standard deviation": values <= 0,
    }
    for message, is_bad in faults.items():
        for at in np.flatnonzero(is_bad & is_used)[:1]:
            raise DataError(message.format(position(at, values.shape)))
    used = values[is_used]
    if not used.size or 1 / _WIDEST < used.min() <= used.max() < _WIDEST:
        return values, 0
    power = (math.frexp(used.min())[1] + math.frexp(used.max())[1]) // 2
    if np.ldexp(used.max(), -power) >= _WIDEST:
        raise DataError("the largest sigma is over 10³⁰⁰ times the smallest")
    return np.ldexp(values, -power), power

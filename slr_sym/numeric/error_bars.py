"""Known standard deviations, as the weights 1/σ²."""

import math
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from slr_sym.numeric.columns import MASKED, MISSING, Array, DataColumn, DataError, ValueKind, position
from slr_sym.numeric.containers import read_column
from slr_sym.numeric.kernel_input import as_doubles
from slr_sym.numeric.samples import WEIGHTS, NanPolicy, Samples, lined_up, named, omits, read_samples

_WIDEST = 2.0**500  # from 1, either way: within that, 1/σ² neither overflows nor loses digits


def read_rows(x: Any, y: Any, weights: Any, sigma: Any, axis: int | str, nan_policy: NanPolicy) -> Samples:
    """A fit's columns as samples. One `sigma` may serve every row."""
    if sigma is None:
        return read_samples(named(x, y, weights), axis, nan_policy)
    if weights is not None:
        raise DataError("give weights or sigma, not both: sigma sets the weights to 1/sigma²")
    omit = omits(nan_policy)
    columns = {"x": read_column("x", x), "y": read_column("y", y), "sigma": as_weights(sigma, omit)}
    if not columns["sigma"].shape:
        columns["sigma"] = columns["sigma"].map(partial(np.broadcast_to, shape=columns["y"].shape))
    samples = lined_up(columns, axis, omit, is_weighted=True)
    samples.columns[WEIGHTS] = samples.columns.pop("sigma")
    return samples


def as_weights(sigma: Any, omit: bool) -> DataColumn:
    """Each is within 2⁻⁵¹ of 1/σ². A missing σ is an error unless its row may be omitted."""
    column = read_column("sigma", sigma)
    scale: Fraction | int = 1
    if column.is_plain and column.flaws is None:
        values = column.parts[0]
    else:
        values = as_doubles(column._replace(scale=1))[""] * (1 if column.scale > 0 else -1)
        scale = Fraction(column.scale) ** -2
    if values.size and not 1 / _WIDEST < float(values.min()) <= float(values.max()) < _WIDEST:
        values, power = _in_range(values.astype(float), column, omit)
        scale = scale / Fraction(4) ** power
    weights = np.square(values, dtype=float, out=np.empty(np.shape(values)))
    return DataColumn(
        (np.divide(1.0, weights, out=weights),), scale, column.flaws, ValueKind.NUMBER, column.axes
    )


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
        return np.where(is_used, values, np.nan), 0
    power = (math.frexp(used.min())[1] + math.frexp(used.max())[1]) // 2
    if np.ldexp(used.max(), -power) >= _WIDEST:
        raise DataError("the largest sigma is over 10³⁰⁰ times the smallest")
    return np.ldexp(np.where(is_used, values, np.nan), -power), power

"""Any column that `fit` takes, as floats to draw."""

from typing import Any

import numpy as np

from slr_sym.numeric.columns import Array, Scaled, ValueKind
from slr_sym.numeric.containers import read_column
from slr_sym.numeric.rounding import to_float


def plotted(values: Any) -> Array:
    """Flat, and good to a few units in the last place. Dates are days since 1970."""
    if isinstance(values, Scaled):
        return np.asarray(values, float)
    column = read_column("a column", values).map(np.ravel)
    if column.parts[0].dtype == object:
        whole, factor = column.exact()
        return np.array([to_float(value * factor) for value in whole])
    top, bottom = column.scale.as_integer_ratio()
    return np.asarray(column.parts[0] * float(top) / float(bottom), float)


def holds_dates(values: Any) -> bool:
    """Whether they are dates, and neither durations nor numbers."""
    return read_column("a column", values).kind is ValueKind.DATE

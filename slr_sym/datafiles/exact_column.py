"""A column on its way to `fit`, with nothing rounded."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from slr_sym.numeric import Scaled

_TICKS_PER_DAY = {"day": 1, "ms": 86_400 * 10**3, "us": 86_400 * 10**6, "ns": 86_400 * 10**9}


@dataclass(frozen=True)
class ExactColumn:
    values: Scaled | NDArray[Any]
    present: NDArray[np.bool_]
    is_date: bool = False

    @classmethod
    def of(cls, series: pl.Series) -> "ExactColumn":
        return cls(_values(series), series.is_not_null().to_numpy(), series.dtype.is_temporal())


def _values(series: pl.Series) -> Scaled | NDArray[Any]:
    if series.dtype == pl.String:  # Decimals too wide for 128 bits.
        return np.array([Decimal(text or 0) for text in series], dtype=object)
    numbers = series.to_physical().fill_null(0)
    if series.dtype.is_temporal():
        per_day = _TICKS_PER_DAY[getattr(series.dtype, "time_unit", "day")]
        return Scaled((numbers.cast(pl.Int64).to_numpy(),), Fraction(1, per_day))
    if numbers.dtype != pl.Int128:
        return numbers.to_numpy()
    limbs = [numbers.cast(pl.Int64, strict=False)]
    if limbs[0].has_nulls():
        high = numbers // pl.Series([1 << 64], dtype=pl.Int128)
        limbs = [high.cast(pl.Int64), numbers.cast(pl.UInt64, wrap_numerical=True)]
    return Scaled(
        tuple(limb.to_numpy() for limb in limbs), Fraction(1, 10 ** getattr(series.dtype, "scale", 0))
    )

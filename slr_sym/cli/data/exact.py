"""A column on its way to `fit`, with nothing rounded."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import polars as pl

from slr_sym.numeric import Scaled

_TICKS_PER_DAY = {"day": 1, "ms": 86_400 * 10**3, "us": 86_400 * 10**6, "ns": 86_400 * 10**9}


@dataclass(frozen=True)
class Column:
    parts: pl.DataFrame
    """Null where a value is missing. The limbs of integers if there is a `scale`, else the values."""
    scale: Fraction | None = None
    is_date: bool = False

    @classmethod
    def of(cls, values: pl.Series) -> "Column":
        integers = values.to_physical()
        if values.dtype.is_temporal():
            per_day = _TICKS_PER_DAY[getattr(values.dtype, "time_unit", "day")]
            return cls(integers.cast(pl.Int64).to_frame(), Fraction(1, per_day), is_date=True)
        if integers.dtype != pl.Int128:
            return cls(values.to_frame())
        narrow = integers.cast(pl.Int64, strict=False)
        fits = narrow.null_count() == integers.null_count()
        parts = narrow.to_frame() if fits else integers.to_frame().select(limbs(pl.first()))
        return cls(parts, Fraction(1, 10 ** getattr(values.dtype, "scale", 0)))

    @property
    def first(self) -> pl.Series:
        return self.parts.to_series()

    def values(self, kept: pl.Series) -> Any:
        parts = self.parts if kept.all() else self.parts.filter(kept)
        if self.scale is not None:
            return Scaled(tuple(map(_array, parts)), self.scale)
        if self.first.dtype == pl.String:  # Decimals too wide for 128 bits.
            return np.array(list(map(Decimal, parts.to_series())), dtype=object)
        return _array(parts.to_series())


def _array(series: pl.Series) -> Any:
    """NumPy joins the chunks several times faster than polars does."""
    chunks = [chunk.to_numpy() for chunk in series.get_chunks()]
    return np.concatenate(chunks) if len(chunks) > 1 else series.to_numpy()


def limbs(integer: pl.Expr) -> list[pl.Expr]:
    """The two halves of a 128-bit integer."""
    high = (integer // pl.lit(1 << 64, pl.Int128)).cast(pl.Int64, wrap_numerical=True)
    return [high.alias("high"), integer.cast(pl.UInt64, wrap_numerical=True).alias("low")]

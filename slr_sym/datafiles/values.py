"""From a column's cells to its values, and from those to what `fit` takes, with nothing rounded."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from slr_sym.datafiles.cells import PADDING, is_date, is_value, reject
from slr_sym.datafiles.dates import YEAR_AND_MONTH, read_dates, read_digits_as_dates
from slr_sym.datafiles.hints import Hints
from slr_sym.datafiles.missing import declared_codes, without_codes
from slr_sym.datafiles.numbers import read_numbers, without_missing
from slr_sym.datafiles.table import DataTable
from slr_sym.numeric import Scaled

_TICKS_PER_DAY = {"day": 1, "ms": 86_400 * 10**3, "us": 86_400 * 10**6, "ns": 86_400 * 10**9}


def read_values(cells: pl.Series, table: DataTable, is_x: bool, hints: Hints) -> tuple[pl.Series, list[str]]:
    """Numbers or dates, null where missing, and remarks on how they were read."""
    declared, values, remarks = declared_codes(table.description), cells, list[str]()
    if cells.dtype == pl.String or (is_x and hints.dates and cells.dtype.is_integer()):
        cells = cells.cast(pl.String)
        marks = [code for code in declared if not is_value(code) and (cells == code).any()]
        if markers := [marker.strip().lower() for marker in (*hints.na, *marks)]:
            cells = cells.set(cells.str.strip_chars(PADDING).str.to_lowercase().is_in(markers), None)
        values, remarks = _parsed(cells, table, is_x, hints)
        remarks += [f"{mark} was read as missing, as the file declares" for mark in marks]
    elif cells.dtype.is_float():
        reject(cells.is_infinite(), cells, "is not a finite number")
        values = cells.fill_nan(None)
    elif not (cells.dtype.is_numeric() or cells.dtype in (pl.Date, pl.Datetime)):
        reject(cells.is_not_null(), cells, "is not a number")
    if values.dtype.is_temporal():
        return values, remarks
    values, coded = without_codes(values, declared, hints)
    return values, remarks + coded


def _parsed(cells: pl.Series, table: DataTable, is_x: bool, hints: Hints) -> tuple[pl.Series, list[str]]:
    first = without_missing(cells.head(1000)).drop_nulls().head(50).to_list()

    def all_are(pattern: str) -> bool:
        return bool(first) and all(re.fullmatch(pattern, cell) for cell in first)

    if is_x and hints.dates and all_are(r"\d{6,8}"):
        return read_digits_as_dates(cells, hints.dates)
    # 03.2024 is a month, since a number has no leading zero.
    is_monthly = all_are(r"[01]\d\.(?:19|20)\d\d") and (min(first) < "1" or hints.dates) and not hints.decimal
    if 2 * sum(map(is_date, first)) > len(first) or is_monthly:
        return read_dates(cells, hints.dates)
    values, remarks = read_numbers(cells, table, hints.decimal)
    if is_x and all_are(rf"{YEAR_AND_MONTH}(?:[0-3]\d)?"):
        remarks.append(f"{first[0]} was read as a number; --dates ymd reads it as a date")
    return values, remarks


def exact(series: pl.Series) -> Scaled | NDArray[Any]:
    """Values without a null, as `fit` takes them. Dates become days since 1970."""
    if series.dtype == pl.String:  # Decimals too wide for 128 bits.
        return np.array([Decimal(text) for text in series], dtype=object)
    numbers = series.to_physical()
    if series.dtype.is_temporal():
        per_day = _TICKS_PER_DAY[getattr(series.dtype, "time_unit", "day")]
        return Scaled((numbers.cast(pl.Int64).to_numpy(),), Fraction(1, per_day))
    if numbers.dtype != pl.Int128:
        return numbers.to_numpy()
    limbs = [numbers.cast(pl.Int64, strict=False)]
    if limbs[0].has_nulls():
        high = numbers // pl.Series([1 << 64], dtype=pl.Int128)
        limbs = [high.cast(pl.Int64), numbers.cast(pl.UInt64, wrap_numerical=True)]
    return Scaled(tuple(map(pl.Series.to_numpy, limbs)), Fraction(1, 10 ** getattr(series.dtype, "scale", 0)))

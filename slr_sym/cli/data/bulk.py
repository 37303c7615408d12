"""The short way through a long table of plain numbers: one streaming pass that keeps no text.

A cast to a fixed number of places rounds without a word. So each cast comes with a cheap test that
proves it exact, and the few cells that fail the test are looked at again.
"""

from collections import ChainMap
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

import polars as pl

from slr_sym.cli.data.exact import Column, limbs
from slr_sym.cli.data.grid import RAGGED, ROW, frame_of
from slr_sym.cli.data.numbers import DECIMAL_DIGITS, Convention, most_places, plain_decimals
from slr_sym.cli.data.options import Mark
from slr_sym.cli.data.rows import MAY_BE_STRAY, SPREADSHEET_ROWS, data_rows
from slr_sym.cli.data.table import Table

_FLOAT_DIGITS = 15
_LONGEST_CELL = 26
# Later rows may be a thousand times larger than the first ones.
_HEADROOM = 3


class _Cast(NamedTuple):
    """Stages that each add columns, since polars would work out a repeated expression again."""

    stages: tuple[dict[str, pl.Expr], dict[str, pl.Expr]]
    """The cell as a number, then the limbs of its integer."""
    places: int
    exact: pl.Expr


def read_bulk(table: Table, chosen: list[int], convention: Convention) -> dict[int, Column] | None:
    """None if the table needs the long way."""
    commas = convention.mark is Mark.comma
    if table.likely_rows <= SPREADSHEET_ROWS or not (commas or convention.point_is_plain):
        return None
    top = frame_of(table.sample, len(table.names))
    if commas:  # A point then separates thousands, which is not plain.
        cells = pl.col(*map(str, chosen))
        with_point = cells.str.replace(".", "!", literal=True).str.replace(",", ".", literal=True)
        table, top = replace(table, frame=table.frame.with_columns(with_point)), top.with_columns(with_point)
    wide, narrow = {}, {}
    for j in chosen:
        sample = plain_decimals(top.select(str(j)).collect().to_series())
        if sample is None or not sample.count():
            return None
        whole_digits, places = (
            len(str(int(max(map(abs, sample.drop_nulls()))))),
            getattr(sample.dtype, "scale", 0),
        )
        wide[j] = _through_decimal(str(j), max(0, DECIMAL_DIGITS - whole_digits - _HEADROOM))
        if whole_digits + places < _FLOAT_DIGITS:
            narrow[j] = _through_float(str(j), places)
    return (narrow and _attempt(table, wide | narrow)) or _attempt(table, wide)


def _through_float(name: str, places: int) -> _Cast:
    """Decimals of up to 15 digits that differ at all, differ by more than a float's rounding errors."""
    scaled, whole, length = pl.col(f"{name} scaled"), pl.col(f"{name} whole"), pl.col(name).str.len_bytes()
    stages = (
        {f"{name} scaled": pl.col(name).cast(pl.Float64, strict=False) * float(10**places)},
        {f"{name} whole": pl.when(scaled.abs() < 1e14).then(scaled.round()).cast(pl.Int64)},
    )
    close = (scaled - whole).abs() <= 3e-16 * scaled.abs()
    cannot_underflow = (whole != 0) | (length < len("1e-400"))
    return _Cast(stages, places, close & (length <= _FLOAT_DIGITS) & cannot_underflow)


def _through_decimal(name: str, places: int) -> _Cast:
    """An integer with more digits than the cell has characters has lost none of them."""
    high, length = pl.col(f"{name} high"), pl.col(name).str.len_bytes()
    stages = (
        {f"{name} scaled": pl.col(name).cast(pl.Decimal(DECIMAL_DIGITS, places), strict=False).to_physical()},
        dict(zip((f"{name} high", f"{name} low"), limbs(pl.col(f"{name} scaled")), strict=True)),
    )
    large = (high.abs() > 1 + (10**_LONGEST_CELL >> 64)) & (length <= _LONGEST_CELL)
    brief = high.is_not_null() & (length <= len("1e-9")) & (places >= 9)
    return _Cast(stages, places, large | brief)


def _attempt(table: Table, casts: dict[int, _Cast]) -> dict[int, Column] | None:
    staged, names = table.frame, {j: list(cast.stages[-1]) for j, cast in casts.items()}
    for stage in zip(*(cast.stages for cast in casts.values()), strict=True):
        staged = staged.with_columns(**ChainMap(*stage))
    doubt = pl.any_horizontal(
        RAGGED, MAY_BE_STRAY, *(~cast.exact.fill_null(False) for cast in casts.values())
    )
    frame = staged.select(*chain(*names.values()), doubt=doubt).collect(engine="streaming")
    if frame.height <= SPREADSHEET_ROWS:  # It may end in totals.
        return None
    if frame["doubt"].any():
        doubtful = frame["doubt"].arg_true()
        again = table.frame.filter(pl.col(ROW).is_in((doubtful + table.first_row).implode()))
        rows, notes = data_rows(
            replace(table, frame=again.collect(engine="streaming").lazy()), list(casts), None
        )
        kept = rows[ROW] - table.first_row
        for j, cast in casts.items():
            decimals = plain_decimals(rows[str(j)])
            cast_all = decimals is not None and decimals.count() == frame[names[j][0]].gather(kept).count()
            if notes or not cast_all or most_places(rows[str(j)]) > cast.places:
                return None
        if len(kept) < len(doubtful):
            blank = doubtful.filter(~doubtful.is_in(kept.implode()))
            frame = frame.filter(~pl.row_index().is_in(blank.implode()))
    return {j: Column(frame.select(names[j]), Fraction(1, 10**cast.places)) for j, cast in casts.items()}

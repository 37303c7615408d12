"""Each row's leverage, scaled residuals and influence."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from slr_sym.numeric.columns import Array, DataError
from slr_sym.numeric.engine import load_sample_formula
from slr_sym.numeric.engine.layout import ModelKind
from slr_sym.numeric.generated.diagnostics import FORMULAS
from slr_sym.numeric.grouping import Groups
from slr_sym.numeric.samples import Samples


class Diagnostics(NamedTuple):
    """What `Fit.diagnostics` gives: arrays with a value for each row, which is NaN if it was left out."""

    leverage: Array
    standardised: Array
    studentised: Array
    cooks_distance: Array


Diagnostics.leverage.__doc__ = "The weight of the row's y in its own fitted value."
Diagnostics.standardised.__doc__ = "The residual over its estimated standard deviation: R's `rstandard`."
Diagnostics.studentised.__doc__ = "The same, with σ estimated without the row: R's `rstudent`."
Diagnostics.cooks_distance.__doc__ = "How far the fitted values move when the row is left out."


@cache
def _formula(kind: ModelKind) -> Any:
    return load_sample_formula()(FORMULAS[kind][0], undefined_is_nan=True)


def diagnose(fit: Any, kind: ModelKind, samples: Samples) -> Diagnostics:
    """For the rows of one fit, or of the slices of an array."""
    if samples.shape != np.shape(fit.slope):
        raise DataError(f"these rows make fits of shape {samples.shape}, not {np.shape(fit.slope)}")
    if not samples.shape:
        return _checked(_formula(kind).one(samples), fit.slope, fit.rss, fit.df)
    found = _checked(_formula(kind).many(samples)[0], fit.slope, fit.rss, fit.df)
    return Diagnostics(*(np.moveaxis(values, -1, samples.arrangement.axis) for values in found))


def diagnose_groups(fits: Any, kind: ModelKind, groups: Groups, places: Array) -> Diagnostics:
    """Each row, in its own group's fit. `places` says which of the fits each group has."""
    groups = groups.complete()
    columns = np.full((len(Diagnostics._fields), groups.sample.length), np.nan)
    for numbers, rows, samples in groups.batches(np.flatnonzero(fits.n[places] * groups.sizes)):
        at = places[numbers]
        found = _checked(_formula(kind).many(samples)[0], fits.slope[at], fits.rss[at], fits.df[at])
        for column, values in zip(columns, found, strict=True):
            column[rows] = values
    return Diagnostics(*columns)


def _checked(results: list[Any], slope: Any, rss: Any, df: Any) -> Diagnostics:
    *columns, found_slope, found_rss = results
    has_failed = np.isnan(slope)
    if not np.all(has_failed | ((found_slope == slope) & (found_rss == rss))):
        raise DataError("these are not the rows that were fitted: diagnostics needs them all, and no others")
    if np.any(has_failed):
        columns = [np.where(np.expand_dims(has_failed, -1), np.nan, values) for values in columns]
    found = Diagnostics(*columns)
    if np.isnan(np.min(found.studentised, initial=0)):  # without its row, the others may lie on a line
        is_infinite = np.isnan(found.studentised) & (np.expand_dims(df, -1) > 1)
        with np.errstate(invalid="ignore"):
            np.copyto(found.studentised, found.standardised * np.inf, where=is_infinite)
    return found

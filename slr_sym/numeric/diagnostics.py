"""Each row's leverage, scaled residuals and influence."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from slr_sym.numeric.columns import Array, DataError
from slr_sym.numeric.engine import can_compile, load_sample_formula, load_statistic_points
from slr_sym.numeric.engine.layout import ModelKind
from slr_sym.numeric.generated.diagnostics import FORMULAS
from slr_sym.numeric.grouping import Groups
from slr_sym.numeric.kernel_input import as_doubles
from slr_sym.numeric.samples import Samples

Field = Callable[[str], Any]
"""Gives a field of the fits' records, shaped to broadcast against their rows."""
_AGREEMENT = 1e-10
_OPERANDS = {
    **{f"offset{part}": f"intercept{part}" for part in ("", "_low", "_radius")},
    **{f"factor{part}": f"slope{part}" for part in ("", "_low", "_radius")},
    **{name: f"leverage_{name}" for name in ("floor", "rate")},
    **{name: name for name in ("centre", "centre_low", "rse", "df")},
}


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
    shape = getattr(fit.slope, "shape", ())
    if samples.shape != shape:
        raise DataError(f"these rows make fits of shape {samples.shape}, not {shape}")
    if not shape:
        return Diagnostics(*_diagnosed(fit._get, kind, samples))
    found = _diagnosed(lambda name: fit._get(name)[..., None], kind, samples)
    return Diagnostics(*np.moveaxis(found, -1, 1 + samples.arrangement.axis))


def diagnose_groups(fits: Any, kind: ModelKind, groups: Groups, places: Array) -> Diagnostics:
    """Each row, in its own group's fit. `places` says which of the fits each group has."""
    groups = groups.complete()
    columns = np.full((len(Diagnostics._fields), groups.sample.length), np.nan)
    for numbers, rows, samples in groups.batches(np.flatnonzero(fits.n[places] * groups.sizes)):
        at = places[numbers, None]
        found = _diagnosed(lambda name, at=at: fits._get(name)[at], kind, samples)  # type: ignore[misc]
        for column, values in zip(columns, found, strict=True):
            column[rows] = values
    return Diagnostics(*columns)


def _diagnosed(field: Field, kind: ModelKind, samples: Samples) -> Array:
    """In floats, from the kept coefficients; and exactly, for each sample where that may lose digits."""
    found, is_settled = _in_floats(field, kind, samples)
    if not samples.shape:
        if not (is_settled or np.isnan(field("slope"))):
            found[:] = _checked(_formula(kind).one(samples), field("slope"), field("rss"), field("df"))
        return found
    again = ~is_settled & ~np.isnan(field("slope")[..., 0])
    if again.any():
        results = _formula(kind).many(samples.map(lambda array: array[again]))[0]
        found[:, again] = _checked(results, *(field(name)[again][:, 0] for name in ("slope", "rss", "df")))
    return found


def _in_floats(field: Field, kind: ModelKind, samples: Samples) -> tuple[Array, Any]:
    """The four columns, and which samples they are right for."""
    count = len(Diagnostics._fields)
    if not can_compile():
        return np.full((count, *samples.shape, samples.length), np.nan), np.zeros(samples.shape, bool)
    parameters = 1.0 + kind.intercept
    operands = {operand: field(name) for operand, name in _OPERANDS.items()} | {
        "shift": 0.0,
        "parameters": parameters,
    }
    for name, column in zip("xyw", samples.columns.values(), strict=False):
        operands |= {name + part: values for part, values in as_doubles(column).items()}
    kernels = load_statistic_points()
    found, has_doubt = kernels.at_each_point(kernels.DIAGNOSTICS[kind.known_errors], count, operands)
    # For the rows that were fitted, and hardly any others, these two sums are known.
    leverage, scaled = found[0], found[1]
    with np.errstate(all="ignore"):
        trace = leverage.sum(-1)
        if np.isnan(trace).any():
            leverage, scaled = (np.where(np.isnan(found[0]), 0.0, values) for values in found[:2])
            trace = leverage.sum(-1)
        squares = np.vecdot(scaled, scaled) - np.einsum("...i,...i,...i", scaled, scaled, leverage)
        wanted = field("rss" if kind.known_errors else "df")
        wanted = wanted[..., 0] if samples.shape else wanted
        is_settled = (abs(trace - parameters) < _AGREEMENT) & (abs(squares - wanted) < _AGREEMENT * wanted)
    return found, is_settled & (not has_doubt)


def _checked(results: list[Any], slope: Any, rss: Any, df: Any) -> list[Array]:
    leverage, standardised, studentised, cooks_distance, found_slope, found_rss = results
    if not np.all((found_slope == slope) & (found_rss == rss)):
        raise DataError("these are not the rows that were fitted: diagnostics needs them all, and no others")
    is_infinite = np.isnan(studentised) & (np.expand_dims(df, -1) > 1)  # the other rows lie on a line
    with np.errstate(invalid="ignore"):
        return [
            leverage,
            standardised,
            np.where(is_infinite, standardised * np.inf, studentised),
            cooks_distance,
        ]

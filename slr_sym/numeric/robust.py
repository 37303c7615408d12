"""Standard errors that do not suppose a constant variance."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from slr_sym.numeric.columns import Array, DataError
from slr_sym.numeric.engine import load_sample_formula
from slr_sym.numeric.engine.layout import INDEX
from slr_sym.numeric.generated.robust import FORMULAS
from slr_sym.numeric.grouping import Groups
from slr_sym.numeric.intervals import Value, plain
from slr_sym.numeric.samples import Samples
from slr_sym.numeric.short_sample import ShortSample

RobustName = Literal["HC0", "HC1", "HC2", "HC3"]
_NAMES = get_args(RobustName)


class RobustErrors(NamedTuple):
    """What a robust fit keeps beside its record. See `Sandwich.band` for the last two."""

    name: str
    band_floor: Value
    band_shift: Value

    def map(self, change: Callable[[Value], Value]) -> "RobustErrors":
        """With each array indexed alike."""
        return RobustErrors(self.name, change(self.band_floor), change(self.band_shift))


def require_robust_name(se: Any, has_sigma: bool) -> None:
    """Refuse any other, and any beside `sigma`."""
    if not isinstance(se, str) or se not in _NAMES:
        raise DataError(f'se must be "HC0", "HC1", "HC2" or "HC3", not {se!r}')
    if has_sigma:
        raise DataError("se= estimates the variances that sigma= states: give weights=1/sigma**2 with se=")


@cache
def _formula(intercept: bool, weighted: bool, name: str) -> tuple[Any, tuple[str, ...]]:
    function, names = FORMULAS[intercept, weighted, name]
    return load_sample_formula()(function, undefined_is_nan=True), names


def robust_errors(fit: Any, rows: Samples | Groups, name: str) -> tuple[dict[int, Value], RobustErrors]:
    """The fields of the classical fit's record that change, and what else is kept."""
    formula, names = _formula(fit.has_intercept, fit.weighted, name)
    if type(fit.slope) is float and isinstance(rows, Samples):
        has_scatter = fit.df > 0 and (fit.rse > 0 or not _is_exact_line(fit))
        values = _one(formula, rows) if has_scatter else [_without_scatter(each) for each in names]
        found = dict(zip(names, values, strict=True))
        if not math.isfinite(sum(values)):
            found = _at_the_edges(fit, found)
    else:
        found = _at_the_edges(fit, dict(zip(names, _many(formula, names, fit, rows), strict=True)))
        for value in found.values():
            value.flags.writeable = False
    band = found.pop("band_floor", 0.0), found.pop("band_shift", 0.0)
    return {INDEX[field]: value for field, value in found.items()}, RobustErrors(name, *band)


def _is_exact_line(fit: Any) -> Any:
    """An RSE that only underflows comes from exact sums, with a finite t or with the formulas kept."""
    is_exact = (fit.rse == 0) & ~np.isfinite(fit.slope_t) & ~np.isfinite(fit.intercept_t)
    if not np.ndim(is_exact):
        return is_exact and not (fit._exact and fit._exact["rss"].numerator)
    for at, formulas in fit._exact.items():
        is_exact.flat[at] = not formulas["rss"].numerator
    return is_exact


def _without_scatter(field: str) -> float:
    """A field's value where every residual is 0. Those that divide by an error are mended later."""
    return math.nan if field in ("slope_t", "intercept_t", "f") else 0.0


def _many(formula: Any, names: tuple[str, ...], fits: Any, rows: Samples | Groups) -> Array:
    values = np.multiply.outer(list(map(_without_scatter, names)), np.ones(fits.slope.shape))
    has_scatter = (fits.df > 0) & ~_is_exact_line(fits)
    if isinstance(rows, Groups):
        for numbers, _, samples in rows.complete().batches(np.flatnonzero(has_scatter)):
            values[:, numbers] = formula.many(samples)[0]
    elif has_scatter.all():
        values[:] = formula.many(rows)[0]
    elif has_scatter.any():
        values[:, has_scatter] = formula.many(rows.map(lambda array: array[has_scatter]))[0]
    return values


def _one(formula: Any, sample: Samples) -> Any:
    """A short sample of floats goes straight to the quick kernel, once that is compiled."""
    if type(sample) is ShortSample and not sample.given and (kernel := formula.plain_kernel):
        x, y, weights = sample.arguments[:3]
        if found := kernel.results(kernel.short([x, y] if weights is None else [x, y, weights], b"")):
            return found
    return formula.one(sample)


def _at_the_edges(fit: Any, found: dict[str, Value]) -> dict[str, Value]:
    """As for the classical errors: t is infinite where one is 0, and with no residuals left all is NaN."""
    mended = dict(found)
    with np.errstate(all="ignore"):
        is_exact = np.equal(found["slope_se"], 0) & np.isnan(found["slope_t"])
        mended["slope_t"] = np.where(is_exact, fit.slope * np.inf, found["slope_t"])
        mended["f"] = np.where(is_exact, mended["slope_t"] ** 2, found["f"])
        if fit.has_intercept:
            mended["band_floor"] = np.where(is_exact, found["intercept_se"], found["band_floor"])
            mended["band_shift"] = np.where(is_exact, 0.0, found["band_shift"])
            is_exact = np.equal(found["intercept_se"], 0) & np.isnan(found["intercept_t"])
            mended["intercept_t"] = np.where(is_exact, fit.intercept * np.inf, found["intercept_t"])
    return {field: plain(np.where(fit.df > 0, value, np.nan)) for field, value in mended.items()}

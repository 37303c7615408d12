"""`linregress`, a stand-in for `scipy.stats.linregress`."""

import math
import warnings
from typing import Any, Literal, NamedTuple

import numpy as np

from slr_sym.numeric.columns import MISSING, DataError, Scaled, unrounded
from slr_sym.numeric.fitting import fit_plain, fit_table
from slr_sym.numeric.record import ConstantX, TooFewPoints
from slr_sym.numeric.result import Alternative, Fit, Value, one_sided
from slr_sym.numeric.samples import Samples, check_indexes, read_samples

_TOO_SMALL = "One or more sample arguments is too small; all returned values will be NaN."
_TOO_SMALL_OMIT = (
    "After omitting NaNs, one or more sample arguments is too small; all returned values will be NaN."
)
_ALL_TOO_SMALL = (
    "All axis-slices of one or more sample arguments are too small; "
    "all elements of returned arrays will be NaN."
)
_SOME_TOO_SMALL = (
    "After omitting NaNs, one or more axis-slices of one or more sample arguments is too small; "
    "corresponding elements of returned arrays will be NaN."
)


class _Five(NamedTuple):
    slope: Value
    intercept: Value
    rvalue: Value
    pvalue: Value
    stderr: Value


class LinregressResult(_Five):
    """As SciPy's, it unpacks into five values, and `intercept_stderr` is an attribute only."""

    intercept_stderr: Value

    def _asdict(self) -> dict[str, Value]:
        return {**super()._asdict(), "intercept_stderr": self.intercept_stderr}

    def __repr__(self) -> str:
        return f"LinregressResult({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"


def linregress(
    x: Any,
    y: Any,
    alternative: Alternative = "two-sided",
    *,
    axis: int | tuple[int, ...] | None = 0,
    nan_policy: Literal["propagate", "omit", "raise"] = "propagate",
    keepdims: bool = False,
) -> LinregressResult:
    """`scipy.stats.linregress`, with the statistics of `fit`.

    With two points, the p-value and the standard errors are NaN, since nothing is left to estimate them.
    """
    if nan_policy not in ("propagate", "omit", "raise"):
        raise ValueError("nan_policy must be one of {'propagate', 'omit', 'raise'}")
    quick = fit_plain(x, y, True) if axis == 0 and not keepdims else None
    if quick:
        values: list[Value] = list(map(np.float64, _values(quick, alternative)))
    else:
        table, kept = _table(x, y, axis, nan_policy == "omit")
        shape = kept if keepdims else table.shape
        fit = _fit(table, nan_policy, quick is False)
        found = [np.full(shape, np.nan)] * 6 if fit is None else _values(fit, alternative)
        values = [np.array(value).reshape(shape)[()] for value in found]
    result = LinregressResult(*values[:5])
    result.intercept_stderr = values[5]
    return result


def _values(fit: Fit, alternative: Alternative) -> list[Value]:
    p = one_sided(fit.slope_t, fit.slope_p, alternative)
    return [fit.slope, fit.intercept, fit.r, p, fit.slope_se, fit.intercept_se]


def _table(x: Any, y: Any, axis: int | tuple[int, ...] | None, omit: bool) -> tuple[Samples, tuple[int, ...]]:
    """The samples as SciPy lines them up, and the shape of a result that keeps its dimensions."""
    given = {"x": x, "y": y}
    check_indexes(given)
    arrays = [v if isinstance(v, np.ndarray) else unrounded(name, v) for name, v in given.items()]
    if arrays[0].shape[1:] == (1,) and arrays[1].ndim == 1:  # SciPy would broadcast this column against y
        arrays[0] = arrays[0][:, 0]
    rank = max(1, *(array.ndim for array in arrays))
    if rank == 1 and axis in (0, -1, None) and all(array.ndim for array in arrays):
        if len(x) != len(y):
            raise DataError(
                f"Array shapes are incompatible for broadcasting: x has {len(x)} values, y {len(y)}."
            )
        flat = {
            name: v if isinstance(v, Scaled) else a
            for (name, v), a in zip(given.items(), arrays, strict=True)
        }
        return read_samples(flat, 0, "omit" if omit else "raise"), (1,)
    arrays = [array.ravel() if axis is None else array for array in arrays]
    try:
        shape = np.broadcast_shapes(*(array.shape for array in arrays), (1,))
    except ValueError:
        raise DataError("Array shapes are incompatible for broadcasting.") from None
    axes = np.lib.array_utils.normalize_axis_tuple(0 if axis is None else axis, len(shape), "axis")
    rest = [size for k, size in enumerate(shape) if k not in axes]

    def rows_last(array: Any) -> Any:
        if isinstance(array, np.ma.MaskedArray):
            return np.ma.array(rows_last(array.data), mask=rows_last(np.ma.getmaskarray(array)))
        moved = np.moveaxis(np.broadcast_to(array, shape), axes, range(-len(axes), 0))
        return moved.reshape(*rest, math.prod(shape[k] for k in axes))

    table = read_samples(
        dict(zip(given, map(rows_last, arrays), strict=True)), -1, "omit" if omit else "raise"
    )
    return table, (1,) * rank if axis is None else tuple(1 if k in axes else s for k, s in enumerate(shape))


def _fit(table: Samples, nan_policy: str, tried: bool) -> Fit | None:
    """The fit, or None if it is all NaN, with SciPy's errors and warnings."""
    if nan_policy == "raise" and any(np.any(c.all_flaws() == MISSING) for c in table.columns.values()):
        raise DataError("The input contains nan values")
    fit: Fit | None
    try:
        fit, failures = fit_table(table, True, -1, tried=tried)
    except DataError as error:
        fit, failures = None, {0: error}
    kinds = {type(error) for error in failures.values()}
    if ConstantX in kinds:
        raise DataError("Cannot calculate a linear regression if all x values are identical")
    if TooFewPoints in kinds and (table.omit or not table.shape or not table.length):
        from scipy.stats._axis_nan_policy import SmallSampleWarning

        messages = (_ALL_TOO_SMALL, _SOME_TOO_SMALL) if table.shape else (_TOO_SMALL, _TOO_SMALL_OMIT)
        warnings.warn(messages[table.omit and table.length > 1], SmallSampleWarning, stacklevel=3)
    return fit

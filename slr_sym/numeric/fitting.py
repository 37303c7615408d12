"""`fit`: the fast path where its rounding is certain, and exact sums where it is not."""

import math
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from slr_sym.numeric.columns import Array, DataError, position
from slr_sym.numeric.exact import power_sums
from slr_sym.numeric.record import (
    FIELDS,
    INDEX,
    MODELS,
    Formulas,
    Kind,
    exact_formulas,
    exact_moments,
    exact_record,
)
from slr_sym.numeric.result import About, Fit
from slr_sym.numeric.table import WEIGHTS, NanPolicy, Table, read_table

_FLOAT = np.dtype(float)
_SHORT = 1 << 17


def fit(
    x: Any,
    y: Any,
    *,
    intercept: bool = True,
    weights: Any = None,
    axis: int = 0,
    nan_policy: NanPolicy = "raise",
) -> Fit:
    """Fit a line by least squares. Each statistic is the exact value for this input, rounded once.

    `intercept=False` fits through the origin. `weights` are precisions, and a zero drops its row.
    N-dimensional input gives one fit for each slice along `axis`, and a 1-D argument is shared by
    all of them. `nan_policy="omit"` drops incomplete rows. Data that cannot be fitted raises
    `DataError`; among many fits it gives NaN and one warning.
    """
    if weights is None and axis == 0 and nan_policy == "raise" and (quick := fit_plain(x, y, intercept)):
        return quick
    result, failures = fit_table(read_table(named(x, y, weights), axis, nan_policy), intercept, axis, (x, y))
    if failures:
        at, error = next(iter(failures.items()))
        warnings.warn(
            f"{len(failures):,} of {result.slope.size:,} fits are NaN; "
            f"in the first,{position(at, result.slope.shape).replace('position', 'index')}, {error}",
            RuntimeWarning,
            stacklevel=2,
        )
    return result


def fit_plain(x: Any, y: Any, intercept: bool) -> Fit | None:
    """The commonest call takes a few microseconds, so it skips the general reader. None if it needs that."""
    if (
        type(x) is type(y) is np.ndarray
        and x.dtype is y.dtype is _FLOAT
        and x.ndim == y.ndim == 1
        and len(x) == len(y) <= _SHORT
    ):
        kernel, size, tail, about = _plain(intercept)
        record = kernel(x, y, y, False, math.inf, np.zeros(size))
        if record[0] > 0:
            return Fit(record, about, None, tail)
    return None


@cache
def _plain(intercept: bool) -> tuple[Callable[..., tuple[float, ...]], int, Callable[..., Any], About]:
    from slr_sym.numeric import kernels

    kind = Kind(bool(intercept), False)
    return kernels.one_fit(kind), kernels.TOTALS_SIZE, kernels.one_tail(), About(kind)


def named(x: Any, y: Any, weights: Any) -> dict[str, Any]:
    return {"x": x, "y": y} if weights is None else {"x": x, "y": y, WEIGHTS: weights}


def fit_table(
    table: Table, intercept: bool, axis: int, given: tuple[Any, Any] = (None, None)
) -> tuple[Fit, dict[int, DataError]]:
    """The fit, and among many fits the error of each that failed, by flat index."""
    kind = Kind(bool(intercept), WEIGHTS in table.columns)
    is_plain = all(column.is_plain for column in table.columns.values())
    x_name, y_name = (getattr(values, "name", None) for values in given)
    dates = table.columns["x"].dated

    def about(count: Any) -> About:
        return About(kind, _name(x_name, "x"), _name(y_name, "y"), table.length - count, dates, axis)

    if not table.shape:
        if is_plain:
            record = _filtered().one(table, kind)
            if record[0] > 0:
                return Fit(record, about(int(record[0])), None, _filtered().kernels.one_tail()), {}
        formulas = _exactly(table, kind)
        return Fit(exact_record(formulas), about(int(formulas["n"].numerator)), formulas), {}

    unsettled: Array = np.full((len(FIELDS), 0 if is_plain else math.prod(table.shape)), np.nan)
    records = _filtered().many(table, kind) if is_plain else unsettled
    failures, exact = {}, {}
    for at in np.flatnonzero(np.isnan(records[0])).tolist():
        try:
            formulas = _exactly(table.sample(tuple(map(int, np.unravel_index(at, table.shape)))), kind)
        except DataError as error:
            failures[at], records[:, at] = error.with_traceback(None), np.nan
            records[[INDEX["n"], INDEX["df"]], at] = 0
        else:
            records[:, at] = exact_record(formulas)
            if np.isinf(records[:, at]).any():  # only then is more than the record needed
                exact[at] = formulas
    records.flags.writeable = False
    fields = list(records.reshape(len(FIELDS), *table.shape))
    return Fit(fields, about(fields[0].astype(int)), exact), failures


def _exactly(table: Table, kind: Kind) -> Formulas:
    return exact_formulas(kind, exact_moments(kind, power_sums(table, MODELS[kind].MONOMIALS)))


@cache
def _filtered() -> Any:
    from slr_sym.numeric import filtered

    return filtered


def _name(name: Any, otherwise: str) -> str:
    return name if isinstance(name, str) and name else otherwise

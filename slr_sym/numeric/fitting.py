"""`fit`: the fast path where its rounding is certain, and exact sums where it is not."""

import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, Literal

import numpy as np

from slr_sym.numeric.columns import WHOLE_FLOATS, Array, DataError, position
from slr_sym.numeric.exact_sums import is_narrow, power_sums
from slr_sym.numeric.record import (
    FIELDS,
    INDEX,
    MODELS,
    ExactRecord,
    Formulas,
    ModelKind,
    exact_formulas,
    exact_moments,
)
from slr_sym.numeric.result import About, Fit
from slr_sym.numeric.samples import WEIGHTS, NanPolicy, Samples, read_samples

_FLOAT = np.dtype(float)
_MACHINE = "?bBhHiIlLqQefd"
_SHORT = 1 << 17
_SHARP = 1 << 14  # rows in a sample; past this, the sharp tier gains little on exact sums
_SLOPE = INDEX["slope"]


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
    quick = fit_plain(x, y, intercept, weights) if axis == 0 and nan_policy == "raise" else None
    if quick:
        return quick
    table = read_samples(named(x, y, weights), axis, nan_policy)
    result, failures = fit_table(table, intercept, axis, (x, y), tried=quick is False)
    if failures:
        first, shape = min(failures), result.slope.shape
        warnings.warn(
            f"{len(failures):,} of {math.prod(shape):,} fits are NaN; "
            f"in the first{position(first, shape).replace('position', 'index')}, {failures[first]}",
            RuntimeWarning,
            stacklevel=2,
        )
    return result


def fit_plain(x: Any, y: Any, intercept: bool, weights: Any = None) -> Fit | Literal[False] | None:
    """Short arrays and lists take microseconds, so they skip the general reader.

    None if they need it, and False if they were summed as given, but a rounding is not certain.
    """
    w, dated = y if weights is None else weights, None
    if not (type(x) is type(y) is type(w) is np.ndarray and x.dtype is y.dtype is w.dtype is _FLOAT):
        if type(x) is np.ndarray and x.dtype.kind == "M" and x.ndim == 1 and 0 < len(x) <= _SHORT:
            ticks = x.view(np.int64)
            if (dated := _filtered().units_from(start := ticks.item(0), x.dtype)) is None:
                return None
            x = ticks - start  # NaT, and any difference that wraps around, is far above WHOLE_FLOATS
        if (x := _floats(x)) is None or (y := _floats(y)) is None:
            return None
        if (w := y if weights is None else _floats(w)) is None:
            return None
    if not (x.ndim == y.ndim == w.ndim == 1 and len(x) == len(y) == len(w) <= _SHORT):
        return None
    kernel, units, size, tail, about = _plain(bool(intercept), weights is not None)
    if dated is not None:
        units, about = dated, about._replace(dates=True)
    record = kernel(x, y, w, False, WHOLE_FLOATS, units, np.zeros(size))
    if record[0] == len(x):
        return Fit(record, about, None, tail)
    # Rows were dropped, or a value is bad or too large to be vouched for.
    if record[0] > 0 or math.isnan(record[_SLOPE]):
        return None
    if len(x) <= _SHARP:
        kernel = _filtered().kernels.one_fit(about.kind, True)
        record = kernel(x, y, w, False, WHOLE_FLOATS, units, np.zeros(size))
        if record[0] > 0:
            return Fit(record, about, None, tail) if record[0] == len(x) else None
    return False


def _floats(values: Any) -> Array | None:
    """Short, flat machine numbers as float64, which is exact below WHOLE_FLOATS."""
    if type(values) in (list, tuple) and 0 < len(values) <= _SHORT and isinstance(values[0], float | int):
        with suppress(ValueError):
            values = np.array(values)
    if (
        type(values) is np.ndarray
        and values.dtype.char in _MACHINE
        and values.ndim == 1
        and len(values) <= _SHORT
    ):
        return values.astype(float, copy=False)
    return None


@cache
def _plain(
    intercept: bool, weighted: bool
) -> tuple[Callable[..., Any], Array, int, Callable[..., Any], About]:
    ball_fits, kind = _filtered(), ModelKind(intercept, weighted)
    kernels = ball_fits.kernels
    return (
        kernels.one_fit(kind),
        ball_fits.AS_GIVEN.units,
        kernels.TOTALS_SIZE,
        kernels.one_tail(),
        About(kind),
    )


def named(x: Any, y: Any, weights: Any) -> dict[str, Any]:
    return {"x": x, "y": y} if weights is None else {"x": x, "y": y, WEIGHTS: weights}


def fit_table(
    table: Samples, intercept: bool, axis: int, given: tuple[Any, Any] = (None, None), tried: bool = False
) -> tuple[Fit, dict[int, DataError]]:
    """The fit, and among many fits the error of each that failed, by flat index.

    `tried` says that the values as given have already failed to settle it.
    """
    kind = ModelKind(bool(intercept), WEIGHTS in table.columns)
    x_name, y_name = (getattr(values, "name", None) for values in given)
    dates = table.columns["x"].dated

    def about(count: Any) -> About:
        return About(kind, _name(x_name, "x"), _name(y_name, "y"), table.length - count, dates, axis)

    if table.shape:
        fields, exact, failures = _many(table, kind)
        return Fit(fields, about(fields[0].astype(int)), exact), failures
    for frame, sharp in _attempts(table, kind, tried):
        record = _filtered().one(table, kind, frame, sharp)
        if record[0] > 0:
            return Fit(record, about(int(record[0])), None, _filtered().kernels.one_tail()), {}
        if not (sharp or record[1] >= 0):  # bad values or too few rows
            break
    formulas = _exactly(table, kind)
    return Fit(ExactRecord(formulas), about(int(formulas["n"].numerator)), formulas), {}


def _attempts(table: Samples, kind: ModelKind, tried: bool = False) -> Iterator[tuple[Any, bool]]:
    """Each frame for the first tier, then each for the sharp one."""
    frames = []
    for frame in _frames(table, kind, tried):
        frames.append(frame)
        yield frame, False
    if table.length <= _SHARP:
        yield from ((frame, True) for frame in frames)


def _frames(table: Samples, kind: ModelKind, tried: bool) -> Iterator[Any]:
    """The frames in which the fast path is worth a try."""
    columns, size = table.columns.values(), table.length * math.prod(table.shape)
    is_plain = all(column.is_plain for column in columns)
    if not size or table.long_constant("y") is not None:  # its zeros are never certain
        return
    if not is_plain:
        if any(len(c.parts) > 1 or c.parts[0].dtype == object or c.scale <= 0 for c in columns):
            return
        are_decimals = not table.shape and not table.columns["x"].dated
        if are_decimals and (size <= _SHORT or is_narrow(table, MODELS[kind].MONOMIALS)):
            return  # summed exactly in less time than Numba takes to load
    # Looking for an offset takes as long as fitting a short sample.
    if is_plain and size <= _SHORT and not tried:
        yield _filtered().AS_GIVEN
    if frame := _filtered().frame_for(table):
        yield frame
    if is_plain and size > _SHORT:
        yield _filtered().AS_GIVEN


def _many(table: Samples, kind: ModelKind) -> tuple[list[Array], dict[int, Formulas], dict[int, DataError]]:
    records = None
    for frame, sharp in _attempts(table, kind):
        found = _filtered().many(table, kind, frame, records if sharp else None)
        if records is None or sharp:
            records = found
        else:
            np.copyto(records, found, where=np.isnan(records[0]))
        if not (np.isnan(records[0]) & (records[1] > 0)).any():
            break
    if records is None:
        records = np.ones((len(FIELDS), math.prod(table.shape)))
        records[0] = np.nan
    # The fast path knows which samples have bad values or too few rows. One of each kind gives the error.
    unsettled, df = np.isnan(records[0]), records[1]
    groups = [np.flatnonzero(hopeless).tolist() for hopeless in (np.isnan(df), df < -0.5)]
    groups += [[at] for at in np.flatnonzero(unsettled & (df >= -0.5)).tolist()]
    exact: dict[int, Formulas] = {}
    failures: dict[int, DataError] = {}
    for group in filter(None, groups):
        try:
            formulas = _exactly(table.sample(np.unravel_index(at := group[0], table.shape)), kind)
        except DataError as error:
            failures.update(dict.fromkeys(group, error.with_traceback(None)))
        else:
            records[:, at] = record = list(map(ExactRecord(formulas).__getitem__, range(len(FIELDS))))
            if any(map(math.isinf, record)):  # only then is more than the record needed
                exact[at] = formulas
    if failed := list(failures):
        records[:2, failed], records[2:, failed] = 0, np.nan
    records.flags.writeable = False
    return list(records.reshape(len(FIELDS), *table.shape)), exact, failures


def _exactly(table: Samples, kind: ModelKind) -> Formulas:
    return exact_formulas(kind, exact_moments(kind, power_sums(table, MODELS[kind].MONOMIALS)))


@cache
def _filtered() -> Any:
    from slr_sym.numeric import ball_fits

    return ball_fits


def _name(name: Any, otherwise: str) -> str:
    return name if isinstance(name, str) and name else otherwise

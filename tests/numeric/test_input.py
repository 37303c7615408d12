"""The kinds of input that users bring, good and bad."""

import datetime
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

import slr_sym as slr
from tests.numeric.reference import bits, expected

X, Y = [1, 2, 4, 7, 11], [2.5, 1.0, 6.25, 8.0, 15.5]
BIG = [2**60 + value for value in X]
NAN, INF = math.nan, math.inf


def unaligned(values):
    return np.frombuffer(b"?" + np.array(values, float).tobytes(), float, offset=1)


@pytest.mark.parametrize(
    "convert",
    [
        tuple,
        pd.Series,
        pd.Index,
        pl.Series,
        unaligned,
        lambda v: pd.Series(v).convert_dtypes(),
        lambda v: pd.Series(v, dtype="category"),
        lambda v: np.array(v, ">f8"),
        lambda v: np.array(v, np.float16),
        lambda v: np.array(v, np.longdouble),
        lambda v: np.repeat(np.array(v[::-1], float), 3)[::-3],
        lambda v: [np.array(value)[()] for value in v],
        lambda v: pl.Series([Decimal(value) for value in v]),
    ],
)
def test_containers(convert):
    assert (
        bits(slr.fit(convert(X), convert(Y)))
        == bits(slr.Sums(convert(X), convert(Y)).fit())
        == expected(X, Y)
    )


@pytest.mark.parametrize(
    "x",
    [
        [*BIG, NAN],
        [*BIG, None],
        pd.Series([*BIG, None], dtype="Int64"),
        pl.Series([*BIG, None]),
        pl.Series([*BIG, None], dtype=pl.Int128),
        np.ma.array([*BIG, 0], mask=[0, 0, 0, 0, 0, 1]),
        [*map(Decimal, BIG), Decimal("NaN")],
    ],
)
def test_large_integers_beside_a_missing_value_are_not_rounded(x):
    fit = slr.fit(x, [*Y, 1], nan_policy="omit")
    assert (bits(fit), fit.n, fit.left_out) == (expected(BIG, Y), 5, 1)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_large_integers_beside_floats_are_not_rounded(frame):
    assert bits(slr.fit(Y, frame({"a": BIG, "b": Y})), 0) == expected(Y, BIG)
    assert bits(slr.fit([*BIG[:4], 0.5], Y)) == expected([*BIG[:4], 0.5], Y)


def test_booleans_and_ranges():
    assert bits(slr.fit(np.array([True, False, True, True, False]), range(5))) == expected(
        [1, 0, 1, 1, 0], range(5)
    )


DAYS = np.datetime64("2024-02-27") + np.array(X)


@pytest.mark.parametrize(
    "dates",
    [
        *(DAYS.astype(f"datetime64[{unit}]") for unit in ("D", "h", "30m", "s", "us", "ns")),
        DAYS.tolist(),
        pd.Series(DAYS),
        pd.Series(DAYS).dt.to_period("D"),
        pd.DatetimeIndex(DAYS, tz="UTC").tz_convert("Asia/Tokyo"),
        pd.Series(DAYS).dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
        [stamp.to_pydatetime() for stamp in pd.DatetimeIndex(DAYS, tz="UTC").tz_convert("Asia/Tokyo")],
        pl.Series(DAYS),
        DAYS - np.datetime64("1970-01-01T00:00"),
    ],
)
def test_dates_count_in_days_since_1970(dates):
    fit, days = slr.fit(dates, Y), DAYS.astype(int)
    assert bits(fit) == expected(days, Y)
    assert "days" in str(fit)
    assert fit.predict(dates) == pytest.approx(slr.fit(days, Y).predict(days), rel=1e-15)


def test_months_and_nanoseconds():
    months = np.arange("2024-01", "2024-06", dtype="datetime64[M]")
    assert bits(slr.fit(months, Y)) == expected(months.astype("datetime64[D]").astype(int), Y)
    in_days = [Fraction(tick, 86_400 * 10**9) for tick in BIG]
    for times in (np.array(BIG, "datetime64[ns]"), list(map(pd.Timestamp, BIG))):
        assert bits(slr.fit(times, Y)) == expected(in_days, Y)


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        ([3, 3, 3], [1, 2, 3], {}, "x is constant"),
        ([0.1] * 3, [1, 2, 3], {}, "x is constant"),
        ([1, 1, 2], [1, 2, 3], {"weights": [1, 1, 0]}, "x is constant"),
        ([0, 0], [1, 2], {"intercept": False}, "x is zero in every row"),
        ([1], [1], {}, "too few points.* 2.* has 1"),
        ([], [], {"intercept": False}, "too few points"),
        ([1, NAN], [1, 2], {"nan_policy": "omit"}, "too few points"),
        ([1, 2, 3], [1, 2], {}, "unequal lengths: x has 3, y has 2"),
        ([1, 2, 3], [1], {}, "unequal lengths"),
        ([1, 2, 3], [1, 2, 3], {"weights": [1, 2]}, "weights has 2"),
        ([1, 2, NAN], [1, NAN, 3], {}, "y is NaN or missing at position 1"),
        ([1, 2, -INF], [1, 2, 3], {"nan_policy": "omit"}, "x is infinite at position 2"),
        ([Decimal(1), Decimal("inf")], [1, 2], {}, "x is infinite at position 1"),
        (np.array([1, "NaT", 3], "datetime64[D]"), [1, 2, 3], {}, "x is NaN or missing at position 1"),
        (
            np.ma.array([1, NAN, 3, 4], mask=[1, 0, 0, 0]),
            [1, 2, 3, 5],
            {},
            "x is NaN or missing at position 1",
        ),
        ([1, 2, 3], [1, 2j, 3], {}, "y is complex at position 1"),
        ([1, "2", 3], [1, 2, 3], {}, "x is text.* at position 1: '2'"),
        (pd.Series(["a", "b"]), [1, 2], {}, "x is text.* at position 0"),
        (pl.Series(["a", "b"]), [1, 2], {}, "x is text.* at position 0"),
        ([1, datetime.time(3)], [1, 2], {}, "x is of type time"),
        ([1, datetime.date(2020, 1, 1)], [1, 2], {}, "x mixes dates with plain numbers"),
        ([1, Decimal("1e999999999")], [1, 2], {}, "exponents are limited"),
        ([1, 2, 3], [1, 2, 3], {"weights": [1, 1, -1e-320]}, "a weight is negative at position 2"),
        ([1, 2, 3], [1, 2, 4], {"weights": [1, NAN, 1]}, "a weight is NaN or missing at position 1"),
        (pd.Series(X), pd.Series(Y, [0, 1, 3, 2, 4]), {}, "different labels .first at position 2"),
        (3, [1, 2], {}, "x is a single value"),
        (iter(X), Y, {}, "not a sequence"),
        ([[1, 2], [3]], [1, 2], {}, "ragged"),
        (np.ones((3, 2)), np.ones((3, 4)), {}, "do not broadcast"),
        (X, Y, {"axis": 1}, "axis 1 is out of range"),
        (np.array([1, 2], "timedelta64[M]"), [1, 2], {}, "no fixed length"),
    ],
)
def test_bad_data_names_its_cause(x, y, options, message):
    with pytest.raises(slr.DataError, match=message):
        slr.fit(x, y, **options)


def test_the_first_bad_position_in_long_data():
    x = np.arange(400_000.0)
    y = np.where(np.isin(x, [70_000, 131_073, 399_999]), NAN, np.sin(x))
    with pytest.raises(slr.DataError, match="position 70000;"):
        slr.fit(x, y)
    assert bits(slr.fit(x, y, nan_policy="omit")) == bits(slr.fit(x[y == y], y[y == y]))


def test_rows_that_are_dropped():
    x, y = [*X, NAN, 5], [*Y, 1, 1e300]
    by_weight = slr.fit(x, y, weights=[1, 1, 1, 1, 1, 0, 0])
    by_mask = slr.fit(np.ma.masked_invalid(x), np.ma.masked_greater(y, 100))
    for fit in (by_weight, by_mask):
        assert (bits(fit), fit.n, fit.df, fit.left_out) == (expected(X, Y), 5, 3, 2)


def test_a_column_x_with_a_flat_y_is_one_fit():
    for column in (np.array(X)[:, None], pd.DataFrame({"a": X})):
        fit = slr.fit(column, Y)
        assert fit.slope == slr.fit(X, Y).slope
        assert type(fit.slope) is float
        assert fit.residuals(column, Y).shape == (5,)


@pytest.mark.parametrize("length", [5, 131, 20_000])
@pytest.mark.parametrize("axis", [0, 1, -1])
def test_many_fits_equal_single_fits(axis, length):
    random = np.random.default_rng(3)
    x, y, w = (
        random.normal(size=length),
        random.normal(size=(3, 3, length)),
        random.uniform(size=(3, 1, length)),
    )
    y[0, 1], y[2, 0] = 2 * x, 7.0
    moved = [np.ascontiguousarray(np.moveaxis(array, -1, axis)) for array in (y, w)]
    fits = slr.fit(x, moved[0], weights=moved[1], axis=axis)
    assert fits.n.shape == fits.slope_p.shape == fits.slope_ci().low.shape == (3, 3)
    for index in np.ndindex(3, 3):
        one = slr.fit(x, y[index], weights=w[index[0], 0])
        assert bits(fits, index) == bits(one)
        np.testing.assert_equal(fits.slope_p[index], one.slope_p)


def test_slices_that_cannot_be_fitted_give_nan_and_one_warning():
    x, y = np.tile(np.array(X, float), (6, 1)), np.ma.array(np.tile(Y, (6, 1)), mask=False)
    x[1], x[2, 3], x[3, 0], y[4, 1:], y[5, 0] = 4, NAN, INF, np.ma.masked, np.ma.masked
    with pytest.warns(
        RuntimeWarning, match="4 of 6 fits are NaN; in the first at index 1, x is constant"
    ) as seen:
        fits = slr.fit(x, y, axis=1)
    assert len(seen) == 1
    assert np.isnan([fits.slope, fits.slope_p, fits.r, fits.predict(1)]).tolist() == [[0, 1, 1, 1, 1, 0]] * 4
    assert (bits(fits, 0), bits(fits, 5)) == (expected(X, Y), expected(X[1:], Y[1:]))
    with pytest.warns(RuntimeWarning, match="3 of 6"):
        assert slr.fit(x, y, axis=1, nan_policy="omit").n.tolist() == [5, 0, 4, 0, 0, 4]


def test_many_fits_of_objects_and_of_nothing():
    y = [[Fraction(value) / 3, value] for value in Y]
    assert bits(slr.fit(X, y), 0) == expected(X, [row[0] for row in y])
    assert slr.fit(X, np.empty((5, 0))).slope_p.shape == (0,)

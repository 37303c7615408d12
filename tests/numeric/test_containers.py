"""Labelled, masked and mixed data gives the right line or a DataError, and never a wrong one."""

import datetime
import pickle
from decimal import Decimal

import dask.array as da
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr

import slr_sym as slr
from slr_sym import symbols as s

T = np.array([1.0, 2, 4, 7])
FRAME = pd.DataFrame({"a": T, "b": T**2})
SERIES = pd.Series(T, index=list("pqrs"))
TIME = xr.DataArray(T, dims="time", coords={"time": T})
LAT = xr.DataArray([1.0, 2, 3, 4], dims="lat", coords={"lat": [10, 20, 30, 40]})
CUBE = LAT * TIME  # square, so that the wrong axis would give numbers too
SLOPES = [1, 2, 3, 4]
DATES = [datetime.date(2020, 1, int(day)) for day in T]
STAMPS = pd.to_datetime(DATES)
BIG = [2**60 + int(t) for t in T]
SPOILT = np.ma.array([2, 4, -9999, 14.0], mask=[0, 0, 1, 0])
OMIT = {"nan_policy": "omit"}


def slope(x, y, **options):
    return slr.fit(x, y, **options).slope


RIGHT = {
    "a dimension that is not the first": (lambda: slope(CUBE.time, CUBE), SLOPES),
    "an axis by name": (lambda: slope(T, CUBE, axis="time"), SLOPES),
    "cubes in two orders": (lambda: slope((TIME + 0 * LAT), CUBE, axis="time"), SLOPES),
    "dimensions that broadcast": (
        lambda: slope(TIME * xr.DataArray([1, 2], dims="run"), CUBE, axis="time"),
        [SLOPES, [0.5, 1, 1.5, 2]],
    ),
    "weights by dimension": (lambda: slope(TIME, CUBE, weights=(TIME + LAT)), SLOPES),
    "a named pandas index": (lambda: slope(T, FRAME[["a", "a"]].rename_axis("day").T, axis="day"), [1, 1]),
    "pandas' word for an axis": (lambda: slope(T, FRAME[["a", "a"]].T, axis="columns"), [1, 1]),
    "lone columns with two names": (
        lambda: slope(FRAME[["a"]], 2 * FRAME[["a"]].set_axis(["c"], axis=1)),
        [2],
    ),
    "an index as x": (lambda: slope(pd.Index(T), 2 * SERIES), 2),
    "linregress by dimension": (lambda: slr.linregress(TIME, CUBE).slope, SLOPES),
    "linregress by name": (
        lambda: slr.linregress(TIME, CUBE, axis="time", keepdims=True).slope,
        np.c_[SLOPES],
    ),
    "linregress of all the values": (lambda: slr.linregress(CUBE, 2 * CUBE.T, axis=None).slope, 2),
    "residuals in another order": (lambda: slr.fit(TIME, CUBE).residuals(TIME, CUBE.T), np.zeros((4, 4))),
    "residuals of one fit": (lambda: slr.fit(T, 2 * T).residuals(CUBE, 2 * CUBE.T), np.zeros((4, 4))),
    "a point for each fit": (lambda: slr.fit(TIME, CUBE).predict(LAT), np.c_[[1, 4, 9, 16]]),
    "points of a new dimension": (
        lambda: slr.fit(TIME, CUBE).predict(xr.DataArray([1, 10], dims="later")),
        np.outer(SLOPES, [1, 10]),
    ),
    "lambdify by dimension": (lambda: slr.lambdify(s.slope)(x=TIME, y=CUBE), SLOPES),
    "lambdify for each row": (lambda: slr.lambdify(s.fitted)(x=TIME, y=CUBE, axis="time"), CUBE.values),
    "a constant by dimension": (
        lambda: slr.lambdify(s.slope * s.sigma)(x=TIME, y=CUBE * xr.DataArray([1, 1], dims="run"), sigma=LAT),
        np.outer([1, 4, 9, 16], [1, 1]),
    ),
    "a tuple of masked arrays": (lambda: slope(T, (SPOILT, 3 * T), axis=1), [2, 3]),
    "masks two lists deep": (lambda: slope(T, [[SPOILT], [2 * SPOILT]], axis=2), [[2], [4]]),
    "the items of a masked array": (lambda: slope(T, list(SPOILT)), 2),
    "masked items in nested lists": (lambda: slope(T, [list(SPOILT), list(T)], axis=1), [2, 1]),
    "a mask in linregress": (lambda: slr.linregress(T, [SPOILT, SPOILT], axis=1).slope, [2, 2]),
    "a mask in Sums": (lambda: slr.Sums(T, list(SPOILT)).fit().slope, 2),
    "a mask in lambdify": (lambda: slr.lambdify(s.mean(s.y))(y=[SPOILT, SPOILT], axis=1), [20 / 3] * 2),
    "a mask in dask": (lambda: slope(T, da.ma.masked_less(da.from_array(SPOILT.data), 0)), 2),
    "masked points": (lambda: slr.fit(T, T).predict([SPOILT]), [[2, 4, np.nan, 14]]),
    "large Arrow integers with a null": (lambda: slope(pa.array([*BIG, None]), [*T, 0], **OMIT), 1),
    "chunked Arrow decimals": (
        lambda: slope(pa.chunked_array([[Decimal("0.1"), None], [Decimal("0.3")]]), [1, 9, 3], **OMIT),
        10,
    ),
    "Arrow dates with a null": (lambda: slope(pa.array([*DATES, None]), [*T, 0], **OMIT), 1),
    "zoned Arrow times": (lambda: slope(pa.array(STAMPS.tz_localize("Asia/Tokyo")), T), 1),
    "an Arrow dictionary": (lambda: slope(pa.array([1, 2, None, 7]).dictionary_encode(), T, **OMIT), 1),
    "Arrow booleans": (lambda: slope(pa.array([True, None, False, True]), [3, 9, 1, 3], **OMIT), 2),
    "an Arrow table": (lambda: slope(pa.table({"t": DATES, "k": BIG, "v": T / 2}), T), [1, 1, 2]),
    "pandas on Arrow": (lambda: slope(pd.Series([*BIG, None], dtype="int64[pyarrow]"), [*T, 0], **OMIT), 1),
    "pandas on Arrow times": (
        lambda: slope(pd.Series([*STAMPS, None], dtype="timestamp[ns][pyarrow]"), [*T, 0], **OMIT),
        1,
    ),
    "categories with a gap": (lambda: slope(pd.Categorical([*BIG, None]), [*T, 0], **OMIT), 1),
    "pandas times and floats": (lambda: slope(pd.DataFrame({"t": STAMPS, "v": T / 2}), T), [1, 2]),
    "times in two units": (
        lambda: slope(pl.DataFrame({"d": DATES, "t": STAMPS.to_pydatetime().tolist()}), T),
        [1, 1],
    ),
    "polars decimals and floats": (
        lambda: slope(pl.DataFrame({"d": [Decimal(10**20) + int(t) for t in T], "v": T / 2}), T),
        [1, 2],
    ),
    "polars durations and integers": (
        lambda: slope(
            pl.DataFrame({"d": [datetime.timedelta(t) for t in T], "k": [1, 2, None, 7]}), T, **OMIT
        ),
        [1, 1],
    ),
    "a polars struct": (lambda: slope(pl.DataFrame({"t": DATES, "v": T / 2}).to_struct(), T), [1, 2]),
    "predicting from a mixed frame": (
        lambda: slr.fit(mixed := pl.DataFrame({"t": DATES, "v": T}), T).predict(mixed),
        np.c_[T, T],
    ),
    "a missing date among the points": (lambda: slr.fit(DATES, T).predict([DATES[0], None]), [1, np.nan]),
    "day numbers on request": (lambda: slr.fit(DATES, T).labelled(dates=False).predict(18262), 1),
    "verify of Arrow and masks": (
        lambda: float(
            slr.verify(pa.array([*BIG, None]), [*SPOILT, 1], **OMIT).sections[0].checks[0].cells[1]
        ),
        3,
    ),
    "a column that is called weights": (
        lambda: slr.lambdify(s.mean(s.column("weights")))(weights=[3, 0]),
        1.5,
    ),
    "weights for lambdify": (
        lambda: slr.lambdify(s.weighted.slope)(x=T, y=T**2, weights=T),
        slr.fit(T, T**2, weights=T).slope,
    ),
}

REFUSED = {
    "columns in another order": (lambda: slope(FRAME, FRAME[["b", "a"]]), "different labels"),
    "rows along the second axis": (lambda: slope(FRAME.T, FRAME.T.iloc[:, ::-1], axis=1), "different labels"),
    "a Series along columns": (lambda: slope(FRAME.a[::-1], FRAME.T, axis=1), "different labels"),
    "weights in another order": (lambda: slope(SERIES, SERIES, weights=SERIES[::-1]), "different labels"),
    "weights' columns": (lambda: slope(T, FRAME, weights=FRAME[["b", "a"]]), "different labels"),
    "a list of Series": (lambda: slope(T, [SERIES, SERIES[::-1]], axis=1), "different labels"),
    "a Series and a list of them": (lambda: slope(SERIES[::-1], [SERIES], axis=1), "different labels"),
    "polars columns": (
        lambda: slope(pl.from_pandas(FRAME), pl.from_pandas(FRAME)["b", "a"]),
        "different labels",
    ),
    "polars beside pandas": (lambda: slope(pl.from_pandas(FRAME), FRAME[["b", "a"]]), "different labels"),
    "pandas beside xarray": (lambda: slope(TIME.to_series()[::-1], TIME), "different coordinates"),
    "coordinates of the fits": (lambda: slope(CUBE, CUBE[::-1], axis="time"), "along 'lat'"),
    "one latitude for all": (lambda: slope(CUBE[:1], CUBE, axis="time"), "along 'lat'"),
    "two flat dimensions": (lambda: slope(TIME, LAT), "dimension 'time' where y has 'lat'"),
    "cubes in two orders": (lambda: slope(CUBE, CUBE.T), "name the one"),
    "a list of cubes in two orders": (lambda: slope(T, [CUBE, CUBE.T], axis=2), "dimension"),
    "an axis that x does not have": (lambda: slope(TIME, CUBE, axis="lat"), "along axis 'lat'"),
    "an unknown axis": (lambda: slope(TIME, CUBE, axis="day"), "no axis named 'day'"),
    "coordinates that are not an index": (
        lambda: slope(sites := xr.DataArray(T, {"site": ("k", [5, 6, 7, 8])}, "k"), sites[::-1]),
        "different coordinates",
    ),
    "a Dataset": (lambda: slope(T, CUBE.to_dataset(name="v")), "Dataset"),
    "Sums": (lambda: slr.Sums(TIME, TIME[::-1]), "different coordinates"),
    "linregress": (lambda: slr.linregress(FRAME, FRAME[["b", "a"]]), "different labels"),
    "linregress of all the values": (
        lambda: slr.linregress(FRAME, FRAME[::-1], axis=None),
        "different labels",
    ),
    "lambdify": (lambda: slr.lambdify(s.slope)(x=TIME, y=TIME[::-1]), "different coordinates"),
    "constants": (lambda: slr.lambdify(s.mean(s.y) * s.sigma)(y=FRAME, sigma=FRAME.std()[::-1]), "labels"),
    "two constants": (lambda: slr.lambdify(s.beta1 * s.sigma)(beta1=SERIES, sigma=SERIES[::-1]), "labels"),
    "residuals of other columns": (
        lambda: slr.fit(T, FRAME).residuals(T, FRAME[["b", "a"]]),
        "the fit and y",
    ),
    "predicting other columns": (lambda: slr.fit(FRAME, T).predict(FRAME[["b", "a"]]), "the fit and x"),
    "testing other columns": (lambda: slr.fit(T, FRAME).test(slope=FRAME.mean()[::-1]), "different labels"),
    "leverage": (lambda: slr.fit(T, T, weights=T).leverage(SERIES, SERIES[::-1]), "different labels"),
    "an Arrow null": (lambda: slope(pa.array([1, None, 3, 4]), T), "missing at position 1"),
    "text in a frame": (lambda: slope(T, FRAME.assign(c="k")), r"y\['c'\] is text"),
    "a row of times and floats": (lambda: slope(pl.DataFrame({"t": DATES, "v": T}), [1, 2], axis=1), "mixes"),
    "durations among integers": (lambda: slope([np.timedelta64(1, "h"), 2, 3, 4], T), "mixes"),
    "durations among dates": (lambda: slope([*DATES[:3], datetime.timedelta(1)], T), "mixes"),
    "a year": (lambda: slr.fit(STAMPS, T).predict(2004), "plain numbers, but is dates"),
    "years after a short fit": (lambda: slr.fit(STAMPS.values, T).mean_ci([2004.0]), "but is dates"),
    "a year after many fits": (lambda: slr.fit(DATES, FRAME).prediction_interval(2004), "but is dates"),
    "a year after Sums": (
        lambda: pickle.loads(pickle.dumps(slr.Sums(DATES, T))).fit().leverage(3),
        "but is dates",
    ),
    "a number for a duration": (lambda: slr.fit(STAMPS - STAMPS[0], T).predict(3), "but is durations"),
    "a duration for a date": (lambda: slr.fit(DATES, T).predict(datetime.timedelta(3)), "but is dates"),
    "a number for a mixed frame": (
        lambda: slr.fit(pl.DataFrame({"t": DATES, "v": T}), T).predict(3),
        "is dates",
    ),
    "numbers for a y of dates": (lambda: slr.fit(T, DATES).residuals(T, T), "y is given as plain numbers"),
    "a year in lambdify": (
        lambda: slr.lambdify(s.intercept + s.slope * s.x0)(x=DATES, y=T, x0=2004),
        "but is dates",
    ),
    "a new point's weight": (lambda: slr.fit(T, T**2, weights=T).prediction_interval(3), "weights="),
}


@pytest.mark.parametrize("name", RIGHT)
def test_the_right_value(name):
    compute, expected = RIGHT[name]
    np.testing.assert_allclose(compute(), np.asarray(expected, float), 1e-15, strict=True)


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_that_names_the_cause(name):
    compute, message = REFUSED[name]
    with pytest.raises(slr.DataError, match=message):
        compute()


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("shape", [(1,), (2,), (2, 3)])
def test_a_table_has_one_row_for_each_fit(frame, shape):
    series = np.random.default_rng(0).normal(size=(*shape, 4))
    table = frame(slr.fit(T, series, axis=-1).as_dict(0.9))
    assert len(table) == np.prod(shape)
    for at, y in enumerate(series.reshape(-1, 4)):
        alone = slr.fit(T, y).as_dict(0.9)
        for name in ("slope_ci", "intercept_ci"):
            alone[f"{name}_low"], alone[f"{name}_high"] = alone.pop(name)
        assert {name: table[name][at] for name in table.columns} == alone


@pytest.mark.parametrize("name", ["weights", "w", "W", "wt", "sample_weight"])
@pytest.mark.parametrize("model", [None, s.weighted])
def test_lambdify_never_ignores_weights(name, model):
    with pytest.raises(TypeError, match=f"{name} would be ignored"):
        slr.lambdify(s.slope, model)(x=T, y=T, **{name: T})
    with pytest.raises(TypeError, match="weights would be ignored"):
        slr.lambdify(s.weighted.slope, model)(x=T, y=T, w=T, weights=2 * T)

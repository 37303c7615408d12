"""`by=`: each group has the bits of its own fit, whatever the keys are and however the rows are mixed."""

import datetime
import pickle
import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import slr_sym as slr
from slr_sym.numeric.generated.statistics import NAMES

RANDOM = np.random.default_rng(4)
SIZE = 900
CODES = RANDOM.integers(0, 7, SIZE)
X = RANDOM.normal(5, 2, SIZE)
Y = CODES * X + RANDOM.normal(size=SIZE)
WORDS = np.array(["north", "east", "Süd", "west", "a b", "", "7"])


def bits(fit):
    return [repr(getattr(fit, name)) for name in (*NAMES, "left_out", "slope_p")]


def assert_each_alone(x, y, keys, **options):
    fits = slr.fit(x, y, by=keys, **options)
    assert fits.groups.tolist() == sorted(set(keys.tolist()))
    for key, fit in zip(fits.groups, fits, strict=True):
        own = {name: value[keys == key] if np.ndim(value) else value for name, value in options.items()}
        assert bits(fit) == bits(fits[key]) == bits(slr.fit(x[keys == key], y[keys == key], **own))


DATA = {
    "noise": (X, Y),
    "epoch times": (1.7e9 + np.round(X * 1000), Y),
    "an offset for each group": (X + 10.0 ** (2 * CODES), Y),
    "exact and constant lines": (np.round(X), CODES * np.round(X)),
    "wide integers": ((X * 2**55).astype(np.int64) + 1, Y),
    "dates": (np.datetime64("2020-01-01") + (X * 100).astype(int), Y),
    "tiny and huge": (X * 1e-170, Y * 10.0 ** (40 * CODES - 120)),
    "decimals": (np.array([Decimal(f"{value:.2f}") for value in X]), Y),
}


@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize("option", ["none", "weights", "origin"])
def test_each_group_is_exact(name, option):
    weights = np.where(np.arange(SIZE) % 9, np.random.default_rng(0).uniform(0.1, 9, SIZE), 0)
    options = {"none": {}, "weights": {"weights": weights}, "origin": {"intercept": False}}[option]
    assert_each_alone(*DATA[name], CODES, **options)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_quick_sums_are_never_wrongly_certain(weighted):
    """The groups range from easy to hopeless, so that many sit at the edge of what can be settled."""
    random, shape = np.random.default_rng(1), (500, 9)
    x = random.normal(size=shape) + 2.0 ** random.integers(0, 28, (500, 1))
    y = 3 * x + random.normal(size=shape) * 2.0 ** random.integers(-20, 8, (500, 1))
    columns = {"x": x, "y": y} | ({"weights": random.uniform(0.1, 9, shape)} if weighted else {})
    order = random.permutation(x.size)
    fits = slr.fit(**{name: values.ravel()[order] for name, values in columns.items()}, by=order // 9)
    slices = slr.fit(**columns, axis=1)
    for name in NAMES:
        np.testing.assert_array_equal(getattr(fits, name), getattr(slices, name))


def test_long_input_is_shared_among_threads():
    random = np.random.default_rng(2)
    assert_each_alone(
        random.normal(size=300_000), random.normal(size=300_000), random.integers(-2, 2, 300_000)
    )


DAYS = np.datetime64("2024-01-01") + CODES
KEYS = {
    "list": lambda: WORDS[CODES].tolist(),
    "numpy strings": lambda: WORDS[CODES],
    "sparse integers": lambda: (CODES - 3) * 2**60,
    "bytes": lambda: CODES.astype(np.uint8),
    "floats": lambda: CODES / np.float32(4),
    "dates": lambda: DAYS,
    "tuples": lambda: [(code % 2, str(code)) for code in CODES.tolist()],
    "pandas strings": lambda: pd.Series(WORDS[CODES]),
    "pandas categories": lambda: pd.Series(pd.Categorical(WORDS[CODES], [*WORDS, "unused"])),
    "pandas nullable": lambda: pd.Series(CODES, dtype="Int64"),
    "pandas zoned dates": lambda: pd.Series(DAYS).dt.tz_localize("UTC"),
    "pandas index": lambda: pd.Index(WORDS[CODES]),
    "polars strings": lambda: pl.Series(WORDS[CODES]),
    "polars categories": lambda: pl.Series(WORDS[CODES], dtype=pl.Categorical),
    "polars enum": lambda: pl.Series(WORDS[CODES], dtype=pl.Enum([*WORDS, "unused"])),
    "polars dates": lambda: pl.Series(DAYS),
    "arrow chunks": lambda: pa.chunked_array([WORDS[CODES[:9]], WORDS[CODES[9:]]]),
    "arrow dictionary": lambda: pa.array(WORDS[CODES]).dictionary_encode(),
}


@pytest.mark.parametrize("name", KEYS)
def test_keys_of_every_kind(name):
    fits = slr.fit(X, Y, by=KEYS[name]())
    assert sorted(fits.slope) == sorted(slr.fit(X, Y, by=CODES).slope)
    assert list(fits.groups) == sorted(fits.groups)
    assert [fits[key].slope for key in fits.groups] == fits.slope.tolist()
    residuals = fits.residuals(X, Y, by=KEYS[name]())
    np.testing.assert_array_equal(
        residuals[CODES == 3], slr.fit(X[CODES == 3], Y[CODES == 3]).residuals(X, Y)[CODES == 3]
    )


@pytest.mark.parametrize(
    "missing",
    [
        lambda keys: keys,
        lambda keys: [pd.NA if key is None else key for key in keys],
        lambda keys: np.array(keys, float),
        lambda keys: np.array(keys, "datetime64[D]"),
        lambda keys: pd.Series(keys, dtype="Int64"),
        lambda keys: pd.Series(keys, dtype="category"),
        pl.Series,
        pa.array,
    ],
)
def test_a_missing_key_is_an_error_unless_omitted(missing):
    keys = missing([None if row in (5, 8) else code for row, code in enumerate(CODES.tolist())])
    with pytest.raises(slr.DataError, match="missing at position 5"):
        slr.fit(X, Y, by=keys)
    fits = slr.fit(X, Y, by=keys, nan_policy="omit")
    assert (
        fits.slope.tolist()
        == slr.fit(*(np.delete(v, [5, 8]) for v in (X, Y)), by=np.delete(CODES, [5, 8])).slope.tolist()
    )
    assert np.isnan(fits.predict(X, by=keys)).nonzero()[0].tolist() == [5, 8]


def test_masked_keys_and_signed_zeros():
    assert slr.fit(X, Y, by=np.ma.masked_equal(CODES, 2)).groups.tolist() == [0, 1, 3, 4, 5, 6]
    assert len(slr.fit(X, Y, by=np.where(CODES > 3, 0.0, -0.0))) == 1


def test_a_group_that_cannot_be_fitted_is_nan_with_one_warning():
    keys, x, y = list("bbbaaacdd"), [1, 2, 4, 1, 2, 3, 1, 5, 5], [1, 3, 4, 2, np.nan, 5, 1, 1, 2]
    with pytest.warns(
        RuntimeWarning, match="3 of 4 fits are NaN; in the first, for 'a', y is NaN .* position 4"
    ) as caught:
        fits = slr.fit(x, y, by=keys)
    assert len(caught) == 1
    assert (np.isnan(fits.slope).tolist(), fits.n.tolist()) == ([True, False, True, True], [0, 3, 0, 0])
    assert "could not be fitted" in str(fits["c"])
    assert np.isnan([fits["c"].predict(1.0), *fits["c"].mean_ci(1.0)]).all()
    with pytest.warns(RuntimeWarning, match="2 of 4"):
        assert slr.fit(x, y, by=keys, nan_policy="omit").left_out.tolist() == [1, 0, 1, 2]


def test_a_key_is_never_taken_for_a_position():
    fits, named = slr.fit(X, Y, by=CODES + 1), slr.fit(X, Y, by=WORDS[CODES])
    assert (fits[1].slope, named[-1].slope) == (fits.slope[0], named["west"].slope)
    assert 7 in fits and "east" in named and "East" not in named
    for lookup, key in ((fits, 0), (fits, 1.5), (fits, "1"), (named, "south"), (named, 1.0)):
        with pytest.raises(KeyError, match=r"fits\.groups"):
            lookup[key]
    dated = slr.fit(X, Y, by=DAYS)
    assert dated["2024-01-02"].slope == dated[datetime.date(2024, 1, 2)].slope == dated.slope[1]


def test_one_of_an_array_of_fits():
    y = Y.reshape(3, 10, 30)
    assert bits(slr.fit(X[:30], y, axis=2)[2, -1]) == bits(slr.fit(X[:30], y[2, -1]))


def test_a_frame_has_a_row_for_each_group():
    fits = pickle.loads(pickle.dumps(slr.fit(X, Y, by=WORDS[CODES])))
    table = fits.as_dict()
    assert pd.DataFrame(table).set_index("group").loc["east", "slope"] == fits["east"].slope
    assert (
        pl.DataFrame(table).filter(pl.col("group") == "east")["slope_ci_low"].item()
        == fits["east"].slope_ci().low
    )
    assert fits.predict([1, 2]).shape == (7, 2)
    assert "Süd" in str(fits)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"by": "region"}, "a key for each row"),
        ({"by": CODES[1:]}, "unequal lengths"),
        ({"by": pd.DataFrame({"a": CODES, "b": CODES})}, "tuples"),
        ({"by": [1, "a"] * (SIZE // 2)}, "one type"),
        ({"by": CODES, "y": np.c_[Y, Y]}, "must be flat"),
        ({"by": pd.Series(CODES)[::-1], "y": pd.Series(Y)}, "different labels"),
    ],
)
def test_bad_keys(arguments, cause):
    with pytest.raises(slr.DataError, match=cause):
        slr.fit(**{"x": X, "y": Y} | arguments)


def test_rows_need_their_keys_and_no_rows_give_no_fits():
    with pytest.raises(slr.DataError, match="by="):
        slr.fit(X, Y, by=CODES).residuals(X, Y)
    assert len(slr.fit([], [], by=[])) == 0


def test_memory_is_linear_when_one_group_is_most_of_the_rows():
    keys = np.r_[np.zeros(20_000, int), np.arange(3000).repeat(3)]
    x = np.arange(len(keys)) % 7.0
    slr.fit(x, np.where(keys, 2 * x, 5.0), by=keys)  # which loads the kernels
    tracemalloc.start()
    fits = slr.fit(x, np.where(keys, 2 * x, 5.0), by=keys)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert fits.slope.tolist() == [0] + [2] * 2999
    assert peak < 1000 * len(keys)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_bad_value_spoils_only_its_own_group(bad):
    with pytest.warns(RuntimeWarning, match="1 of 7 fits .* position 100"):
        fits = slr.fit(X, np.where(np.arange(SIZE) == 100, bad, Y), by=CODES)
    assert np.isnan(fits.slope).nonzero()[0].tolist() == [CODES[100]]
    assert fits.left_out[CODES[100]] == np.sum(CODES[100] == CODES)

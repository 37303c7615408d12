"""Each statistic is the exact value for the input as given, rounded once."""

import itertools
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import slr_sym as slr
from slr_sym.numeric import Scaled, ball_fits, exact_sums
from slr_sym.numeric.engine import load_kernels, threads
from slr_sym.numeric.engine.layout import FIELDS, MODELS, ModelKind, Tier, TierOutcome
from slr_sym.numeric.kernel_input import Rescaling, rescaling
from slr_sym.numeric.samples import read_samples
from tests.numeric.reference import bits, expected, hard_samples

ANY_FLOAT = st.floats(allow_nan=False, allow_infinity=False)
COLUMNS = st.sampled_from(
    [
        (ANY_FLOAT, float),
        (st.floats(-10, 10), float),
        (st.floats(1e9, 1e9 + 1), float),
        (st.floats(-1e3, 1e3, width=32), np.float32),
        (st.integers(-3, 3), np.int8),
        (st.integers(-(2**63), 2**63 - 1), np.int64),
        (st.integers(2**61, 2**61 + 2**55), np.int64),
        (st.integers(0, 2**64 - 1), np.uint64),
        (st.integers(-(10**40), 10**40), object),
        (st.fractions(), object),
        (st.decimals(-1000, 1000, places=3), object),
    ]
)


@st.composite
def samples(draw):
    size = draw(st.integers(2, 12))

    def column():
        values, dtype = draw(COLUMNS)
        return np.array(draw(st.lists(values, min_size=size, max_size=size)), dtype)

    x, y, weights = column(), column(), column() if draw(st.booleans()) else None
    if weights is not None:
        weights = np.where(weights < 0, 0, weights)
    assume(len(set(x if weights is None else x[weights > 0])) > 1)
    return x, y, weights, draw(st.booleans())


@settings(max_examples=300)
@given(samples())
def test_any_finite_input(sample):
    x, y, weights, intercept = sample
    assert bits(slr.fit(x, y, weights=weights, intercept=intercept)) == expected(*sample)


@given(samples(), st.randoms())
def test_any_order_and_chunking(sample, random):
    x, y, weights, intercept = sample
    order = np.array(random.sample(range(len(x)), len(x)))
    chunks = np.split(order, sorted(random.choices(range(len(x) + 1), k=2)))
    parts = [
        slr.Sums(x[rows], y[rows], weights=None if weights is None else weights[rows]) for rows in chunks
    ]
    assert bits(sum(pickle.loads(pickle.dumps(parts))).fit(intercept=intercept)) == expected(*sample)


@pytest.mark.parametrize("name", hard_samples(3))
def test_inputs_that_defeat_other_tools(name, either_exact_path):
    x, y = hard_samples(40)[name]
    for weights, intercept in itertools.product([None, np.linspace(0, 3, len(x))], [True, False]):
        assert bits(slr.fit(x, y, weights=weights, intercept=intercept)) == expected(x, y, weights, intercept)


@pytest.mark.parametrize(("intercept", "weighted"), [kind[:2] for kind in MODELS if not kind.known_errors])
def test_the_filter_is_never_wrongly_certain(intercept, weighted):
    """The samples range from easy to hopeless, so that many sit at the edge of what it can settle."""
    random, shape = np.random.default_rng(1), (600, 9)
    x = random.normal(size=shape) + 2.0 ** random.integers(0, 24, (600, 1))
    y = 3 * x + random.normal(size=shape) * 2.0 ** random.integers(-20, 8, (600, 1))
    given = {"x": x, "y": y} | ({"weights": random.uniform(0.1, 9, shape)} if weighted else {})
    outcomes, records = np.full(600, float(TierOutcome.UNCERTAIN)), np.empty((len(FIELDS), 600))
    kind = ModelKind(intercept, weighted)
    ball_fits.fit_many(read_samples(given, axis=1), kind, Tier.QUICK, Rescaling(), outcomes, records)
    certain = np.flatnonzero(outcomes == TierOutcome.SETTLED)
    assert 50 < len(certain) < 550
    fits = slr.fit(**{name: values[certain] for name, values in given.items()}, axis=1, intercept=intercept)
    for at, row in enumerate(certain):
        sums = slr.Sums(**{name: values[row] for name, values in given.items()})
        assert bits(fits, at) == bits(sums.fit(intercept=intercept))


@st.composite
def cancelling_batches(draw):
    """Series that are centred, standardised, constant or nearly so, with zeros of both signs."""
    size = draw(st.integers(3, 20))

    def column():
        values = draw(st.sampled_from([st.floats(-10, 10), st.sampled_from([0.0, -0.0, 1.0, 2.0, -1.0])]))
        plain = np.array(draw(st.lists(values, min_size=size, max_size=size)))
        centred, constant = plain - plain.mean(), np.full(size, plain[0])
        nudged = np.append(constant[1:], np.nextafter(plain[0], 11))
        shapes = [plain, centred, centred / (centred.std() or 1), constant, nudged]
        return draw(st.sampled_from(shapes)) * 2.0 ** draw(st.sampled_from([0, 0, 0, -540, -200, 300]))

    x = column() if draw(st.booleans()) else np.arange(size) - (size - 1) / 2
    weights = np.abs(column()) if draw(st.booleans()) else None
    assume(len(set(x if weights is None else x[weights > 0])) > 1)
    return x, np.array([column() for _ in range(3)]), weights, draw(st.booleans())


@settings(max_examples=150)
@given(cancelling_batches())
def test_input_that_cancels(batch):
    x, series, weights, intercept = batch
    fits = slr.fit(x, series, weights=weights, intercept=intercept, axis=1)
    for at, y in enumerate(series):
        alone = slr.fit(x, y, weights=weights, intercept=intercept)
        assert bits(fits, at) == bits(alone) == expected(x, y, weights, intercept)


@given(
    st.sampled_from(["Y", "M", "W", "D", "15m", "s", "ns"]),
    st.sampled_from([0, 20_000, -(2**62) + 1, 2**62 - 1, 2**62]),
    st.lists(
        st.integers(-50, 50) | st.sampled_from([2**53 + 1, 2**63 - 1]), min_size=3, max_size=6, unique=True
    ),
)
def test_dates_in_any_unit(unit, start, steps):
    ticks = np.array([0, *steps]) % 999 if unit in "YM" else start + np.array([0, *steps])
    x, y = ticks.astype(f"datetime64[{unit}]"), np.sin(np.arange(len(ticks)))
    assume(not np.isnat(x).any())
    fit = slr.fit(x, y)
    assert bits(fit) == bits(slr.Sums(x, y).fit())
    assert "per day" in str(fit)


def test_zeros_of_both_signs_do_not_make_y_constant():
    x, y = np.array([-1.0, 0, 1]), np.array([0.0, 5, -0.0])
    assert bits(slr.fit(x, y)) == expected(x, y)


@pytest.mark.parametrize("name", ["centred", "standardised", "constant", "zeros", "dated", "gaps"])
def test_centred_and_constant_series_need_no_exact_sums(name, monkeypatch):
    monkeypatch.setattr("slr_sym.numeric.fitting.power_sums", None)
    steps, noise = np.arange(30) - 14.5, np.random.default_rng(3).normal(size=(43, 30))
    centred, constant = noise - noise.mean(1, keepdims=True), noise[:, :1] * np.ones(30)
    x, series = {
        "centred": (steps, centred),
        "standardised": (steps / steps.std(), centred / centred.std(1, keepdims=True)),
        "constant": (noise[0], constant),
        "zeros": (steps, 0 * noise),
        "dated": (np.datetime64("2026-01-01", "ns") + np.arange(30) * 10**9, constant),
        "gaps": (steps, np.where(noise > 1, np.nan, constant)),
    }[name]
    fits = slr.fit(x, series, axis=1, nan_policy="omit")
    for at, y in enumerate(series):
        kept = ~np.isnan(y)
        assert bits(fits, at) == bits(slr.fit(x[kept], y[kept])) == bits(slr.Sums(x[kept], y[kept]).fit())


@pytest.mark.parametrize("nudge", [0.0, 2.0**-200, -(2.0**-200)])
@pytest.mark.parametrize("odd", [1, 3])
def test_ties_go_to_even_and_near_ties_do_not(odd, nudge):
    x, y = np.ones(4), np.array([4, odd * 2.0**-51, nudge, 0])  # the slope is 1 + odd × 2⁻⁵³ + nudge / 4
    fit = slr.fit(x, y, intercept=False)
    assert fit.slope == 1 + (odd + (np.sign(nudge) or odd - 2)) * 2.0**-53
    assert bits(fit) == expected(x, y, intercept=False)


@pytest.mark.parametrize("name", ["ordinary", "epoch seconds", "nanoseconds", "little noise"])
def test_long_input_at_any_thread_count(name, monkeypatch):
    x, y = hard_samples(300_001)[name]
    reference = bits((slr.Sums(x[:1234], y[:1234]) + slr.Sums(x[1234:], y[1234:])).fit())
    for count in (1, 3):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        assert bits(slr.fit(x, y)) == bits(slr.fit(x[::-1], y[::-1])) == reference


@pytest.mark.parametrize("name", ["ordinary", "epoch seconds", "nanoseconds", "offset y"])
def test_common_input_stays_on_the_fast_path(name, monkeypatch):
    monkeypatch.setattr("slr_sym.numeric.fitting.power_sums", None)
    x, y = hard_samples(1000)[name]
    assert slr.fit(x, y).n == 1000
    assert slr.fit(x, np.column_stack([y, y])).n.tolist() == [1000, 1000]


@pytest.mark.parametrize(
    "x",
    [
        [1e9, 1e-30, 1e9 + 1, 5e-324, 1e9 + 3, 0.1, 1e9, 0.3, 1e9],
        [2**61, -(2**63), 2**61 + 1, 0, 2**61 + 3, 0, 2**61, 0, 2**61],
        [2**60, 2**64 - 1, 2**60 + 1, 2**60, 2**60 + 3, 2**60, 2**60, 2**60, 2**60],
        [2**60, 1, 2**60 + 1, 7, 2**60 + 3, 11, 2**60, 2, 2**60],
    ],
)
def test_an_offset_that_cannot_be_taken_out_exactly_is_not(x):
    y = np.array([1.0, 0, 1, 0, 1, 0, 1, 0, 1])
    table = read_samples({"x": np.array(x, np.uint64 if max(x) > 2**63 else None), "y": y})
    rescaled = rescaling(table, shifted=True)
    assert rescaled.offsets[0] == x[0]
    for tier in Tier:
        kernel = load_kernels().one_fit(ModelKind(True, False), tier)
        assert ball_fits.fit_one(kernel, table, rescaled)[0] == TierOutcome.UNCERTAIN


@given(st.data())
def test_compiled_sums_of_any_monomials(data):
    size, powers = data.draw(st.sampled_from([1, 7, 513])), st.integers(0, 3)
    columns = {}
    for name in "xyz":
        values, dtype = data.draw(COLUMNS.filter(lambda column: column[1] is not object))
        columns[name] = np.resize(np.array(data.draw(st.lists(values, min_size=1, max_size=6)), dtype), size)
    monomials = tuple(data.draw(st.lists(st.tuples(powers, powers, powers), min_size=1, max_size=2)))
    table = read_samples(columns)
    assert exact_sums.compiled_sums(table, monomials) == exact_sums.python_sums(table, monomials)


def test_scaled_columns(either_exact_path):
    whole = [-(2**100) - 1, -1, 0, 2**64, 2**126 + 12345, -(2**127)]
    limbs = np.array([v >> 64 for v in whole]), np.array([v % 2**64 for v in whole], np.uint64)
    x, y = Scaled(limbs, Fraction(1, 10**30)), Scaled((np.array([3, 1, 4, 1, 5, 9]),), Fraction(1, 10))
    values = [Fraction(v, 10**30) for v in whole]
    assert bits(slr.fit(x, y, weights=y)) == expected(
        values, *[[Fraction(v, 10) for v in (3, 1, 4, 1, 5, 9)]] * 2
    )
    assert np.asarray(x).tolist() == pytest.approx(values, rel=1e-15, abs=0)


def test_long_scaled_columns():
    x, y = np.random.default_rng(2).integers(0, 10**6, (2, 150_000))
    x, y = Scaled((x,), Fraction(1, 1000)), Scaled((y + 10**12,), Fraction(1, 7))
    assert bits(slr.fit(x, y)) == bits(slr.Sums(x, y).fit())


@pytest.mark.parametrize("peak", [2**27, 189_812_531, 189_812_532, 2**31])
def test_int64_sums_are_used_only_where_they_cannot_overflow(peak, either_exact_path):
    x, y = np.resize([peak, -peak, peak - 1], 700), np.full(700, -peak) + np.arange(700) % 2
    assert bits(slr.Sums(x, y).fit()) == expected(x, y)


@pytest.mark.parametrize("bad", [np.nan, -np.nan, np.inf, -np.inf])
def test_exact_sums_refuse_what_is_not_finite(bad, either_exact_path):
    with pytest.raises(slr.DataError, match=r"y is .* at position 2"):
        slr.Sums([1, 2, 3], [0.0, 1.7e308, bad])


def test_fractions_with_many_denominators():
    x, y = [Fraction(1, k) for k in range(1, 1600)], [k % 7 for k in range(1, 1600)]
    mean = sum(x) / len(x)
    slope = sum((a - mean) * b for a, b in zip(x, y, strict=True)) / (
        sum(a * a for a in x) - len(x) * mean**2
    )
    assert slr.fit(x, y).slope == float(slope)


@pytest.mark.parametrize("name", ["Norris", "NoInt1", "NoInt2"])
def test_nist_to_the_fifteenth_digit(name, shared):
    lines = [line.split() for line in (shared / "data" / f"{name}.dat").read_text().splitlines()]
    y, x = zip(*(map(Decimal, words) for words in lines[60:] if words), strict=True)
    fit = slr.fit(x, y, intercept=name == "Norris")
    found = {
        "B0": (fit.intercept, fit.intercept_se),
        "B1": (fit.slope, fit.slope_se),
        "Standard": (fit.rse,),
        "R-Squared": (fit.r_squared,),
        "Regression": (fit.ess, fit.ess, fit.f),
        "Residual": (fit.rss, fit.mse),
    }
    rows = [
        words for words in lines[30:60] if len(words) > 1 and words[0] in found and words[-1][-1].isdigit()
    ]
    assert len(rows) == 5 + fit.has_intercept
    for words in rows:
        for value, certified in zip(found[words[0]][::-1], map(Decimal, words[::-1]), strict=False):
            assert abs(Decimal(value) - certified) <= Decimal(10) ** (certified.adjusted() - 14)


def test_advertising(shared):
    _, *rows = (line.split(",") for line in (shared / "data" / "Advertising.csv").read_text().splitlines())
    fit = slr.fit([Decimal(row[1]) for row in rows], [Decimal(row[4]) for row in rows])
    assert (fit.slope, fit.slope_se) == (0.047536640433019744, 0.0026906071877968708)
    assert (fit.intercept, fit.rse) == (7.0325935491276943, 3.2586563686504625)
    assert fit.slope_p == pytest.approx(1.4673897001946815e-42, rel=1e-12, abs=0)
    assert np.round([fit.slope_ci(), fit.intercept_ci()], 3).tolist() == [[0.042, 0.053], [6.130, 7.935]]


@pytest.mark.parametrize("value", [0.1, -3, 2**60 + 1, 0.0])
@pytest.mark.parametrize("options", [{}, {"intercept": False}, {"weights": np.arange(20_000) % 3}])
def test_a_long_constant_y_gives_what_its_chunks_give(value, options):
    x, y = np.random.default_rng(0).normal(size=20_000), np.full(20_000, value)
    x[7] = np.nan
    weights = options.get("weights", np.ones(20_000))
    halves = (slice(10_000), slice(10_000, None))
    chunks = sum(slr.Sums(x[half], y[half], weights=weights[half], nan_policy="omit") for half in halves)
    expected = chunks.fit(intercept=options.get("intercept", True)).as_dict()
    np.testing.assert_equal(slr.fit(x, y, nan_policy="omit", **options).as_dict(), expected)

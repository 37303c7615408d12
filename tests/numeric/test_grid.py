"""Exact arithmetic on a grid: for long sums, and for the fits that balls cannot settle."""

import math

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import slr_sym as slr
from slr_sym.numeric import exact_sums, fitting
from slr_sym.numeric.engine.layout import MODELS, ModelKind
from slr_sym.numeric.samples import named, read_samples
from tests.numeric.reference import bits, expected, hard_samples


def gap_filled(length):
    random, steps = np.random.default_rng(0), np.arange(float(length))
    walk, seen = 20 + random.normal(size=length).cumsum(), np.arange(0, length, 37)
    return {
        "interpolated": np.interp(steps, seen, walk[seen]),
        "carried forward": walk[seen].repeat(37)[:length],
        "exact line": 2 + 3 * steps,
        "rounded line": steps / 3,
        "integers": np.round(walk / 3),
        "tenths": np.round(walk / 30, 1),
        "sparse": np.where(steps % 29, 0, walk),
        "full limbs": np.where(steps % 31, 1, -1) * (2 - 2.0**-23 - 2.0**-47),
    }


@pytest.fixture
def done_one_by_one(monkeypatch):
    calls, original = [], fitting._ManyLines.exactly
    monkeypatch.setattr(fitting._ManyLines, "exactly", lambda *a: calls.append(a[2]) or original(*a))
    return calls


@pytest.mark.parametrize("name", gap_filled(1))
@pytest.mark.parametrize("width", [3, 20, 70])
def test_windows_over_gap_filled_data(name, width, done_one_by_one):
    x, y = (sliding_window_view(values, width) for values in (np.arange(150.0), gap_filled(150)[name]))
    fits = slr.fit(x, y, axis=1)
    assert len(done_one_by_one) <= 1
    for at in range(0, len(x), 1 + width // 4):
        assert bits(fits, at) == expected(x[at], y[at])


@pytest.mark.parametrize(("intercept", "is_weighted"), [(True, False), (False, False), (True, True)])
def test_windows_with_dates_weights_and_gaps(intercept, is_weighted, done_one_by_one):
    times = (1_700_000_000_000_000_001 + 10**9 * np.arange(90)).astype("datetime64[ns]")
    values = np.where(np.arange(90) % 11, gap_filled(90)["interpolated"], math.nan)
    x, y = sliding_window_view(times, 9), sliding_window_view(values, 9)
    weights = np.arange(9) / 7 if is_weighted else None
    fits = slr.fit(x, y, axis=1, weights=weights, intercept=intercept, nan_policy="omit")
    assert len(done_one_by_one) <= 1
    for at in range(len(x)):
        sums = slr.Sums(x[at], y[at], weights=weights, nan_policy="omit")
        assert bits(fits, at) == bits(sums.fit(intercept=intercept))


def test_a_value_off_the_grid_is_not_cut_short():
    x, y = np.arange(12.0), np.tile(np.arange(12) / 3, (9, 1))
    y[:, 0] = math.pi * 2.0 ** -np.arange(36, 63, 3)
    fits = slr.fit(x, y, axis=1)
    assert [bits(fits, at) for at in range(9)] == [expected(x, row) for row in y]


@pytest.mark.parametrize("name", [*hard_samples(3), "full limbs", "a few small"])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_long_sums(name, is_weighted):
    x, y = hard_samples(2100)["ordinary"]
    x, y = (
        hard_samples(2100)
        | {
            "full limbs": (np.full(2100, 1 - 2.0**-24 - 2.0**-48), np.full(2100, -np.nextafter(2, 0))),
            "a few small": (np.where(np.arange(2100) % 301, x, x / 2**19), y),
        }
    )[name]
    sample = read_samples(named(x, y, np.linspace(1, 3, len(x)) if is_weighted else None))
    monomials = MODELS[ModelKind(True, is_weighted)].MONOMIALS
    assert exact_sums.compiled_sums(sample, monomials) == exact_sums.python_sums(sample, monomials)


def test_long_standardised_data_needs_no_exact_sums(monkeypatch):
    x, y = hard_samples(200_000)["standardised"]
    exact = bits(slr.Sums(x, y).fit())
    monkeypatch.setattr(fitting, "power_sums", None)
    assert bits(slr.fit(x, y)) == exact


def test_slices_with_a_constant_x_are_not_done_one_by_one(done_one_by_one):
    x, y = np.random.default_rng(0).normal(size=(2, 40, 7))
    x[3::2] = x[3::2, :1]
    with pytest.warns(RuntimeWarning, match="19 of 40 fits are NaN; in the first at index 3, x is constant"):
        fits = slr.fit(x, y, axis=1)
    assert np.flatnonzero(np.isnan(fits.slope)).tolist() == list(range(3, 40, 2))
    assert done_one_by_one == [3]

"""The compiled loop for a line at many points, against exact arithmetic on the coefficients it is given."""

import math
from fractions import Fraction

import numpy as np
import pytest

import slr_sym as slr
from slr_sym.numeric.containers import read_column
from slr_sym.numeric.engine import pointwise
from slr_sym.numeric.predictions import Coefficient, affine
from tests.numeric.reference import hard_samples


@pytest.mark.parametrize("kind", ["floats", "wide integers", "dates"])
def test_values_that_cancel_keep_the_stated_bound(kind):
    random = np.random.default_rng(0)
    ticks = 1_700_000_000_000_000_001 + random.integers(-(10**6), 10**6, 203)
    x = {"floats": ticks / 7, "wide integers": ticks, "dates": ticks.astype("datetime64[ns]")}[kind]
    column = read_column("x", x)
    points = [Fraction(value) * column.scale for value in column.parts[0].tolist()]
    factor = Coefficient(math.pi, math.pi * 2.0**-55)
    slope = Fraction(factor.high) + Fraction(factor.low)
    offset = Coefficient(float(-slope * points[0]), 2.0**-70)
    lines = [Fraction(offset.high) + Fraction(offset.low) + slope * point for point in points]
    y = np.array([float(line) * (1 + 1e-3 * (at % 2)) for at, line in enumerate(lines)])
    residuals = [Fraction(value) - line for value, line in zip(y, lines, strict=True)]
    for given, exact in ((None, lines), (read_column("y", y), residuals)):
        for found, wanted in zip(affine(offset, factor, column, given), exact, strict=True):
            bound = math.ulp(found) / 2 + 2.0**-99 * abs(offset.high) * (1 if found else 2)
            assert abs(Fraction(found) - wanted) <= bound


def test_pieces_strides_and_short_axes_give_the_same_bits(monkeypatch):
    x, y = hard_samples(301)["ordinary"]
    fit, fits = slr.fit(x, y), slr.fit(x[:5], y[:300].reshape(60, 5), axis=1)
    points = np.where(np.arange(301) % 50, x, np.inf)

    def results():
        one = [
            fit.predict(points),
            fit.residuals(x, y),
            *fit.prediction_interval(points),
            fit.leverage(points),
        ]
        return [*one, fits.predict([1, 2]), fits.mean_ci(x[:70]).low]

    whole = results()
    np.testing.assert_equal(fit.predict(points[::-3]), whole[0][::-3])
    np.testing.assert_equal(whole[5][:, 1], fits.predict(2))
    assert all(np.array_equal(np.isnan(whole[at]), np.isinf(points)) for at in (0, 2, 3, 4))
    monkeypatch.setattr(pointwise, "_PIECE", 32)
    np.testing.assert_equal(results(), whole)
    assert fit.predict([]).shape == (0,)
    assert fits.predict([]).shape == (60, 0)


@pytest.mark.parametrize("weight", [0, 1e-320, 1e300])
def test_a_band_at_the_ends_of_the_range(weight):
    x, y = hard_samples(20)["ordinary"]
    fit, exact = slr.fit(x, y), slr.Sums(x, y).fit()
    points = np.array([0, 1e-200, 1e200, 1e307])
    found, wanted = (each.prediction_interval(points, weights=weight) for each in (fit, exact))
    np.testing.assert_allclose(found, wanted, 1e-14)

"""`calibrate` inverts statsmodels' prediction interval."""

import numpy as np
import pytest
import statsmodels.api as sm

import slr_sym as slr

RANDOM = np.random.default_rng(6)
X, W = np.arange(1.0, 9), RANDOM.uniform(0.5, 2, 8)
Y = 3 - 2 * X + RANDOM.normal(size=8)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weights", [None, W])
def test_the_ends_are_where_the_prediction_band_meets_the_new_y(intercept, weights):
    def design(x):
        return np.vander(np.array(x), 2, increasing=True)[:, int(not intercept) :]

    theirs = sm.WLS(Y, design(X), 1 if weights is None else weights).fit()
    found = slr.fit(X, Y, weights=weights, intercept=intercept).calibrate(-9, 0.9, weights=3)
    band = theirs.get_prediction(design([*found.interval, found.estimate]), weights=np.full(3, 3.0))
    limits = band.conf_int(obs=True, alpha=0.1)
    np.testing.assert_allclose([limits[0, 0], limits[1, 1], band.predicted_mean[2]], -9, rtol=1e-12)
    assert found.se == pytest.approx(band.se_obs[2] / abs(theirs.params[-1]), rel=1e-12)
    assert found.bounded is True


def test_known_error_bars():
    fit = slr.fit(X, Y, sigma=W)
    low, high = fit.calibrate(-9, sigma=0.5).interval
    assert fit.prediction_interval(low, sigma=0.5).low == pytest.approx(-9, rel=1e-13)
    assert fit.prediction_interval(high, sigma=0.5).high == pytest.approx(-9, rel=1e-13)


def test_an_offset_costs_no_digits():
    near, far = slr.fit(X, Y).calibrate(-9), slr.fit(X + 2.0**40, Y).calibrate(-9)
    assert far.se == pytest.approx(near.se, rel=1e-15)
    np.testing.assert_allclose(far.interval, np.add(near.interval, 2.0**40), rtol=2**-52)


@pytest.mark.parametrize("y", [[1, 3, 2, 2.5], [2, 2, 2, 2], [1, 2, 2, 1]])
def test_a_slope_that_may_be_zero_bounds_nothing(y):
    with pytest.warns(RuntimeWarning, match="too uncertain .* 95% interval holds 0"):
        found = slr.fit([1, 2, 3, 4], y).calibrate(2.2)
    assert (found.interval, found.bounded) == ((-np.inf, np.inf), False)


def test_exact_lines_and_two_points():
    assert slr.fit([1, 2, 3], [2, 4, 6]).calibrate(5) == (2.5, 0, (2.5, 2.5), True)
    found = slr.fit([1, 2], [2, 4]).calibrate(5)
    assert found.estimate == 2.5 and np.isnan([found.se, *found.interval]).all()


def test_many_readings_and_many_fits():
    fits = slr.fit(np.r_[X, X], np.r_[Y, X % 2], by=["a"] * 8 + ["b"] * 8)
    with pytest.warns(RuntimeWarning, match="1 of 2 fits"):
        found = fits.calibrate([-9, 0, np.nan])
    alone = slr.fit(X, Y).calibrate([-9, 0, np.nan])
    np.testing.assert_allclose(
        [found.estimate[0], found.interval.low[0]], [alone.estimate, alone.interval.low]
    )
    assert found.bounded.tolist() == [[True, True, False], [False] * 3]

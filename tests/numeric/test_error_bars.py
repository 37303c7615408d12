"""`sigma=`, against statsmodels with a fixed scale and SciPy's `curve_fit`."""

import pickle
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

import slr_sym as slr

RANDOM = np.random.default_rng(5)
X, SIGMA = RANDOM.uniform(0, 9, 12), RANDOM.uniform(0.2, 2, 12)
Y = 1 + 0.4 * X + SIGMA * RANDOM.normal(size=12)


def close(found, wanted):
    np.testing.assert_allclose(found, wanted, rtol=1e-11)


@pytest.mark.parametrize("intercept", [True, False])
def test_against_statsmodels(intercept):
    design = sm.add_constant if intercept else np.vstack
    theirs = sm.WLS(Y, design(X), SIGMA**-2).fit(cov_type="fixed scale", use_t=False)
    ours = pickle.loads(pickle.dumps(slr.fit(X, Y, sigma=SIGMA, intercept=intercept).labelled(x="t")))
    for at, name in enumerate(["intercept", "slope"][not intercept :]):
        found = [getattr(ours, name + part) for part in ("", "_se", "_t", "_p")]
        close(found, [column[at] for column in (theirs.params, theirs.bse, theirs.tvalues, theirs.pvalues)])
        close(getattr(ours, f"{name}_ci")(0.9), theirs.conf_int(0.1)[at])
    close([ours.chi_squared, ours.chi_squared_p], [theirs.ssr, stats.chi2.sf(theirs.ssr, theirs.df_resid)])
    close(ours.f, ours.slope_t**2)
    close(ours.test(slope=0.5).pvalue, 2 * stats.norm.sf(abs(ours.slope - 0.5) / ours.slope_se))
    new = np.array([0.0, 4, 20])
    line = theirs.get_prediction(design(new), weights=np.ones(3))
    close(np.transpose(ours.mean_ci(new)), line.conf_int())
    margin = stats.norm.isf(0.025) * np.hypot(line.se_mean, 0.3)
    close(ours.prediction_interval(new, sigma=0.3).high, line.predicted_mean + margin)
    close(ours.leverage(X, sigma=SIGMA).sum(), 1 + intercept)


def test_against_curve_fit():
    _, covariance = optimize.curve_fit(lambda x, a, b: a + b * x, X, Y, sigma=SIGMA, absolute_sigma=True)
    assert slr.fit(X, Y, sigma=SIGMA).covariance == pytest.approx(covariance[0, 1], rel=1e-6)


def test_two_points_have_errors_but_no_test_of_fit():
    fit = slr.fit([0, 2], [1, 5], sigma=0.5)
    assert (fit.slope_se, fit.intercept_se, fit.chi_squared) == (np.sqrt(0.125), 0.5, 0)
    assert np.isnan(fit.chi_squared_p)
    assert "z value" in str(fit) and "Residual standard error" not in str(fit)


@pytest.mark.parametrize("z", [1e-9, 0.5, 2.6, 2.7, 8, 37, 1e3, 1e40])
def test_normal_tails(z):
    fit = slr.fit([1], [z], sigma=1, intercept=False)
    with mpmath.workdps(120):
        wanted = mpmath.log10(mpmath.erfc(mpmath.mpf(z) / mpmath.sqrt(2)))
    assert fit.slope_log10_p == pytest.approx(float(wanted), rel=1e-12)
    assert fit.slope_ci(Fraction(19, 20)).high == pytest.approx(z + 1.959963984540054, rel=1e-13)


def test_many_fits_and_groups():
    both, alone = np.c_[Y, Y[::-1]], slr.fit(X, Y, sigma=SIGMA).as_dict()
    grouped = slr.fit(np.r_[X, X], both.T.ravel(), sigma=np.r_[SIGMA, SIGMA], by=[0] * 12 + [1] * 12)
    for fits in (slr.fit(X, both, sigma=SIGMA), grouped):
        assert fits[0].as_dict() == alone
        assert (fits.slope_p[0], fits.slope_ci().low[0]) == (alone["slope_p"], alone["slope_ci"][0])
        assert fits.as_dict()["chi_squared_p"][0] == alone["chi_squared_p"]


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_error_bars_whose_squares_overflow(unit):
    close(slr.fit(X, Y * unit, sigma=SIGMA * unit).slope_se, slr.fit(X, Y, sigma=SIGMA).slope_se * unit)


def test_decimals_and_gaps():
    typed = [None, *(Decimal(f"{value:.2f}") for value in SIGMA[1:])]
    fit = slr.fit(X, Y, sigma=typed, nan_policy="omit")
    close(fit.slope_se, slr.fit(X[1:], Y[1:], sigma=SIGMA[1:].round(2)).slope_se)
    assert fit.left_out == slr.fit(X, Y, sigma=np.ma.masked_equal([0, *SIGMA[1:]], 0)).left_out == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sigma": [1, 0, 1]}, "zero or negative at position 1"),
        ({"sigma": -1}, "zero or negative"),
        ({"sigma": [1, 1, np.inf]}, "infinite at position 2"),
        ({"sigma": [np.nan, 1, 1]}, "sigma is NaN"),
        ({"sigma": [1, 1]}, "sigma has 2"),
        ({"sigma": 1, "weights": [1, 1, 1]}, "not both"),
        ({"sigma": 1, "se": "HC3"}, "weights=1/sigma"),
    ],
)
def test_bad_error_bars(options, cause):
    with pytest.raises(slr.DataError, match=cause):
        slr.fit([1, 2, 3], [1, 3, 2], **options)


def test_nothing_is_silently_classical():
    fit = slr.fit(X, Y, sigma=SIGMA)
    for call in (fit.anova, lambda: fit.prediction_interval(1), lambda: fit.calibrate(1, weights=2)):
        with pytest.raises(slr.DataError, match="sigma="):
            call()
    with pytest.raises(AttributeError, match="sigma="):
        slr.fit(X, Y).chi_squared  # noqa: B018

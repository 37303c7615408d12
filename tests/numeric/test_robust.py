"""`se=` and `diagnostics`, against statsmodels and against refits."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm

import slr_sym as slr

RANDOM = np.random.default_rng(7)
X, W = RANDOM.uniform(0, 9, 14), RANDOM.uniform(0.2, 3, 14)
Y = 1 + 0.4 * X + X * RANDOM.normal(size=14) / 3
KEYS = RANDOM.permutation([*"a" * 5, *"b" * 4, *"c" * 5])
every_model = pytest.mark.parametrize(
    ("intercept", "weights"), [(i, w) for i in (True, False) for w in (None, W)]
)


def close(found, wanted):
    np.testing.assert_allclose(found, wanted, rtol=1e-11)


def design(x, intercept):
    return np.vander(np.asarray(x, float), 2, increasing=True)[:, int(not intercept) :]


def whitened(intercept, weights):
    """statsmodels has leverages only for OLS, and weighted least squares is that on scaled rows."""
    root = np.ones(len(X)) if weights is None else np.sqrt(weights)
    return sm.OLS(root * Y, root[:, None] * design(X, intercept))


@every_model
@pytest.mark.parametrize("se", ["HC0", "HC1", "HC2", "HC3"])
def test_robust_errors_against_statsmodels(se, intercept, weights):
    theirs = whitened(intercept, weights).fit(cov_type=se, use_t=True)
    ours = pickle.loads(
        pickle.dumps(slr.fit(X, Y, se=se, weights=weights, intercept=intercept).labelled(x="t"))
    )
    for at, name in enumerate(["intercept", "slope"][not intercept :]):
        found = [getattr(ours, name + part) for part in ("", "_se", "_t", "_p")]
        close(found, [column[at] for column in (theirs.params, theirs.bse, theirs.tvalues, theirs.pvalues)])
        close(getattr(ours, f"{name}_ci")(0.9), theirs.conf_int(0.1)[at])
    close([ours.f, ours.rss], [theirs.tvalues[-1] ** 2, theirs.ssr])
    close(ours.covariance, theirs.cov_params()[0, 1] if intercept else np.nan)
    close(ours.test(slope=1).pvalue, theirs.t_test((np.eye(1 + intercept)[-1:], [1])).pvalue)
    close(
        np.transpose(ours.mean_ci([1, 4, 20])),
        theirs.get_prediction(design([1, 4, 20], intercept)).conf_int(),
    )
    assert ours.se == se and se in str(ours) and se in ours.latex()


def test_a_robust_error_is_exact_beside_an_offset():
    x, y = np.round(X * 8) + 2.0**45, np.round(Y * 64) - 2.0**48
    near, far = slr.fit(x - 2.0**45, y + 2.0**48, se="HC3"), slr.fit(x, y, se="HC3")
    assert far.slope_se == near.slope_se == slr.fit([*map(Fraction, x)], y, se="HC3").slope_se
    close(np.ptp(slr.fit(x, y + 2.0**48, se="HC3").mean_ci(x[0])), np.ptp(near.mean_ci(x[0] - 2.0**45)))


def test_a_robust_fit_is_never_silently_classical():
    fit = slr.fit(X, Y, se="HC1")
    for call in (fit.anova, lambda: fit.prediction_interval(1), lambda: fit.calibrate(1)):
        with pytest.raises(slr.DataError, match='se="HC1"'):
            call()
    with pytest.raises(slr.DataError, match="HC0"):
        slr.fit(X, Y, se="robust")


def test_the_edges_of_robust_errors():
    exact = slr.fit([1, 2, 4], [2, 4, 8], se="HC3")
    assert (exact.slope_se, exact.slope_t, exact.slope_p, exact.mean_ci(3)) == (0, np.inf, 0, (6, 6))
    assert np.isnan([exact.intercept_t, slr.fit([1, 2], [1, 3], se="HC0").slope_se]).all()
    lone = slr.fit([0, 0, 0, 1], [1, 2, 4, 9], se="HC2")
    assert np.isnan([lone.slope_se, lone.slope_p]).all() and "leverage 1" in str(lone)
    close(
        slr.fit([-1, 0, 0, 1], [0, 0, 2, 2], se="HC0").mean_ci(5),
        6 + np.array([-1, 1]) * 4.302652729749462 / 8**0.5,
    )


@pytest.mark.parametrize("weights", [None, W])
def test_robust_groups_and_slices(weights):
    fits = slr.fit(X, Y, se="HC3", by=KEYS, weights=weights)
    for at, key in enumerate("abc"):
        rows = key == KEYS
        alone = slr.fit(X[rows], Y[rows], se="HC3", weights=None if weights is None else W[rows])
        assert fits[key].as_dict() == alone.as_dict()
        close([fits.mean_ci([2, 3]).low[at], fits[key].mean_ci([2, 3]).low], [alone.mean_ci([2, 3]).low] * 2)
    with pytest.warns(RuntimeWarning, match="1 of 2"):
        slices = slr.fit(X, np.c_[Y, Y * np.nan], se="HC3", weights=weights)
    np.testing.assert_equal(slices.slope_p, [slr.fit(X, Y, se="HC3", weights=weights).slope_p, np.nan])


@every_model
def test_diagnostics_against_statsmodels(intercept, weights):
    theirs = whitened(intercept, weights).fit().get_influence()
    ours = slr.fit(X, Y, weights=weights, intercept=intercept).diagnostics(X, Y, weights=weights)
    scaled = theirs.resid_studentized_internal, theirs.resid_studentized_external
    close(ours, [theirs.hat_matrix_diag, *scaled, theirs.cooks_distance[0]])


def test_diagnostics_with_error_bars_do_not_rescale():
    fit = slr.fit(X, Y, sigma=W)
    found = fit.diagnostics(X, Y, sigma=W)
    close(
        [found.standardised, found.studentised], [fit.residuals(X, Y) / W / np.sqrt(1 - found.leverage)] * 2
    )
    moved = (fit.predict(X) - slr.fit(X[1:], Y[1:], sigma=W[1:]).predict(X)) / W
    close(found.cooks_distance[0], moved @ moved / 2)


def test_diagnostics_of_groups_and_slices():
    y = np.where(np.arange(14) == 13, np.nan, Y)
    found = slr.fit(X, y, by=KEYS, nan_policy="omit").diagnostics(X, y, by=KEYS)
    for rows in (key == KEYS for key in "abc"):
        alone = slr.fit(X[rows], y[rows], nan_policy="omit").diagnostics(X[rows], y[rows])
        np.testing.assert_array_equal(np.array(found)[:, rows], alone)
    assert np.isnan(found.leverage).nonzero()[0].tolist() == [13]
    with pytest.warns(RuntimeWarning):
        slices = np.array(slr.fit(X, np.c_[Y, y]).diagnostics(X, np.c_[Y, y]))
    np.testing.assert_array_equal(slices[..., 0], slr.fit(X, Y).diagnostics(X, Y))
    assert np.isnan(slices[..., 1]).all()


def test_the_edges_of_diagnostics():
    def of(x, y):
        return slr.fit(x, y).diagnostics(x, y)

    assert of([1, 2, 3, 4, 5], [1, 2, -7, 4, 5]).studentised[2] == -np.inf
    assert np.isnan(of([1, 2, 4], [1, 3, 2]).studentised).all()
    assert np.isnan(of([1, 2, 4, 5], [1, 2, 4, 5])[1:]).all()
    lone = of([0, 0, 0, 1], [1, 2, 4, 9])
    assert lone.leverage[3] == 1 and np.isnan(lone.cooks_distance).tolist() == [False] * 3 + [True]


def test_diagnostics_need_the_rows_that_were_fitted():
    with pytest.raises(slr.DataError, match="not the rows that were fitted"):
        slr.fit(X, Y).diagnostics(X[1:], Y[1:])
    with pytest.raises(slr.DataError, match="weights="):
        slr.fit(X, Y, weights=W).diagnostics(X, Y)
    with pytest.raises(slr.DataError, match="by="):
        slr.fit(X, Y, by=KEYS).diagnostics(X, Y)


def test_exact_lines_among_robust_fits():
    fits = slr.fit(X, np.c_[Y, 2 * X, X * 0], se="HC2")
    np.testing.assert_equal(
        [fits.slope_se[1:], fits.slope_p[1:], fits.mean_ci(3).low[1:]], [[0, 0], [0, np.nan], [6, 0]]
    )
    assert fits.slope_se[0] == slr.fit(X, Y, se="HC2").slope_se


def test_a_scatter_that_underflows_is_not_an_exact_line():
    x, y, weights = [0, -9e-127, 1.5e149], [-2, -2, 3], [3e-133, 3e203, 1e111]
    alone = slr.fit(x, y, weights=weights, se="HC3")
    assert (
        alone.rse
        == 0
        < alone.intercept_se
        == slr.fit(x, y, weights=weights, se="HC3", by=[1] * 3).intercept_se[0]
    )

"""What a fit offers beyond its statistics."""

import inspect
import math
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import slr_sym as slr
from slr_sym import example, functions
from tests.numeric.reference import Line, bits, hard_samples, ratio, rationals, root

X, Y = example.x, example.y


def close(found, exact, tolerance=2e-15):
    np.testing.assert_allclose(found, [ratio(value, 1) for value in exact], tolerance, 5e-324)


@pytest.mark.parametrize(
    "name", [name for name in hard_samples(3) if name not in ("subnormal", "every exponent")]
)
@pytest.mark.parametrize("repeats", [1, 60])
def test_predictions_lose_nothing_on_hard_input(name, repeats):
    x, y = hard_samples(20)[name]
    fit, line, points = slr.fit(x, y), Line(x, y), rationals(x)
    x, y, first = np.tile(x, repeats), np.tile(y, repeats), slice(len(x))
    close(fit.predict(x)[first], map(line.at, points))
    close(fit.leverage(x)[first], map(line.leverage, points))
    residuals = [float(b - line.at(a)) for a, b in zip(points, rationals(y), strict=False)]
    np.testing.assert_allclose(fit.residuals(x, y)[first], residuals, 2e-16, 1e-15 * fit.rse)
    quantile = Fraction(stats.t.ppf(0.95, fit.df))
    for interval, extra in ((fit.mean_ci, 0), (fit.prediction_interval, 1)):
        halves = [quantile * Fraction(root(line.rss * (line.leverage(a) + extra), line.df)) for a in points]
        close(
            interval(x, 0.9).high[first], (line.at(a) + h for a, h in zip(points, halves, strict=True)), 1e-12
        )


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e-305, 1), (1, 1e-305), (1e200, 1e-200), (1e-320, 1e-322)])
def test_predictions_at_the_ends_of_the_range(x_unit, y_unit):
    x, y = X * x_unit, Y * y_unit
    for intercept in (True, False):
        exact = list(map(Line(x, y, intercept=intercept).at, rationals(x)))
        close(slr.fit(x, y, intercept=intercept).predict(np.tile(x, 40))[:30], exact)
        if y_unit / x_unit > 1e-306 and x_unit > 1e-306:
            close(slr.fit(x, y[:, None], intercept=intercept).predict(x)[:, 0], exact)


def test_points_count_as_given():
    x = [Decimal(10) ** 25 + k for k in (1, 2, 4)]
    fit = slr.fit(x, [1, 2, 5])
    assert fit.predict(x[0] + Decimal("0.5")) == float(Line(x, [1, 2, 5]).at(10**25 + Fraction(3, 2)))
    assert slr.fit(X, Y).predict(Fraction(1, 3)) == float(Line(X, Y).at(Fraction(1, 3)))
    assert np.isnan(fit.predict([None, math.nan, 1])).tolist() == [True, True, False]
    assert np.isnan(slr.fit(X, Y).predict([math.inf, math.nan, 1])).tolist() == [True, True, False]


def test_a_residual_that_is_zero_comes_out_as_zero():
    x, y = [1, 2, 3, 4, 5], [1, 2, 3, 6, 3]
    assert slr.fit(x, y).residuals(x, y)[2] == 0
    assert slr.fit(x, [-2, -1, 0, 3, 0]).predict(3) == 0


def test_weighted_leverage_and_intervals():
    w = np.linspace(0.5, 4, len(X))
    for intercept in (True, False):
        fit, line = slr.fit(X, Y, weights=w, intercept=intercept), Line(X, Y, w, intercept)
        close(
            fit.leverage(X, w),
            (b * line.leverage(a) for a, b in zip(rationals(X), rationals(w), strict=True)),
        )
        low, high = fit.prediction_interval(2, weights=4)
        se = root(line.rss * (line.leverage(2) + Fraction(1, 4)), line.df)
        assert (high - low) / 2 == pytest.approx(stats.t.ppf(0.975, line.df) * se, rel=1e-12)
    with pytest.raises(slr.DataError, match="needs the points' weights"):
        fit.leverage(X)


def test_tests_start_from_the_wide_slope():
    x, y = hard_samples(20)["little noise"]
    fit, line = slr.fit(x, y), Line(x, y)
    t = root((line.slope - 3) ** 2 * line.df * line.sxx, line.rss, line.slope - 3)
    assert fit.test(slope=3).statistic == pytest.approx(t, rel=1e-15)
    for alternative, p in (("greater", stats.t.sf(t, 18)), ("less", stats.t.cdf(t, 18))):
        assert fit.test(slope=3, alternative=alternative).pvalue == pytest.approx(p, rel=1e-12)
    assert fit.test() == (fit.slope_t, fit.slope_p)
    assert fit.test(intercept=0) == (fit.intercept_t, fit.intercept_p)
    assert fit.test(slope=4).statistic < 0


@pytest.mark.parametrize("axis", [0, 1])
def test_many_fits_predict_along_their_axis(axis):
    ys = np.stack([Y, -Y, Y**2], axis=1 - axis)
    fits, last = slr.fit(X, ys, axis=axis), slr.fit(X, Y**2)
    for method in ("predict", "leverage", "mean_ci", "prediction_interval"):
        at_three = np.take(getattr(fits, method)([1, 2, 3]), 2, -1 - axis)
        np.testing.assert_allclose(at_three, getattr(last, method)([1, 2, 3]), 1e-15)
        np.testing.assert_allclose(np.take(getattr(fits, method)(2), 2, -1), getattr(last, method)(2), 1e-15)
    np.testing.assert_allclose(np.take(fits.residuals(X, ys), 2, 1 - axis), last.residuals(X, Y**2), 1e-15)
    assert fits.test(slope=[1, 2, 3]).statistic[2] == last.test(slope=3).statistic
    assert "3 fits" in str(fits)


def test_residuals_refuse_columns_that_do_not_pair_up():
    for fit, x, y in ((slr.fit(X, Y), X, Y[:1]), (slr.fit(X, np.stack([Y, Y], 1)), X, np.ones((30, 3)))):
        with pytest.raises(slr.DataError, match="shapes do not match"):
            fit.residuals(x, y)


def test_a_fit_of_numbers_does_not_predict_at_a_date():
    with pytest.raises(slr.DataError, match="plain numbers in the fit"):
        slr.fit(X, Y).predict(np.datetime64("2024-01-01"))


def test_two_points():
    fit = slr.fit([1, 3], [2, 8])
    assert (fit.slope, fit.intercept, fit.df, fit.rss, fit.r_squared) == (3, -1, 0, 0, 1)
    assert np.isnan([fit.rse, fit.slope_se, fit.slope_p, fit.f, *fit.slope_ci(), *fit.mean_ci(2)]).all()
    assert "no degrees of freedom" in str(fit)


def test_constant_y():
    fit = slr.fit(X, np.full(len(X), 0.1))
    assert (fit.slope, fit.intercept, fit.rse) == (0, 0.1, 0)
    assert np.isnan([fit.r, fit.r_squared, fit.slope_t, fit.slope_p]).all()
    assert "y is constant" in str(fit)


def test_an_exact_line():
    fit = slr.fit([Decimal("0.1"), Decimal("0.2"), Decimal("0.3")], [3, 2, 1])
    assert (fit.rse, fit.r, fit.r_squared, fit.slope_t, fit.slope_p) == (0, -1, 1, -math.inf, 0)
    assert fit.slope_ci() == (-10, -10)
    assert "exactly on the line" in str(fit)


def test_the_summary():
    fit = slr.fit(pd.Series([1, 2, 3, 4, 5, None], name="TV"), [2, 4, 5, 4, 5, 9], nan_policy="omit")
    assert str(fit.labelled(y="Sales")).splitlines() == [
        "Least squares: Sales ~ TV",
        "",
        "Coefficients:  Estimate  Std. Error  t value  Pr(>|t|)      2.5 %   97.5 %",
        "(Intercept)         2.2    0.938083    2.345     0.101  -0.785399   5.1854",
        "TV                  0.6    0.282843    2.121     0.124  -0.300132  1.50013",
        "",
        "Residual standard error: 0.8944 on 3 degrees of freedom",
        "  (1 of 6 rows left out)",
        "R-squared: 0.6,  Adjusted R-squared: 0.4667",
        "F-statistic: 4.5 on 1 and 3 DF,  p-value: 0.124",
    ]
    assert "<b>" not in fit.labelled(x="<b>", y="<b>")._repr_html_()
    assert fit.anova()[:4] == ((1, 3.6, 3.6), (3, 2.4, 0.8), (4, 6, 1.5), 4.5)
    assert str(fit.anova()).splitlines()[1].split() == ["Regression", "1", "3.6", "3.6", "4.5", "0.124"]
    assert "<th>Regression</th><td>1</td><td>3.6</td>" in fit.anova()._repr_html_()


def test_the_summary_shows_p_values_that_underflow():
    fit = slr.fit(*hard_samples(5000)["ordinary"])
    assert fit.slope_p == 0
    assert f"e{math.floor(fit.slope_log10_p)}" in str(fit)


def test_pickling():
    for fit in (slr.fit(X, Y), slr.Sums(X, Y).fit(), slr.fit(X, Y[:, None])):
        np.testing.assert_equal(pickle.loads(pickle.dumps(fit)).as_dict(), fit.as_dict())


def test_fit_summary():
    assert bits(slr.fit_summary(**slr.Sums(X, Y).moments())) == bits(slr.fit(X, Y))
    fit = slr.fit_summary(n=5, x_mean=3, y_mean=4, sxx=10, sxy=6, syy=6)
    assert (fit.slope, fit.intercept, fit.predict(10)) == (0.6, 2.2, 8.2)
    assert slr.fit_summary(n=4, x_mean=1, y_mean=1, sxx=0.1, sxy=0.3, syy=0.9).rse == 0
    assert slr.fit_summary(n=5, x_mean=0, y_mean=0, sxx=10, sxy=0.1, syy=0.001).rse == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"n": 1}, "at least 2"),
        ({"n": 4.5}, "whole number"),
        ({"n": 2}, "two points lie on a line"),
        ({"sxx": 0}, "x is constant"),
        ({"syy": -1}, "sum of squares"),
        ({"sxy": 8}, "cannot exceed"),
        ({"x_mean": math.nan}, "x_mean is not a finite number"),
        ({"sxx": "10"}, "sxx is text"),
    ],
)
def test_fit_summary_refuses_impossible_sums(change, message):
    with pytest.raises(slr.DataError, match=message):
        slr.fit_summary(**{"n": 5, "x_mean": 3, "y_mean": 4, "sxx": 10, "sxy": 6, "syy": 6} | change)


def test_sums_mix_weighted_and_unweighted_chunks():
    sums = slr.Sums(X[:9], Y[:9]) + slr.Sums(X[9:], Y[9:], weights=np.full(21, 2)) + slr.Sums()
    assert bits(sums.fit()) == bits(slr.fit(X, Y, weights=[1] * 9 + [2] * 21))
    with pytest.raises(slr.DataError, match="plain numbers in one of these sums and dates"):
        sums + slr.Sums(np.array([1, 2], "datetime64[D]"), [1, 2])


@pytest.mark.parametrize("name", functions.__all__)
def test_plain_functions(name):
    from slr_sym import symbols

    function = getattr(functions, name)
    assert function(X, Y) == getattr(slr.fit(X, Y), name)
    named = {"rse": symbols.RSE, "r_squared": symbols.R_squared}.get(name) or getattr(
        symbols, name.split("_")[0]
    )
    formula = (symbols.estimated_se(named) if name.endswith("_se") else named).definition
    assert f"{formula}, derived in" in function.__doc__
    assert slr.derive(function.__doc__.split("`")[1]).steps


def test_help_describes_every_public_name():
    fit = slr.fit(X, Y)
    for thing in (
        fit,
        slr.Sums(),
        fit.anova(),
        fit.anova().total,
        fit.test(),
        fit.slope_ci(),
        slr.linregress(X, Y),
    ):
        kind = type(thing)
        names = [name for name in dir(kind) if name[0] != "_" and not hasattr(tuple, name)]
        members = {name: getattr(kind, name) for name in names if not isinstance(getattr(kind, name), float)}
        texts = {name: inspect.getdoc(member) or "Alias" for name, member in members.items()}
        assert [name for name, text in texts.items() if text.startswith("Alias")] == []


@pytest.mark.parametrize("weights", [None, np.linspace(0.5, 3, 12)])
def test_covariance_is_numpys(weights):
    random = np.random.default_rng(3)
    x, many = random.uniform(-2, 10, 12), random.normal(size=(12, 4))
    roots = None if weights is None else np.sqrt(weights)
    wanted = np.polyfit(x, many, 1, w=roots, cov=True)[1][0, 1]
    np.testing.assert_allclose(slr.fit(x, many, weights=weights).covariance, wanted, rtol=1e-12)
    y = many[:, 0]
    one = slr.fit(x, y, weights=weights)
    assert one.covariance == pytest.approx(wanted[0], rel=1e-12)
    halves = [
        slr.Sums(x[rows], y[rows], weights=None if weights is None else weights[rows])
        for rows in (slice(5), slice(5, None))
    ]
    assert sum(halves).fit().covariance == one.covariance == one.as_dict()["covariance"]
    assert math.isnan(sum(halves).fit(intercept=False).covariance)
    assert np.isnan(slr.fit(x, many, weights=weights, intercept=False).covariance).all()

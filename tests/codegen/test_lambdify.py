import inspect
import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest

import slr_sym as slr
from slr_sym import example
from slr_sym import symbols as s
from slr_sym.errors import InputError
from slr_sym.numeric.formulas import sample_formula
from slr_sym.symbols import E, Var, e, h, i, k, mean, n, sigma, sqrt, total, x, y
from tests.numeric.reference import Line, hard_samples, ratio, rationals, root

X, Y = example.x, example.y
ROBUST_SE = sqrt(total(k**2 * e**2))


@pytest.mark.parametrize("name", hard_samples(3))
def test_polynomial_summands_are_rounded_once(name):
    xs, ys = hard_samples(25)[name]
    line, rows = Line(xs, ys), list(zip(rationals(xs), rationals(ys), strict=True))
    meat = sum(((a - line.x_mean) * (b - line.at(a))) ** 2 for a, b in rows)
    assert slr.lambdify(ROBUST_SE)(x=xs, y=ys) == root(meat, line.sxx**2)
    assert slr.lambdify(s.r)(x=xs, y=ys) == line.statistics()["r"]
    assert slr.lambdify(Var(s.slope))(x=xs, sigma=0.1) == ratio(Fraction(0.1) ** 2, line.sxx)


def test_long_data_and_nested_sums():
    xs, ys = hard_samples(200_000)["epoch seconds"]
    assert slr.lambdify(total(lambda a: total(lambda b: h[a, b] ** 2)))(x=xs) == 2
    assert slr.lambdify(total(x * e))(x=xs, y=ys) == 0
    assert slr.lambdify(total(Var(e[i])))(x=xs, sigma=1) == 199_998
    assert slr.lambdify(s.estimated_se(s.intercept))(xs, ys) == slr.fit(xs, ys).intercept_se


def test_roots_and_logarithms_that_cancel():
    c = s.constant("c")
    assert slr.lambdify(sqrt(c + 1) - sqrt(c))(c=10**40) == 5e-21
    assert slr.lambdify(sqrt(2 * c) * sqrt(8 * c) - 4 * c)(c=3) == 0
    assert slr.lambdify(sqrt(2 * c) * sqrt(c / 2))(c=2**53 + 3) == 2.0**53 + 4  # a tie
    assert slr.lambdify(s.log(1 + c))(c=1e-200) == 1e-200
    assert slr.lambdify(c ** Fraction(1, 3) - 3)(c=27) == 0
    assert slr.lambdify(c ** (10**10))(c=2) == math.inf


def test_other_summands_lose_nothing_to_an_offset():
    xs, ys = hard_samples(25)["nanoseconds"]
    line, rows = Line(xs, ys), list(zip(rationals(xs), rationals(ys), strict=True))
    terms = [((a - line.x_mean) / line.sxx * (b - line.at(a)) / (1 - line.leverage(a))) ** 2 for a, b in rows]
    hc3 = total(k**2 * e**2 / (1 - h[i, i]) ** 2)
    assert slr.lambdify(hc3)(x=xs, y=ys) == pytest.approx(float(sum(terms)), rel=1e-15, abs=0)
    residuals = [float(b - line.at(a)) for a, b in rows]
    np.testing.assert_allclose(slr.lambdify(e)(x=xs, y=ys), residuals, 1e-15)
    assert slr.lambdify(mean(abs(e)))(x=xs, y=ys) == pytest.approx(np.abs(residuals).mean(), rel=1e-15)
    mixed = slr.lambdify(total(sqrt(y) * s.log(y) + y ** Fraction(-1, 3)))(y=Y)
    exact = mpmath.fsum(mpmath.sqrt(b) * mpmath.log(b) + 1 / mpmath.cbrt(b) for b in Y)
    assert mixed == pytest.approx(float(exact), rel=1e-15)


def test_particular_rows():
    assert slr.lambdify((y[n] - y[1]) / (x[n] - x[1]))(x=[1, 5, 3], y=[2, 0, 8]) == 3
    covariances = slr.lambdify(s.Cov(e[i], e[1]))(x=[1, 2, 3], sigma=1)
    assert covariances.tolist() == [1 / 6, -1 / 3, 1 / 6]


def test_derivations_and_models():
    expected = slr.lambdify(sigma**2 / s.Sxx)(x=X, sigma=2)
    derivation = slr.derive("slope-variance")
    for subject in (derivation, derivation.result, derivation.statement):
        assert slr.lambdify(subject)(x=X, y=Y, sigma=2) == expected
    w = np.arange(1, 31)
    variance = slr.lambdify(Var(s.weighted.slope), s.weighted)(x=X, w=w, sigma=1)
    assert variance == ratio(1, Line(X, Y, w).sxx)
    assert slr.lambdify(E(s.RSS))(n=10, sigma=3) == slr.lambdify(E(s.RSS))(x=range(10), sigma=3) == 72


def test_arguments():
    ridge = slr.lambdify(s.Sxy / (s.Sxx + s.constant("lambda")))
    assert str(inspect.signature(ridge)) == "(x, y, lambda_)"
    assert ridge(X, Y, 0) == ridge(x=X, y=Y, **{"lambda": 0}) == slr.fit(X, Y).slope
    assert ridge(X, Y, [0, 5]).tolist() == [ridge(X, Y, 0), ridge(X, Y, 5)]
    assert ridge([*X, None], [*Y, 1], 5, nan_policy="omit") == ridge(X, Y, 5)
    with pytest.raises(TypeError, match="no value for lambda_"):
        ridge(X, Y)


@pytest.mark.parametrize("axis", [0, 1])
def test_many_samples(axis):
    ys = np.stack([Y, Y**2, 1e300 / Y, 0 * Y, np.where(Y > 9, np.nan, Y)], axis=1 - axis)
    for expression in (s.R_squared, ROBUST_SE / s.RSE, mean(x / y), y[2] / y[n]):
        function = slr.lambdify(expression)
        with pytest.warns(RuntimeWarning, match="2 of the results are NaN"):
            values = function(x=X, y=ys, axis=axis)
        singles = [function(x=X, y=np.take(ys, at, 1 - axis)) for at in range(3)]
        np.testing.assert_equal(values, [*singles, np.nan, np.nan])
    assert slr.lambdify(e)(x=X, y=np.take(ys, [0, 1], 1 - axis), axis=axis).shape[axis] == 30


@pytest.mark.parametrize(
    "expression",
    [
        ROBUST_SE,
        s.R_squared,
        (y[n] - y[1]) / (x[n] - x[1]),
        abs(mean(y) - sigma) ** -1.5,
        sqrt(mean(y)) / (1 / y[2]),
        total(s.w * y) / total(s.w),
        mean(y) ** sigma,
    ],
)
def test_a_batch_has_the_bits_and_the_errors_of_single_samples(expression, monkeypatch):
    random, function = np.random.default_rng(0), slr.lambdify(expression)
    ys = random.normal(1, 1, (80, 7)) * 2.0 ** random.choice([0, 0, 0, 0, -540, 500], (80, 1))
    ys[:20], ys[20:30] = random.integers(-1, 2, (20, 7)), ys[20:30] - ys[20:30].mean(1, keepdims=True)
    ys[30, 3], ys[31, 3] = np.nan, np.inf
    weights, sigmas = random.uniform(-0.05, 1, (80, 7)), [[Fraction(1, 3)], [2]]
    given = {"x": 2**53 + np.arange(7) ** 11, "y": ys, "sigma": sigmas, "axis": 1}
    given |= {"w": weights} if "w" in inspect.signature(function).parameters else {}
    found = []
    for cost in (math.inf, 0):
        monkeypatch.setattr(sample_formula, "COMPILING_COST", cost)
        with pytest.warns(RuntimeWarning) as caught:
            found.append((repr(function(**given).tolist()), [str(warning.message) for warning in caught]))
    assert found[0] == found[1]


def test_a_simulation_needs_no_exact_sums(monkeypatch):
    ys = np.random.default_rng(0).normal(size=(30, 2000))
    monkeypatch.setattr("slr_sym.numeric.formulas.exact_sample.power_sums", None)
    assert np.array_equal(slr.lambdify(s.RSE)(x=X, y=ys), slr.fit(X, ys).rse)


@pytest.mark.parametrize(
    ("expression", "arguments", "message"),
    [
        (s.Sxx / s.Sxx, {"x": [2, 2]}, "divides by zero"),
        (sqrt(mean(x)), {"x": [-2, 1]}, "root of a negative"),
        (mean(y / x), {"x": [1, 0], "y": [1, 1]}, "divides by zero, at position 1"),
        (mean(x), {"x": [1, math.nan]}, "x is NaN or missing at position 1"),
        (mean(x), {"x": []}, "no rows"),
        (x[3], {"x": [1, 2]}, "uses row 3"),
        (total(abs(s.w)), {"w": [1, -1]}, "w is not positive, at position 1"),
        (sqrt(Var(y[1])), {"sigma": -1}, "σ must be positive"),
    ],
)
def test_bad_data(expression, arguments, message):
    with pytest.raises(slr.DataError, match=message):
        slr.lambdify(expression)(**arguments)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        (E(s.R_squared), "cannot work out"),
        (total(lambda a: total(lambda b: abs(x[a] - x[b]))), "n² steps"),
        (h[i, s.j], "two free indices"),
        (total((x + 1) ** 1000), "limit"),
    ],
)
def test_what_cannot_be_compiled(expression, message):
    with pytest.raises(InputError, match=message):
        slr.lambdify(expression)


def test_long_samples_take_the_quick_tier(monkeypatch):
    xs, ys = hard_samples(140_000)["ordinary"]
    exact = slr.Sums(xs, ys).fit()
    monkeypatch.setattr(sample_formula, "COMPILING_COST", 0)
    assert slr.lambdify(s.RSE)(x=xs + 2.0**40, y=ys) == slr.Sums(xs + 2.0**40, ys).fit().rse
    with pytest.raises(slr.DataError, match="divides by zero"):
        slr.lambdify(s.slope)(x=0 * xs + 0.1, y=ys)
    monkeypatch.setattr("slr_sym.numeric.formulas.exact_sample.power_sums", None)
    assert slr.lambdify(s.RSE)(x=xs, y=ys) == exact.rse
    assert slr.lambdify(s.TSS)(y=np.append(ys, np.nan), nan_policy="omit") == exact.tss


def test_a_short_call_reads_its_arguments_as_any_other_does(monkeypatch):
    monkeypatch.setattr(sample_formula, "COMPILING_COST", 0)
    ridge, xs, ys = slr.lambdify(s.Sxy / (s.Sxx + s.constant("c"))), [1, 2, 4], [2.5, 0.1, 7.0]
    for _ in range(2):
        for shift in (0, 2**60):
            shifted, line = np.array(xs) + shift, Line(xs, ys)
            assert ridge(shifted, c=0.5, y=ys) == float(line.slope * line.sxx / (line.sxx + Fraction(1, 2)))
        assert ridge(xs, c=[0], y=ys).tolist() == [ridge(xs, c=0, y=ys)] == [float(line.slope)]
        with pytest.raises(slr.DataError, match="unequal lengths"):
            ridge(xs, c=0, y=ys[1:])
        with pytest.raises(slr.DataError, match="y is NaN"):
            ridge(xs, c=0, y=[1.0, math.nan, 2.0])
        assert ridge(xs, ys, 0, weights=None) == float(line.slope)
        with pytest.raises(TypeError, match="would be ignored"):
            ridge(xs, ys, 0, weights=xs)


def test_compiling_waits_until_the_work_repays_it(monkeypatch):
    compiled, original = [], sample_formula.kernel_for
    monkeypatch.setattr(sample_formula, "kernel_for", lambda *a: compiled.append(a) or original(*a))
    function, (xs, ys) = slr.lambdify(s.slope), hard_samples(2000)["ordinary"]
    values = {function(xs, ys) for _ in range(3)}
    assert not compiled
    values |= {function(xs, ys) for _ in range(40)}
    assert len(compiled) == 1
    assert values == {slr.fit(xs, ys).slope}


def test_rows_that_double_doubles_cannot_settle_are_done_exactly():
    xs, ys = hard_samples(25)["ordinary"]
    assert slr.lambdify(e)(x=[1, 2, 4], y=[Fraction(k, 3) for k in (1, 2, 4)]).tolist() == [0, 0, 0]
    assert slr.lambdify(total(s.Model(weights=1 / x).residual / x))(x=xs, y=ys) == 0
    assert slr.lambdify(total(x**3 / (x**2 + 1)))(x=[1e300, 1e-300]) == 1e300

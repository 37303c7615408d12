"""A function from `lambdify` gives the oracle's value, and refuses data on which the oracle finds none."""

import math
import warnings
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import Phase, assume, given, reject, settings
from hypothesis import strategies as st

import slr_sym as slr
from slr_sym import symbols as s
from slr_sym.errors import InputError
from slr_sym.language.nodes import NEW, PI, Moment, free_indices, rows
from slr_sym.language.walk import contains, contents, random_sources
from slr_sym.numeric.formulas import sample_formula
from slr_sym.oracle import Data, Evaluator, NoValue
from slr_sym.oracle.evaluate import TooLarge
from slr_sym.symbols import Cov, Delta, E, Eq, Model, Var, e, h, i, log, n, sigma, sqrt, total, w, x, y
from tests import expressions
from tests.expressions import c

MODELS = [s.ordinary, s.ordinary, s.weighted, Model(variance=sigma**2 * x), Model(s.beta1 / x)]
VALUES = st.sampled_from([1, 2, 3, 5, 0, -1, -4, Fraction(1, 3)])
MOSTLY_POSITIVE = st.sampled_from([1, 2, 3, 4, 5, 7, 9, Fraction(1, 2), 0, -1])


@st.composite
def data_sets(draw):
    """Short columns of few values, so that zeros, ties and negative numbers are common."""
    size, usual = draw(st.integers(1, 4)), draw(st.sampled_from([VALUES, MOSTLY_POSITIVE]))
    values = {column: draw(st.lists(usual, min_size=size + 1, max_size=size + 1)) for column in (x, y)}
    values[w] = draw(st.lists(MOSTLY_POSITIVE, min_size=size + 1, max_size=size + 1))
    values |= {symbol: [draw(VALUES)] for symbol in (c, s.beta0, s.beta1)} | {sigma: [draw(MOSTLY_POSITIVE)]}
    return Data(size, {symbol: list(map(Fraction, column)) for symbol, column in values.items()})


def by_the_oracle(expression, model, data):
    """Its value, or one for each row. Raises NoValue also where a declared or modelled sign is broken."""
    parts = list(contents(expression))
    if contains(expression, Moment):
        parts += contents(model.setting.variance)
    positive = {w: slice(data.n)} if any(getattr(part, "column", None) == w for part in parts) else {}
    positive |= {sigma: slice(1)} if sigma in parts else {}
    if any(min(data.values[symbol][where]) <= 0 for symbol, where in positive.items()):
        raise NoValue
    if w[NEW] in parts and data.values[w][-1] <= 0:
        raise NoValue
    evaluator, indices = Evaluator(data, model.setting), free_indices(rows(expression))
    if not indices:
        return float(evaluator.value(expression))
    return [float(evaluator.value(expression, {indices[0]: row + 1})) for row in range(data.n)]


def breaks_the_model(expression, model, data):
    """The oracle asks the model only about what is random, and `lambdify` always does."""
    evaluator = Evaluator(data, model.setting)
    uses_model = contains(expression, Moment) or s.epsilon in random_sources(expression)
    try:
        for row in range(1, data.n + 1 + (uses_model and NEW in rows(expression))):
            evaluator.value(model.setting.mean, {i: row})
            if evaluator.value(model.setting.variance, {i: row}) <= 0 or data.values[sigma][0] <= 0:
                return True
    except NoValue:
        return True
    return False


def compare(expression, model, data):
    """Asserts that the two agree, and says on what."""
    if len(free_indices(rows(expression))) > 1:
        return "not compiled"
    try:
        function = slr.lambdify(expression, model)
    except InputError:
        return "not compiled"
    given = {name: data.values[symbol][0] for name, symbol in (("c", c), ("sigma", sigma))}
    given |= {"beta0": data.values[s.beta0][0], "beta1": data.values[s.beta1][0], "n": data.n}
    for column in (x, y, w):
        given[f"{column.label}0"] = data.values[column][-1]
        if column != w or "w" in function.__signature__.parameters:
            given[column.label] = data.values[column][:-1]
    try:
        expected = by_the_oracle(expression, model, data)
    except TooLarge:
        return "too large"
    except NoValue:
        with pytest.raises(slr.DataError):
            function(**given)
        return "refused"
    try:
        found = function(**given)
    except slr.DataError:
        assert breaks_the_model(expression, model, data)
        return "refused"
    np.testing.assert_allclose(found, expected, 1e-9, 1e-30, strict=True)
    return "agreed"


KINDS = [expressions.rational, expressions.with_roots, expressions.moments]


@pytest.mark.parametrize("kind", KINDS, ids=["rational", "roots", "moments"])
@settings(max_examples=80)
@given(st.data())
def test_random_expressions_against_the_oracle(kind, drawn):
    expression, model = drawn.draw(kind), drawn.draw(st.sampled_from(MODELS))
    outcomes = {compare(expression, model, drawn.draw(data_sets())) for _ in range(3)}
    assume(outcomes & {"agreed", "refused"})


@pytest.mark.parametrize("kind", KINDS, ids=["rational", "roots", "moments"])
@settings(max_examples=3, phases=[Phase.generate])
@given(st.data())
def test_random_expressions_have_the_same_bits_when_compiled(kind, drawn):
    expression, random = drawn.draw(kind), np.random.default_rng(0)
    try:
        function = slr.lambdify(expression)
    except InputError:
        reject()
    parameters = function.__signature__.parameters
    assume({"x", "y", "w"} & set(parameters))
    given = {name: random.uniform(0.5, 3, (11, 12) if name in ("x", "y", "w") else 12) for name in parameters}
    given |= {"n": 11}
    found = []
    for cost in (math.inf, 0):
        with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore"):
            patch.setattr(sample_formula, "COMPILING_COST", cost)
            found.append(function(**given))
    np.testing.assert_equal(*found)


@s.derivation
def centred(page):
    page.start(s.intercept, given=[Eq(s.x_mean, 0)]).to(s.y_mean, "simplify")


RIDGE = s.constant("lambda", positive=True)
THIRDS = [Fraction(k, 3) for k in (1, 2, 3)]


@pytest.mark.parametrize(
    ("subject", "model", "arguments", "message"),
    [
        (total(x / x), None, {"x": [1, 0]}, "divides by zero: xᵢ is 0, at position 1"),
        (total(sqrt(x) ** 2), None, {"x": [-4, 1]}, "root of a negative number.* position 0"),
        (total(log(x) - log(x)), None, {"x": [1, 0]}, "logarithm.* position 1"),
        (total(c * x / c), None, {"x": [1], "c": 0}, "divides by zero"),
        (total((x - s.x_mean) / (x - s.x_mean)), None, {"x": THIRDS}, "position 1"),
        (total(1 / (x - s.x_mean)), None, {"x": THIRDS}, "divides by zero, at position 1"),
        (total(e / (1 - h[i, i])), None, {"x": [1, 1, 4], "y": [1, 2, 4]}, "divides by zero, at position 2"),
        (1 / (total(1 / x) - 1), None, {"x": [3, 3, 3]}, "divides by zero"),
        (1 / (sqrt(c) ** 2 - c), None, {"c": 2}, "divides by zero"),
        (E(s.slope), None, {"beta1": 2, "x": [3, 3]}, "divides by zero"),
        (E(s.RSS), None, {"n": 1, "sigma": 1}, "fewer than 2 rows"),
        (E(s.s_squared), None, {"n": 2, "sigma": 1}, "divides by zero"),
        (E(s.RSS), None, {"n": 4.5, "sigma": 1}, "whole number"),
        (Var(s.slope), None, {"x": [1, 2], "n": 3, "sigma": 1}, "n is not the number of rows"),
        (Var(s.slope), None, {"x": [1, 2], "sigma": 0}, "σ must be positive"),
        (Var(y[3]), None, {"n": 2, "sigma": 1}, "uses row 3"),
        (total(Delta(i, 3)), None, {"x": [1, 2]}, "uses row 3"),
        (Var(s.slope), Model(variance=sigma**2 * x), {"x": [-5, 2, 3], "sigma": 2}, "model's variance"),
        (Var(s.y0), Model(variance=sigma**2 * x), {"x0": -1, "sigma": 2}, "at the new point"),
        (Model(weights=x).slope, Model(weights=x), {"x": [-1, 2, 3], "y": [1, 2, 4]}, "model's weight"),
        (Var(s.y_mean), Model(covariance=c), {"n": 4, "sigma": 1, "c": -0.5}, "model's covariance"),
        (Var(y[i]), None, {"n": 0, "sigma": 1}, "at least 1 row"),
        (total(w / w), None, {"w": [1, -1]}, "w is not positive, at position 1"),
        (s.Sxy / (s.Sxx + RIDGE), None, {"x": [1, 2], "y": [1, 2], "lambda_": -1}, "λ must be positive"),
        (centred, None, {"x": [1, 2], "y": [3, 5]}, "condition x̄ = 0"),
        (centred.main, None, {"x": [0, 0], "y": [3, 5]}, "Sxx"),
    ],
)
def test_data_that_breaks_a_condition(subject, model, arguments, message):
    with pytest.raises(slr.DataError, match=message):
        slr.lambdify(subject, model)(**arguments)


def test_a_symbol_that_only_a_condition_needs_is_optional():
    function = slr.lambdify(centred)
    assert str(function.__signature__) == "(y, *, x=None)"
    assert function(y=[3, 5]) == function(x=[-1, 1], y=[3, 5]) == 4


def test_rows_that_may_coincide():
    covariance = slr.lambdify(Cov(e[3], e[n]))
    assert covariance(x=[1, 2, 4], sigma=1) == 1 / 14
    assert covariance(x=[1, 2, 3, 4], sigma=1) == -0.4
    assert [slr.lambdify(Cov(y[2], y[n]))(n=size, sigma=3) for size in (2, 3)] == [9, 0]


def test_a_value_that_is_constant_in_each_row():
    variances = slr.lambdify(Var(y[i]))
    assert variances(x=[1, 2, 3], sigma=2).tolist() == variances(n=3, sigma=2).tolist() == [4, 4, 4]
    assert variances(n=2, sigma=[1, 2], axis=1).tolist() == [[1, 1], [4, 4]]


def test_a_users_pi_is_a_parameter():
    assert slr.lambdify(s.constant("pi") * total(x) + 0 * PI)(x=[1, 2], pi=0.5) == 1.5
    assert slr.lambdify(PI * total(x))(x=[1, 1], pi=0.5) == 2 * math.pi


def test_among_many_only_those_that_break_a_condition_are_nan():
    xs = np.random.default_rng(0).normal(size=(3000, 4))
    xs[7] = 1
    with pytest.warns(RuntimeWarning, match="1 of the results are NaN; in the first at index 7"):
        found = slr.lambdify(E(s.slope))(x=xs, beta1=2, axis=1)
    assert np.flatnonzero(found != 2).tolist() == [7]

"""`lambdify` of matrix expressions: exact, rounded once, and with no matrix of n rows and columns."""

import math
import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy

import slr_sym as slr
from slr_sym import matrix as m
from slr_sym.numeric import gram
from slr_sym.numeric.containers import read_column
from slr_sym.symbols import Cov, E, Var, constant, i, j, sqrt, total

G = m.inverse(m.X.T @ m.X)
STANDARD_ERRORS = sqrt(m.s_squared * m.entry(G, j, j))


def data(n, p=3, seed=0):
    rng = np.random.default_rng(seed)
    X = np.column_stack([np.ones(n), rng.normal(3, 1, (n, p - 1))])
    return X, X @ np.arange(1, p + 1) + rng.normal(size=n)


def exactly(array):
    return sympy.Matrix(np.vectorize(sympy.Rational, otypes=[object])(array).tolist())


def floats(matrix):
    return np.array([[float(Fraction(v.p, v.q)) for v in line] for line in matrix.tolist()]).squeeze()


@pytest.mark.parametrize(("name", "degree"), [("Longley", None), ("Filip", 10), ("Wampler5", 5)])
def test_nist_coefficients_and_errors_agree_to_14_digits(shared, name, degree):
    lines = (shared / "data" / f"{name}.dat").read_text().splitlines()
    certified = [line.split()[1:] for line in lines[:60] if re.match(r"\s+B\d+\s+\S*\d\s+\S*\d\s*$", line)]
    rows = [list(map(Fraction, line.split())) for line in lines[60:] if line.strip()]
    X = [[row[1] ** k for k in range(degree + 1)] if degree else [1, *row[1:]] for row in rows]
    y = [row[0] for row in rows]
    found = np.column_stack([slr.lambdify(each)(X=X, y=y) for each in (m.beta_hat, STANDARD_ERRORS)])
    np.testing.assert_allclose(found, np.array(certified, float), rtol=1e-14, atol=0)


def test_each_kind_of_answer_is_the_exact_one_rounded_once():
    X, y = data(9)
    A, b = exactly(X), exactly(y)
    inverse = (A.T * A).inv()
    hat, eye = A * inverse * A.T, sympy.eye(9)
    residuals, half = b - hat * b, sympy.Rational(1, 2)
    penalty = constant("lambda")
    expected = {
        m.beta_hat: inverse * A.T * b,
        m.e: residuals,
        m.e.T: residuals,
        m.H: hat,
        G @ m.X.T: inverse * A.T,
        m.leverage(i): hat.diagonal(),
        m.entry(m.e, i) / (1 - m.leverage(i)): sympy.Matrix(
            [residuals[k] / (1 - hat[k, k]) for k in range(9)]
        ),
        m.entry(m.e, 2): residuals[1:2, :],
        m.RSS: residuals.T * residuals,
        Var(m.beta_hat): 4 * inverse,
        E(m.RSS): sympy.Matrix([24]),
        Cov(m.beta_hat, m.e): sympy.zeros(3, 9),
        m.X.T @ m.e: sympy.zeros(3, 1),
        m.trace(m.I - m.H): sympy.Matrix([6]),
        total(m.leverage(i) ** 2): sympy.Matrix([sum(h**2 for h in hat.diagonal())]),
        m.X.T @ m.inverse(m.X @ m.X.T + penalty * m.I) @ m.y: A.T * (A * A.T + half * eye).inv() * b,
        m.blocks([m.X, m.y]).T @ m.ones: A.row_join(b).T * sympy.ones(9, 1),
    }
    for expression, value in expected.items():
        found = slr.lambdify(expression)(X=X, y=y, sigma=2, lambda_=0.5)
        np.testing.assert_array_equal(found, floats(value), err_msg=str(expression))


def test_a_square_matrix_can_be_an_argument():
    X, _ = data(7)
    omega = 0.5 ** abs(np.subtract.outer(range(7), range(7)))
    A, W = exactly(X), exactly(omega).inv()
    f = slr.lambdify(slr.derive("aitken")["variance"])
    np.testing.assert_array_equal(f(X=X, Omega=omega, sigma=1), floats((A.T * W * A).inv()))
    with pytest.raises(slr.DataError, match="needs Ω > 0"):
        f(X=X, Omega=-omega, sigma=1)


@pytest.mark.parametrize("offset", [0, 1e3, 1e7])
def test_the_quick_sums_hold_the_exact_ones_and_give_the_same_answer(offset, monkeypatch):
    X, y = data(40_001, 4)
    X[:, 1:] += offset
    columns = [read_column("x", column) for column in (*X[::-1].T, y)]
    quick, exact = gram.quick_gram(columns), gram.exact_gram(columns)
    assert all(ball.contains(value) for ball, value in zip(quick.entries(), exact.entries(), strict=True))
    f = slr.lambdify(m.beta_hat)
    found = f(X, y)
    monkeypatch.setattr(gram, "_products_before_compiling", math.inf)
    np.testing.assert_array_equal(found, f(X, y))


def test_a_perfect_fit_has_no_error_at_all():
    X = np.column_stack([np.ones(50_000), np.arange(50_000.0), np.arange(50_000.0) % 7])
    y = X @ [1, 0, 3]
    assert slr.lambdify(m.beta_hat)(X, y).tolist() == [1, 0, 3]
    assert slr.lambdify(m.RSE)(X, y) == 0
    assert not slr.lambdify(m.e)(X, y).any()


@pytest.mark.parametrize("n", [8, 50_000])
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda X, y: (np.column_stack([X, 2 * X[:, 1]]), y), "has no inverse"),
        (lambda X, y: (X, y[1:]), "must be n × 1, where n ="),
        (
            lambda X, y: (X, np.where(np.arange(len(y)) == 3, np.nan, y)),
            "y is not a finite number at position 3",
        ),
        (lambda X, y: (X, np.ma.masked_less(y, np.median(y))), "y is not a finite number"),
        (lambda X, y: (pd.DataFrame(X), pd.Series(y)[::-1]), "X and y"),
        (lambda X, y: (X[None], y), "must be a matrix of shape n × p"),
    ],
)
def test_bad_data_is_refused_with_its_cause(n, spoil, message):
    with pytest.raises(slr.DataError, match=message):
        slr.lambdify(m.beta_hat)(*spoil(*data(n)))


def test_weights_are_never_ignored_and_a_large_square_is_refused():
    X, y = data(1001)
    with pytest.raises(TypeError, match="weights would be ignored"):
        slr.lambdify(m.beta_hat)(X=X, y=y, weights=y)
    with pytest.raises(slr.DataError, match="limit of n = 1,000"):
        slr.lambdify(m.H)(X=X)

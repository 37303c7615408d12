"""A formula's kernels give the bits of exact arithmetic, or leave the sample to it."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import fmpq

import slr_sym as slr
from slr_sym.numeric.formulas import compiled, exact_run, sample_formula
from slr_sym.numeric.formulas.sample_formula import SampleFormula
from slr_sym.numeric.samples import named, read_samples
from tests.numeric.reference import Line, hard_samples, ratio, rationals, root


def hc3(rows, x, y, w=1):
    dx, dy = (column - rows.total(w * column) / rows.total(w) for column in (x, y))
    sxx = rows.total(w * dx**2)
    residual, leverage = dy - rows.total(w * dx * dy) / sxx * dx, w / rows.total(w) + w * dx**2 / sxx
    return rows.sqrt(rows.total((w * dx * residual / (1 - leverage)) ** 2)) / sxx, residual


def by_definition(x, y, weights=None):
    line, w = Line(x, y, weights), [1] * len(x) if weights is None else rationals(weights)
    rows = list(zip(rationals(x), rationals(y), w, strict=True))
    meat = sum(
        (c * (a - line.x_mean) * (b - line.at(a)) / (1 - c * line.leverage(a))) ** 2 for a, b, c in rows
    )
    return [root(meat, line.sxx**2), [ratio(b - line.at(a), 1) if c else math.nan for a, b, c in rows]]


def sample(x, y, weights=None, **options):
    return read_samples(named(x, y, weights), **options)


def samples_of(n):
    steps = np.arange(n)
    x = hard_samples(n)["ordinary"][0]
    return hard_samples(n) | {
        "rounded line": (x, 2 + 3 * x),
        "exact line": (3.0 * steps, steps - 5),
        "exact line in decimals": (
            [Fraction(k, 10) for k in range(n)],
            [Fraction(7 * k, 3) for k in range(n)],
        ),
        "wide integers": (steps**12 + 1, x),
        "long integers": ([7**30 * k * k + 1 for k in range(n)], x),
    }


HC3 = SampleFormula(hc3, undefined_is_nan=True)


@pytest.fixture(autouse=True)
def compiling_at_once(monkeypatch):
    monkeypatch.setattr(sample_formula, "COMPILING_COST", 0)


@pytest.fixture
def rows_done_exactly(monkeypatch):
    counts, original = [], exact_run._ExactRun._in_rows
    monkeypatch.setattr(
        exact_run._ExactRun,
        "_in_rows",
        lambda run, at, rows, *more: counts.append(len(rows)) or original(run, at, rows, *more),
    )
    return counts


@pytest.mark.parametrize("name", samples_of(3))
def test_hard_input_is_rounded_once(name):
    x, y = samples_of(12 if name == "every exponent" else 37)[name]
    np.testing.assert_equal(HC3.one(sample(x, y)), by_definition(x, y))


@pytest.mark.parametrize("name", ["ordinary", "epoch seconds", "nanoseconds"])
def test_pieces_and_threads_need_no_exact_sums(name, monkeypatch):
    x, y = hard_samples(1100)["ordinary"]
    nanoseconds = 1_700_000_000_000_000_001 + (1e13 * x).astype(int)
    x = {"ordinary": x, "epoch seconds": 1.7e9 + 1e4 * x, "nanoseconds": nanoseconds}[name]
    expected = HC3.exactly(sample_formula.usable_rows(sample(x, y)))
    monkeypatch.setattr(SampleFormula, "exactly", None)
    np.testing.assert_equal(HC3.one(sample(x, y)), expected)
    monkeypatch.setattr(compiled, "PIECE", 256)
    np.testing.assert_equal(HC3.one(sample(x[::-1], y[::-1])), [expected[0], expected[1][::-1]])


@pytest.mark.parametrize("name", ["rounded line", "exact line", "exact line in decimals", "little noise"])
def test_a_line_without_noise_is_not_done_row_by_row(name, rows_done_exactly):
    x, y = samples_of(20_000)[name]
    line, (_, residuals) = slr.Sums(x, y).moments(), HC3.one(sample(x, y))
    assert sum(rows_done_exactly) == 0
    slope = line["sxy"] / line["sxx"]
    for at in range(0, 20_000, 501):
        assert residuals[at] == float(
            Fraction(*rationals(y[at : at + 1])) - line["y_mean"] - slope * (Fraction(x[at]) - line["x_mean"])
        )


def test_many_samples_with_weights_and_gaps(monkeypatch):
    random, formula = np.random.default_rng(0), SampleFormula(hc3, undefined_is_nan=True)
    x, y, w = random.normal(size=9), random.normal(size=(13, 9)), random.uniform(1, 2, (13, 9))
    y[1], w[2, 3], w[3, 0] = 2 * x, 0, -1
    w[5:9, :2], alone, one = 0, [], formula.one
    monkeypatch.setattr(formula, "one", lambda *given: alone.append(given) or one(*given))
    (errors, residuals), failures = formula.many(sample(x, y, w, axis=1))
    assert len(alone) <= 2  # the exact line, and the negative weight
    assert list(failures) == [3]
    for at in set(range(13)) - {3}:
        np.testing.assert_equal([errors[at], residuals[at]], by_definition(x, y[at], w[at]))


def test_what_is_undefined_is_nan_or_an_error():
    def function(rows, x, c):
        return 1 / x, rows.total(1 / x), rows.sqrt(c) * x, rows.total(x)

    data, constants = read_samples({"x": [2.0, 0.0, 4.0] * 100}), [fmpq(-1)]
    found = SampleFormula(function, undefined_is_nan=True).one(data, constants)
    np.testing.assert_equal(found, [[0.5, math.nan, 0.25] * 100, math.nan, [math.nan] * 300, 600])
    with pytest.raises(slr.DataError, match="divides by zero, at position 1"):
        SampleFormula(function).one(data, [fmpq(1)])


@pytest.mark.parametrize("spread", [1e-9, 1, 200])
def test_logarithms_and_powers_are_rounded_once(spread, rows_done_exactly):
    x = np.exp(np.random.default_rng(0).uniform(-spread, spread, 300))
    formula = SampleFormula(lambda rows, x: (rows.log(x), rows.total(x ** Fraction(1, 3))))
    logarithms, total = formula.one(read_samples({"x": np.append(x, 1)}))
    with mpmath.workdps(60):
        assert logarithms.tolist() == [*(float(mpmath.log(value)) for value in x), 0]
        assert total == float(1 + mpmath.fsum(map(mpmath.cbrt, x)))
    assert sum(rows_done_exactly) == 0

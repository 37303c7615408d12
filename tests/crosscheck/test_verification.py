from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import slr_sym as slr
from slr_sym import example, numeric
from slr_sym.crosscheck import simulation
from slr_sym.crosscheck.integers import sample_of
from slr_sym.crosscheck.judge import judge

random = np.random.default_rng(5)
U, NOISE = random.uniform(0, 10, 12), random.normal(size=12)
Y = 2 + 3 * U + NOISE
CENTRED = U - U.mean()

HARD = {
    "epoch seconds": (1.7e9 + U, Y),
    "nanoseconds": (1_700_000_000_000_000_001 + 1000 * np.arange(12), Y),
    "beyond float64's resolution": (2**63 + np.arange(12, dtype=np.uint64), Y),
    "offset y": (U, Y + 1e12),
    "tiny noise": (U, 2 + 3 * U + 1e-9 * NOISE),
    "r near zero": (U, NOISE - CENTRED * (CENTRED @ NOISE / (CENTRED @ CENTRED) - 1e-10)),
    "small intercept": (1e6 + U, 1e-3 + 3 * (1e6 + U)),
    "huge": (U * 1e160, Y * 1e160),
    "tiny": (U * 1e-160, Y * 1e-160),
    "slope overflows": (U * 1e-300, Y * 1e300),
    "far point": (np.append(U, 1e12), np.append(Y, 2 + 3e12)),
    "t overflows": ([0, 1e300, 2e300], [1e-300, 1e300, 2e300]),
    "two points": ([1, 2], [3, 7]),
    "constant y": (U, np.full(12, 0.1)),
    "zero y": (U, np.zeros(12)),
    "exact line": ([Decimal("0.1"), Decimal("0.2"), Decimal("0.3")], [1, 2, 3]),
    "fractions": ([Fraction(1, k) for k in range(1, 13)], Y.astype(np.float32)),
    "dates": (np.array(["2024-01-01T06", "2024-02-01", "2024-02-05"], "datetime64[s]"), [1, 5, 4]),
    "column": (U[:, None], Y),
    "masked": (np.ma.masked_greater(U, 8), Y),
    "series": (pd.Series(U), pl.Series(Y)),
    "one distinct x among many": (np.arange(500) == 7, np.arange(500) % 7),
}


@pytest.fixture
def few_repeats(monkeypatch):
    monkeypatch.setattr(simulation, "REPEATS", 200)


@pytest.mark.parametrize("model", ["ordinary", "origin", "weighted", "weighted origin"])
@pytest.mark.parametrize("kind", HARD)
def test_hard_data_passes(kind, model, few_repeats):
    x, y = HARD[kind]
    weights = np.logspace(0, -200 * ("origin" in model) + 3, len(y)) if "weighted" in model else None
    report = slr.verify(x, y, intercept="origin" not in model, weights=weights)
    assert report.ok, report


FLOATS = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-3, 3)


@settings(max_examples=40)
@given(st.lists(st.tuples(FLOATS, FLOATS, FLOATS.map(abs)), min_size=2, max_size=6), st.booleans())
def test_any_finite_data_passes(rows, intercept):
    x, y, weights = zip(*rows, strict=True)
    assume(len({x for x, _, weight in rows if weight}) > 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(simulation, "REPEATS", 200)
        report = slr.verify(x, y, weights=weights, intercept=intercept)
    assert report.ok, report


def test_omitted_rows_are_omitted_by_the_judge(few_repeats):
    x, y = [2**60 + 1, None, 2**60 + 2, 2**60 + 5, 7], np.array([1, 2, 4, 3, np.nan])
    report = slr.verify(x, y, nan_policy="omit", level=0.5)
    assert report.ok, report
    assert report.checks[0].cells[:2] == ("3", "3")


@pytest.mark.parametrize(
    ("name", "certified"),
    [
        (
            "Norris",
            {"intercept": -0.262323073774029, "slope_se": 0.429796848199937e-3, "f": 5436385.54079785},
        ),
        ("NoInt2", {"slope": 0.727272727272727, "rse": 0.369274472937998, "r_squared": 0.993348115299335}),
    ],
)
def test_the_judge_agrees_with_nist(shared, name, certified):
    words = " ".join((shared / "data" / f"{name}.dat").read_text().splitlines()[60:]).split()
    y, x = ([Decimal(word) for word in words[k::2]] for k in (0, 1))
    truths = judge(sample_of(x, y, None), name == "Norris", 0.95)
    assert {key: truths[key].nearest for key in certified} == pytest.approx(certified, rel=1e-14, abs=0)


def test_the_example_prints_as_one_table():
    report = slr.verify()
    assert report.ok
    assert str(report).endswith(f"All {len(report.checks)} checks passed.")
    assert "SciPy is off" not in str(report)
    assert report._repr_html_().count("<table>") == 1


def test_scipy_being_off_is_said_and_passes(few_repeats):
    report = slr.verify(*HARD["tiny noise"])
    assert report.ok
    assert "SciPy is off" in next(check.remark for check in report.checks if check.name == "slope_se")


class Planted:
    """A fit with some statistics replaced."""

    def __init__(self, fit, wrong):
        self._fit, self._wrong = fit, wrong

    def __getattr__(self, name):
        return self._wrong[name](self._fit) if name in self._wrong else getattr(self._fit, name)


def two_se(fit):
    return lambda level: (fit.slope - 1.96 * fit.slope_se, fit.slope + 1.96 * fit.slope_se)


@pytest.mark.parametrize(
    ("wrong", "caught_by"),
    [
        ({"rse": lambda f: np.sqrt(f.rss / (f.n - 1))}, {"rse", "mean RSE^2 / variance"}),
        ({"slope": lambda f: f.slope * 1.005}, {"slope", "slope: bias / SD"}),
        ({"intercept_se": lambda f: f.rse / np.sqrt(f.n)}, {"intercept_se", "intercept: SD / reported SE"}),
        ({"slope_ci": two_se}, {"slope_ci low", "slope_ci high", "slope: coverage"}),
        ({"slope_p": lambda f: f.slope_p * (1 + 1e-11)}, {"slope_p"}),
        ({"r_squared": lambda f: np.nextafter(f.r_squared, 0)}, {"r_squared"}),
        ({"r": lambda f: f.r * np.nan}, {"r"}),
    ],
)
def test_a_wrong_formula_fails(monkeypatch, wrong, caught_by):
    fit = numeric.fit
    monkeypatch.setattr(numeric, "fit", lambda *data, **options: Planted(fit(*data, **options), wrong))
    report = slr.verify(example.x[::2], example.y[::2])
    assert not report.ok
    assert {check.name for check in report.failures} == caught_by
    assert "FAILED" in str(report)


@pytest.mark.parametrize(
    ("data", "message"),
    [(([1, 1, 1], [1, 2, 3]), "constant"), (([1, 2],), "both"), ((U, np.c_[Y, Y]), "one fit")],
)
def test_bad_data_is_an_error_and_no_failed_check(data, message):
    with pytest.raises(slr.DataError, match=message):
        slr.verify(*data)

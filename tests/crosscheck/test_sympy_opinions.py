"""Stock SymPy's two opinions agree with the product, and can disagree."""

import numpy as np
import pytest

import slr_sym as slr
from slr_sym import course, numeric
from slr_sym.crosscheck import sympy_derivation
from slr_sym.crosscheck.integers import sample_of
from slr_sym.crosscheck.sympy_numbers import sympy_computes
from slr_sym.symbols import n

X = 1.7e9 + np.arange(300) ** 0.5
Y = np.cos(np.arange(300))


def test_sympy_derives_what_the_course_does():
    assert [check.ok for check in sympy_derivation.sympy_derives().checks] == [True] * 7


def test_a_formula_that_holds_only_at_three_points_is_caught(monkeypatch):
    class Miscounted:
        result = slr.derive("slope-variance").result * (n - 2)

    select = course.select
    monkeypatch.setattr(
        course, "select", lambda name: (Miscounted,) if name == "slope-variance" else select(name)
    )
    failed = [check.name for check in sympy_derivation.sympy_derives().checks if not check.ok]
    assert failed == ["variance of the slope"]


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weights", [None, 2 + Y])
def test_the_formulas_through_sympy_give_what_fit_does(intercept, weights):
    section = sympy_computes(sample_of(X, Y, weights), intercept)
    assert {"slope", "slope_se", "r_squared"} <= {check.name for check in section.checks}
    assert all(check.ok for check in section.checks)
    assert "of the rows" in section.title


def test_a_wrong_statistic_is_caught(monkeypatch):
    monkeypatch.setattr(numeric.Fit, "rse", numeric.Fit.mse)
    assert [c.name for c in sympy_computes(sample_of(X, Y, None), True).checks if not c.ok] == ["rse"]

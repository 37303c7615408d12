"""`verify`: one fit against the judge, SciPy and simulation."""

import math
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from slr_sym import example, numeric
from slr_sym.crosscheck.integers import sample_of
from slr_sym.crosscheck.judge import Truth, judge
from slr_sym.crosscheck.report import Check, Report, Section
from slr_sym.crosscheck.scipy_opinion import scipy_opinion
from slr_sym.crosscheck.simulation import simulate
from slr_sym.crosscheck.sympy_numbers import sympy_computes

_MOST_DIGITS = 16
_SCIPY_IS_OFF_BELOW = 10


def verify(
    x: Any = None,
    y: Any = None,
    *,
    intercept: bool = True,
    weights: Any = None,
    nan_policy: Literal["raise", "omit"] = "raise",
    level: float = 0.95,
) -> Report:
    """Cross-check `fit` on this data or, with none, on the built-in example.

    The report prints as a table, and its `ok` says whether every check passed. The keywords are those
    of `fit`, and `level` is the intervals' confidence level.
    """
    if x is None and y is None:
        x, y = example.x, example.y
    elif x is None or y is None:
        raise numeric.DataError("verify needs both x and y, or neither for the built-in example")
    fit = numeric.fit(x, y, intercept=intercept, weights=weights, nan_policy=nan_policy)
    if np.size(fit.slope) != 1:
        raise numeric.DataError(f"verify checks one fit, but this data makes {np.size(fit.slope)}")
    intercept = fit.has_intercept
    ends = {
        f"{name}_ci {end}": value
        for name in ("slope", "intercept")
        for end, value in zip(("low", "high"), getattr(fit, f"{name}_ci")(level), strict=True)
    }
    sample = sample_of(x, y, weights)
    opinion = scipy_opinion(sample, intercept, level)
    checks = tuple(
        _check(
            name,
            np.asarray(ends[name] if name in ends else getattr(fit, name)).item(),
            truth,
            opinion.get(name),
        )
        for name, truth in judge(sample, intercept, level).items()
    )
    title = (
        f"Checked numerically: each statistic against its definition in mpmath ({100 * level:g}% intervals)"
    )
    headings = ("Statistic", "slr-sym", "mpmath", "Digits", "SciPy digits", "Result")
    judged = Section(title, headings, checks)
    return Report(
        (judged, sympy_computes(sample, intercept), simulate(numeric.fit, sample, intercept, level))
    )


def _check(name: str, found: float, truth: Truth, scipy: float | None) -> Check:
    ok, remark, theirs = truth.admits(found), "", ""
    if scipy is not None:
        theirs = _agreement(scipy, truth)
        if not truth.admits(scipy) and _digits(scipy, truth) < _SCIPY_IS_OFF_BELOW:
            remark = f"SciPy is off: {scipy:.10g}"
    shown = round(truth.nearest) if isinstance(found, int) else truth.nearest
    return Check(name, (repr(found), repr(shown), _agreement(found, truth), theirs), ok, remark)


def _agreement(found: float, truth: Truth) -> str:
    return "all" if Truth(truth.value).admits(found) else str(_digits(found, truth))


def _digits(found: float, truth: Truth) -> int:
    """How many leading significant digits of a value other than the nearest float are right."""
    if isinstance(truth.value, float) or not truth.value or not math.isfinite(found):
        return 0
    error = abs(Fraction(found) / truth.value - 1)
    return sum(error * 10**digits <= 1 for digits in range(1, _MOST_DIGITS + 1))

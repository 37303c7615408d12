"""Robust errors, error bars, diagnostics and calibration from their definitions.

They are found with matrices and by refitting. No formula of the product is used here.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import mpmath
from flint import fmpq, fmpq_mat

from slr_sym.crosscheck import precise
from slr_sym.crosscheck.judge import TOLERANCE, Truth, as_fraction, inference, ratio_of, root_of

Truths = dict[str, Truth]
_KEPT_BITS = 400  # of each row's term in a robust sum, whose exact denominators would multiply up


def _near(value: Fraction | float, scale: Fraction | None = None) -> Truth:
    """To within the tolerance, of itself or of this scale."""
    return Truth(value) if isinstance(value, float) else Truth(value, TOLERANCE * abs(scale or value))


class MatrixLine:
    """Weighted least squares by (XᵀWX)⁻¹XᵀWy, in rationals. ZeroDivisionError if there is no such line."""

    def __init__(self, rows: Sequence[tuple[fmpq, fmpq, fmpq]], intercept: bool) -> None:
        """Each row is x, y and a weight."""
        self.rows, self.intercept = rows, intercept
        self.names = ["intercept", "slope"][not intercept :]
        size = len(self.names)
        self.df = len(rows) - size
        gram, moments = fmpq_mat(size, size), fmpq_mat(size, 1)
        for x, y, w in rows:
            gram += self.design(x) * self.design(x).transpose() * w
            moments += self.design(x) * (w * y)
        self.inverse = gram.inv()
        self.coefficients = self.inverse * moments
        self.rss = sum((w * (y - self.height(x)) ** 2 for x, y, w in rows), fmpq(0))

    def design(self, x: Any) -> fmpq_mat:
        """A row of X, as a column."""
        return fmpq_mat([[1], [x]] if self.intercept else [[x]])

    def height(self, x: Any) -> fmpq:
        """The fitted value."""
        return (self.design(x).transpose() * self.coefficients)[0, 0]

    def form(self, matrix: fmpq_mat, x: Any) -> fmpq:
        """The fitted value's variance, if the coefficients have this covariance matrix."""
        return (self.design(x).transpose() * matrix * self.design(x))[0, 0]


def robust(line: MatrixLine, name: str, level: float, x0: fmpq | None) -> Truths:
    """The sandwich (XᵀWX)⁻¹ (Σ wᵢ² ωᵢ xᵢxᵢᵀ) (XᵀWX)⁻¹, and what follows from it."""
    power, meat = {"HC2": 1, "HC3": 2}.get(name, 0), line.inverse * 0
    for x, y, w in line.rows:
        left = 1 - w * line.form(line.inverse, x)
        if not line.df or (power and line.rss and not left):
            return {"slope_se": Truth(math.nan)}
        variance = (w * (y - line.height(x))) ** 2 / (left or 1) ** power
        if len(line.rows) > 200:
            unit = fmpq(2) ** (variance.p.bit_length() - variance.q.bit_length() - _KEPT_BITS)
            variance = (variance / unit).floor() * unit
        meat += line.design(x) * line.design(x).transpose() * variance
    covariance = line.inverse * meat * line.inverse * (fmpq(len(line.rows), line.df) if name == "HC1" else 1)
    quantile, truths = precise.critical(level, line.df), Truths()
    for at, coefficient in enumerate(line.names):
        estimate, variance = as_fraction(line.coefficients[at, 0]), as_fraction(covariance[at, at])
        truths |= inference(coefficient, estimate, variance, line.df, quantile)
        if math.isinf(truths[f"{coefficient}_t"].nearest):  # nothing is promised where a robust t overflows
            del truths[f"{coefficient}_log10_p"]
    if line.intercept:
        truths["covariance"] = Truth(as_fraction(covariance[0, 1]))
    return truths | _band(line, covariance, quantile, x0)


def _band(line: MatrixLine, covariance: fmpq_mat, quantile: Fraction, x0: fmpq | None) -> Truths:
    if x0 is None:
        return {}
    height, margin = (
        as_fraction(line.height(x0)),
        quantile * precise.root(as_fraction(line.form(covariance, x0))),
    )
    return _ends("mean_ci", height, margin)


def _ends(name: str, middle: Fraction, margin: Fraction) -> Truths:
    scale = margin + abs(middle) / 1000  # the second part covers the rounding of the ends themselves
    return {f"{name} low": _near(middle - margin, scale), f"{name} high": _near(middle + margin, scale)}


def known_errors(line: MatrixLine, level: float, x0: fmpq | None) -> Truths:
    """For weights that are 1/σ² exactly. The product rounds those, which moves each value a little."""
    chi_squared = as_fraction(line.rss)
    truths = {"chi_squared": _near(chi_squared)}
    with mpmath.workdps(precise.FIRST_DIGITS):
        quantile = precise.fraction(mpmath.sqrt(2) * mpmath.erfinv(level))
        tails = {}
        if line.df and chi_squared < 400 + line.df:
            half = precise.real(mpmath, chi_squared / 2)
            tails["chi_squared_p"] = mpmath.gammainc(line.df / 2, half, regularized=True)
        for at, name in enumerate(line.names):
            estimate, se = (
                as_fraction(line.coefficients[at, 0]),
                precise.root(as_fraction(line.inverse[at, at])),
            )
            moved = se * (1 + precise.root(chi_squared))
            truths |= {name: _near(estimate, moved + abs(estimate)), f"{name}_se": _near(se)}
            if moved < 100 * se:
                truths |= _ends(f"{name}_ci", estimate, quantile * se)
                if abs(estimate) < 20 * se:
                    tails[f"{name}_p"] = mpmath.erfc(
                        precise.real(mpmath, abs(estimate) / se) / mpmath.sqrt(2)
                    )
        truths |= {name: _near(precise.fraction(tail)) for name, tail in tails.items()}
    return truths | (_band(line, line.inverse, quantile, x0) if chi_squared < 10**4 else {})


def diagnostics(line: MatrixLine) -> Truths:
    """By fitting the line again without each row. A row that the line cannot do without is passed over."""
    truths = {}
    for at, (x, y, w) in enumerate(line.rows):
        leverage = w * line.form(line.inverse, x)
        truths[f"leverage {at}"] = _near(as_fraction(leverage))
        if leverage == 1 or not line.rss:
            continue
        others = MatrixLine([*line.rows[:at], *line.rows[at + 1 :]], line.intercept)
        variance, residual, miss = line.rss / line.df, y - line.height(x), y - others.height(x)
        spread = others.rss * (1 / w + others.form(others.inverse, x))
        moved = sum((v * (line.height(u) - others.height(u)) ** 2 for u, _, v in line.rows), fmpq(0))
        found = {
            "standardised": root_of(as_fraction(w * residual**2 / (variance * (1 - leverage))), residual),
            "studentised": root_of(ratio_of(as_fraction(miss**2 * others.df), as_fraction(spread)), miss),
            "cooks_distance": as_fraction(moved / (len(line.names) * variance)),
        }
        for name, value in found.items():  # a residual near 0 is right only to the coefficients' own error
            truths[f"{name} {at}"] = _near(
                value, None if isinstance(value, float) else abs(value) + Fraction(1, 10**4)
            )
    return truths


def calibration(line: MatrixLine, y0: fmpq, weight: fmpq, level: float) -> Truths:
    """The roots of (y₀ - ŷ(x))² - t² s² (1/w + the fitted value's variance), a quadratic in x."""
    slope = line.height(1) - line.height(0)
    if not (line.df and slope):
        return {}
    variance, quantile = line.rss / line.df, fmpq(*precise.critical(level, line.df).as_integer_ratio())
    below, at_zero, above = (
        (y0 - line.height(x)) ** 2 - quantile**2 * variance * (1 / weight + line.form(line.inverse, x))
        for x in (-1, 0, 1)
    )
    a, b, estimate = (above + below) / 2 - at_zero, (above - below) / 2, (y0 - line.height(0)) / slope
    square = variance * (1 / weight + line.form(line.inverse, estimate)) / slope**2
    se = precise.root(as_fraction(square))
    truths = {"estimate": _near(as_fraction(estimate), abs(as_fraction(estimate)) + se), "se": _near(se)}
    if a <= 0:
        return truths | {"interval low": Truth(-math.inf), "interval high": Truth(math.inf)}
    if a < slope**2 / 20:  # the ends then magnify the quantile's error
        return truths
    half_width = precise.root(as_fraction((b**2 - 4 * a * at_zero) / (4 * a**2)))
    return truths | _ends("interval", as_fraction(-b / (2 * a)), half_width)

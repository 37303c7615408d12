"""Each statistic from its definition. No formula of the product is used here.

The least squares problem is solved, and the residuals are formed and squared one by one. Sums over
the data are exact, because no fixed number of digits can tell an exact line from a near one. mpmath
does the rest.
"""

import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpz_mat

from slr_sym.crosscheck import precise
from slr_sym.crosscheck.integers import Integers, IntegerSample

# What the numeric layer promises for p-values and quantiles, and down to where.
TOLERANCE = Fraction(1, 10**12)
_SMALLEST_P = Fraction(1, 10**300)
_MOST_DIGITS = 16

Term = Callable[[Integers, Integers], Integers]
"""A column, from the integers behind x and y."""


@dataclass(frozen=True)
class Truth:
    """What a statistic should be."""

    value: Fraction | float
    """A float only where it is NaN or infinite."""
    slack: Fraction = Fraction(0)
    """The error allowed. With none, only the nearest float will do."""

    @property
    def nearest(self) -> float:
        """The value, rounded once."""
        return self.value if isinstance(self.value, float) else precise.nearest_float(self.value)

    def admits(self, found: float) -> bool:
        """Whether this float is close enough."""
        if found == self.nearest or (math.isnan(found) and math.isnan(self.nearest)):
            return True
        if isinstance(self.value, float) or not math.isfinite(found):
            return False
        return abs(Fraction(found) - self.value) <= self.slack

    def agreement(self, found: float) -> str:
        """`all` for the nearest float, and otherwise its `digits`."""
        return "all" if Truth(self.value).admits(found) else str(self.digits(found))

    def digits(self, found: float) -> int:
        """How many leading significant digits of a value other than the nearest float are right."""
        if isinstance(self.value, float) or not self.value or not math.isfinite(found):
            return 0
        error = abs(Fraction(found) / self.value - 1)
        return sum(error * 10**digits <= 1 for digits in range(1, _MOST_DIGITS + 1))


def judge(sample: IntegerSample, intercept: bool, level: float) -> dict[str, Truth]:
    """The truth of each statistic and of each interval's ends, by name."""
    one: Term = lambda x, y: np.ones(len(x), object)  # noqa: E731
    predictor: Term = lambda x, y: x  # noqa: E731
    response: Term = lambda x, y: y  # noqa: E731
    baseline = [one] if intercept else []
    design = [*baseline, predictor]
    gram = _inner_products(sample, [*design, response])
    slope_column, response_column = len(design) - 1, len(design)
    coefficients, inverse = _solve(gram, len(design), response_column)
    # What is left of y once the line is taken away, and of x and y once their means are.
    leftovers = [
        _residual(response, design, coefficients),
        _residual(predictor, baseline, _solve(gram, len(baseline), slope_column)[0]),
        _residual(response, baseline, _solve(gram, len(baseline), response_column)[0]),
    ]
    products = _inner_products(sample, [term for term, _ in leftovers], only=[(0, 0), (1, 1), (1, 2), (2, 2)])

    def product(i: int, j: int) -> Fraction:
        return Fraction(products[i][j], leftovers[i][1] * leftovers[j][1])

    n, df = len(sample.rows), len(sample.rows) - len(design)
    rss, tss = product(0, 0), product(2, 2)
    s_squared = ratio_of(rss, df)
    squares_unit = sample.y.unit**2 * (sample.weights.unit if sample.weights else 1)
    truths = {"n": Truth(Fraction(n)), "df": Truth(Fraction(df))}
    quantile = precise.critical(level, df) if df else None
    for name, j, unit in [
        ("slope", slope_column, sample.y.unit / sample.x.unit),
        ("intercept", 0, sample.y.unit),
    ][: len(design)]:
        variance = _times(s_squared, inverse[j][j] * unit**2)
        truths |= inference(name, coefficients[j] * unit, variance, df, quantile)
    off_diagonal = inverse[0][slope_column] * sample.y.unit**2 / sample.x.unit
    truths["covariance"] = Truth(_times(s_squared, off_diagonal) if intercept else math.nan)
    sign = product(1, 2) * sample.x.unit * sample.y.unit
    return truths | {
        "rse": Truth(root_of(_times(s_squared, squares_unit))),
        "mse": Truth(_times(s_squared, squares_unit)),
        "rss": Truth(rss * squares_unit),
        "ess": Truth((tss - rss) * squares_unit),
        "tss": Truth(tss * squares_unit),
        "r": Truth(root_of(ratio_of(product(1, 2) ** 2, product(1, 1) * tss), sign)),
        "r_squared": Truth(ratio_of(tss - rss, tss)),
        "adjusted_r_squared": Truth(1 - ratio_of(rss * (df + 1), tss * df)) if df else Truth(math.nan),
        "f": Truth(ratio_of(tss - rss, s_squared)),
    }


def _inner_products(
    sample: IntegerSample, terms: Sequence[Term], only: Sequence[tuple[int, int]] = ()
) -> list[list[int]]:
    pairs = only or [(i, j) for j in range(len(terms)) for i in range(j + 1)]
    sums = [[0] * len(terms) for _ in terms]
    for x, y, weights in sample.chunks():
        columns = [term(x, y) for term in terms]
        weighted = columns if weights is None else [weights * column for column in columns]
        for i, j in pairs:
            sums[i][j] = sums[j][i] = sums[i][j] + weighted[i].dot(columns[j])
    return sums


def _solve(gram: list[list[int]], size: int, target: int) -> tuple[list[Fraction], list[list[Fraction]]]:
    """Least squares for column `target` on the first `size` columns: the coefficients, and (XᵀWX)⁻¹."""
    inverse = [
        list(map(as_fraction, row)) for row in fmpz_mat([row[:size] for row in gram[:size]]).inv().tolist()
    ]
    return [
        sum((entry * gram[j][target] for j, entry in enumerate(row)), Fraction(0)) for row in inverse
    ], inverse


def as_fraction(value: fmpq) -> Fraction:
    """The same number, as Python's."""
    return Fraction(int(value.p), int(value.q))


def _residual(target: Term, design: Sequence[Term], coefficients: Sequence[Fraction]) -> tuple[Term, int]:
    """The residuals, made whole by a multiplier, and that multiplier."""
    multiplier = math.lcm(*(coefficient.denominator for coefficient in coefficients))
    whole = [int(coefficient * multiplier) for coefficient in coefficients]

    def residuals(x: Integers, y: Integers) -> Integers:
        left = multiplier * target(x, y)
        for coefficient, term in zip(whole, design, strict=True):
            left -= coefficient * term(x, y)
        return left

    return residuals, multiplier


def inference(
    name: str, estimate: Fraction, variance: Fraction | float, df: int, quantile: Fraction | None
) -> dict[str, Truth]:
    """One coefficient, with its standard error, its test and its interval."""
    se, t_squared = root_of(variance), ratio_of(estimate**2, variance)
    if isinstance(t_squared, Fraction):
        tail = precise.two_sided(t_squared, df)
        logarithm = precise.fraction(tail.context.log10(tail))
        value = precise.fraction(tail) if logarithm > -400 else Fraction(0)
        p = Truth(value, TOLERANCE * value if value > _SMALLEST_P else _SMALLEST_P)
        log10_p = Truth(logarithm, TOLERANCE * max(Fraction(1), -logarithm))
    else:
        p, log10_p = (Truth(Fraction(0)), Truth(-math.inf)) if t_squared > 0 else (Truth(math.nan),) * 2
    parts = {"": Truth(estimate), "_se": Truth(se), "_t": Truth(root_of(t_squared, estimate))}
    parts |= {"_p": p, "_log10_p": log10_p}
    if quantile is None or isinstance(se, float):
        parts |= dict.fromkeys(["_ci low", "_ci high"], Truth(math.nan))
    elif abs(estimate) + quantile * se < sys.float_info.max:  # Nothing is promised where the parts overflow.
        # An end near zero is a difference, so its error is measured against the parts.
        slack = TOLERANCE * quantile * se + abs(estimate) / 2**51 + (1 + quantile) / 2**1073
        parts |= {
            "_ci low": Truth(estimate - quantile * se, slack),
            "_ci high": Truth(estimate + quantile * se, slack),
        }
    return {name + suffix: truth for suffix, truth in parts.items()}


def ratio_of(top: Fraction, bottom: Fraction | float) -> Fraction | float:
    """For a `top` that is not negative: 0/0 is NaN, and anything else over 0 is infinite."""
    if isinstance(bottom, float):
        return math.nan
    return top / bottom if bottom else math.inf if top else math.nan


def _times(value: Fraction | float, factor: Fraction) -> Fraction | float:
    """A float `value` is NaN, and stays so."""
    return value if isinstance(value, float) else value * factor


def root_of(square: Fraction | float, sign: Any = 1) -> Fraction | float:
    """With this sign. NaN and infinity are their own roots."""
    size = square if isinstance(square, float) else precise.root(square)
    return -size if sign < 0 else size

"""The statistics of `fit`, listed once. Each becomes a kernel's output, an attribute and a key of `as_dict`.

After changing this list, run `python -m slr_sym.codegen`.
"""

from collections.abc import Callable
from typing import NamedTuple

from slr_sym.language.build import Cov, sqrt
from slr_sym.language.nodes import ZERO, Expression
from slr_sym.language.setting import sigma
from slr_sym.proof import Model


class FitStatistic(NamedTuple):
    """One attribute of a `Fit`."""

    name: str
    formula: Callable[[Model], Expression | None]
    """Its value under a model: a ratio of sums, or one times square roots of others. None stands for NaN."""
    derived_in: str
    """The name of its result in the course."""
    meaning: str
    """The attribute's docstring."""


STATISTICS = [
    FitStatistic(
        "slope", lambda m: m.slope, "slope-estimate", "The estimated change in y for one unit of x."
    ),
    FitStatistic(
        "slope_se",
        lambda m: m.estimated_se(m.slope),
        "slope-variance",
        "The slope's estimated standard error.",
    ),
    FitStatistic("slope_t", lambda m: m.t, "t-statistic", "The slope over its standard error."),
    FitStatistic(
        "intercept",
        lambda m: m.intercept if m.has_intercept else ZERO,
        "intercept-estimate",
        "The fitted value at x = 0.",
    ),
    FitStatistic(
        "intercept_se",
        lambda m: m.estimated_se(m.intercept) if m.has_intercept else None,
        "intercept-variance",
        "The intercept's estimated standard error.",
    ),
    FitStatistic(
        "intercept_t",
        lambda m: m.intercept / m.estimated_se(m.intercept) if m.has_intercept else None,
        "t-statistic",
        "The intercept over its standard error.",
    ),
    FitStatistic(
        "covariance",
        lambda m: m.s_squared * m.collect(Cov(m.intercept, m.slope) / sigma**2) if m.has_intercept else None,
        "estimates-covariance",
        "The estimated covariance of the intercept and the slope.",
    ),
    FitStatistic("rse", lambda m: m.rse, "error-variance-unbiased", "The residual standard error, s."),
    FitStatistic("mse", lambda m: m.s_squared, "error-variance-unbiased", "The residual mean square, s²."),
    FitStatistic("rss", lambda m: m.rss, "sum-of-squares-partition", "The residual sum of squares."),
    FitStatistic("ess", lambda m: m.ess, "sum-of-squares-partition", "The explained sum of squares."),
    FitStatistic(
        "tss",
        lambda m: m.tss,
        "sum-of-squares-partition",
        "The total sum of squares; through the origin, it is not centred.",
    ),
    FitStatistic(
        "r",
        lambda m: m.r,
        "r-squared-correlation",
        "The correlation of x and y; through the origin, it is not centred.",
    ),
    FitStatistic(
        "r_squared", lambda m: m.r_squared, "r-squared-bounds", "The share of TSS that the line explains."
    ),
    FitStatistic(
        "adjusted_r_squared",
        lambda m: 1 - m.s_squared / (m.tss / (m.df + 1)),
        "r-squared-bounds",
        "R², from mean squares in place of sums of squares.",
    ),
    FitStatistic("f", lambda m: m.f, "f-test", "The F statistic for a zero slope."),
]


def from_covariance(
    model: Model, covariance: Callable[[Expression, Expression], Expression]
) -> dict[str, Expression | None]:
    """The statistics that change when the estimates' covariances are not estimated from s². F is Wald's."""
    slope_variance = covariance(model.slope, model.slope)
    found: dict[str, Expression | None] = {
        "slope_se": sqrt(slope_variance),
        "slope_t": model.slope / sqrt(slope_variance),
        "f": model.slope**2 / slope_variance,
    }
    if not model.has_intercept:
        return found
    error = sqrt(covariance(model.intercept, model.intercept))
    return found | {
        "intercept_se": error,
        "intercept_t": model.intercept / error,
        "covariance": covariance(model.intercept, model.slope),
    }


def with_known_errors(model: Model) -> dict[str, Expression | None]:
    """Those of `sigma=`. With weights 1/σᵢ², the σ of `weighted-estimates` is 1, and needs no estimate."""
    return from_covariance(model, lambda first, second: model.collect(Cov(first, second) / sigma**2))

"""The statistics of `fit`, listed once. Each becomes a kernel's output, an attribute and a key of `as_dict`.

Those of `sigma=`, `se=`, `diagnostics` and `calibrate` follow them. After any change here, run
`python -m slr_sym.codegen`.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from slr_sym.course.calibration import Inversion
from slr_sym.course.model_checking import cooks_from, standardised_from, studentised_from
from slr_sym.course.remedies import ROBUST
from slr_sym.language.build import Cov, constant, define, multiply, sqrt, total
from slr_sym.language.nodes import ONE, ZERO, Expression, Named, i, n, term
from slr_sym.language.setting import sigma, x, y
from slr_sym.language.walk import in_row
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
) -> dict[str, Expression]:
    """The statistics that change when the estimates' covariances are not estimated from s². F is Wald's."""
    slope_variance = covariance(model.slope, model.slope)
    found: dict[str, Expression] = {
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


def with_known_errors(model: Model) -> dict[str, Expression]:
    """Those of `sigma=`. With weights 1/σᵢ², the σ of `weighted-estimates` is 1, and needs no estimate."""
    return from_covariance(model, lambda first, second: model.collect(Cov(first, second) / sigma**2))


def centred_residual(model: Model) -> Expression:
    """Written about the means, so that a large offset in x or y does not cancel."""
    return in_row(define("residual", model.deviation(y) - model.slope * model.deviation(x)))


class Sandwich:
    """The covariances of a model's estimates, where the function `summed` gives each row its variance.

    The line's height at the centre weighs the rows by wᵢ/Σw, and its slope by wᵢ(xᵢ - x̄)/Sxx. So three
    sums serve every estimate. `summed(factor)` is the sum of wᵢ² times that variance times the factor.
    """

    def __init__(self, model: Model, summed: Callable[[Expression], Expression]) -> None:
        self.model, offset, spread = model, in_row(model.deviation(x)), model.cross(x, x)
        self.of_slope = Named("slope_variance", summed(offset**2) / spread**2)
        if model.has_intercept:
            weight = n if model.weight == 1 else model.total(ONE)
            self.of_height = Named("height_variance", summed(ONE) / weight**2)
            self.between = Named("height_and_slope", summed(offset) / (weight * spread))

    def covariance(self, first: Expression, second: Expression) -> Expression:
        """Of the intercept or the slope, and the slope; or of the intercept with itself."""
        if first == self.model.slope:
            return self.of_slope
        centre = self.model.average(x)
        if second == self.model.slope:
            return self.between - centre * self.of_slope
        return self.of_height - 2 * centre * self.between + centre**2 * self.of_slope

    def band(self) -> dict[str, Expression]:
        """The fitted value at x has variance band_floor² + slope_se² (x - x̄ - band_shift)²."""
        if not self.model.has_intercept:
            return {}
        floor = sqrt(self.of_height - self.between**2 / self.of_slope)
        return {"band_floor": floor, "band_shift": -self.between / self.of_slope}


def with_robust_errors(model: Model, name: str) -> dict[str, Expression]:
    """Those of `se=name`, from `robust-standard-errors`."""
    in_each_row, overall = ROBUST[name]
    variance = in_each_row(multiply([model.weight, centred_residual(model)]) ** 2, model.leverage[i, i])
    sandwich = Sandwich(model, lambda factor: overall(total(multiply([variance, factor])), model.df))
    return from_covariance(model, sandwich.covariance) | sandwich.band()


DIAGNOSTIC_INPUTS = ("residual", "leverage", "rse", "df", "parameters")


def diagnostics_from(inputs: Sequence[Expression], known_errors: bool) -> dict[str, Expression]:
    """From `standardised-residuals` and `cooks-distance`. A known σ needs no estimate, deleted or not.

    The residual among the `inputs` is already multiplied by the root of its weight.
    """
    residual, leverage, rse, df, parameters = inputs
    r = in_row(define("standardised", standardised_from(residual, ONE if known_errors else rse, leverage)))
    return {
        "leverage": leverage,
        "standardised": r,
        "studentised": r if known_errors else studentised_from(r, df, df - 1),
        "cooks_distance": cooks_from(r, leverage, parameters),
    }


def diagnostics_of(model: Model, known_errors: bool = False) -> dict[str, Expression]:
    """The same, in the model's columns."""
    residual = centred_residual(model) if model.weight == 1 else sqrt(model.weight) * centred_residual(model)
    inputs = residual, model.leverage[i, i], model.rse, model.df, term(len(model.parameters))
    return diagnostics_from(inputs, known_errors)


CALIBRATION_INPUTS = ("offset", "doubt", "floor", "spread", "variance", "slope")


def calibration() -> dict[str, Expression]:
    """From `calibration`, in the quantities of `Inversion`, the estimate of σ², and the slope."""
    *quantities, variance, slope = map(constant, CALIBRATION_INPUTS)
    inversion = Inversion(*quantities)
    return {
        "shift": inversion.shift,
        "half_width": inversion.half_width,
        "se": inversion.error(variance, slope),
    }

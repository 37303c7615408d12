"""Workings with one mistake that students make. `setting` refutes that line, and proves the others."""

from collections.abc import Collection
from random import Random

from slr_sym.course.quantities import (
    RSS,
    Sxx,
    Sxy,
    e,
    fitted,
    intercept,
    normal,
    s_squared,
    slope,
    x_mean,
    y0,
    y_mean,
)
from slr_sym.document.prose import prose, say
from slr_sym.language.build import Cov, E, Var, total
from slr_sym.language.nodes import n
from slr_sym.language.setting import beta1, epsilon, sigma, x, y
from slr_sym.publish.sheet.question import Candidate, Claimed, Kind, Mistake, asks

BANK: list[Candidate] = []


@asks(BANK, Kind.MISTAKE, "centred-sums")
def _a_constant_summed_once(chance: Random, taught: Collection[str]) -> Mistake:
    fault = say("The constant {} is added {} times, not once.", x_mean * y_mean, n)
    lines = [
        Claimed(total((x - x_mean) * (y - y_mean)), "definition"),
        Claimed(total(x * y - x_mean * y - y_mean * x + x_mean * y_mean), "multiply out"),
        Claimed(
            total(x * y) - x_mean * total(y) - y_mean * total(x) + x_mean * y_mean, "sum term by term", fault
        ),
        Claimed(total(x * y) - (2 * n - 1) * x_mean * y_mean, "definition of the means"),
    ]
    return Mistake(Sxy, lines, mended=False)


@asks(BANK, Kind.MISTAKE, "centred-sums", "slope-estimate")
def _cancelling_inside_sums(chance: Random, taught: Collection[str]) -> Mistake:
    fault = prose("A factor that changes from row to row cannot be cancelled between two sums.")
    one_sided = total((x - x_mean) * y) / total((x - x_mean) * x)
    lines = [
        Claimed(Sxy / Sxx, "least squares"),
        Claimed(one_sided, "one factor need not be centred"),
        Claimed(total(y) / total(x), "cancel the common factor", fault),
        Claimed(y_mean / x_mean, "definition of the means"),
    ]
    return Mistake(slope, lines, mended=False)


@asks(BANK, Kind.MISTAKE, "slope-unbiased")
def _the_intercept_forgotten(chance: Random, taught: Collection[str]) -> Mistake:
    fault = prose("The mean of a response includes the intercept.")
    lines = [
        Claimed(total(x * E(y)) / total(x**2), "expectation is linear"),
        Claimed(total(x * beta1 * x) / total(x**2), "the errors have mean zero", fault),
        Claimed(beta1, "cancel"),
    ]
    return Mistake(E(total(x * y) / total(x**2)), lines)


@asks(BANK, Kind.MISTAKE, "slope-variance")
def _variances_subtracted(chance: Random, taught: Collection[str]) -> Mistake:
    row = chance.randint(2, 4)
    fault, run = (
        prose("The variance of a difference of uncorrelated terms is the sum of their variances."),
        x[row] - x[1],
    )
    lines = [
        Claimed(Var(y[row] - y[1]) / run**2, "a constant comes out squared"),
        Claimed((Var(y[row]) - Var(y[1])) / run**2, "the errors are uncorrelated", fault),
        Claimed(0, "their variance is constant"),
    ]
    return Mistake(Var((y[row] - y[1]) / run), lines)


@asks(BANK, Kind.MISTAKE, "mean-variance")
def _a_constant_not_squared(chance: Random, taught: Collection[str]) -> Mistake:
    times = chance.randint(2, 5)
    fault = prose("A constant comes out of a variance squared.")
    lines = [
        Claimed(Var(times / n * total(y)), "definition of the mean"),
        Claimed(times / n * Var(total(y)), "take out the constant", fault),
        Claimed(times / n * total(Var(y)), "the errors are uncorrelated"),
        Claimed(times * sigma**2, "their variance is constant"),
    ]
    return Mistake(Var(times * y_mean), lines)


@asks(BANK, Kind.MISTAKE, "slope-unbiased", "slope-variance")
def _the_square_of_a_mean(chance: Random, taught: Collection[str]) -> Mistake:
    fault = prose("The mean of a square is the square of the mean plus the variance.")
    lines = [
        Claimed(Sxx * E(slope**2), "take out the constant"),
        Claimed(Sxx * E(slope) ** 2, "the mean of a product", fault),
        Claimed(Sxx * beta1**2, "the slope is unbiased"),
    ]
    return Mistake(E(Sxx * slope**2), lines)


@asks(BANK, Kind.MISTAKE, "estimates-covariance", "intercept-variance")
def _a_covariance_dropped(chance: Random, taught: Collection[str]) -> Mistake:
    at = chance.randint(2, 6)
    fault = prose("The errors are uncorrelated, but the two estimates are not.")
    variances = Var(intercept) + at**2 * Var(slope)
    lines = [
        Claimed(variances + 2 * at * Cov(intercept, slope), "variance of a sum"),
        Claimed(variances, "the errors are uncorrelated", fault),
        Claimed(sigma**2 * (1 / n + x_mean**2 / Sxx) + at**2 * sigma**2 / Sxx, "from the lecture"),
    ]
    return Mistake(Var(intercept + at * slope), lines)


@asks(BANK, Kind.MISTAKE, "error-variance-unbiased")
def _residuals_for_errors(chance: Random, taught: Collection[str]) -> Mistake:
    fault = prose("Residuals are not errors: the line is chosen to make their squares small.")
    lines = [
        Claimed(1 / n * total(E(e**2)), "expectation is linear"),
        Claimed(1 / n * total(E(epsilon**2)), "the residuals estimate the errors", fault),
        Claimed(sigma**2, "mean zero and constant variance"),
    ]
    return Mistake(E(RSS / n), lines)


@asks(BANK, Kind.MISTAKE, "t-statistic")
def _the_wrong_degrees_of_freedom(chance: Random, taught: Collection[str]) -> Mistake:
    fault = say("Two coefficients were fitted, so the divisor is {}.", n - 2)
    lines = [
        Claimed(slope**2 / normal.estimated_se(slope) ** 2, "definition"),
        Claimed(slope**2 * Sxx / s_squared, "the slope's standard error"),
        Claimed((n - 1) * slope**2 * Sxx / RSS, "a sample variance", fault),
        Claimed((n - 1) * Sxy**2 / (Sxx * RSS), "least squares"),
    ]
    return Mistake(normal.t**2, lines, mended=False)


@asks(BANK, Kind.MISTAKE, "residual-identities")
def _a_perfect_fit_every_time(chance: Random, taught: Collection[str]) -> Mistake:
    fault = prose("The response changes from row to row, so it cannot come out of the sum as its mean.")
    lines = [
        Claimed(total(e * (y - fitted)), "write out one residual"),
        Claimed(total(e * y), "no trend against the fitted values"),
        Claimed(y_mean * total(e), "take out the response", fault),
        Claimed(0, "the residuals sum to zero"),
    ]
    return Mistake(RSS, lines, mended=False)


@asks(BANK, Kind.MISTAKE, "prediction-interval")
def _the_new_error_forgotten(chance: Random, taught: Collection[str]) -> Mistake:
    fault = prose("A new observation is random: it has an error of its own.")
    lines = [
        Claimed(Var(y0) + Var(y_mean), "the errors are uncorrelated"),
        Claimed(Var(y_mean), "a new observation is a constant", fault),
        Claimed(sigma**2 / n, "the variance of a mean"),
    ]
    return Mistake(Var(y0 - y_mean), lines)

"""Rivals to least squares. No steps are written here: `Page.derive` finds them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr_sym.course.quantities import Sxx, Sxy, slope, x_mean, y_mean
from slr_sym.language.build import Var, bias, constant, define
from slr_sym.language.nodes import Expression, n
from slr_sym.language.setting import beta1, x, y
from slr_sym.proof import Page, derivation
from slr_sym.proof.blocks import Result

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample


def _bias_and_variance(page: Page, mark: str, formula: Expression) -> tuple[Result, Result]:
    estimator = define(rf"<slope:\mathrm{{{mark}}}>", formula)
    page.define(estimator)
    off = page.derive(bias(estimator, beta1), "bias")
    page.say("Its variance is")
    return off, page.derive(Var(estimator), "variance")


@derivation("The ratio of the means")
def ratio_estimator(page: Page) -> Result:
    """The line from the origin to the point of means has slope"""
    _, variance = _bias_and_variance(page, "ratio", y_mean / x_mean)
    page.meaning(
        "Its variance is small when {} is far from zero, but it is biased unless the true intercept is zero.",
        x_mean,
    )
    return variance


@ratio_estimator.example
def _ratio_estimator_in_numbers(example: WorkedExample) -> None:
    example.say(
        "It gives {}, where least squares gives {}.", example.equals(y_mean / x_mean), example.equals(slope)
    )


@derivation("Joining the end points")
def endpoint_estimator(page: Page) -> Result:
    """The line through the first and last points has slope"""
    _, variance = _bias_and_variance(page, "end", (y[n] - y[1]) / (x[n] - x[1]))
    page.meaning(
        "It is unbiased, but it ignores every other point, so adding points between the two does not help."
    )
    return variance


@endpoint_estimator.example
def _endpoint_estimator_in_numbers(example: WorkedExample) -> None:
    estimate = example.number((y[n] - y[1]) / (x[n] - x[1]))
    example.say("It gives {}, where least squares gives {}.", estimate, example.equals(slope))


@derivation("Ridge regression")
def ridge_slope(page: Page) -> Result:
    penalty = constant("lambda", positive=True)
    page.say(
        """Ridge regression adds {} times the squared slope to the sum of squares, where {}. This shrinks
        the slope towards zero:""",
        penalty,
        penalty > 0,
    )
    _, variance = _bias_and_variance(page, "ridge", Sxy / (Sxx + penalty))
    page.meaning(
        """As {} grows the variance falls, and the bias grows. A little bias can buy a smaller mean squared
        error, which is the variance plus the squared bias.""",
        penalty,
    )
    return variance


@ridge_slope.example
def _ridge_slope_in_numbers(example: WorkedExample) -> None:
    form = "A penalty of a tenth of {} shrinks the slope from {} to {}."
    example.say(form, Sxx, example.number(slope), example.number(Sxy / (Sxx + Sxx / 10)))

"""The same line, seen in other ways."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr_sym.course.goodness_of_fit import r_squared_correlation
from slr_sym.course.least_squares import centred_sums, intercept_estimate, slope_estimate
from slr_sym.course.quantities import (
    RSS,
    TSS,
    R_squared,
    Sxx,
    Sxy,
    Syy,
    intercept,
    r,
    slope,
    x_mean,
    y_mean,
)
from slr_sym.course.standard_errors import estimates_covariance
from slr_sym.language.build import Cov, Eq, constant, define, group, mean, sqrt, total
from slr_sym.language.nodes import Expression, Named, i, n, substitute
from slr_sym.language.setting import x, y
from slr_sym.proof import Page, derivation, ordinary
from slr_sym.proof.blocks import Result
from slr_sym.proof.least_squares import minimiser
from slr_sym.proof.rearranging import on_other_data

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.slide_text import SlideText


@derivation("Centring the predictor")
def centring(page: Page) -> Result:
    """Suppose that we fit the line to the centred predictor"""
    centred = define(r"<x:\mathrm{c}>", x - x_mean)
    new_slope, new_intercept = (
        on_other_data(estimate, {x: centred}, r"\mathrm{c}") for estimate in (slope, intercept)
    )
    page.define(centred)
    page.say(
        "Its mean {} is zero, by {}. Its deviations from that mean are the same as before, so",
        mean(centred),
        centred_sums["deviations"],
    )
    offset = centred - mean(centred)
    same = (
        page.start(new_slope)
        .to(total(offset * (y - y_mean)) / total(offset**2), "by {}", slope_estimate["centred"], minor=True)
        .to(total(centred * (y - y_mean)) / total(centred**2), "since {}", Eq(mean(centred), 0))
        .unfold(centred)
        .use(slope_estimate["centred"], backwards=True)
        .result("slope")
    )
    page.say("Only the intercept moves. It becomes the height of the line in the middle of the data:")
    moved = (
        page.start(new_intercept)
        .to(y_mean - new_slope * mean(centred), "by {}", intercept_estimate.main)
        .to(y_mean, "by {}", centred_sums["deviations"])
        .result("intercept")
    )
    page.say("The two estimates are now uncorrelated:")
    main = (
        page.start(Cov(new_intercept, new_slope))
        .use(moved, same)
        .use(estimates_covariance["mean-and-slope"])
        .result("uncorrelated")
    )
    page.meaning(
        "Centring leaves the slope alone. The intercept becomes the height in the middle of the data."
    )
    return main


@centring.slide
def _centring_slide(slide: SlideText) -> None:
    centred = define(r"<x:\mathrm{c}>", x - x_mean)
    slide.say("Fit the line to the centred predictor, and mark its estimates with a c.")
    slide.define(centred)
    slide.explain(*(centring[label].statement.lhs for label in ("slope", "intercept")))
    slide.show("slope", "intercept", "uncorrelated")
    slide.say(centring.meaning)


@centring.example
def _centring_in_numbers(example: WorkedExample) -> None:
    example.say("The intercept moves from {} to {}.", example.equals(intercept), example.equals(y_mean))


@derivation("The variation left over")
def residual_variance(page: Page) -> None:
    """The correlation says what share of the response's spread remains about the line."""
    (
        page.start(RSS)
        .to((1 - R_squared) * TSS, "definition of {}", R_squared)
        .use(r_squared_correlation)
        .to((1 - r**2) * Syy, "since {}", Eq(TSS, Syy), minor=True)
        .result()
    )
    page.meaning("A correlation of 0.5 still leaves three quarters of the spread unexplained.")


@residual_variance.example
def _residual_variance_in_numbers(example: WorkedExample) -> None:
    example.say("Here {}, which leaves the share {}.", example.equals(r), example.equals(1 - r**2))


@derivation("Regressing the other way")
def reverse_regression(page: Page) -> Result:
    def reverse(quantity: Expression) -> Expression:
        return on_other_data(quantity, {x: y, y: x}, r"\mathrm{rev}")

    t = ordinary.t
    other = page.restate(reverse(slope), Sxy / Syy)
    other_rss = page.restate(reverse(RSS), total((group(x - x_mean) - other * (y - y_mean)) ** 2))
    other_t = page.restate(reverse(t), other * sqrt((n - 2) * Syy / other_rss))
    page.say("Exchanging the roles of {} and {} in {} gives the slope", x, y, slope_estimate.main)
    page.define(other)
    page.say("This is not the reciprocal of {}, unless the points lie on a line:", slope)
    product = (
        page.start(slope * other)
        .unfold(other)
        .use(slope_estimate)
        .to(r**2, "definition of {}", r)
        .result("product")
    )
    page.say("The test of a zero slope, however, can be written in the correlation alone:")
    in_r = (
        page.start(t)
        .to(Sxy / Sxx * sqrt((n - 2) * Sxx / RSS), "definition of {}", t)
        .to(Sxy * sqrt(n - 2) / sqrt(Sxx * Syy * (1 - r**2)), "by {}", residual_variance.main)
        .to(r * sqrt(n - 2) / sqrt(1 - r**2), "definition of {}", r)
        .lemma("t")
    )
    page.say("The reverse regression has its own residuals and statistic,")
    page.define(other_rss, other_t)
    page.say("but the correlation treats {} and {} alike, so the two regressions share one test:", x, y)
    page.start(other_t).to(in_r.statement.rhs, "as for {}", in_r).use(in_r, backwards=True).result("same-t")
    page.meaning(
        "The two regressions give different lines, unless the points lie on one. But they share one test."
    )
    return product


@reverse_regression.slide
def _reverse_regression_slide(slide: SlideText) -> None:
    slide.say("Exchange the roles of {} and {}, and mark what results with rev.", x, y)
    slide.define(reverse_regression["product"].statement.lhs.args[1])
    slide.explain(reverse_regression["same-t"].statement.lhs)
    slide.show("product", "same-t")
    slide.say(reverse_regression.meaning)


@reverse_regression.example
def _reverse_regression_in_numbers(example: WorkedExample) -> None:
    example.say(
        "The reverse slope is {}, where the reciprocal would be {}.",
        example.equals(Sxy / Syy),
        example.equals(1 / slope),
    )


@derivation("The nearest point of the line")
def projection_on_line(page: Page) -> Result:
    p, q, v = map(constant, "pqv")
    distance = Named("D(#1)", (v - p) ** 2 + (intercept + slope * v - q) ** 2, v)
    page.say(
        """A residual is a vertical distance, seldom the shortest one. The squared distance from a point
        with coordinates {} and {} to the point of the fitted line above {} is""",
        p,
        q,
        v,
    )
    page.define(distance)
    (solution,) = minimiser(distance.definition, v)
    foot = define("v_{*}", solution)
    page.say("Its derivative vanishes at")
    position = page.start(foot).to((p + slope * (q - intercept)) / (1 + slope**2), "").result("foot")
    page.say("and no other point of the line is as near:")
    excess, least = (1 + slope**2) * (v - foot) ** 2, substitute(distance, {v: foot})
    (
        page.start(distance)
        .to(
            (1 + slope**2) * v**2 - 2 * (p + slope * (q - intercept)) * v + p**2 + (q - intercept) ** 2,
            "gather the powers of {}",
            v,
        )
        .to(least + excess, "complete the square")
        .at_least(least, "a square is not negative", using=[excess])
        .result("nearest")
    )
    page.meaning(
        "A residual is a vertical distance. The shortest way to the line is shorter, unless the line is flat."
    )
    return position


@projection_on_line.slide
def _projection_on_line_slide(slide: SlideText) -> None:
    p, q = map(constant, "pq")
    foot = projection_on_line.main.statement.lhs
    slide.say(
        "Take a point with coordinates {} and {}. The nearest point of the fitted line lies above {}:",
        p,
        q,
        foot,
    )
    slide.explain(foot)
    slide.show()
    slide.say(projection_on_line.meaning)


@projection_on_line.example
def _projection_on_line_in_numbers(example: WorkedExample) -> None:
    p, q = map(constant, "pq")
    point = {p: example.value(x[1]), q: example.value(y[1])}
    example.say("For the first observation, {} and {}, so", *(example.where(*each) for each in point.items()))
    example.work(projection_on_line, values=point)


ones, zeros = define("<n:1>", total(x)), define("<n:0>", total(1 - x))
high, low = (
    define(r"\bar{<y>}_{1}", total(x * y) / ones),
    define(r"\bar{<y>}_{0}", total((1 - x) * y) / zeros),
)


@derivation("A predictor with two values")
def binary_predictor(page: Page) -> Result:
    given = [Eq(x**2, x)]
    page.say(
        "Let every {} be 0 or 1, so that {}. The two groups have sizes and means", x[i], Eq(x[i] ** 2, x[i])
    )
    page.define(ones, zeros, high, low)
    page.say("Since {} and {},", Eq(ones + zeros, n), Eq(x_mean, ones / n))
    spread = (
        page.start(Sxx, given=given)
        .use(centred_sums["sxx-shortcut"])
        .use_given()
        .to(ones - ones**2 / n, "definition of {}", ones)
        .to(zeros * ones / n, "common denominator")
        .lemma("sxx")
    )
    page.say("and")
    cross = (
        page.start(Sxy, given=given)
        .use(centred_sums["sxy-shortcut"])
        .to(ones * high - ones / n * (zeros * low + ones * high), "add up each group")
        .to(zeros * ones / n * (high - low), "common denominator")
        .lemma("sxy")
    )
    page.say("So the slope is the difference between the group means,")
    difference = (
        page.start(slope, given=given)
        .use(slope_estimate)
        .to(high - low, "by {} and {}", spread, cross)
        .result("slope")
    )
    page.say("and the intercept is the mean of the group coded 0:")
    (
        page.start(intercept, given=given)
        .use(intercept_estimate)
        .to((zeros * low + ones * high) / n - ones / n * (high - low), "by {}", difference)
        .to(low, "cancel")
        .result("intercept")
    )
    page.meaning("Comparing the means of two groups is a special case of regression.")
    return difference


@binary_predictor.slide
def _binary_predictor_slide(slide: SlideText) -> None:
    slide.say(
        "Let every {} be 0 or 1. Write {} and {} for the mean responses of the two groups.", x[i], low, high
    )
    slide.explain(low, high)
    slide.show("slope", "intercept")
    slide.say(binary_predictor.meaning)

"""A first step into multiple regression."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr_sym.course.quantities import Sxx, slope, two_predictors
from slr_sym.language.build import (
    Cov,
    E,
    Eq,
    Var,
    add,
    bias,
    centred_sum,
    constant,
    define,
    mean,
    sqrt,
    total,
)
from slr_sym.language.nodes import i, n
from slr_sym.language.setting import beta1, beta2, epsilon, sigma, x, y, z
from slr_sym.proof import Page, derivation, least_squares
from slr_sym.proof.blocks import Result

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.slide_text import SlideText


Sxz, Szz, Szy = centred_sum(x, z), centred_sum(z, z), centred_sum(z, y)


@derivation("The estimates with two predictors", model=two_predictors)
def two_predictor_estimates(page: Page) -> Result:
    model = two_predictors
    page.say("A second predictor {} brings its own mean and sums:", z)
    page.define(mean(z), Szz, Sxz, Szy)
    estimate = least_squares.estimates(page, model)[beta1]
    first, second = model.estimate(beta1), model.estimate(beta2)
    g = define("g", model.linear_form(first).weight)
    page.say("Both slopes are weighted sums of the responses. The first has the weights")
    page.define(g)
    sums = Eq(total(g), 0), Eq(total(g * x), 1), Eq(total(g * z), 0)
    page.say("Summing term by term gives {}, {} and {}. So it is unbiased,", *sums)
    (
        page.start(E(first))
        .to(E(total(g * y)), "{} as a weighted sum", first)
        .linearity()
        .use_assumptions()
        .split_sums()
        .to(beta1, "the three sums above")
        .result("unbiased")
    )
    page.say("and has variance")
    variance = (
        page.start(Var(first))
        .to(Var(total(g * y)), "{} as a weighted sum", first)
        .variance_of_sum()
        .use_assumptions()
        .to(
            sigma**2 * (Szz * total(g * x) - Sxz * total(g * z)) / (Sxx * Szz - Sxz**2),
            "definition of one {}",
            g[i],
        )
        .collect("the same sums")
        .result("variance")
    )
    page.say("The same steps show that the second is unbiased, with")
    other = page.start(Var(second)).collect("as for {}", variance).lemma("second-variance")
    page.say("and multiplying the two sets of weights gives")
    covariance = page.start(Cov(first, second)).collect("the errors are uncorrelated").lemma("covariance")
    page.say("The fitted values, the residuals and their sum of squares are")
    page.define(model.fitted, model.residual, model.rss)

    miss_x, miss_z = first - beta1, second - beta2
    rest = mean(epsilon) + miss_x * (x - mean(x)) + miss_z * (z - mean(z))
    page.say("Measured from the means, an error and its residual differ only in their slopes:")
    centred = mean(epsilon) + (y - mean(y)) - beta1 * (x - mean(x)) - beta2 * (z - mean(z))
    parts = (
        page.start(epsilon[i])
        .to(centred, "the model, less its mean")
        .to(add([model.residual, rest]), "by {}", page["intercept"])
        .lemma("parts")
    )
    page.say("By the normal equations, the residuals have no cross terms with the rest:")
    split = (
        page.start(total(epsilon**2))
        .use(parts)
        .to(
            model.rss
            + n * mean(epsilon) ** 2
            + Sxx * miss_x**2
            + 2 * Sxz * miss_x * miss_z
            + Szz * miss_z**2,
            "square, and sum term by term",
        )
        .lemma("split")
    )
    page.say(
        """The slopes are unbiased, and {} has mean zero and variance {}. So three degrees of freedom are
        lost:""",
        mean(epsilon),
        sigma**2 / n,
    )
    (
        page.start(E(model.rss))
        .to(
            total(E(epsilon**2))
            - n * E(mean(epsilon) ** 2)
            - Sxx * E(miss_x**2)
            - 2 * Sxz * E(miss_x * miss_z)
            - Szz * E(miss_z**2),
            "by {}",
            split,
        )
        .to(
            n * sigma**2 - sigma**2 - Sxx * Var(first) - 2 * Sxz * Cov(first, second) - Szz * Var(second),
            "mean squares are variances",
        )
        .to(n * sigma**2 - sigma**2 - 2 * sigma**2, "by {}, {} and {}", variance, other, covariance)
        .collect("simplify")
        .result("rss")
    )
    page.meaning("Each slope now compares points that agree in the other predictor.")
    return estimate


@two_predictor_estimates.slide
def _two_predictor_estimates_slide(slide: SlideText) -> None:
    slide.say(
        "A second predictor {} brings its own sums, {}, {} and {}: the model is {}.",
        z,
        Szz,
        Sxz,
        Szy,
        two_predictors.setting.equation,
    )
    slide.explain(Szz, Sxz, Szy)
    slide.show("slope-1", "unbiased", "variance")
    slide.say(two_predictor_estimates.meaning)


@derivation("Leaving a predictor out", model=two_predictors)
def omitted_variable_bias(page: Page) -> Result:
    page.say("Suppose that {} matters, but that we regress on {} alone, with the slope {}.", z, x, slope)
    result = page.derive(bias(slope, beta1), "bias")
    page.meaning(
        """The slope takes credit for the part of {} that moves with {}. There is no bias if {} has no effect,
        or if the two predictors are uncorrelated in the sample.""",
        z,
        x,
        z,
    )
    return result


@derivation("Variance inflation", model=two_predictors)
def variance_inflation(page: Page) -> None:
    """For the same error variance, a second predictor has a price, which depends on the correlation"""
    correlation = define("<r>_{<x><z>}", Sxz / sqrt(Sxx * Szz))
    page.define(correlation)
    page.say("between the two:")
    (
        page.start(Var(two_predictors.slope))
        .use(two_predictor_estimates["variance"])
        .to(sigma**2 / (Sxx - Sxz**2 / Szz), "divide through by {}", Szz)
        .to(sigma**2 / (Sxx * (1 - correlation**2)), "definition of {}", correlation)
        .result()
    )
    page.meaning(
        "The factor {} is the variance inflation. It has no bound as the predictors become collinear.",
        1 / (1 - correlation**2),
    )


@variance_inflation.example
def _variance_inflation_in_numbers(example: WorkedExample) -> None:
    correlation = constant("r")
    form = "A correlation of 0.9 between the predictors would multiply the variance by {}."
    example.say(form, example.number(1 / (1 - correlation**2), {correlation: 0.9}))

"""The model with no intercept."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr_sym.course.quantities import origin
from slr_sym.course.quantities import slope as ordinary_slope
from slr_sym.language.build import E, Eq, Var, bias, sqrt, total
from slr_sym.language.nodes import i, n
from slr_sym.language.setting import beta0, beta1, epsilon, sigma, x, y
from slr_sym.proof import Page, derivation, least_squares
from slr_sym.proof.blocks import Result
from slr_sym.proof.rearranging import on_other_data

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.slide_text import SlideText


@derivation("The line through the origin", model=origin)
def origin_estimate(page: Page) -> Result:
    """Sometimes the mean response must be zero when the predictor is, and the model has no intercept."""
    slope, rss, fitted, residual = origin.slope, origin.rss, origin.fitted, origin.residual
    estimate = least_squares.estimates(page, origin)[beta1]
    page.say("It is unbiased,")
    page.derive(E(slope), "unbiased")
    page.say("and its variance is")
    variance = page.derive(Var(slope), "variance")
    page.say("The fitted values, the residuals and their sum of squares are")
    page.define(fitted, residual, rss)
    page.say("The errors differ from the residuals by a multiple of the predictor, so")
    split = (
        page.start(total(epsilon**2))
        .to(total((residual + (slope - beta1) * x) ** 2), "substitute the model")
        .to(rss + (slope - beta1) ** 2 * total(x**2), "square; no cross term, by {}", page["normal-1"])
        .lemma("split")
    )
    page.say("Only one degree of freedom is lost:")
    (
        page.start(E(rss))
        .to(total(E(epsilon**2)) - E((slope - beta1) ** 2) * total(x**2), "by {}", split)
        .to(n * sigma**2 - Var(slope) * total(x**2), "variances, by {}", page["unbiased"])
        .use(variance)
        .collect("cancel")
        .result("rss")
    )
    page.say("Each fitted value is a combination of all the responses:")
    (
        page.start(fitted[i])
        .unfold(fitted)
        .use(estimate)
        .to(total(lambda j: origin.leverage[i, j].definition * y[j]), "one sum")
        .result("weights")
    )
    reverse = on_other_data(slope, {x: y, y: x}, r"\mathrm{rev}")
    page.say("Regressing {} on {} instead gives", x, y)
    page.define(reverse)
    page.say("The two slopes differ by")
    page.start(slope - reverse).unfold(slope, reverse).collect("take out {}", total(x * y)).lemma("reverse")
    page.say("So they agree exactly when {} or {}.", Eq(total(x**2), total(y**2)), Eq(total(x * y), 0))
    page.meaning("""Without an intercept, sums about zero replace sums about the mean,
        and only one degree of freedom is lost.""")
    return estimate


@origin_estimate.slide
def _origin_estimate_slide(slide: SlideText) -> None:
    slide.say("Sometimes the mean response must be zero when the predictor is: {}.", origin.setting.equation)
    slide.show("slope", "unbiased", "variance")
    slide.say(origin_estimate.meaning)


@origin_estimate.example
def _origin_estimate_in_numbers(example: WorkedExample) -> None:
    example.say("Least squares with an intercept gave {}. Without one,", example.equals(ordinary_slope))
    example.work(origin_estimate)


@derivation("The t statistic without an intercept", model=origin)
def origin_t_statistic(page: Page) -> Result:
    slope, rss, t = origin.slope, origin.rss, origin.t
    page.say(
        "By {} and {}, the estimated standard error and the t statistic are",
        origin_estimate["variance"],
        origin_estimate["rss"],
    )
    page.define(origin.s_squared, origin.estimated_se(slope), t)
    page.say("In terms of the data,")
    in_sums = (
        page.start(rss)
        .to(total((y - slope * x) ** 2), "definition of {}", rss, minor=True)
        .split_sums()
        .use(origin_estimate)
        .to((total(x**2) * total(y**2) - total(x * y) ** 2) / total(x**2), "common denominator")
        .lemma("rss")
    )
    page.say("and so")
    result = (
        page.start(t)
        .to(slope * sqrt((n - 1) * total(x**2) / rss), "definition of {}", t)
        .to(
            sqrt(n - 1) * total(x * y) / sqrt(in_sums.statement.rhs.args[0]),
            "by {} and {}",
            origin_estimate.main,
            in_sums,
        )
        .result("statistic")
    )
    other, other_rss, reverse = (on_other_data(q, {x: y, y: x}, r"\mathrm{rev}") for q in (slope, rss, t))
    other_rss = page.restate(other_rss, total((x - other * y) ** 2))
    reverse = page.restate(reverse, other * sqrt((n - 1) * total(y**2) / other_rss))
    page.say("The regression of {} on {} has its own slope, residual sum of squares and statistic:", x, y)
    page.define(other, other_rss, reverse)
    page.say("Exchanging {} and {} leaves {} as it is, so the two statistics are equal:", x, y, result)
    page.start(reverse).to(result.statement.rhs, "as for {}", result).use(result, backwards=True).result(
        "symmetric"
    )
    page.meaning("The formula treats the two variables alike, so either regression gives the same test.")
    return result


@origin_t_statistic.slide
def _origin_t_statistic_slide(slide: SlideText) -> None:
    slide.say(
        "In the model {}, the statistic {} is again the slope over its standard error.",
        origin.setting.equation,
        origin.t,
    )
    slide.explain(origin.t)
    slide.show()
    slide.say(origin_t_statistic.meaning)


@origin_t_statistic.example
def _origin_t_statistic_in_numbers(example: WorkedExample) -> None:
    example.say("For our data, {}.", example.equals(origin.t))


@derivation("Dropping a real intercept")
def origin_bias(page: Page) -> Result:
    page.say(
        """Suppose that we force the line through the origin, as in {}, although the model has an intercept
        {}.""",
        origin_estimate.main,
        beta0,
    )
    result = page.derive(bias(origin.slope, beta1), "bias")
    page.meaning("The slope tilts to make up for the missing intercept, unless the predictor has mean zero.")
    return result


@origin_bias.slide
def _origin_bias_slide(slide: SlideText) -> None:
    slide.say("Suppose that we force the line through the origin, although the true intercept is {}.", beta0)
    slide.show()
    slide.say(origin_bias.meaning)


@origin_bias.example
def _origin_bias_in_numbers(example: WorkedExample) -> None:
    example.say(
        "For our values of {}, the bias is {} times {}.",
        example.x_name,
        example.number(origin_bias.result, {beta0: 1}),
        beta0,
    )

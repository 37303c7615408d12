"""How much of the response the line explains."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr_sym.course.least_squares import intercept_estimate, normal_equations, slope_estimate
from slr_sym.course.quantities import (
    ESS,
    RSE,
    RSS,
    TSS,
    R_squared,
    Sxx,
    Sxy,
    Syy,
    e,
    fitted,
    intercept,
    r,
    slope,
    x_mean,
    y_mean,
)
from slr_sym.course.sheet import BY_HAND, READING
from slr_sym.course.standard_errors import error_variance_unbiased
from slr_sym.language.build import Eq, Ne, constant, define, group, sqrt, total
from slr_sym.language.nodes import Expression, i, n, unfolded
from slr_sym.language.setting import x, y
from slr_sym.proof import Page, derivation
from slr_sym.proof.blocks import Result
from slr_sym.proof.rearranging import on_other_data

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.plots import Plot
    from slr_sym.worked.questions import WorkedQuestion
    from slr_sym.worked.slide_text import SlideText


@derivation("What the residuals satisfy")
def residual_identities(page: Page) -> Result:
    """Written in the residuals, the two normal equations are"""
    zero = page.start(total(e)).to(0, "by {}", normal_equations["normal-1"]).result("total")
    page.say("and")
    against_x = page.start(total(x * e)).to(0, "by {}", normal_equations["normal-2"]).result("against-x")
    page.say("The fitted values are linear in the predictor, so they inherit this:")
    page.start(total(fitted * e)).unfold(fitted).split_sums().use(zero, against_x).result("against-fitted")
    page.say("The line passes through the point of means:")
    page.start(intercept + slope * x_mean).use(intercept_estimate).collect("cancel").result("through-means")
    page.say("So each fitted value departs from {} in proportion to {}:", y_mean, x[i] - x_mean)
    (
        page.start(fitted[i] - y_mean)
        .unfold(fitted)
        .use(intercept_estimate)
        .simplify("take out {}", slope)
        .lemma("centred-fit")
    )
    page.meaning("These hold for any data. They are properties of least squares, not signs of a good fit.")
    return zero


@residual_identities.slide
def _residual_identities_slide(slide: SlideText) -> None:
    slide.say("The normal equations leave no straight-line trend in the residuals.")
    slide.show("total", "against-x", "against-fitted", "through-means")
    slide.say(residual_identities.meaning)


@residual_identities.example
def _first_residual(example: WorkedExample) -> None:
    example.say(
        "The first observation has {} and {}. At {} the line's height is {}.",
        *map(example.equals, (fitted[1], e[1], x_mean, y_mean)),
    )


@derivation("Splitting the total sum of squares")
def sum_of_squares_partition(page: Page) -> Result:
    """The total sum of squares measures how much the response varies. The explained sum of squares measures
    how much the fitted values do."""
    page.define(TSS, ESS)
    explained = fitted - y_mean
    identities = residual_identities
    page.say(
        "Each deviation from the mean is an explained part plus a residual, and the cross term vanishes:"
    )
    partition = (
        page.start(TSS)
        .to(total((group(explained) + e) ** 2), "add and subtract {}", fitted[i])
        .to(
            total(explained**2) + total(e**2) + 2 * total(explained * e),
            "square, and sum term by term",
            minor=True,
        )
        .to(ESS + RSS + 2 * total(fitted * e) - 2 * y_mean * total(e), "definition of {} and {}", ESS, RSS)
        .use(identities["against-fitted"], identities["total"])
        .result("partition")
    )
    page.say("The explained part depends on the responses only through the slope:")
    page.start(ESS).unfold(ESS).use(identities["centred-fit"]).pull_constants().fold(Sxx).result("explained")
    page.meaning(
        "The total variation {} is the part {} that the line explains, plus what it leaves.", TSS, ESS
    )
    return partition


@sum_of_squares_partition.slide
def _sum_of_squares_partition_slide(slide: SlideText) -> None:
    slide.define(TSS, ESS)
    slide.show("partition")
    slide.say(sum_of_squares_partition.meaning)
    slide.prove()


@sum_of_squares_partition.example
def _our_split(example: WorkedExample) -> None:
    example.say("For {},", example.y_name)
    if not example.on_slide:
        example.work(ESS, Sxy**2 / Sxx)
    example.work(sum_of_squares_partition["partition"])


@sum_of_squares_partition.figure("The three sums of squares", inches=(6.2, 2.5))
def _partition(plot: Plot) -> None:
    from slr_sym.worked import figures

    if plot.on_slide:
        plot.draw(figures.partition, plot.sample)
        form = "Each deviation from {} is the line's own, plus a residual.{}"
        plot.caption(
            form, y_mean, plot.thinned, alt=f"Scatter plot of {plot.variables}, with the deviations."
        )
        return
    for ax, part in zip(plot.canvas.subplots(1, 3, sharey=True), (TSS, ESS, RSS), strict=True):
        plot.draw(figures.partition, plot.sample, ax=ax, part=part.label)
        ax.set_title(plot.label(plot.equals(part)))
        ax.label_outer()
    plot.caption(
        """Each point's deviation from {} (left) is the line's deviation (middle) plus a residual (right).
        Their sums of squares add in the same way.{}""",
        *(y_mean, plot.thinned),
        alt=f"Three scatter plots of {plot.variables}, with the total, explained and residual deviations.",
    )


@derivation("The proportion explained")
def r_squared_bounds(page: Page) -> Result:
    page.say("Unless all the responses are equal, {} and we can define", TSS > 0)
    page.define(R_squared)
    page.say("It is the proportion of the variation in the response that the line explains:")
    share = (
        page.start(R_squared)
        .to((TSS - RSS) / TSS, "common denominator", minor=True)
        .to(ESS / TSS, "by {}", sum_of_squares_partition.main)
        .result("share")
    )
    page.say("A sum of squares is never negative. So")
    page.start(R_squared).use(share).at_least(0, "since {}", ESS >= 0).result("lower")
    page.say("and")
    upper = page.start(R_squared).unfold(R_squared).at_most(1, "since {}", RSS >= 0).result("upper")
    page.meaning("{} is 0 when the fitted line is flat, and 1 when every point lies on the line.", R_squared)
    return upper


@r_squared_bounds.slide
def _r_squared_bounds_slide(slide: SlideText) -> None:
    slide.say("What share of the variation in the response does the line explain?")
    slide.define(R_squared)
    slide.show("share", "lower", "upper")
    slide.say(r_squared_bounds.meaning)
    slide.recap("the share explained", R_squared)


@r_squared_bounds.example
def _our_share(example: WorkedExample) -> None:
    if example.on_slide:
        example.say("Here {}. {}", example.equals(R_squared), example.share_in_words())
        return
    example.say("For {} on {},", example.y_name, example.x_name)
    example.work(R_squared)
    example.say(example.share_in_words())


@r_squared_bounds.exercise(BY_HAND)
@r_squared_bounds.exercise(READING, reads_fit=True)
def _find_the_share(question: WorkedQuestion) -> None:
    question.ask("Find {}, and say what it means.", R_squared)
    question.say("By definition,")
    question.work(R_squared)
    question.say(question.share_in_words())


@derivation("The link with correlation")
def r_squared_correlation(page: Page) -> Result:
    """The sample correlation of the predictor and the response is"""
    page.define(r)
    page.say("With one predictor, the proportion explained is its square:")
    square = (
        page.start(R_squared)
        .use(r_squared_bounds["share"])
        .use(sum_of_squares_partition["explained"])
        .to(Sxy**2 / (Sxx * Syy), "by {}, and {}", slope_estimate.main, Eq(TSS, Syy))
        .to(r**2, "definition of {}", r)
        .result("square")
    )
    s_x, s_y = define("s_{<x>}", sqrt(Sxx / (n - 1))), define("s_{<y>}", sqrt(Syy / (n - 1)))
    page.say(
        "The square loses the sign of {}, which is that of the slope. With the sample standard deviations", r
    )
    page.define(s_x, s_y)
    page.say("the slope is the correlation, put back into the units of the data:")
    (
        page.start(slope)
        .use(slope_estimate)
        .to(r.definition * (sqrt(Syy) / sqrt(Sxx)), "multiply and divide by {}", sqrt(Syy))
        .to(r * (s_y / s_x), "definition of {}, {} and {}", r, s_x, s_y)
        .result("slope")
    )
    page.meaning(
        "With one predictor, {} is the squared correlation. Only {} says which way the line slopes.",
        R_squared,
        r,
    )
    return square


@r_squared_correlation.slide
def _r_squared_correlation_slide(slide: SlideText) -> None:
    slide.say("The sample correlation of the predictor and the response is")
    slide.define(r)
    slide.show("square")
    slide.say(r_squared_correlation.meaning)


@r_squared_correlation.example
def _our_correlation(example: WorkedExample) -> None:
    if example.on_slide:
        example.say("Here {}, and its square is {}.", example.equals(r), example.equals(R_squared))
        return
    example.say("The correlation of {} and {}, and its square, are", example.x_name, example.y_name)
    example.work(r)
    example.work(r_squared_correlation["square"])


a, c, d, f = map(constant, "acdf")
new_x, new_y = define(r"<x:\mathrm{new}>", c * x + d), define(r"<y:\mathrm{new}>", a * y + f)


def new(quantity: Expression) -> Expression:
    """The quantity when both variables are measured in the new units."""
    return on_other_data(quantity, {x: new_x, y: new_y}, r"\mathrm{new}")


@derivation("Changing the units")
def change_of_units(page: Page) -> Result:
    given = [Ne(a, 0), Ne(c, 0)]
    page.say(
        """Suppose that we measure both variables on new scales, as from Celsius to Fahrenheit, with {} and
        {}:""",
        *given,
    )
    page.define(new_x, new_y)
    page.say(
        "We fit the line again. The shifts {} and {} move the means too, so centring removes them:", d, f
    )
    ratio = (
        page.start(new(slope), given=given)
        .to(unfolded(new(slope)), "by {}", slope_estimate.main, minor=True)
        .to(total(c * (x - x_mean) * a * (y - y_mean)) / total(c**2 * (x - x_mean) ** 2), "the shifts cancel")
        .to(a * c * Sxy / (c**2 * Sxx), "take out the constants", minor=True)
        .to(a / c * slope, "by {}", slope_estimate.main)
        .result("slope")
    )
    page.say("Each residual is scaled like the response:")
    centred = error_variance_unbiased["centred-residual"]
    residual = (
        page.start(new(e[i]), given=given)
        .to(a * (y - y_mean) - new(slope) * c * (x - x_mean), "by {}", centred)
        .to(a * (y - y_mean) - a * slope * (x - x_mean), "by {}", ratio)
        .to(a * e, "by {}", centred)
        .lemma("residual")
    )
    page.say("So the residual standard error carries the units of the response,")
    (
        page.start(new(RSE), given=given)
        .to(sqrt(a**2 * RSS / (n - 2)), "by {}", residual)
        .to(abs(a) * RSE, "definition of {}", RSE)
        .result("rse")
    )
    page.say("while the proportion explained has no units:")
    (
        page.start(new(R_squared), given=given)
        .to(1 - a**2 * RSS / (a**2 * TSS), "by {}", residual)
        .to(R_squared, "cancel")
        .result("r-squared")
    )
    page.say(
        """That does not make {} comparable between studies: with the same line and the same errors, it tends
        to be larger where the predictor is more spread out.""",
        R_squared,
    )
    page.meaning("The slope and {} carry units. {} has none.", RSE, R_squared)
    return ratio


@change_of_units.slide
def _change_of_units_slide(slide: SlideText) -> None:
    slide.say("Measure both variables on new scales, as from Celsius to Fahrenheit, and fit the line again.")
    slide.define(new_x, new_y)
    slide.explain(new(slope), new(RSE), new(R_squared))
    slide.show("slope", "rse", "r-squared")
    slide.say(change_of_units.meaning)


@change_of_units.example
def _smaller_units(example: WorkedExample) -> None:
    if example.on_slide:
        form = "Measuring {} in units a tenth the size divides the slope {} by 10, and leaves {}."
        example.say(form, example.x_name, example.number(slope), example.equals(R_squared))
        return
    example.say(
        "Measuring {} in units a tenth the size, with {} and {}, gives", example.x_name, Eq(c, 10), Eq(a, 1)
    )
    example.work(change_of_units, values={a: 1, c: 10})
    example.say("while {} and {} stay as they were.", example.equals(RSE), example.equals(R_squared))

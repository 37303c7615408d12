"""Exact distributions, under normal errors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr_sym.course.bias import intercept_unbiased, slope_unbiased, slope_weights
from slr_sym.course.goodness_of_fit import r_squared_bounds, r_squared_correlation, sum_of_squares_partition
from slr_sym.course.inference import standard_mean, standard_slope, t_statistic
from slr_sym.course.least_squares import intercept_estimate
from slr_sym.course.quantities import (
    ESS,
    RSS,
    TSS,
    R_squared,
    Sxx,
    intercept,
    k,
    normal,
    r,
    s_squared,
    slope,
    x_mean,
    y_mean,
)
from slr_sym.course.standard_errors import (
    error_variance_unbiased,
    estimates_covariance,
    intercept_variance,
    slope_variance,
)
from slr_sym.language.build import Cov, E, Eq, Var, define, sqrt, total
from slr_sym.language.matrices import grid
from slr_sym.language.nodes import n
from slr_sym.language.setting import beta0, beta1, epsilon, sigma, y
from slr_sym.proof import Page, derivation, laws
from slr_sym.proof.blocks import Cited, Result

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.slide_text import SlideText


@derivation("The joint distribution of the estimates", model=normal)
def estimates_distribution(page: Page) -> Cited:
    page.say("By {} the slope is a weighted sum of the responses. So is the intercept:", slope_weights.main)
    (
        page.start(intercept)
        .use(intercept_estimate)
        .use(slope_weights)
        .to(total((1 / n - x_mean * k) * y), "definition of {}", y_mean)
        .lemma("linear")
    )
    both, covariance = grid([intercept], [slope]), estimates_covariance.main
    page.say("Stacked in a vector, they have mean")
    means = (
        page.start(E(both))
        .to(grid([beta0], [beta1]), "by {} and {}", intercept_unbiased.main, slope_unbiased.main)
        .lemma("mean")
    )
    page.say("and covariance matrix")
    entries = [intercept_variance.main, covariance, slope_variance.main]
    a, b, c = (normal.collect(entry.statement.lhs / sigma**2) for entry in entries)
    matrix = (
        page.start(Var(both))
        .to(sigma**2 * grid([a, b], [b, c]), "by {}, {} and {}", *entries)
        .lemma("covariance")
    )
    page.say("Linear combinations of independent normal variables are jointly normal. Hence")
    law = page.cite(laws.normal(means, matrix))
    page.meaning("With normal errors each estimate is exactly normal, with its variance on the diagonal.")
    return law


@estimates_distribution.slide
def _estimates_distribution_slide(slide: SlideText) -> None:
    slide.say("Both estimates are weighted sums of the responses, so they inherit the errors' normality.")
    slide.show()
    slide.say(estimates_distribution.meaning)


@estimates_distribution.example
def _estimates_distribution_in_numbers(example: WorkedExample) -> None:
    correlation = normal.collect(Cov(intercept, slope) / sigma**2) / sqrt(
        normal.collect(Var(intercept) * Var(slope) / sigma**4)
    )
    example.say(
        "For our values of {}, the two estimates have correlation {}.",
        example.x_name,
        example.number(correlation),
    )


@derivation("The distribution of the residual sum of squares", model=normal)
def rss_distribution(page: Page) -> Result:
    split = t_statistic["split"]
    page.say("For {}, Cochran's theorem applied to the split in {} gives", n > 2, split)
    chi_squared = page.cite(laws.chi_squared(split), "chi-squared")
    page.say("and, since the estimates are functions of {} and {},", standard_mean, standard_slope)
    page.cite(laws.independent(chi_squared, intercept, slope), "independent")
    everything = define("U", split.statement.lhs)
    page.say(
        """The variance of {} can be read from that distribution, or found directly from the fourth moments
        of the errors. Write""",
        RSS,
    )
    page.define(everything)
    page.say(
        """By those moments, the square of a standard normal variable has variance 2, and the squares of two
        that are jointly normal have covariance twice their squared correlation. So"""
    )
    first, second = standard_mean**2, standard_slope**2
    scaled = (
        page.start(Var(RSS / sigma**2))
        .to(Var(everything - first - second), "by {}", split)
        .to(
            Var(everything) + Var(first + second) - 2 * Cov(everything, first + second),
            "variance of a difference",
        )
        .to(2 * n + 4 - 2 * Cov(everything, first + second), "sums of {} and of 2 such squares", n)
        .to(
            2 * n
            + 4
            - 4 * total(Cov(epsilon / sigma, standard_mean) ** 2 + Cov(epsilon / sigma, standard_slope) ** 2),
            "covariance of two squares",
        )
        .to(2 * n + 4 - 4 * total(1 / n + Sxx * k**2), "the weights of {} and {}", y_mean, slope)
        .collect("by {}", slope_weights["squares"])
        .lemma("scaled-variance")
    )
    page.say("Multiplying by {},", sigma**4)
    main = page.start(Var(RSS)).collect("by {}", scaled).result("variance")
    page.meaning("The scatter about the line says nothing about where the line lies.")
    return main


@rss_distribution.slide
def _rss_distribution_slide(slide: SlideText) -> None:
    slide.say("The residuals are the errors, less the two directions that the line has used up.")
    slide.show("chi-squared", "independent", "variance")
    slide.say(rss_distribution.meaning)


@rss_distribution.example
def _rss_distribution_in_numbers(example: WorkedExample) -> None:
    example.say(
        "With {}, the standard deviation of {} is {} times {}.",
        example.where(n, example.fit.n),
        s_squared,
        example.number(sqrt(normal.collect(Var(s_squared) / sigma**4))),
        sigma**2,
    )


@derivation("Expected mean squares")
def expected_mean_squares(page: Page) -> None:
    page.say(
        """The residual mean square {} is unbiased for {}, whatever the slope. The explained sum of squares
        has one degree of freedom, and so is its own mean square. Its expected value is""",
        s_squared,
        sigma**2,
    )
    (
        page.start(E(ESS))
        .use(sum_of_squares_partition["explained"])
        .linearity()
        .use(error_variance_unbiased["squared-slope"])
        .collect("multiply out")
        .result()
    )
    page.meaning(
        """The two mean squares agree on average only if {}. A large value of {} is evidence of a
        slope.""",
        Eq(beta1, 0),
        ESS / s_squared,
    )


@expected_mean_squares.example
def _expected_mean_squares_in_numbers(example: WorkedExample) -> None:
    if example.has_scatter:
        example.say("Here {}, against {}.", example.equals(ESS), example.equals(s_squared))


@derivation("The F test", model=normal)
def f_test(page: Page) -> Result:
    """The analysis of variance compares the two mean squares by their ratio"""
    f, t = normal.f, normal.t
    page.define(f)
    page.say("With one predictor this is nothing new:")
    square = (
        page.start(f)
        .unfold(f)
        .use(sum_of_squares_partition["explained"])
        .to(slope**2 / (s_squared / Sxx), "divide through by {}", Sxx, minor=True)
        .to(t**2, "definition of {}", t)
        .result("t-squared")
    )
    page.say("It can be found from {} alone:", R_squared)
    by_share = (
        page.start(f)
        .to((n - 2) * ESS / RSS, "definition of {} and {}", f, s_squared)
        .to((n - 2) * (ESS / TSS) / (RSS / TSS), "divide through by {}", TSS, minor=True)
        .to(
            (n - 2) * R_squared / (1 - R_squared),
            "by {}, and {}",
            r_squared_bounds["share"],
            Eq(RSS / TSS, 1 - R_squared),
        )
        .result("r-squared")
    )
    page.say("Together these give")
    in_r = (
        page.start(t**2).use(square, backwards=True).use(by_share).use(r_squared_correlation).lemma("squared")
    )
    page.say("The statistic {} has the sign of the slope, and so of {}. Taking the root of {},", t, r, in_r)
    page.start(t).to(r * sqrt(n - 2) / sqrt(1 - r**2), "the root with the sign of {}", r).result(
        "correlation"
    )
    page.say("Testing the slope and testing the correlation are the same test. If {}, then", Eq(beta1, 0))
    ratio = (
        page.start(f, given=[Eq(beta1, 0)])
        .to(standard_slope**2 / (RSS / sigma**2 / (n - 2)), "by {} and {}", square, t_statistic["ratio"])
        .lemma("ratio")
    )
    page.say(
        """is a ratio of independent chi-squared variables, each over its degrees of freedom. So under that
        hypothesis"""
    )
    page.cite(laws.fisher(ratio, t_statistic["chi-squared"]), "law")
    page.meaning("With one predictor, the F test, the t test and the test of the correlation are one test.")
    return square


@f_test.slide
def _f_test_slide(slide: SlideText) -> None:
    slide.say(
        "The analysis of variance compares the two mean squares by their ratio, {}.",
        Eq(normal.f, normal.f.definition),
    )
    slide.explain(normal.f)
    slide.show("t-squared", "r-squared", "law")
    slide.say(f_test.meaning)


@f_test.example
def _our_f(example: WorkedExample) -> None:
    if example.on_slide:
        example.say("Here {}, the square of {}.", example.equals(normal.f), example.equals(normal.t))
        return
    example.say("For our data,")
    example.work(normal.f)
    example.work(f_test["t-squared"])

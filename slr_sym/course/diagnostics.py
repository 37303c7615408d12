"""How each observation pulls on the line, and what that does to its residual."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr_sym.course.bias import intercept_unbiased, slope_unbiased, slope_weights
from slr_sym.course.goodness_of_fit import residual_identities
from slr_sym.course.least_squares import centred_sums, intercept_estimate
from slr_sym.course.quantities import Sxx, Sxy, e, fitted, h, intercept, k, slope, x_mean, y_mean
from slr_sym.language.build import Cov, E, Ne, Var, define, total
from slr_sym.language.nodes import Delta, Index, Named, i, j, n, substitute
from slr_sym.language.setting import beta0, beta1, sigma, x, y
from slr_sym.language.walk import in_row
from slr_sym.proof import Model, Page, derivation
from slr_sym.proof.blocks import Result

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.slide_text import SlideText


@derivation("Leverage")
def leverage(page: Page) -> Result:
    """Each fitted value is a weighted sum of all the responses, with weights"""
    page.define(h)
    page.say("To see this, start from the centred form of the line:")
    weighted_sum = (
        page.start(fitted[i])
        .to(y_mean + slope * (x - x_mean), "by {}", residual_identities["centred-fit"])
        .to(1 / n * total(y) + (x - x_mean) * total(k * y), "by {}", slope_weights.main)
        .to(total(lambda j: h[i, j] * y[j]), "definition of {} and {}", k[j], h[i, j])
        .result("weights")
    )
    page.say(
        "The weight {} of a response in its own fitted value is its leverage,",
        h[i, i],
    )
    diagonal = (
        page.start(h[i, i]).to(1 / n + (x - x_mean) ** 2 / Sxx, "definition of {}", h[i, j]).lemma("diagonal")
    )
    page.say("The leverages sum to 2:")
    page.start(total(h[i, i])).use(diagonal).split_sums().collect("definition of {}", Sxx).result("total")
    page.say("Applying the weights twice changes nothing:")
    twice = (
        page.start(total(lambda m: h[i, m] * h[j, m]))
        .unfold(h)
        .to(
            1 / n
            + (x[i] + x[j] - 2 * x_mean) / (n * Sxx) * total(x - x_mean)
            + (x[i] - x_mean) * (x[j] - x_mean) / Sxx**2 * total((x - x_mean) ** 2),
            "sum term by term",
            minor=True,
        )
        .to(h[i, j].definition, "by {}", centred_sums["deviations"])
        .fold(h)
        .lemma("twice")
    )
    page.say("A leverage is least at the mean of the predictor:")
    page.start(h[i, i]).use(diagonal).at_least(1 / n, "a square is not negative").result("lower")
    page.say("For an upper bound, let {} be 1 when its two indices agree, and 0 otherwise. Then", Delta(i, j))
    squares = total(lambda j: (Delta(i, j) - h[i, j]) ** 2)
    complement = (
        page.start(squares)
        .to(1 - 2 * h[i, i] + total(lambda j: h[i, j] ** 2), "square, and sum term by term")
        .to(1 - h[i, i], "by {}", twice)
        .lemma("complement")
    )
    page.say("is a sum of squares, so")
    page.start(h[i, i]).at_most(1, "by {}", complement, using=[squares]).result("upper")
    page.meaning(
        """A point's leverage {} is its say in its own fitted value. A lone point far from {} has leverage
        near 1, and drags the line almost through itself.""",
        h[i, i],
        x_mean,
    )
    return weighted_sum


@leverage.slide
def _leverage_slide(slide: SlideText) -> None:
    slide.say("Each fitted value is a weighted sum of all the responses, with weights")
    slide.define(h)
    slide.show("weights", "total", "lower", "upper")
    slide.say(leverage.meaning)
    slide.prove()
    slide.recap("a point's leverage", "diagonal")


@leverage.example
def _first_leverage(example: WorkedExample) -> None:
    if example.on_slide:
        example.say(
            "The first observation has {}. The average is {}.", example.equals(h[1, 1]), example.equals(2 / n)
        )
        return
    example.say("The leverage of the first observation is")
    example.work(h[1, 1], 1 / n + (x[1] - x_mean) ** 2 / Sxx)


@derivation("The moments of the residuals")
def residual_moments(page: Page) -> Result:
    """The residuals stand in for the errors, but they do not behave quite like them. They do have mean
    zero:"""
    (
        page.start(E(e[i]))
        .unfold(e)
        .unfold(fitted)
        .linearity()
        .use_assumptions()
        .use(intercept_unbiased, slope_unbiased)
        .gather()
        .result("mean")
    )
    page.say("Each is a weighted sum of the responses,")
    weights = total(lambda j: (Delta(i, j) - h[i, j]) * y[j])
    linear = page.start(e[i]).unfold(e).use(leverage["weights"]).to(weights, "one sum").lemma("linear")
    page.say("so its variance is")
    variance = (
        page.start(Var(e[i]))
        .use(linear)
        .variance_of_sum()
        .use_assumptions()
        .use(leverage["complement"])
        .result("variance")
    )
    page.say("This is less than {}, most of all where the leverage is high. For {},", sigma**2, Ne(i, j))
    (
        page.start(Cov(e[i], e[j]), given=[Ne(i, j)])
        .use(linear)
        .variance_of_sum()
        .use_assumptions()
        .to(sigma**2 * (leverage["twice"].statement.lhs - 2 * h[i, j]), "sum term by term")
        .use(leverage["twice"])
        .gather()
        .result("covariance")
    )
    page.say(
        "So residuals are in general correlated, unlike the errors. They are uncorrelated with the slope,"
    )
    with_slope = (
        page.start(Cov(e[i], slope))
        .use(linear, slope_weights)
        .variance_of_sum()
        .use_assumptions()
        .to(sigma**2 * (k[i] - total(k) / n - (x - x_mean) * total(k**2)), "definition of {}", h[i, j])
        .use(slope_weights["total"], slope_weights["squares"])
        .to(0, "definition of {}", k[i])
        .result("with-slope")
    )
    page.say("and with the intercept:")
    (
        page.start(Cov(e[i], intercept))
        .to(Cov(e[i], y_mean), "by {} and {}", intercept_estimate.main, with_slope)
        .use(linear)
        .unfold(y_mean)
        .variance_of_sum()
        .use_assumptions()
        .to(sigma**2 / n * (1 - total(lambda j: h[i, j])), "sum term by term", minor=True)
        .to(-(sigma**2) * (x - x_mean) / (n * Sxx) * total(x - x_mean), "definition of {}", h[i, j])
        .use(centred_sums["deviations"])
        .result("with-intercept")
    )
    page.meaning("A residual varies less than its error, most of all where the leverage is high.")
    return variance


@residual_moments.slide
def _residual_moments_slide(slide: SlideText) -> None:
    slide.say("The residuals stand in for the errors, but they do not behave quite like them.")
    slide.show("mean", "variance", "covariance")
    slide.say(residual_moments.meaning)
    slide.recap("a residual's variance")


@residual_moments.example
def _residual_moments_in_numbers(example: WorkedExample) -> None:
    example.say("The first residual's variance is {} times {}.", example.number(1 - h[1, 1]), sigma**2)


slope_without = Named(
    "<slope:(#1)>",
    in_row(((n - 1) * Sxy - n * (x - x_mean) * (y - y_mean)) / ((n - 1) * Sxx - n * (x - x_mean) ** 2)),
    i,
)
intercept_without = Named(
    "<intercept:(#1)>", in_row((n * y_mean - y) / (n - 1) - slope_without * ((n * x_mean - x) / (n - 1))), i
)
predicted = Named("<fitted:(#1)>", intercept_without + slope_without * x[i], i)
deleted = define("d", y[i] - predicted)


@derivation("Leaving one point out")
def leave_one_out(page: Page) -> Result:
    left_out = Index("m")
    others = Model(weights=1 - Delta(i, left_out), variance=sigma**2)
    # The kernel checks that the two formulas above are least squares on the other points.
    for parameter, estimate in ((beta1, slope_without), (beta0, intercept_without)):
        derived = substitute(others.estimate(parameter).definition, {left_out: i})
        page.restate(Named(estimate.label, derived, i), estimate.definition)
    given = [h[i, i] < 1]
    page.say(
        """Suppose that {}, and fit the line again without point {}. We shall not need the formulas, but
        taking that point out of the sums gives""",
        *given,
        i,
    )
    page.define(slope_without, intercept_without)
    page.say("Its prediction for the missing point, and the deleted residual, are")
    page.define(predicted, deleted)
    page.say(
        """Now put the point back, with {} in place of {}. It lies on the new line, so the line does not move,
        and {} applies with that one response changed:""",
        predicted,
        y[i],
        leverage["weights"],
    )
    refit = (
        page.start(predicted, given=given)
        .to(leverage["weights"].statement.rhs + h[i, i] * (predicted - y[i]), "the line does not move")
        .to(fitted[i] - h[i, i] * deleted[i], "by {}", leverage["weights"])
        .lemma("refit")
    )
    page.say("Subtracting this from {},", y[i])
    result = (
        page.start(deleted[i], given=given)
        .unfold(deleted)
        .to(e[i] + h[i, i] * deleted[i], "by {}", refit)
        .solve(deleted[i], factor=True)
        .result("deleted")
    )
    page.meaning("All {} deleted residuals, and with them cross-validation, come from a single fit.", n)
    return result


@leave_one_out.slide
def _leave_one_out_slide(slide: SlideText) -> None:
    slide.say(
        "Fit the line again without point {}, and let it predict that point by {}. The deleted residual is",
        i,
        predicted,
    )
    slide.explain(predicted)
    slide.define(deleted)
    slide.show()
    slide.say(leave_one_out.meaning)
    slide.recap("the deleted residual")


@leave_one_out.example
def _leave_one_out_in_numbers(example: WorkedExample) -> None:
    example.say("For the first observation,")
    example.work(deleted[1], e[1] / (1 - h[1, 1]))

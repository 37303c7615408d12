"""Three senses in which least squares is the right thing to do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr_sym.course.bias import slope_weights
from slr_sym.course.least_squares import intercept_estimate, least_squares_minimum
from slr_sym.course.quantities import RSS, Sxx, Sxy, intercept, k, normal, s_squared, slope, x_mean
from slr_sym.course.standard_errors import error_variance_unbiased, intercept_variance, slope_variance
from slr_sym.kernel import log_bound
from slr_sym.language.build import Cov, E, Eq, Var, add, column, constant, define, log, total
from slr_sym.language.nodes import PI, Expression, Named, Relation, Variate, i, n, substitute
from slr_sym.language.setting import Assumption, beta0, beta1, sigma, x, y
from slr_sym.proof import Derivation, Page, derivation, ordinary
from slr_sym.proof.blocks import Result
from slr_sym.proof.least_squares import minimiser

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.slide_text import SlideText


@derivation("The Gauss-Markov theorem")
def gauss_markov(page: Page) -> Result:
    """Could other weights do better than those of least squares? Take any fixed weights, and the linear
    estimator that they define. Its expected value is"""
    c, d = column("c"), column("d")
    page.start(E(total(c * y))).linearity().use_assumptions().split_sums().lemma("expected")
    given = [Eq(total(c), 0), Eq(total(c * x), 1)]
    page.say(
        "To be unbiased for the slope, whatever {} and {} are, it must have {} and {}. Then",
        beta0,
        beta1,
        *given,
    )
    overlap = (
        page.start(total(c * k), given=given)
        .unfold(k)
        .split_sums(x)
        .use_given()
        .to(total(k**2), "by {}", slope_weights["squares"])
        .lemma("slope-overlap")
    )
    page.say("So its variance is that of least squares plus a sum of squares:")
    for_slope = _compare(page, c, k, given, overlap, slope_variance, "slope")
    g = define("g", 1 / n - x_mean * k)
    page.say(
        "Equality needs {} in every row. For the intercept, {} shows that least squares uses the weights",
        Eq(c[i], k[i]),
        intercept_estimate.main,
    )
    page.define(g)
    given = [Eq(total(d), 1), Eq(total(d * x), 0)]
    page.say("Other weights {} are unbiased for it if {} and {}, and then", d[i], *given)
    overlap = (
        page.start(total(d * g), given=given)
        .unfold(g)
        .unfold(k)
        .split_sums(x)
        .use_given()
        .to(
            1 / n - 2 * x_mean / n * total(k) + x_mean**2 * total(k**2),
            "by {} and {}",
            slope_weights["total"],
            slope_weights["squares"],
        )
        .to(total(g**2), "definition of {}", g[i])
        .lemma("intercept-overlap")
    )
    page.say("The argument is now the same:")
    _compare(page, d, g, given, overlap, intercept_variance, "intercept")
    page.meaning(
        """Among linear unbiased estimators, least squares has the smallest variance. That needs uncorrelated
        errors with one variance, but not normality."""
    )
    return for_slope


@gauss_markov.slide
def _gauss_markov_slide(slide: SlideText) -> None:
    c = column("c")
    slide.say(
        "Could other weights do better? Any fixed weights {} give a linear estimator {}.", c[i], total(c * y)
    )
    slide.say("It is unbiased for the slope if {} and {}.", Eq(total(c), 0), Eq(total(c * x), 1))
    slide.show("slope")
    slide.say(gauss_markov.meaning)
    slide.recap("no linear unbiased rival does better")


@gauss_markov.example
def _gauss_markov_in_numbers(example: WorkedExample) -> None:
    if example.value(x[n] - x[1]):
        form = "Joining the first and last points is unbiased too, but has {} times the variance."
        example.say(form, example.number(ordinary.collect(Var((y[n] - y[1]) / (x[n] - x[1])) / Var(slope))))


def _compare(
    page: Page,
    rival: Expression,
    ours: Expression,
    given: list[Relation],
    overlap: Result,
    best: Derivation,
    label: str,
) -> Result:
    excess = sigma**2 * total((rival - ours) ** 2)
    return (
        page.start(Var(total(rival * y)), given=given)
        .variance_of_sum()
        .use_assumptions()
        .to(excess + 2 * sigma**2 * total(rival * ours) - sigma**2 * total(ours**2), "complete the square")
        .to(excess + sigma**2 * total(ours**2), "by {}", overlap)
        .at_least(sigma**2 * total(ours**2), "a sum of squares is not negative", using=[excess])
        .to(best.statement.lhs, "by {}", best.main)
        .result(label)
    )


@derivation("Maximum likelihood", model=normal)
def maximum_likelihood(page: Page) -> Result:
    page.assume(Assumption.INDEPENDENT, Assumption.NORMAL)
    a, b = normal.trials.values()
    v, pi = constant("v", positive=True), PI
    density = -log(2 * pi * v) / 2 - normal.misfit(normal.trials) ** 2 / (2 * v)
    likelihood = Named(r"\ell(#1, #2, #3)", total(density), a, b, v)
    best_v = define(r"\hat{v}", RSS / n)
    page.say(
        """With independent normal errors, the log-likelihood of a line and of an error variance {} is a sum
        of log densities. Our candidate for the best variance is {}, and we suppose that {}.""",
        v,
        best_v,
        RSS > 0,
    )
    page.define(likelihood, best_v)
    page.say("We bound the log-likelihood first over the line, and then over the variance:")
    ratio, identity = best_v / v, least_squares_minimum["identity"]
    bound = log_bound(ratio, normal.setting)
    maximum = (
        page.start(likelihood)
        .to(-n / 2 * log(2 * pi * v) - normal.loss / (2 * v), "sum term by term")
        .at_most(
            -n / 2 * log(2 * pi * v) - RSS / (2 * v),
            "by {}",
            least_squares_minimum["bound"],
            using=[add(identity.statement.rhs.args[1:]) / (2 * v)],
        )
        .to(-n / 2 * log(2 * pi * v) - n / 2 * ratio, "definition of {}", best_v, minor=True)
        .to(-n / 2 * log(2 * pi * best_v) + n / 2 * (log(ratio) - ratio), "logarithm of a ratio")
        .at_most(
            -n / 2 * log(2 * pi * best_v) - n / 2,
            "cited: {}",
            bound.statement,
            using=[bound],
        )
        .to(substitute(likelihood, {a: intercept, b: slope, v: best_v}), "definition of the log-likelihood")
        .result("maximum")
    )
    page.say("So maximum likelihood gives the least squares line. Its estimate of the variance is biased:")
    page.start(E(best_v)).unfold(best_v).linearity().use(error_variance_unbiased["rss"]).result("biased")
    page.say("That is why we divide by {} in {}.", normal.df, s_squared)
    page.meaning("""With normal errors the least squares line is the most likely one.
        But the likeliest variance is too small.""")
    return maximum


@maximum_likelihood.slide
def _maximum_likelihood_slide(slide: SlideText) -> None:
    slide.say(
        "With normal errors, a line and an error variance {} have the log-likelihood",
        constant("v", positive=True),
    )
    slide.define(
        maximum_likelihood["maximum"].statement.lhs, maximum_likelihood["biased"].statement.lhs.args[0]
    )
    slide.show("maximum", "biased")
    slide.say(maximum_likelihood.meaning)


@maximum_likelihood.example
def _maximum_likelihood_in_numbers(example: WorkedExample) -> None:
    if example.has_scatter:
        example.say(
            "Dividing by {} gives {}, against {}.", n, example.equals(RSS / n), example.equals(s_squared)
        )


@derivation("The best line for a population")
def population_line(page: Page) -> Result:
    X, Y = Variate("X"), Variate("Y")
    a, b = ordinary.trials.values()
    error = Named("Q(#1, #2)", E((Y - a - b * X) ** 2), a, b)
    page.say(
        """Let a pair {} and {} be drawn at random from a population, with finite variances and {}. The
        relationship need not be linear. A line predicts {} with mean squared error""",
        X,
        Y,
        Var(X) > 0,
        Y,
    )
    page.define(error)
    offset = (E(Y) - a - b * E(X)) ** 2
    page.say("A mean square is a variance plus a squared mean, so")
    expanded = (
        page.start(error)
        .to(Var(Y - b * X) + offset, "definition of variance")
        .to(Var(Y) - 2 * b * Cov(X, Y) + b**2 * Var(X) + offset, "variance of a difference")
        .lemma("expanded")
    )
    best_b = define("<trial_slope:*>", minimiser(expanded.statement.rhs, a, b)[1])
    best_a = define("<trial_intercept:*>", substitute(minimiser(expanded.statement.rhs, a)[0], {b: best_b}))
    page.say("Its derivatives vanish at")
    page.define(best_b, best_a)
    page.say("and completing the square shows that no line does better:")
    excess = Var(X) * (b - best_b) ** 2 + offset
    least = Var(Y) - Cov(X, Y) ** 2 / Var(X)
    (
        page.start(error)
        .use(expanded)
        .to(add([least, excess]), "complete the square")
        .at_least(least, "a square is not negative", using=[excess])
        .to(substitute(error, {a: best_a, b: best_b}), "both squares vanish there")
        .result("minimum")
    )
    page.say("The best linear predictor therefore has slope")
    best = page.start(best_b).unfold(best_b).result("slope")
    page.meaning("The least squares slope is the same ratio, with the sample in place of the population.")
    return best


@population_line.slide
def _population_line_slide(slide: SlideText) -> None:
    X, Y = Variate("X"), Variate("Y")
    slide.say("Draw a pair {} and {} from a population. The relationship need not be straight.", X, Y)
    slide.say("The line that predicts {} with the least mean squared error has the slope", Y)
    slide.show()
    slide.say(population_line.meaning)


@population_line.example
def _population_line_in_numbers(example: WorkedExample) -> None:
    example.say(
        "For our data the covariance is {} and the variance {}. Their ratio is {}.",
        *(example.equals(each / (n - 1)) for each in (Sxy, Sxx)),
        example.equals(slope),
    )

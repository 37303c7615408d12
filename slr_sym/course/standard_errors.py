"""How far the estimates stray from sample to sample."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr_sym.course.bias import slope_unbiased, slope_weights, variance_estimate_biased
from slr_sym.course.least_squares import intercept_estimate, slope_estimate
from slr_sym.course.quantities import (
    RSE,
    RSS,
    Sxx,
    Sxy,
    Syy,
    e,
    fitted,
    intercept,
    k,
    mean_only,
    s_squared,
    slope,
    x_mean,
    y_mean,
)
from slr_sym.course.sheet import BY_HAND, READING
from slr_sym.language.build import SE, Cov, E, Eq, Var, constant, group, mean, sqrt, total
from slr_sym.language.nodes import i, n, substitute
from slr_sym.language.setting import beta1, epsilon, sigma, x, y
from slr_sym.proof import Page, derivation, ordinary
from slr_sym.proof.blocks import Result

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.plots import Plot
    from slr_sym.worked.questions import WorkedQuestion
    from slr_sym.worked.slide_text import SlideText


@derivation("The variance of the sample mean", model=mean_only)
def mean_variance(page: Page) -> None:
    """An unbiased estimate can still be far off in any one sample. Its standard error, the square root of
    its variance, says how far it typically is. Again we start without a predictor. Each response is a
    constant plus its error, so the responses have the variances and covariances of the errors."""
    (
        page.start(Var(y_mean))
        .unfold(y_mean)
        .variance_of_sum()
        .use_assumptions()
        .collect("{} equal terms", n)
        .result()
    )
    page.say(
        "The means of the {} played no part, so the result also holds when they depend on a predictor.", y[i]
    )
    page.meaning("Halving the standard error takes four times the data.")


@mean_variance.slide
def _mean_variance_slide(slide: SlideText) -> None:
    slide.say(
        """An estimate varies from sample to sample. Its standard error, the square root of its variance,
        says by how much. We start with no predictor: {}.""",
        mean_only.setting.equation,
    )
    slide.show()
    slide.say(mean_variance.meaning)


@mean_variance.example
def _mean_precision(example: WorkedExample) -> None:
    if example.on_slide:
        size = example.where(n, example.fit.n)
        example.say(
            "With {}, the standard error of the mean is {} times {}.",
            size,
            example.number(1 / sqrt(n)),
            sigma,
        )
        return
    example.say("Whatever {} is, the sample size fixes the standard error as a multiple of it:", sigma)
    example.work(SE(y_mean) / sigma, 1 / sqrt(n))


@derivation("The variance of the slope")
def slope_variance(page: Page) -> Result:
    """The slope is a weighted sum of responses that are uncorrelated, so"""
    variance = (
        page.start(Var(slope))
        .use(slope_weights)
        .variance_of_sum()
        .use_assumptions()
        .use(slope_weights["squares"])
        .result("variance")
    )
    page.say("Its standard error is the square root:")
    page.start(SE(slope)).collect("by {}", variance).result("standard-error")
    page.meaning("The slope is more precise when the errors are small and the {} are spread out.", x[i])
    return variance


@slope_variance.slide
def _slope_variance_slide(slide: SlideText) -> None:
    slide.show("variance", "standard-error")
    slide.say(slope_variance.meaning)
    slide.prove()
    slide.recap("its precision", minor=True)


@slope_variance.example
def _slope_precision(example: WorkedExample) -> None:
    if example.on_slide:
        form = "With {}, the standard error is {} times {}."
        example.say(form, example.equals(Sxx), example.number(1 / sqrt(Sxx)), sigma)
        return
    example.say("Our values of {} fix the variance as a multiple of {}:", example.x_name, sigma**2)
    example.work(Var(slope) / sigma**2)


@slope_variance.figure("How the slope varies")
def _slope_distribution(plot: Plot) -> None:
    from slr_sym.worked import figures, simulation

    fits = simulation.simulated_fits()
    plot.draw(figures.slope_distribution)
    plot.caption(
        "The slopes of {} samples from {}. Their standard deviation is {}; the formula gives {}.",
        *(str(len(fits.slope)), plot.simulated_model()),
        *(plot.number(fits.slope.std(ddof=1)), plot.number(simulation.true_se())),
        alt="A histogram of simulated slopes, centred on the true slope and matched by a normal curve.",
    )


@derivation("The covariance of the estimates")
def estimates_covariance(page: Page) -> None:
    """The sample mean of the responses and the slope are computed from the same data, and yet they are
    uncorrelated:"""
    uncorrelated = (
        page.start(Cov(y_mean, slope))
        .use(slope_weights)
        .unfold(y_mean)
        .to(
            1 / n * total(lambda i: total(lambda j: k[j] * Cov(y[i], y[j]))),
            "covariance is linear",
            minor=True,
        )
        .to(1 / n * total(k * Var(y)), "the errors are uncorrelated")
        .use_assumptions()
        .use(slope_weights["total"])
        .result("mean-and-slope")
    )
    page.say("The intercept depends on the slope, so those two are correlated, unless {}:", Eq(x_mean, 0))
    (
        page.start(Cov(intercept, slope))
        .use(intercept_estimate)
        .to(Cov(y_mean, slope) - x_mean * Var(slope), "covariance is linear")
        .use(uncorrelated, slope_variance)
        .result("intercept-and-slope")
    )
    page.meaning(
        "If {}, a sample whose slope is too high tends to have an intercept that is too low.", x_mean > 0
    )


@estimates_covariance.slide
def _estimates_covariance_slide(slide: SlideText) -> None:
    slide.say("The line pivots about the point of means. Its height there and its slope are uncorrelated.")
    slide.show("mean-and-slope", "intercept-and-slope")
    slide.say(estimates_covariance.meaning)


@estimates_covariance.example
def _our_covariance(example: WorkedExample) -> None:
    example.say("For our values of {},", example.x_name)
    example.work(Cov(intercept, slope) / sigma**2)


@derivation("The variance of the intercept")
def intercept_variance(page: Page) -> None:
    """The intercept inherits uncertainty from both the sample mean and the slope."""
    (
        page.start(Var(intercept))
        .use(intercept_estimate)
        .to(
            Var(y_mean) + x_mean**2 * Var(slope) - 2 * x_mean * Cov(y_mean, slope), "variance of a difference"
        )
        .use(estimates_covariance["mean-and-slope"])
        .use(mean_variance, slope_variance)
        .collect("take out {}", sigma**2)
        .result()
    )
    page.meaning("The second term is the price of following an uncertain slope from {} back to zero.", x_mean)


@intercept_variance.example
def _intercept_precision(example: WorkedExample) -> None:
    example.say("For our values of {},", example.x_name)
    example.work(Var(intercept) / sigma**2)


@derivation("Spread and precision")
def spread_and_precision(page: Page) -> Result:
    """These formulas say how to design a study."""
    more = constant("Delta", positive=True)
    wider = {Sxx: Sxx + more}
    page.say(
        """Keep {} and {} fixed, and spread the predictor out so that {} grows by {}. The slope's variance
        becomes""",
        n,
        x_mean,
        Sxx,
        more > 0,
    )
    for_slope = (
        page.start(substitute(slope_variance.result, wider))
        .to(slope_variance.result - sigma**2 * more / (Sxx * (Sxx + more)), "common denominator")
        .at_most(slope_variance.result, "what is subtracted is positive")
        .result("slope")
    )
    page.say("and the intercept's becomes")
    (
        page.start(substitute(intercept_variance.result, wider))
        .at_most(intercept_variance.result, "by {}", for_slope)
        .result("intercept")
    )
    page.say("Neither variance has risen. Now keep {} and {} fixed, and move {}:", n, Sxx, x_mean)
    (
        page.start(Var(intercept))
        .use(intercept_variance)
        .at_least(sigma**2 / n, "a square is not negative")
        .result("centred")
    )
    page.meaning(
        "Spread the predictor out to pin the slope down. The intercept is best known when {}.",
        Eq(x_mean, 0),
    )
    return for_slope


@spread_and_precision.slide
def _spread_and_precision_slide(slide: SlideText) -> None:
    slide.say(
        "These formulas say how to design a study. Suppose that {} grows by {}.",
        Sxx,
        constant("Delta", positive=True) > 0,
    )
    slide.show("slope", "centred")
    slide.say(spread_and_precision.meaning)


@spread_and_precision.example
def _twice_the_spread(example: WorkedExample) -> None:
    now = ordinary.collect(Var(slope) / sigma**2)
    if example.on_slide:
        example.say(
            "Putting each value of {} twice as far from {} would cut {} from {} to {}.",
            *(example.x_name, x_mean, Var(slope) / sigma**2, example.number(now), example.number(now / 4)),
        )
        return
    example.say(
        "Putting each value of {} twice as far from {} would quadruple {}. Then {} would fall from {} to",
        *(example.x_name, x_mean, Sxx, Var(slope) / sigma**2, example.number(now)),
    )
    example.work(substitute(now, {Sxx: 4 * Sxx}))
    example.say(
        "That halves the standard error, provided that the line is still straight over the wider range."
    )


@derivation("Estimating the error variance")
def error_variance_unbiased(page: Page) -> Result:
    page.say(
        "The standard errors involve {}, which is unknown. We estimate it from the residuals, starting with",
        sigma,
    )
    centred = (
        page.start(e[i])
        .to(y - intercept - slope * x, "definition of {} and {}", e[i], fitted[i], minor=True)
        .to(group(y - y_mean) - slope * (x - x_mean), "by {}", intercept_estimate.main)
        .lemma("centred-residual")
    )
    page.say("Squaring and summing,")
    shortcut = (
        page.start(RSS)
        .unfold(RSS)
        .use(centred)
        .split_sums()
        .fold(Syy, Sxy, Sxx)
        .to(Syy - slope**2 * Sxx, "{}, by {}", Eq(Sxy, slope * Sxx), slope_estimate.main)
        .lemma("shortcut")
    )
    page.say("We need the expected value of each term. With {} for the mean of the errors,", mean(epsilon))
    noise = epsilon - mean(epsilon)
    spread = (
        page.start(E(Syy))
        .to(E(total((beta1 * (x - x_mean) + noise) ** 2)), "substitute the model")
        .to(
            beta1**2 * Sxx + 2 * beta1 * total((x - x_mean) * E(noise)) + E(total(noise**2)),
            "square; expectation is linear",
            minor=True,
        )
        .to(beta1**2 * Sxx + E(total(noise**2)), "the errors have mean zero")
        .use(variance_estimate_biased["centred-errors"])
        .lemma("spread")
    )
    page.say("and")
    square = (
        page.start(E(slope**2)).second_moments().use(slope_variance, slope_unbiased).lemma("squared-slope")
    )
    page.say("Subtracting,")
    expected = (
        page.start(E(RSS)).use(shortcut).linearity().use(spread, square).collect("simplify").result("rss")
    )
    page.say("Fitting two coefficients has cost two degrees of freedom. So, for {}, we define", n > 2)
    page.define(s_squared, RSE)
    page.say("The estimate {} is unbiased:", s_squared)
    page.start(E(s_squared)).unfold(s_squared).linearity().use(expected).collect("cancel").result("unbiased")
    page.say(
        """Its square root {} is the residual standard error: the typical distance of a response from the
        line, in the units of the response. On average it is a little too small, since a square root does not
        commute with an average, but it is the usual estimate of {}. Putting it in place of {} gives the
        estimated standard errors, which we mark with a hat:""",
        RSE,
        sigma,
        sigma,
    )
    page.define(ordinary.estimated_se(slope), ordinary.estimated_se(intercept))
    page.meaning(
        "Two coefficients cost two degrees of freedom, so dividing by {} makes {} right on average.",
        n - 2,
        s_squared,
    )
    return expected


@error_variance_unbiased.slide
def _error_variance_unbiased_slide(slide: SlideText) -> None:
    slide.say("The standard errors involve {}, which is unknown. We estimate it from the residuals:", sigma)
    slide.define(s_squared, RSE)
    slide.show("rss", "unbiased")
    slide.say(error_variance_unbiased.meaning)
    slide.say(
        "The residual standard error {} is a typical distance from the line, in the response's units.", RSE
    )
    slide.next("Estimated standard errors")
    slide.say("Put {} in place of {}, and mark the result with a hat.", s_squared, sigma**2)
    slide.define(ordinary.estimated_se(slope), ordinary.estimated_se(intercept))
    slide.recap("the typical miss", RSE, minor=True)
    slide.recap("the slope's standard error", ordinary.estimated_se(slope))


@error_variance_unbiased.example
def _our_standard_errors(example: WorkedExample) -> None:
    if not example.has_scatter:
        return
    if example.on_slide:
        form = "Here {}, so {} is typically about {} from the line."
        example.say(form, example.equals(s_squared), example.y_name, example.equals(RSE))
        example.work(ordinary.estimated_se(slope))
        example.say("Likewise {}.", example.equals(ordinary.estimated_se(intercept)))
        return
    example.say("For our data,")
    example.work(RSS, Syy - Sxy**2 / Sxx)
    example.work(s_squared)
    example.work(RSE)
    example.say(
        "So {} is typically about {} away from the line. The estimated standard errors are",
        example.y_name,
        example.number(RSE),
    )
    example.work(ordinary.estimated_se(slope))
    example.work(ordinary.estimated_se(intercept))


@error_variance_unbiased.exercise(BY_HAND)
def _find_the_standard_errors(question: WorkedQuestion) -> None:
    question.ask(
        "Find {}, the unbiased estimate {} of {}, and the residual standard error.", RSS, s_squared, sigma**2
    )
    question.say("From those sums,")
    for subject in (error_variance_unbiased["shortcut"], s_squared, RSE):
        question.work(subject)
    question.ask("Estimate the slope's standard error.")
    question.say("With {},", question.equals(s_squared))
    question.work(ordinary.estimated_se(slope))


@error_variance_unbiased.exercise(READING, reads_fit=True)
def _find_the_typical_miss(question: WorkedQuestion) -> None:
    question.ask("How far is a typical observation from the line?")
    question.say("That is the residual standard error, in the units of {}:", question.y_name)
    question.work(RSE)

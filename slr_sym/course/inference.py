"""The t test and the confidence interval."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr_sym.course.bias import intercept_unbiased, slope_unbiased
from slr_sym.course.least_squares import least_squares_minimum
from slr_sym.course.quantities import RSS, Sxx, critical, intercept, normal, s_squared, slope, x_mean, y_mean
from slr_sym.course.sheet import BY_HAND, READING
from slr_sym.course.standard_errors import (
    estimates_covariance,
    intercept_variance,
    mean_variance,
    slope_variance,
)
from slr_sym.document.prose import listed, say
from slr_sym.language.build import SE, Eq, Ne, constant, define, sqrt, total
from slr_sym.language.laws import alpha
from slr_sym.language.nodes import Expression, Phrase, i, n, substitute
from slr_sym.language.setting import beta0, beta1, epsilon, sigma
from slr_sym.proof import Page, derivation, laws
from slr_sym.proof.blocks import Cited, Result

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.plots import Plot
    from slr_sym.worked.questions import WorkedQuestion
    from slr_sym.worked.slide_text import SlideText

SAMPLE_SIZES = (5, 10, 20, 30, 60, 200)
standard_mean = define(r"\zeta_0", (y_mean - beta0 - beta1 * x_mean) / (sigma / sqrt(n)))
standard_slope = define(r"\zeta_1", (slope - beta1) / (sigma / sqrt(Sxx)))


def studentised(estimate: Expression, target: Expression) -> Expression:
    """How far an estimate is from its target, in estimated standard errors."""
    return (estimate - target) / normal.estimated_se(estimate)


def studentise(page: Page, miss: Expression, estimator: Expression, variance: Result, label: str) -> Result:
    """A miss in estimated standard errors, as a standard normal over the root of a scaled chi-squared."""
    return (
        page.start(miss / normal.estimated_se(estimator))
        .to(miss / SE(estimator) / sqrt(RSS / sigma**2 / normal.df), "by {}", variance)
        .lemma(label)
    )


@derivation("The t statistic", model=normal)
def t_statistic(page: Page) -> Cited:
    """Means and variances are not enough for a test: we need a whole distribution. So from here we assume
    that the errors are independent and normal, and we cite some classical theory. Standardise the sample
    mean of the responses, and the slope:"""
    page.define(standard_mean, standard_slope)
    moments = [
        intercept_unbiased["mean-response"],
        slope_unbiased.main,
        mean_variance.main,
        slope_variance.main,
        estimates_covariance["mean-and-slope"],
    ]
    page.say(
        """Both standardised quantities are linear in the errors, and so normal. They have mean zero by {}
        and {}, variance one by {} and {}, and are uncorrelated by {}. They also account for the difference
        between the errors and the residuals, as we see by comparing the population line with the fitted
        one:""",
        *moments,
    )
    truth = dict(zip(normal.trials.values(), (beta0, beta1), strict=True))
    identity = least_squares_minimum["identity"]
    split = (
        page.start(total((epsilon / sigma) ** 2))
        .to(substitute(normal.loss, truth) / sigma**2, "since {}", Eq(epsilon[i], normal.misfit({})))
        .use(identity, at=truth)
        .to(
            RSS / sigma**2 + standard_mean**2 + standard_slope**2,
            "definition of {} and {}",
            standard_mean,
            standard_slope,
        )
        .lemma("split")
    )
    page.say(
        """The left side is a sum of {} squares of independent standard normal variables. For {}, Cochran's
        theorem says that taking away the squares of two uncorrelated standard normal combinations of them
        costs two degrees of freedom,""",
        n,
        n > 2,
    )
    chi_squared = page.cite(laws.chi_squared(split), "chi-squared")
    page.say(
        """and that {} is independent of {} and {}, and so of both estimates. Now measure the slope's error in
        estimated standard errors. The unknown {} cancels:""",
        RSS,
        standard_mean,
        standard_slope,
        sigma,
    )
    error = normal.estimated_se(slope)
    ratio = (
        page.start(studentised(slope, beta1))
        .unfold(error)
        .to(standard_slope / sqrt(s_squared / sigma**2), "divide through by {}", sigma / sqrt(Sxx))
        .to(standard_slope / sqrt(RSS / sigma**2 / normal.df), "definition of {}", s_squared)
        .lemma("ratio")
    )
    page.say(
        "This is a standard normal over the root of an independent chi-squared per degree of freedom, so"
    )
    for_slope = page.cite(laws.student(ratio, chi_squared), "slope")
    page.say("The intercept is also normal and independent of {}, and the same cancellation,", RSS)
    other = studentise(page, intercept - beta0, intercept, intercept_variance.main, "intercept-ratio")
    page.say("gives")
    page.cite(laws.student(other, chi_squared), "intercept")
    page.say(
        """To test the null hypothesis {}, that the population line is flat, against
        {}, we compute""",
        Eq(beta1, 0),
        Ne(beta1, 0),
    )
    page.define(normal.t)
    page.say(
        """If the null hypothesis is true, this has the t distribution in {}. The p-value comes from its
        tails. It is not the probability that the hypothesis is true.""",
        for_slope,
    )
    page.meaning(
        """The p-value is the chance of a {} at least as far from zero as ours, if the true slope is zero.
        A small one is evidence of a slope.""",
        normal.t,
    )
    return for_slope


@t_statistic.slide
def _t_statistic_slide(slide: SlideText) -> None:
    slide.say(
        """Means and variances are not enough for a test: we need a whole distribution. So from here we assume
        that the errors are independent and normal."""
    )
    slide.show("slope", "intercept")
    slide.say(
        """Measured in its estimated standard errors, an estimate's miss has Student's t distribution. That is
        like the normal, with heavier tails because {} is estimated too.""",
        sigma,
    )
    slide.next("Testing for a slope")
    slide.say("To test {} against {}, compute", Eq(beta1, 0), Ne(beta1, 0))
    slide.define(normal.t)
    slide.say(t_statistic.meaning)
    slide.recap("the test of a zero slope", normal.t)


@t_statistic.example
def _our_test(example: WorkedExample) -> None:
    if example.has_scatter and example.on_slide:
        example.say("Here {}. {}", example.equals(normal.t), example.test_in_words(briefly=True))
    elif example.has_scatter:
        example.say(
            "To test whether the mean of {} changes linearly with {}, we compute",
            example.y_name,
            example.x_name,
        )
        example.work(normal.t)
        example.say(example.test_in_words())


@t_statistic.figure("The t distribution")
def _t_densities(plot: Plot) -> None:
    from slr_sym.worked import figures

    plot.draw(figures.t_densities)
    plot.caption(
        """With few degrees of freedom (df) the tails are heavier than the normal's. The shaded area is the
        two-sided p-value of {} on 5 degrees of freedom.""",
        Eq(normal.t, 2),
        alt="Densities of t with 1, 2 and 5 degrees of freedom and the normal, with two tails shaded.",
    )


@t_statistic.exercise(BY_HAND)
def _test_the_slope(question: WorkedQuestion) -> None:
    question.ask(
        "Test {} against {} at the 5% level, and state your conclusion. The critical value is {}.",
        *(Eq(beta1, 0), Ne(beta1, 0), question.equals(critical)),
    )
    question.say("The statistic is")
    question.work(normal.t)
    size = "exceeds" if question.fit.slope_p < 0.05 else "does not exceed"
    question.say("Its size {} {}. {}", size, critical, question.test_in_words())


@t_statistic.exercise(READING, reads_fit=True)
def _test_a_claim(question: WorkedQuestion) -> None:
    question.ask("Test {} against {} at the 5% level.", Eq(beta1, 0), Ne(beta1, 0))
    question.say("The statistic is")
    question.work(normal.t)
    size = "exceeds" if question.fit.slope_p < 0.05 else "does not exceed"
    question.say("Its size {} {}. {}", size, critical, question.test_in_words(briefly=True))

    b = constant(r"<beta1:\mathrm{old}>")
    claimed = {b: float(f"{question.fit.slope + 2 * question.fit.slope_se:.1e}")}
    question.ask(
        "An earlier study put the slope at {}. Test that at the 5% level.", question.where(b, claimed[b])
    )
    question.say("Now the statistic measures the distance from that value:")
    question.work(studentised(slope, b), values=claimed)
    is_rejected = abs(question.value(studentised(slope, b), claimed)) > question.value(critical)
    verdict = "exceeds {}, so we reject" if is_rejected else "does not exceed {}, so we cannot reject"
    question.say(f"Its size {verdict} the earlier value. {{}}", critical, question.caution("this test"))


@derivation("Confidence intervals", model=normal)
def confidence_interval(page: Page) -> Cited:
    pivot = define("T", studentised(slope, beta1))
    error = normal.estimated_se(slope)
    page.say(
        """Let {} be the value that a t variable with {} degrees of freedom exceeds with probability {}. By
        {}, the quantity""",
        critical,
        normal.df,
        alpha / 2,
        t_statistic["slope"],
    )
    page.define(pivot)
    page.say("lies between {} and {} with probability {}. Rearranging,", -critical, critical, 1 - alpha)
    page.start(beta1).to(slope - pivot * error, "definition of {}", pivot).lemma("rearranged")
    page.say(
        "so that happens exactly when {} is within {} estimated standard errors of {}:",
        beta1,
        critical,
        slope,
    )
    for_slope = page.cite(laws.interval(t_statistic["slope"], slope, beta1), "slope")
    page.say("In the same way, from {},", t_statistic["intercept"])
    page.cite(laws.interval(t_statistic["intercept"], intercept, beta0), "intercept")
    page.meaning(
        """It is the interval that is random, not the coefficient. With {}, and if the model is right, 95% of
        samples give an interval that contains the true value.""",
        Phrase("#1 = 0.05", alpha),
    )
    return for_slope


@confidence_interval.slide
def _confidence_interval_slide(slide: SlideText) -> None:
    slide.say(
        "Let {} be the value that a t variable on {} degrees of freedom exceeds with probability {}.",
        critical,
        normal.df,
        alpha / 2,
    )
    slide.show("slope")
    slide.say("In words: the estimate, give or take {} estimated standard errors.", critical)
    slide.say("The same holds for the intercept. A wider interval is the price of more confidence.")
    slide.next("What 95% means")
    slide.say(confidence_interval.meaning)
    slide.recap("the 95% interval", slope, (critical, normal.estimated_se(slope)))


@confidence_interval.example
def _our_intervals(example: WorkedExample) -> None:
    if example.has_scatter and example.on_slide:
        ends = (example.between(each(0.95)) for each in (example.fit.slope_ci, example.fit.intercept_ci))
        form = "With {}, the 95% intervals are {} for the slope and {} for the intercept. {}"
        example.say(form, example.equals(critical), *ends, example.caution("them"))
    elif example.has_scatter:
        example.say(
            "With {} degrees of freedom, {}. The 95% interval for the slope is",
            example.where(normal.df, example.fit.df),
            example.equals(critical),
        )
        example.interval(slope, critical, normal.estimated_se(slope))
        other = example.between(example.fit.intercept_ci(0.95))
        example.say("For the intercept it is {}. {}", other, example.caution("these intervals"))


@confidence_interval.figure("What 95% means", inches=(6.2, 2.5))
def _coverage(plot: Plot) -> None:
    from slr_sym.worked import figures, simulation

    hits = int(simulation.covered(simulation.simulated_fits(100)).sum())
    plot.draw(figures.coverage, samples=100)
    plot.caption(
        "The 95% intervals for {} in 100 samples from {}. Of these, {} contain it.",
        *(beta1, plot.simulated_model(), str(hits)),
        alt=f"One hundred vertical intervals, of which {hits} cross the horizontal line at the true slope.",
    )


@confidence_interval.exercise(BY_HAND)
@confidence_interval.exercise(READING, reads_fit=True)
def _find_the_interval(question: WorkedQuestion) -> None:
    question.ask("Find a 95% confidence interval for the slope.")
    question.say("The interval is")
    question.interval(slope, critical, normal.estimated_se(slope))


@derivation("The rule of two standard errors", model=normal)
def two_se_rule(page: Page) -> None:
    page.say(
        "A common shortcut for a 95% interval puts 2 in place of {} in {}. By {}, its true coverage is",
        critical,
        confidence_interval["slope"],
        t_statistic["slope"],
    )
    page.cite(laws.interval(t_statistic["slope"], slope, beta1, multiple=2))
    page.say(
        "With normal errors this depends on the sample size alone. The table gives it, computed numerically."
    )
    page.table(
        "The true coverage of the rule of two standard errors.",
        [n, "coverage of the rule"],
        ([str(size), _coverage_of_the_rule(size)] for size in SAMPLE_SIZES),
    )
    page.meaning(
        "The rule is close from about 30 observations. In small samples its interval is much too short."
    )


@two_se_rule.slide
def _two_se_rule_slide(slide: SlideText) -> None:
    slide.say("A common shortcut for a 95% interval puts 2 in place of {}.", critical)
    slide.show()
    coverages = (say("{} at {}", _coverage_of_the_rule(size), Eq(n, size)) for size in (5, 10, 30))
    slide.say("Computed numerically, that is {}.", listed(coverages))
    slide.say(two_se_rule.meaning)


def _coverage_of_the_rule(size: int) -> str:
    from slr_sym.numeric import student  # it loads NumPy, which no proof needs

    return f"{100 * (1 - student.two_sided(2.0, size - len(normal.parameters))[0]):.1f}%"


@two_se_rule.example
def _our_rough_intervals(example: WorkedExample) -> None:
    if not example.has_scatter:
        return
    if example.on_slide:
        rule = example.ends(slope, 2 * normal.estimated_se(slope)).values()
        form = "For the slope the rule gives {}, and the exact interval is {}. {}"
        exact = example.between(example.fit.slope_ci(0.95))
        example.say(form, example.between(rule), exact, example.caution("either"))
        return
    example.say("For the slope the rule gives")
    example.interval(slope, 2, normal.estimated_se(slope))
    example.say(
        "and for the intercept, {}. The exact intervals are {} and {}. With {}, the rule covers {}.",
        example.between(example.ends(intercept, 2 * normal.estimated_se(intercept)).values()),
        *(example.between(example.fit.slope_ci(0.95)), example.between(example.fit.intercept_ci(0.95))),
        *(Eq(n, example.fit.n), _coverage_of_the_rule(example.fit.n)),
    )

"""Errors that are not all equally precise."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr_sym.course.bias import slope_weights
from slr_sym.course.quantities import Sxx, e, heteroscedastic, k, slope, weighted, x_mean
from slr_sym.language.bridge import Partial
from slr_sym.language.build import E, Var, add, constant, define, sqrt, total
from slr_sym.language.nodes import Named, Phrase, i, substitute
from slr_sym.language.setting import beta0, beta1, sigma, w, x, y
from slr_sym.proof import Page, derivation, least_squares, ordinary
from slr_sym.proof.blocks import Result

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.slide_text import SlideText


@derivation("Least squares with unequal variances", model=heteroscedastic)
def heteroscedastic_variance(page: Page) -> None:
    page.say(
        "Let each error have its own variance {}. The slope stays unbiased, but its variance changes:",
        heteroscedastic.setting.variance,
    )
    page.start(Var(slope)).use(slope_weights).variance_of_sum().use_assumptions().unfold(k).collect(
        "take out the constant"
    ).result()
    page.meaning(
        """The usual standard error tends to be too small if the noisiest points lie far from the mean of the
        predictor. Robust standard errors put squared residuals in place of the variances."""
    )


@heteroscedastic_variance.example
def _heteroscedastic_variance_in_numbers(example: WorkedExample) -> None:
    if example.has_scatter:
        robust = sqrt(total((x - x_mean) ** 2 * e**2)) / Sxx
        form = "With squared residuals the standard error is {}. The usual formula gives {}."
        example.say(form, example.number(robust), example.number(ordinary.estimated_se(slope)))


@derivation("Weighted least squares", model=weighted)
def weighted_estimates(page: Page) -> Result:
    page.say(
        "If the variances are known up to a factor, as {}, precise points should count for more. Define",
        weighted.setting.variance,
    )
    page.define(weighted.average(x), weighted.average(y), weighted.cross(x, x), weighted.cross(x, y))
    page.say("As before, deviations from a mean sum to zero, now with weights:")
    (
        page.start(weighted.total(weighted.deviation(x)))
        .split_sums(x)
        .to(0, "definition of {}", weighted.average(x))
        .lemma("deviations")
    )
    estimate = least_squares.estimates(page, weighted)[beta1]
    page.say("These are the ordinary formulas, with weighted means and sums. The slope is unbiased,")
    page.derive(E(weighted.slope), "unbiased")
    page.say("and so is the intercept:")
    (
        page.start(E(weighted.intercept))
        .use(page["intercept"])
        .linearity()
        .use(page["unbiased"])
        .to(beta0 + beta1 * weighted.average(x) - beta1 * weighted.average(x), "the errors have mean zero")
        .gather()
        .result("intercept-unbiased")
    )
    page.say("The variance of the slope is")
    page.derive(Var(weighted.slope), "variance")
    page.meaning(
        "Precise points count for more. With every {} equal to 1, these are the ordinary formulas.", w[i]
    )
    return estimate


@weighted_estimates.slide
def _weighted_estimates_slide(slide: SlideText) -> None:
    slide.say("If the variances are known up to a factor, weight each mean and each sum:")
    slide.define(weighted.average(x), weighted.cross(x, x))
    slide.explain(weighted.average(y), weighted.cross(x, y))
    slide.show("slope", "intercept", "variance")
    slide.say(weighted_estimates.meaning)


@derivation("Generalised least squares")
def generalised_estimates(page: Page) -> Result:
    a, b = ordinary.trials.values()
    pairs = [("1", "1"), ("1", "<x>"), ("<x>", "<x>"), ("1", "<y>"), ("<x>", "<y>"), ("<y>", "<y>")]
    q11, q1x, qxx, q1y, qxy, qyy = (constant(f"q_{{{u}{v}}}") for u, v in pairs)
    page.say(
        """Now let the errors be correlated as well, with a known covariance matrix {} that is positive
        definite. Generalised least squares minimises the quadratic form of the residual vector in {}. Write
        {} for {}, and so on for each pair of the vectors {} (all ones), {} (the predictor) and {} (the
        responses). The form is then""",
        Phrase(r"#1 \mathbf{V}", sigma**2),
        Phrase(r"\mathbf{V}^{-1}"),
        q1x,
        Phrase(r"\mathbf{1}^{\top} \mathbf{V}^{-1} \mathbf{<x>}"),
        *(Phrase(rf"\mathbf{{{vector}}}") for vector in ("1", "<x>", "<y>")),
    )
    form = qyy - 2 * a * q1y - 2 * b * qxy + a**2 * q11 + 2 * a * b * q1x + b**2 * qxx
    loss = Named(r"Q_{\mathrm{g}}(#1, #2)", form, a, b)
    page.define(loss)
    page.say("We treat these scalars as given numbers. The derivatives are")
    for label, trial in (("intercept", a), ("slope", b)):
        page.start(Partial(loss, trial)).differentiate().lemma(f"{label}-derivative")
    solution = least_squares.minimiser(form, a, b)
    best_a, best_b = (
        define(rf"<{role}:\mathrm{{g}}>", v) for role, v in zip(("intercept", "slope"), solution, strict=True)
    )
    page.say("Both are zero at")
    page.start(best_a).to(best_a.definition, "by elimination").result("intercept")
    page.say("and")
    estimate = page.start(best_b).to(best_b.definition, "by elimination").result("slope")
    determinant = q11 * qxx - q1x**2
    given = [q11 > 0, determinant > 0]
    page.say("Positive definiteness, with a predictor that is not constant, means that {} and {}. So", *given)
    excess = (q11 * (a - best_a) + q1x * (b - best_b)) ** 2 / q11 + determinant / q11 * (b - best_b) ** 2
    least = substitute(loss, {a: best_a, b: best_b})
    (
        page.start(loss, given=given)
        .to(add([least, excess]), "complete the square")
        .at_least(least, "a square is not negative", using=[excess])
        .result("minimum")
    )
    page.meaning(
        "A diagonal covariance matrix gives weighted least squares, and the identity gives the ordinary line."
    )
    return estimate


@generalised_estimates.slide
def _generalised_estimates_slide(slide: SlideText) -> None:
    slide.say(
        """Let the errors have a known covariance matrix {}. Write {} for {}, and so on for each pair of the
        vectors of ones, of predictors and of responses.""",
        Phrase(r"#1 \mathbf{V}", sigma**2),
        constant("q_{1<x>}"),
        Phrase(r"\mathbf{1}^{\top} \mathbf{V}^{-1} \mathbf{<x>}"),
    )
    slide.show("intercept", "slope")
    slide.say(generalised_estimates.meaning)

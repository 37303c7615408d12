"""The line at a new value of the predictor."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr_sym.course.bias import intercept_unbiased, slope_unbiased
from slr_sym.course.inference import studentise, t_statistic
from slr_sym.course.least_squares import intercept_estimate
from slr_sym.course.quantities import RSS, critical, fitted, normal, slope, x0, x_mean, y0, y_mean
from slr_sym.course.standard_errors import estimates_covariance, mean_variance, slope_variance
from slr_sym.document.prose import Prose, say
from slr_sym.language.build import Cov, E, Eq, Var
from slr_sym.language.nodes import NEW, Expression, Phrase
from slr_sym.language.setting import sigma
from slr_sym.proof import Page, derivation, laws
from slr_sym.proof.blocks import Result

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.plots import Plot
    from slr_sym.worked.slide_text import SlideText

prediction = fitted[NEW]


def _interval(error: Expression) -> Prose:
    form = "For normal errors, cited theory gives {}, where {} is t's critical value."
    return say(form, Phrase(r"#1 \pm #2", prediction, critical * error), critical)


@derivation("The mean response at a new point", model=normal)
def mean_response(page: Page) -> Result:
    page.say(
        "At a new value {} of the predictor, we estimate the mean response by the height of the fitted line:",
        x0,
    )
    page.define(prediction)
    page.say("This is unbiased:")
    unbiased = (
        page.start(E(prediction))
        .unfold(fitted)
        .linearity()
        .use(intercept_unbiased, slope_unbiased)
        .result("unbiased")
    )
    offset = x0 - x_mean
    page.say("For its variance we measure from {}, where the two parts are uncorrelated:", x_mean)
    variance = (
        page.start(Var(prediction))
        .to(Var(y_mean + slope * offset), "by {}", intercept_estimate.main)
        .to(Var(y_mean) + offset**2 * Var(slope) + 2 * offset * Cov(y_mean, slope), "variance of a sum")
        .use(estimates_covariance["mean-and-slope"])
        .use(mean_variance, slope_variance)
        .collect("take out {}", sigma**2)
        .result("variance")
    )
    error = normal.estimated_se(prediction)
    page.say("Its estimated standard error is therefore")
    page.define(error)
    page.say(
        "Since {} is linear in the two estimates, it is normal and independent of {}. As for the slope,",
        prediction,
        RSS,
    )
    target = unbiased.statement.rhs
    ratio = studentise(page, prediction - target, prediction, variance, "ratio")
    page.say("so that, by {},", t_statistic["chi-squared"])
    pivot = page.cite(laws.student(ratio, t_statistic["chi-squared"]), "pivot")
    page.say("This gives a confidence interval for the mean response at that one point:")
    page.cite(laws.interval(pivot, prediction, target), "interval")
    page.meaning("The line is best known at {}. Its interval widens on either side.", Eq(x0, x_mean))
    return variance


@mean_response.slide
def _mean_response_slide(slide: SlideText) -> None:
    slide.say(
        "At a new value {}, we estimate the mean response by the line's height, {}.",
        x0,
        Eq(prediction, prediction.definition),
    )
    slide.show("unbiased", "variance")
    slide.say(
        "With {} in place of {}, we get its estimated standard error:",
        normal.s_squared,
        sigma**2,
    )
    slide.define(normal.estimated_se(prediction))
    slide.next("The interval for the mean response")
    slide.say(_interval(normal.estimated_se(prediction)))
    slide.say(mean_response.meaning)
    slide.recap("the line's uncertainty", "variance")


def _at_a_new_point(example: WorkedExample, target: str, uncertain: Expression) -> None:
    if not example.has_scatter:
        return
    at, error = {x0: example.new_point}, normal.estimated_se(uncertain)
    if example.on_slide:
        ends = example.between(example.ends(prediction, critical * error, at).values())
        example.say(
            "At {}, {}. The 95% interval for {} of {} is {}. {}",
            *(example.where(x0, at[x0]), example.equals(prediction, at), target, example.y_name, ends),
            example.caution("it"),
        )
        return
    example.say(
        "At {}, the 95% interval for {} of {} comes from", example.where(x0, at[x0]), target, example.y_name
    )
    example.work(prediction, values=at)
    example.work(error, values=at)
    example.interval(prediction, critical, error, values=at)


@mean_response.example
def _mean_at_a_point(example: WorkedExample) -> None:
    _at_a_new_point(example, "the mean", prediction)


@mean_response.figure("The uncertainty of the line")
def _confidence_band(plot: Plot) -> None:
    from slr_sym.worked import figures

    if plot.has_scatter:
        plot.draw(figures.bands, plot.sample, prediction=False)
        plot.caption(
            """At each value of {}, the band is a 95% interval for the mean of {}. That is 95% at one point at
            a time, not for the whole line at once.{}""",
            *(plot.x_name, plot.y_name, plot.thinned),
            alt=f"Scatter plot of {plot.variables}, with a band about the line, narrowest at the mean.",
        )


@derivation("Predicting a new observation", model=normal)
def prediction_interval(page: Page) -> Result:
    miss = y0 - prediction
    page.say(
        """A new observation {} at {} follows the same model, with an error of its own that is independent
        of the others. The prediction is right on average:""",
        y0,
        x0,
    )
    (
        page.start(E(miss))
        .linearity()
        .use_assumptions()
        .use(mean_response["unbiased"])
        .collect("cancel")
        .lemma("unbiased")
    )
    page.say("The new error played no part in the fit, so the two variances add:")
    variance = (
        page.start(Var(miss))
        .to(Var(y0) + Var(prediction), "the errors are uncorrelated")
        .use_assumptions()
        .use(mean_response["variance"])
        .collect("take out {}", sigma**2)
        .result("variance")
    )
    error = normal.estimated_se(miss)
    page.say("With the estimated standard error")
    page.define(error)
    page.say("the same argument applies:")
    ratio = studentise(page, miss, miss, variance, "ratio")
    page.say("The new error is independent of {} too, so by {},", RSS, t_statistic["chi-squared"])
    pivot = page.cite(laws.student(ratio, t_statistic["chi-squared"]), "pivot")
    page.say("This gives the prediction interval")
    page.cite(laws.interval(pivot, prediction, y0), "interval")
    page.meaning(
        "More data can pin the line down, but not a new observation: its own error keeps the variance {}.",
        sigma**2,
    )
    return variance


@prediction_interval.slide
def _prediction_interval_slide(slide: SlideText) -> None:
    slide.say("A new observation {} at {} has an error of its own, so two variances add.", y0, x0)
    slide.show("variance")
    slide.say("The prediction interval uses the estimated standard error")
    slide.define(normal.estimated_se(y0 - prediction))
    slide.next("The prediction interval")
    slide.say(_interval(normal.estimated_se(y0 - prediction)))
    slide.say(prediction_interval.meaning)
    slide.prove()
    slide.recap("a new point's, which is larger", "variance")


@prediction_interval.example
def _new_value_at_a_point(example: WorkedExample) -> None:
    _at_a_new_point(example, "a new value", y0 - prediction)


@prediction_interval.figure("Intervals along the line")
def _bands(plot: Plot) -> None:
    from slr_sym.worked import figures

    if plot.has_scatter:
        plot.draw(figures.bands, plot.sample)
        plot.caption(
            """At each value of {}, the shaded band is a 95% interval for the mean of {}, and the dashed lines
            bound one for a single new value. Both are narrowest at {}.{}""",
            *(plot.x_name, plot.y_name, x_mean, plot.thinned),
            alt=f"Scatter plot of {plot.variables}, with a confidence band inside a prediction band.",
        )

"""Which estimates are right on average."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from slr_sym.course.least_squares import centred_sums, intercept_estimate, slope_estimate
from slr_sym.course.quantities import Sxx, Syy, intercept, k, mean_only, slope, x_mean, y_mean
from slr_sym.language.build import E, Eq, Var, mean, total
from slr_sym.language.nodes import Expression, i, n
from slr_sym.language.setting import epsilon, mu, sigma, x, y
from slr_sym.proof import Page, derivation
from slr_sym.proof.blocks import Result

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.plots import Plot
    from slr_sym.worked.slide_text import SlideText


@derivation("The sample mean is unbiased", model=mean_only)
def mean_unbiased(page: Page) -> None:
    """The bias of an estimator is its average over all possible samples, less the quantity that it
    estimates. It is unbiased if that is zero. The simplest case has no predictor."""
    mu_hat = mean_only.estimate(mu)
    page.say("Every observation then has the same mean {}, and least squares estimates it by", mu)
    page.define(mu_hat)
    page.say("Its expected value is")
    (
        page.start(E(mu_hat))
        .to(E(y_mean.definition), "definition of {}", mu_hat, minor=True)
        .linearity()
        .use_assumptions()
        .collect("{} equal terms", n)
        .result()
    )
    page.meaning("One sample's mean may be too high or too low, but on average it is right.")


@mean_unbiased.slide
def _mean_unbiased_slide(slide: SlideText) -> None:
    slide.say("The bias of an estimator is its average over all possible samples, less the true value.")
    mu_hat = mean_only.estimate(mu)
    form = "The simplest case has no predictor: {}. There we estimate {} by {}."
    slide.say(form, mean_only.setting.equation, mu, Eq(mu_hat, mu_hat.definition))
    slide.explain(mu_hat)
    slide.show()
    slide.say(mean_unbiased.meaning)


@mean_unbiased.example
def _our_mean(example: WorkedExample) -> None:
    example.say("If we ignore {}, we estimate the mean of {} by", example.x_name, example.y_name)
    example.work(mean_only.estimate(mu), y_mean.definition)


@derivation("The plain variance estimate is biased", model=mean_only)
def variance_estimate_biased(page: Page) -> None:
    """Not every natural estimator is unbiased. The obvious estimate of the error variance is the mean
    squared deviation of the observations from their mean. We find its expected value in three stages."""
    error_mean = mean(epsilon)
    page.say("Write {} for the mean of the errors. Since they have mean zero, its mean square is", error_mean)
    mean_square = (
        page.start(E(error_mean**2))
        .to(Var(error_mean), "the errors have mean zero")
        .unfold(error_mean)
        .variance_of_sum()
        .use_assumptions()
        .collect("{} equal terms", n)
        .lemma("mean-error")
    )
    page.say("So the errors' sum of squares about their own mean has expected value")
    centred = (
        page.start(E(total((epsilon - error_mean) ** 2)))
        .to(E(total(epsilon**2) - n * error_mean**2), "as for {}", centred_sums["sxx-shortcut"])
        .linearity()
        .to(n * sigma**2 - n * E(error_mean**2), "each error has mean square {}", sigma**2)
        .use(mean_square)
        .collect("simplify")
        .lemma("centred-errors")
    )
    page.say("The observations differ from the errors only by {}, which centring removes. Hence", mu)
    (
        page.start(E(mean((y - y_mean) ** 2)))
        .to(E(mean((epsilon - error_mean) ** 2)), "substitute the model")
        .to(1 / n * centred.statement.lhs, "expectation is linear")
        .use(centred)
        .result()
    )
    page.meaning(
        """The estimate is too small on average, because the data lie closer to their own mean than to {}.
        Dividing by {} instead of {} removes the bias.""",
        mu,
        n - 1,
        n,
    )


@variance_estimate_biased.slide
def _variance_estimate_biased_slide(slide: SlideText) -> None:
    slide.say(
        "Not every natural estimator is unbiased. With {}, try the mean squared deviation for {}.",
        mean_only.setting.equation,
        sigma**2,
    )
    slide.show()
    slide.say(variance_estimate_biased.meaning)


def ignoring_x(example: WorkedExample) -> None:
    """The caution that goes with a variance estimated about the mean."""
    example.say(
        """This counts all the variation in {} as error. If the true slope is not zero, it tends to overstate
        {}.""",
        example.y_name,
        sigma**2,
    )


@variance_estimate_biased.example
def _both_divisors(example: WorkedExample) -> None:
    if example.on_slide:
        example.say("For {}, {} and {}.", example.y_name, *map(example.equals, (Syy / n, Syy / (n - 1))))
        return
    example.say(
        "The squared deviations of {} from its mean sum to {}. The two estimates are",
        example.y_name,
        example.equals(Syy),
    )
    example.work(Syy / n)
    example.work(Syy / (n - 1))
    ignoring_x(example)


@derivation("The slope is a weighted sum")
def slope_weights(page: Page) -> Result:
    """To average the slope over samples, we first separate the responses from the predictor. Define the
    weights"""
    page.define(k)
    page.say("which depend on the predictor alone. Then")
    weighted_sum = (
        page.start(slope)
        .use(slope_estimate)
        .use(centred_sums["sxy-one-sided"])
        .to(total(k * y), "definition of {}", k[i])
        .result("sum")
    )
    page.say("The weights have three properties that we shall use again and again. They sum to zero:")
    page.start(total(k)).unfold(k).pull_constants().use(centred_sums["deviations"]).result("total")
    page.say("Against the predictor they sum to one:")
    (
        page.start(total(k * x))
        .unfold(k)
        .pull_constants()
        .to(1, "by {}", centred_sums["sxx-one-sided"])
        .result("against-x")
    )
    page.say("And their squares sum to the reciprocal of the spread:")
    page.start(total(k**2)).to(1 / Sxx**2 * total((x - x_mean) ** 2), "definition of {}", k[i]).collect(
        "definition of {}", Sxx
    ).result("squares")
    page.meaning(
        "The slope adds up the responses with weights from the predictor. Points far from {} count most.",
        x_mean,
    )
    return weighted_sum


@slope_weights.slide
def _slope_weights_slide(slide: SlideText) -> None:
    slide.say("To average the slope over samples, separate the predictor from the responses. The weights")
    slide.define(k)
    slide.say("depend on the predictor alone.")
    slide.show("sum", "total", "against-x", "squares")
    slide.say(slope_weights.meaning)


@slope_weights.example
def _our_weights(example: WorkedExample) -> None:
    if example.on_slide:
        example.say(
            "The first observation, at {}, has weight {}.",
            example.where(x[1], example.value(x[1])),
            example.equals(k[1]),
        )
        return
    example.say("The weight of the first observation, and the sum of all the squared weights, are")
    example.work(k[1])
    example.work(slope_weights["squares"])


@derivation("The slope is unbiased")
def slope_unbiased(page: Page) -> None:
    """The estimate is the true slope plus a weighted sum of the errors:"""
    plus_noise = (
        page.start(slope)
        .use(slope_weights)
        .substitute_model()
        .split_sums()
        .use(slope_weights["total"], slope_weights["against-x"])
        .lemma("plus-noise")
    )
    page.say("The errors average out:")
    page.start(E(slope)).use(plus_noise).linearity().use_assumptions().result()
    page.meaning(
        """The slope is right on average. That needs only errors with mean zero: they may be correlated,
        have unequal variances, or be far from normal."""
    )


@slope_unbiased.slide
def _slope_unbiased_slide(slide: SlideText) -> None:
    slide.say("Substitute the model into the weighted sum. What is left over is noise, and it averages out.")
    slide.show("plus-noise", "")
    slide.say(slope_unbiased.meaning)
    slide.prove()
    slide.recap("it is right on average")


def _on_average(example: WorkedExample, estimate: Expression, simulated: Any) -> None:
    if example.on_slide:
        from slr_sym.example import INTERCEPT, SLOPE  # it loads NumPy, which no proof needs

        truth = SLOPE if estimate == slope else INTERCEPT
        example.say(
            "Our {} is one draw. In {} simulated samples whose true value is {}, the estimates average {}.",
            *(example.equals(estimate), str(len(simulated)), truth, example.number(simulated.mean())),
        )
        return
    example.say(
        """Our {} is one draw, and may be too high or too low. In a simulation we know the truth: over {}
        samples from {}, the estimates average {}.""",
        *(
            example.equals(estimate),
            str(len(simulated)),
            example.simulated_model(),
            example.number(simulated.mean()),
        ),
    )


@slope_unbiased.example
def _slope_on_average(example: WorkedExample) -> None:
    _on_average(example, slope, example.simulated.slope)


@derivation("The intercept is unbiased")
def intercept_unbiased(page: Page) -> None:
    """The sample mean of the responses is, on average, on the population line:"""
    on_line = (
        page.start(E(y_mean))
        .unfold(y_mean)
        .linearity()
        .use_assumptions()
        .collect("definition of {}", x_mean)
        .lemma("mean-response")
    )
    page.say("The intercept is built from that mean and the slope, so")
    (
        page.start(E(intercept))
        .use(intercept_estimate)
        .linearity()
        .use(on_line, slope_unbiased)
        .collect("cancel")
        .result()
    )
    page.meaning(
        "Lines fitted to many samples scatter around the population line, and their average is that line."
    )


@intercept_unbiased.slide
def _intercept_unbiased_slide(slide: SlideText) -> None:
    slide.show()
    slide.say(intercept_unbiased.meaning)


@intercept_unbiased.example
def _intercept_on_average(example: WorkedExample) -> None:
    _on_average(example, intercept, example.simulated.intercept)


@slope_unbiased.figure("Fits to repeated samples")
@intercept_unbiased.figure("Fits to repeated samples")
def _repeated_fits(plot: Plot) -> None:
    from slr_sym.worked import figures

    plot.draw(figures.repeated_fits)
    plot.caption(
        "Ten samples of six points from {}. The fitted lines miss on both sides.",
        plot.simulated_model(),
        alt="Ten fitted lines scattered closely on both sides of the dashed true line.",
    )

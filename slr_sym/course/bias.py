"""Which estimates are right on average."""

from slr_sym.course.least_squares import centred_sums, intercept_estimate, slope_estimate
from slr_sym.course.quantities import Sxx, intercept, k, mean_only, slope, x_mean, y_mean
from slr_sym.language.build import E, Var, mean, total
from slr_sym.language.nodes import i, n
from slr_sym.language.setting import epsilon, mu, sigma, x, y
from slr_sym.proof import Page, derivation
from slr_sym.proof.blocks import Result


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
    page.say("One sample's mean may be too high or too low, but on average it is right.")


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
    page.say(
        """The estimate is too small on average, because squared deviations from the data's own mean
        never sum to more than those from {}.
        Dividing by {} instead of {} removes the bias.""",
        mu,
        n - 1,
        n,
    )


@derivation("The slope is a weighted sum")
def slope_weights(page: Page) -> Result:
    """To average the slope over samples, we first separate its random part from its fixed part. Define the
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
    return weighted_sum


@derivation("The slope is unbiased")
def slope_unbiased(page: Page) -> None:
    """Substituting the model shows that the estimate is the true slope plus a weighted sum of the errors."""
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
    page.say(
        """Of the errors we needed only that they have mean zero. They may be correlated, have unequal
        variances, or be far from normal."""
    )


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
    page.say(
        "Lines fitted to many samples scatter around the population line, and their average is that line."
    )

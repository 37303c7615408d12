"""When the predictor is drawn along with the response: conditioning, and what happens in large samples."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr_sym.course.bias import slope_unbiased
from slr_sym.course.quantities import Sxx, endogenous, k, random_x, slope, x_mean
from slr_sym.course.remedies import HC0
from slr_sym.course.standard_errors import slope_variance
from slr_sym.language.build import Cov, E, Eq, Ne, Var, centred_sum, column, define, sqrt, total
from slr_sym.language.nodes import Expression, i, n, substitute, term
from slr_sym.language.sampling import Avar, Draw, WholeColumn, plim
from slr_sym.language.setting import beta0, beta1, epsilon, sigma, x, y, z
from slr_sym.proof import Page, derivation, ordinary
from slr_sym.proof.blocks import Result
from slr_sym.proof.random_steps import limiting_law

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.plots import Plot
    from slr_sym.worked.slide_text import SlideText

v = column("v")
X, Y, Z, V, ERROR = map(Draw, (x, y, z, v, epsilon))
UNCORRELATED = Eq(Cov(X, ERROR), 0)


def _in_population(result: Result, moments: dict[Expression, int]) -> float:
    """What a result comes to where the moments and the parameters have these values."""
    return float(substitute(result.statement.rhs, {moment: term(value) for moment, value in moments.items()}))


@derivation("Unbiased with a random predictor", model=random_x)
def conditional_unbiasedness(page: Page) -> Result:
    """In a survey nobody chooses the values of the predictor: they are drawn along with the responses."""
    page.say(
        """Write {} for all of them together, and suppose that knowing them tells us nothing about the mean of
        any error, so that {}. Given {}, the weights {} are constants, and the old argument goes through:""",
        *(WholeColumn(x), Eq(E(epsilon, given=x), 0), WholeColumn(x), k[i]),
    )
    given_x = (
        page.start(E(slope, given=x))
        .use(slope_unbiased["plus-noise"])
        .to(beta1 + total(k * E(epsilon, given=x)), "take out what is given")
        .to(beta1, "the errors have mean zero given {}", WholeColumn(x))
        .lemma("given-x")
    )
    page.say("What is right on average for every set of values is right on average over them:")
    unbiased = (
        page.start(E(slope))
        .to(E(E(slope, given=x)), "iterated expectations")
        .use(given_x)
        .to(beta1, "it is a constant")
        .result("mean")
    )
    page.say(
        "In the same way {} is the variance given {}. Averaging it,", slope_variance.main, WholeColumn(x)
    )
    (
        page.start(Var(slope))
        .to(E(Var(slope, given=x)) + Var(E(slope, given=x)), "law of total variance")
        .to(E(sigma**2 / Sxx) + Var(beta1), "the moments given {}", WholeColumn(x))
        .to(sigma**2 * E(1 / Sxx), "constants do not vary")
        .result("variance")
    )
    page.meaning(
        """The slope is unbiased if the errors have mean zero at every value of the predictor. A mean of zero
        overall is not enough."""
    )
    return unbiased


@conditional_unbiasedness.slide
def _unbiasedness_slide(slide: SlideText) -> None:
    slide.say(
        "In a survey the predictor is drawn too. Suppose that {}, and average over its values.",
        Eq(E(ERROR, given=X), 0),
    )
    slide.show("mean", "variance")
    slide.say(conditional_unbiasedness.meaning)
    slide.recap("a random predictor leaves the slope unbiased")


@conditional_unbiasedness.figure("Two kinds of error with mean zero")
def _conditional_means(plot: Plot) -> None:
    from slr_sym.worked.figures import large_samples

    titles = [plot.label(relation(E(ERROR, given=X), 0)) for relation in (Eq, Ne)]
    large_samples.conditional_means(plot.canvas, titles, plot.notation)
    plot.caption(
        """Simulated errors, and their mean at each value of the predictor (dashed). Both sets have mean zero
        overall, but only those on the left leave the slope unbiased.""",
        alt="Two plots of errors against the predictor. The left cloud is level, and the right one rises.",
    )


@derivation("Consistency", model=endogenous)
def consistency(page: Page) -> Result:
    """An estimator is consistent if its chance of missing its target, by any margin that we name, tends to
    zero as the sample grows. The value that it settles to is its probability limit, or plim."""
    cross = centred_sum(x, epsilon)
    page.say("A letter with no index is one draw from the population. With")
    page.define(cross)
    page.say("the slope is its target plus a ratio of sums:")
    ratio = (
        page.start(slope)
        .use(slope_unbiased["plus-noise"])
        .unfold(k)
        .to(beta1 + cross / Sxx, "the deviations sum to zero")
        .lemma("ratio")
    )
    page.say("Divided by {}, each sum is an average, and averages settle to the population's moments:", n)
    limit = (
        page.start(plim(slope))
        .use(ratio)
        .to(beta1 + plim(cross / n) / plim(Sxx / n), "continuous mapping")
        .to(beta1 + Cov(X, ERROR) / Var(X), "law of large numbers")
        .result("limit")
    )
    page.say("The second term is an error that no amount of data removes. It vanishes in just one case:")
    page.start(plim(slope), given=[UNCORRELATED]).use(limit).use_given().result("consistent")
    page.meaning(
        """The slope is consistent exactly when the predictor and the error are uncorrelated. Otherwise more
        data make it more precise about the wrong number."""
    )
    return limit


@consistency.slide
def _consistency_slide(slide: SlideText) -> None:
    slide.say(
        "Now the error may be related to the predictor. As the sample grows, the slope settles to its plim."
    )
    slide.show("limit")
    slide.say(consistency.meaning)
    slide.recap("where the slope settles")
    slide.prove()


@consistency.figure("The slope as the sample grows")
def _growing_samples(plot: Plot) -> None:
    from slr_sym.worked.figures import large_samples as figures

    limits = {
        plot.label(Eq(Cov(X, ERROR), covariance)): (
            covariance,
            _in_population(consistency.main, {beta1: figures.SLOPE, Var(X): 1, Cov(X, ERROR): covariance}),
        )
        for covariance in (0, 1)
    }
    plot.draw(figures.growing_samples, limits)
    plot.caption(
        "Simulated samples that keep growing, with {} and {}. Each slope settles to its plim (dashed).",
        *(Eq(beta1, figures.SLOPE), Eq(Var(X), 1)),
        alt="Paths of the slope against the sample size. One bundle narrows to 3, and the other to 4.",
    )


x_centre = define(r"\mu_{<x>}", E(X))


@derivation("The slope is normal in large samples", model=endogenous)
def asymptotic_normality(page: Page) -> Result:
    """The errors need not be normal, nor have one variance, for the slope to be nearly normal. Its error
    shrinks as the sample grows, so we magnify it:"""
    summed = total((x - x_mean) * epsilon)
    (
        page.start(sqrt(n) * (slope - beta1))
        .use(consistency["ratio"])
        .to((summed / sqrt(n)) / (Sxx / n), "the deviations sum to zero")
        .lemma("scaled")
    )
    page.say("The denominator settles to {}, and {} to the population's mean,", Var(X), x_mean)
    page.define(x_centre)
    page.say(
        """What is left above is a sum of independent terms, over {}, and so tends to a normal law. We call
        the variance of the limit the asymptotic variance:""",
        sqrt(n),
    )
    general = (
        page.start(Avar(slope), given=[UNCORRELATED])
        .to(Var((X - x_centre) * ERROR) / Var(X) ** 2, "central limit theorem")
        .to(E((X - x_centre) ** 2 * ERROR**2) / Var(X) ** 2, "the terms have mean zero")
        .result("variance")
    )
    page.say("The slope is consistent by {}, so", consistency["consistent"])
    page.cite(limiting_law(consistency["consistent"], general), "law")
    page.say("If the errors have the same mean and variance at every value of {}, the numerator splits:", X)
    (
        page.start(Avar(slope), given=[Eq(E(ERROR, given=X), 0), Eq(Var(ERROR, given=X), sigma**2)])
        .use(general)
        .to(E((X - x_centre) ** 2 * E(ERROR**2, given=X)) / Var(X) ** 2, "iterated expectations")
        .to(sigma**2 * Var(X) / Var(X) ** 2, "the variance is constant")
        .to(sigma**2 / Var(X), "cancel")
        .result("constant")
    )
    page.meaning(
        """In large samples the slope is nearly normal, whatever the errors' law. The robust standard error
        estimates its spread; the usual one needs a constant variance."""
    )
    return general


@asymptotic_normality.slide
def _normality_slide(slide: SlideText) -> None:
    slide.say("Magnify the slope's error, and write {} for the predictor's mean.", x_centre)
    slide.explain(x_centre)
    slide.show("law")
    slide.say(asymptotic_normality.meaning)
    slide.next("The asymptotic variance, if the errors' is constant")
    slide.show("constant")
    slide.recap("its variance in large samples, times the sample size", "constant")


@asymptotic_normality.example
def _both_estimates(example: WorkedExample) -> None:
    example.say("The robust variance {} estimates the general formula, and the usual one the special:", HC0)
    example.work(n * HC0)
    example.work(n * ordinary.s_squared / Sxx)


@asymptotic_normality.figure("The slope's law as the sample grows")
def _towards_the_normal(plot: Plot) -> None:
    from slr_sym.worked.figures import large_samples as figures

    fourth = E((X - x_centre) ** 2 * ERROR**2)
    variance = _in_population(asymptotic_normality.main, {fourth: figures.MIXED_MOMENT, Var(X): 1})
    figures.towards_the_normal(plot.canvas, variance, plot.label(sqrt(n) * (slope - beta1)), plot.notation)
    plot.caption(
        """Simulated slopes, where the errors are skewed and their variance changes with the predictor. The
        curve is the limiting normal law.""",
        alt="Two histograms under one normal curve. The first is lopsided, and the second fits it.",
    )


measured = define(r"\tilde{<x>}", x + v)
naive = define(r"<slope:\mathrm{obs}>", centred_sum(measured, y) / centred_sum(measured, measured))
PURE_NOISE = [Eq(Cov(X, V), 0), Eq(Cov(V, ERROR), 0), UNCORRELATED]


@derivation("Measurement error in the predictor", model=endogenous)
def measurement_error(page: Page) -> Result:
    above, below = naive.definition.args
    page.say(
        "Suppose that we see the predictor only with some noise {}, and fit the line to what we see:", v[i]
    )
    page.define(measured, naive)
    page.say(
        """Let the noise, the true predictor and the error be uncorrelated with one another. The noise then
        adds to the denominator alone:"""
    )
    attenuated = (
        page.start(plim(naive), given=PURE_NOISE)
        .to(plim(above / n) / plim(below / n), "continuous mapping")
        .to(Cov(X + V, Y) / Var(X + V), "law of large numbers")
        .to(Cov(X + V, beta0 + beta1 * X + ERROR) / Var(X + V), "substitute the model")
        .to(beta1 * Var(X) / (Var(X) + Var(V)), "the other covariances are zero")
        .result()
    )
    page.meaning(
        """Noise in the predictor pulls the slope towards zero, however large the sample. What is left is the
        true predictor's share of the observed variance."""
    )
    return attenuated


@measurement_error.slide
def _noise_slide(slide: SlideText) -> None:
    slide.say("We see only {}, with noise, and fit the slope {} to it.", Eq(measured[i], x[i] + v[i]), naive)
    slide.explain(measured, naive)
    slide.show()
    slide.say(measurement_error.meaning)


@measurement_error.figure("How noise in the predictor flattens the line")
def _attenuation(plot: Plot) -> None:
    from slr_sym.worked.figures import large_samples as figures

    limit = _in_population(measurement_error.main, {beta1: figures.SLOPE, Var(X): 1, Var(V): 1})
    fitted = figures.attenuation(plot.canvas, plot.label(measured), plot.notation)
    plot.caption(
        """The same simulated responses against the true predictor, and against one with noise of equal
        variance. The fitted slope falls from {} to {}; its plim is {}.""",
        *map(plot.number, (*fitted, limit)),
        alt="Two scatter plots. In the second the cloud is wider, and its line is half as steep.",
    )


instrumental = define(r"<slope:\mathrm{IV}>", centred_sum(z, y) / centred_sum(x, z))


@derivation("Instrumental variables", model=endogenous)
def instrumental_variables(page: Page) -> Result:
    above, below = instrumental.definition.args
    is_valid, is_relevant = Eq(Cov(Z, ERROR), 0), Ne(Cov(X, Z), 0)
    page.say(
        """When the predictor is correlated with the error, {} shows that least squares fails. An instrument
        {} moves with the predictor, so that {}, but not with the error, so that {}. It gives the estimate""",
        *(consistency["limit"], Z, is_relevant, is_valid),
    )
    page.define(instrumental)
    page.say(
        "Its sums of products about the means compare how the response and the predictor move with {}:", Z
    )
    general = (
        page.start(plim(instrumental))
        .to(plim(above / n) / plim(below / n), "continuous mapping")
        .to(Cov(Z, Y) / Cov(X, Z), "law of large numbers")
        .to(Cov(Z, beta0 + beta1 * X + ERROR) / Cov(X, Z), "substitute the model")
        .to(beta1 + Cov(Z, ERROR) / Cov(X, Z), "covariance is linear")
        .result("limit")
    )
    page.say("Nothing was assumed of {}. For a valid instrument,", Cov(X, ERROR))
    consistent = (
        page.start(plim(instrumental), given=[is_valid]).use(general).use_given().result("consistent")
    )
    page.meaning(
        """A valid instrument gives a consistent slope where least squares does not. A weak one has a small
        {}, which magnifies any correlation with the error.""",
        Cov(X, Z),
    )
    return consistent


@instrumental_variables.slide
def _instrument_slide(slide: SlideText) -> None:
    slide.say("An instrument {} moves with the predictor, but not with the error.", Z)
    slide.define(instrumental)
    slide.show("consistent")
    slide.say(instrumental_variables.meaning)
    slide.recap("a valid instrument")


@instrumental_variables.figure("Least squares against an instrument")
def _two_estimators(plot: Plot) -> None:
    from slr_sym.worked.figures import large_samples as figures

    plot.draw(figures.with_an_instrument)
    plot.caption(
        """Estimates from simulated samples of {} rows, whose predictor is correlated with the error. Least
        squares varies less, but around the wrong value.""",
        str(figures.ROWS),
        alt="Two histograms. A narrow one lies right of the true slope, and a wide one is centred on it.",
    )

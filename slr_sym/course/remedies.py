"""What to do when the residual plots show trouble: robust standard errors, and logarithms."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from slr_sym.course.bias import slope_weights
from slr_sym.course.diagnostics import deleted, leave_one_out, residual_moments
from slr_sym.course.quantities import Sxx, e, h, k, slope
from slr_sym.document.printer import equalities
from slr_sym.document.prose import say
from slr_sym.language.bridge import Partial
from slr_sym.language.build import E, Eq, Var, constant, log, sqrt, total
from slr_sym.language.nodes import ONE, Expression, Named, Phrase, Relation, i, n
from slr_sym.language.setting import beta0, beta1, sigma, x, y
from slr_sym.proof import Page, derivation, ordinary
from slr_sym.proof.blocks import Result
from slr_sym.proof.working import Working

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.plots import Plot
    from slr_sym.worked.slide_text import SlideText

TOPIC = "model-checking"

Correction = Callable[[Expression, Expression], Expression]
ROBUST: dict[str, tuple[Correction, Correction]] = {
    "HC0": (lambda square, leverage: square, lambda whole, df: whole),
    "HC1": (lambda square, leverage: square, lambda whole, df: n / df * whole),
    "HC2": (lambda square, leverage: square / (1 - leverage), lambda whole, df: whole),
    "HC3": (lambda square, leverage: square / (1 - leverage) ** 2, lambda whole, df: whole),
}
"""What each estimator does to a row's term, and then to the sum. `fit(se=...)` is generated from these."""


def _robust_variance(name: str) -> Named:
    in_row, overall = ROBUST[name]
    return Named(rf"\mathrm{{{name}}}", overall(total(in_row(k[i] ** 2 * e[i] ** 2, h[i, i])), ordinary.df))


HC0, HC1, HC2, HC3 = map(_robust_variance, ROBUST)


@derivation("Robust standard errors")
def robust_standard_errors(page: Page) -> Result:
    """A funnel in the residual plot says that the variance is not constant, and then the usual standard
    error is wrong. Go back to the last line that did not assume it:"""
    page.start(Var(slope)).use(slope_weights).variance_of_sum().lemma("general")
    page.say("White's estimator puts each squared residual in place of {}:", Var(y[i]))
    page.define(HC0)
    page.say("To see how it does in a small sample, try it where the variance is constant. There,")
    square = (
        page.start(E(e[i] ** 2))
        .second_moments()
        .to(sigma**2 * (1 - h[i, i]), "by {} and {}", residual_moments["variance"], residual_moments["mean"])
        .lemma("square")
    )
    page.say("so it is too small on average:")
    (
        page.start(E(HC0))
        .to(total(k**2 * E(e[i] ** 2)), "expectation is linear")
        .to(sigma**2 * (total(k**2) - total(k**2 * h[i, i])), "by {}", square)
        .to(sigma**2 / Sxx - sigma**2 * total(k**2 * h[i, i]), "by {}", slope_weights["squares"])
        .result("white")
    )
    page.say("Three corrections are in use. The last two need every leverage to be below 1.")
    page.define(HC1, HC2, HC3)
    page.say("The second of them undoes exactly what the fit takes from each residual:")
    unbiased = (
        page.start(E(HC2), given=[Relation(h[i, i], "<", ONE, every=True)])
        .to(total(k**2 * E(e[i] ** 2) / (1 - h[i, i])), "expectation is linear")
        .to(sigma**2 * total(k**2), "by {}", square)
        .to(sigma**2 / Sxx, "by {}", slope_weights["squares"])
        .result("unbiased")
    )
    page.say(
        "The third is larger still. By {}, it is White's formula with the deleted residuals {}.",
        *(leave_one_out["deleted"], deleted[i]),
    )
    page.meaning(
        """The root of any of the four is a robust standard error. {} is unbiased when the variance is
        constant, and {} is the cautious choice in small samples.""",
        *(HC2, HC3),
    )
    return unbiased


@robust_standard_errors.slide
def _robust_standard_errors_slide(slide: SlideText) -> None:
    slide.say("If the residuals fan out, let each squared residual stand for its own variance:")
    slide.define(HC0, HC2, HC3)
    slide.show("unbiased")
    slide.say("The root of each is a robust standard error. {} is the cautious choice in small samples.", HC3)


@robust_standard_errors.example
def _our_robust_errors(example: WorkedExample) -> None:
    from slr_sym import numeric

    if not example.has_scatter:
        return
    errors = [numeric.fit(example.sample.x, example.sample.y, se=name).slope_se for name in ("HC0", "HC3")]
    if all(0 < error < float("inf") for error in errors):
        example.say(
            "The slope's usual standard error is {}. The robust ones are {} and {}.",
            example.number(ordinary.estimated_se(slope)),
            *(
                equalities(sqrt(v), example.number(error))
                for v, error in zip((HC0, HC3), errors, strict=True)
            ),
        )


@robust_standard_errors.figure("Errors that fan out", inches=(6.2, 2.5))
def _funnel(plot: Plot) -> None:
    import numpy as np

    from slr_sym import example, numeric
    from slr_sym.drawing import marks
    from slr_sym.drawing.style import BLUE, PALE, VERMILION, legend

    across = np.linspace(0, 5, 100)
    noise = np.random.RandomState(example.SEED).normal(size=(2000, 100)) * across**2 / 4
    responses = example.INTERCEPT + example.SLOPE * across + noise
    usual, robust = (numeric.fit(across, responses, axis=1, se=se) for se in (None, "HC3"))
    left, right = plot.canvas.subplots(1, 2)
    plot.dots(across, usual.residuals(across, responses)[0], ax=left)
    marks.zero_line(left)
    left.set(xlabel=plot.label(x[i]), ylabel=f"residual {plot.label(e[i])}")
    right.hist(usual.slope_se, 30, color=PALE, label="usual")
    right.hist(robust.slope_se, 30, histtype="step", color=BLUE, label="HC3")
    right.axvline(usual.slope.std(), color=VERMILION, linestyle="--", label="true")
    right.set(xlabel="standard error of the slope", yticks=[])
    legend(right, 3)
    covered = (
        np.mean((low < example.SLOPE) & (high > example.SLOPE))
        for low, high in (usual.slope_ci(), robust.slope_ci())
    )
    plot.caption(
        """Left: the residuals of a simulated sample whose errors fan out. Right: in 2,000 such samples the
        usual standard error is too small, so its 95% interval covers in {} of them, against {} for {}.""",
        *(f"{share:.0%}" for share in covered),
        HC3,
        alt="A funnel of residuals, beside histograms of usual and robust standard errors.",
    )


SLOPES = (0.01, 0.05, 0.1, 0.5, 1.0)


@derivation("Logarithms")
def log_transformations(page: Page) -> Result:
    before, after = constant("<y>_{A}", positive=True), constant("<y>_{B}", positive=True)
    u, c = constant("<x>_{A}", positive=True), constant("c", positive=True)
    page.say(
        """When a positive response curves upwards and fans out, a line often fits its logarithm. The fitting
        is as before, but the slope has a new meaning. Let the line predict {} at a value {} of the predictor,
        and {} one unit further on. Then""",
        *(before, u, after),
    )
    on_line = [Eq(log(before), beta0 + beta1 * u), Eq(log(after), beta0 + beta1 * (u + 1))]
    _log_ratio(page, before, after, on_line).to(beta1, "cancel").result("percentage")
    factor = Phrase(r"\exp(#1)", beta1)
    page.say(
        """So each unit multiplies the response by {}. For a small slope that is a change of about {} per
        cent, as the table shows.""",
        *(factor, 100 * beta1),
    )
    page.table(
        "The change in the response for one unit of the predictor.",
        [beta1, say("the rule {}", 100 * beta1), "exact"],
        map(_percentages, SLOPES),
    )
    page.say("Now take the logarithm of the predictor too, and multiply the predictor by {}:", c)
    on_line = [Eq(log(before), beta0 + beta1 * log(u)), Eq(log(after), beta0 + beta1 * log(c * u))]
    elasticity = (
        _log_ratio(page, before, after, on_line)
        .to(beta1 * log(c), "the logarithm of a product")
        .result("elasticity")
    )
    page.say(
        """So the response is multiplied by {}, wherever we start. The derivative of a logarithm is a relative
        rate of change, so the ratio of the two relative changes, called the elasticity, is""",
        c**beta1,
    )
    (
        page.start(Partial(beta0 + beta1 * log(u), u) / Partial(log(u), u))
        .to((beta1 / u) / (ONE / u), "differentiate")
        .to(beta1, "cancel")
        .lemma("derivative")
    )
    page.meaning(
        """With a logged response, one unit of the predictor goes with a change of about {} per cent. With
        both logged, one per cent goes with about {} per cent.""",
        *(100 * beta1, beta1),
    )
    return elasticity


def _log_ratio(page: Page, before: Expression, after: Expression, on_line: list[Relation]) -> Working:
    return (
        page.start(log(after / before), given=on_line)
        .to(log(after) - log(before), "the logarithm of a ratio")
        .to(on_line[1].rhs - on_line[0].rhs, "both are on the line")
    )


def _percentages(value: float) -> list[str]:
    from math import expm1

    return [f"{value:g}", f"{100 * value:.0f}%", f"{100 * expm1(value):.1f}%"]


@log_transformations.example
def _our_elasticity(example: WorkedExample) -> None:
    import numpy as np

    from slr_sym import numeric

    across, up = example.sample.points
    if example.sample.dated or across.min() <= 0 or up.min() <= 0 or np.ptp(np.log(across)) == 0:
        return
    elasticity = numeric.fit(np.log(across), np.log(up)).slope
    example.say(
        """The line for the logarithm of {} on that of {} has slope {}. So doubling {} goes with multiplying
        {} by {}.""",
        *(example.y_name, example.x_name, example.number(elasticity)),
        *(example.x_name, example.y_name, example.number(float(np.exp2(elasticity)))),
    )


@log_transformations.figure("A power law, before and after taking logarithms", inches=(6.2, 2.5))
def _straightened(plot: Plot) -> None:
    import numpy as np

    from slr_sym import example
    from slr_sym.worked import figures

    random = np.random.RandomState(example.SEED)
    across = random.uniform(1, 10, 80)
    up = across**2 * random.lognormal(0, 0.3, 80)
    left, right = plot.canvas.subplots(1, 2)
    plot.draw(figures.scatter, across, up, ax=left, residuals=False)
    plot.draw(figures.scatter, np.log(across), np.log(up), ax=right, residuals=False)
    right.set(xlabel=f"log {left.get_xlabel()}", ylabel=f"log {left.get_ylabel()}")
    plot.caption(
        """Simulated data with elasticity 2 curve and fan out. Their logarithms scatter evenly about a line,
        whose slope estimates that elasticity.""",
        alt="A curved, widening scatter plot, beside a straight and even one of the logarithms.",
    )

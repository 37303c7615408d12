"""Reading the line backwards, and intervals that must hold together."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from slr_sym.course.inference import standard_mean, standard_slope, t_statistic
from slr_sym.course.least_squares import intercept_estimate
from slr_sym.course.prediction import mean_response, prediction, prediction_interval
from slr_sym.course.quantities import (
    RSS,
    Sxx,
    critical,
    intercept,
    normal,
    s_squared,
    slope,
    x0,
    x_mean,
    y0,
    y_mean,
)
from slr_sym.document.prose import say
from slr_sym.language.build import Eq, define, group, sqrt
from slr_sym.language.laws import alpha, bonferroni_t, critical_f
from slr_sym.language.nodes import Expression, Named, Phrase, n, term
from slr_sym.language.setting import beta0, beta1, sigma
from slr_sym.proof import Page, derivation, joint_laws
from slr_sym.proof.blocks import Cited, Result

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.plots import Plot
    from slr_sym.worked.slide_text import SlideText

TOPIC = "prediction"


class Inversion(NamedTuple):
    """The formulas of calibration, for any model's line. `fit.calibrate` is generated from them."""

    offset: Expression
    """The estimate of x₀, less the mean of x."""
    doubt: Expression
    """The square of the critical value, over that of the slope's t statistic."""
    floor: Expression
    """The variance of a prediction's error at the mean of x, in units of σ²."""
    spread: Expression
    """Sxx."""

    @property
    def shift(self) -> Expression:
        """The middle of the interval, less the mean of x."""
        return self.offset / (1 - self.doubt)

    @property
    def half_width(self) -> Expression:
        """Half the interval's length."""
        inside = self.offset**2 + (1 - self.doubt) * group(self.floor) * self.spread
        return sqrt(self.doubt * inside) / (1 - self.doubt)

    def error(self, variance: Expression, gradient: Expression) -> Expression:
        """The estimate's approximate standard error, from the estimate of σ² and the slope."""
        return sqrt(variance / gradient**2 * (self.floor + self.offset**2 / self.spread))


x_estimate = define(r"\hat{<x>}_0", (y0 - intercept) / slope)
doubt = define("g", critical**2 * s_squared / (slope**2 * Sxx))
offset = define(r"\Delta", x_estimate - x_mean)
_inversion = Inversion(offset, doubt, 1 + 1 / n, Sxx)
middle, half_width = define("M", x_mean + _inversion.shift), define("L", _inversion.half_width)
x_error = Named(r"\widehat{<SE>}(#1)", _inversion.error(s_squared, slope), x_estimate)


@derivation("Calibration", model=normal)
def calibration(page: Page) -> Result:
    page.say(
        """Sometimes we observe a new response {}, and want the value {} that produced it, as when an
        instrument has been tried on known standards. We read the line backwards:""",
        *(y0, x0),
    )
    page.start(x_estimate).to(x_estimate.definition, "solve {}", Eq(y0, prediction.definition)).result(
        "estimate"
    )
    page.say(
        """This is a ratio of normal variables, so it has no t interval of its own. Instead we keep each value
        {} whose prediction interval holds {}. By {}, the true one is kept with probability""",
        *(x0, y0, prediction_interval["pivot"]),
    )
    page.cite(joint_laws.acceptance(prediction_interval["pivot"]), "kept")
    page.say("To solve this inequality for {}, write", x0)
    page.define(offset, doubt)
    page.say("Then the miss is")
    miss, error, step = y0 - prediction, normal.estimated_se(y0 - prediction), x0 - x_mean
    missed = (
        page.start(miss)
        .to(slope * (x_estimate - x0), "definition of {} and {}", prediction, x_estimate)
        .to(slope * (offset - group(step)), "definition of {}", offset)
        .lemma("miss")
    )
    page.say(
        "The inequality is quadratic in {}. Suppose that {}, which says that the slope is significant. With",
        *(x0, doubt < 1),
    )
    page.define(middle, half_width)
    page.say("the difference between its sides is")
    floor = doubt * (1 + 1 / n) * Sxx
    quadratic = (
        page.start(miss**2 - critical**2 * error**2, given=[doubt < 1])
        .to(slope**2 * (offset - group(step)) ** 2 - critical**2 * error**2, "by {}", missed)
        .to(slope**2 * ((offset - group(step)) ** 2 - doubt * step**2 - floor), "definition of {}", doubt)
        .to(slope**2 * ((1 - doubt) * step**2 - 2 * offset * step + offset**2 - floor), "multiply out")
        .to(slope**2 * (1 - doubt) * ((x0 - middle) ** 2 - half_width**2), "complete the square")
        .result("interval")
    )
    page.say(
        """This is at most zero just when {} is within {} of {}. When {} is small, that interval is close to
        {}, where""",
        *(x0, half_width, middle, doubt, Phrase(r"#1 \pm #2", x_estimate, critical * x_error)),
    )
    page.define(x_error)
    page.meaning(
        """The interval for {} is {}. If the slope is not significant, so that {}, the values that are kept
        have no bound: a line that may be flat cannot locate {}.""",
        *(x0, Phrase(r"#1 \pm #2", middle, half_width), doubt >= 1, x0),
    )
    return quadratic


@calibration.slide
def _calibration_slide(slide: SlideText) -> None:
    slide.say("We observe a response {}, and want the {} that produced it. Read the line backwards:", y0, x0)
    slide.show("estimate", "kept")
    slide.say("So keep each {} whose prediction interval holds {}.", x0, y0)
    slide.next("Solving for the interval")
    slide.say(
        "The condition is a quadratic in {}. Its roots are {}, where",
        x0,
        Phrase(r"#1 \pm #2", middle, half_width),
    )
    slide.define(offset, doubt, middle, half_width)
    slide.say(calibration.meaning)
    slide.recap("calibration", "estimate")


def _new_response(example: WorkedExample | Plot) -> float:
    """A round value of y, a little above the mean."""
    from math import floor, log10

    step = example.value(sqrt(normal.ess / n)) / 2
    return round(example.value(y_mean) + step, -floor(log10(step)))


@calibration.example
def _read_backwards(example: WorkedExample) -> None:
    if not example.has_scatter or not example.fit.ess:
        return
    at = {y0: _new_response(example)}
    opening = say("A new observation of {} is {}.", example.y_name, example.where(y0, at[y0]))
    if example.on_slide:
        example.say("{} Then {} and {}.", opening, example.equals(x_estimate, at), example.equals(doubt))
    else:
        example.say("{} Then", opening)
        example.work(x_estimate, values=at)
        example.work(doubt)
    if example.value(doubt) >= 1:
        example.say("This is not below 1, so there is no bounded 95% interval.")
    else:
        ends = example.ends(middle, half_width, at).values()
        unit = ", in days since 1970" if example.sample.dated else ""
        form = "The 95% interval for {} is {}{}. {}"
        example.say(form, example.x_name, example.between(ends), unit, example.caution("it"))


@calibration.figure("The prediction band, read backwards")
def _inverted_band(plot: Plot) -> None:
    from slr_sym.drawing.style import GREY
    from slr_sym.worked import figures

    if not plot.has_scatter or not plot.fit.ess or plot.value(doubt) >= 1:
        return
    at = {y0: _new_response(plot)}
    ends = [plot.value(middle + sign * half_width, at) for sign in (-1, 1)]
    ax = plot.draw(figures.bands, plot.sample, confidence=False, reaching=ends)
    bottom = ax.get_ylim()[0]
    ax.axhline(at[y0], color=GREY, linewidth=0.9)
    ax.vlines(ends, bottom, at[y0], GREY, linewidth=0.9)
    ax.plot(ends, [bottom] * 2, color="black", linewidth=3.5, solid_capstyle="butt", clip_on=False)
    ax.set_ylim(bottom=bottom)
    plot.caption(
        """The level {} meets the two edges of the 95% prediction band. The bar between the crossings is the
        interval for {}.{}""",
        *(y0, x0, plot.thinned),
        alt="A horizontal line crosses the prediction band, and its crossings are dropped to the axis.",
    )


bonferroni, critical_ratio = bonferroni_t(normal.df), critical_f(term(2), normal.df)


@derivation("Intervals that hold together", model=normal)
def simultaneous_intervals(page: Page) -> Cited:
    page.say(
        """Two 95% intervals need not both be right in 95% of samples. But the chance that either misses is
        at most the sum of their two chances. So let {} be the value that a t variable with {} degrees of
        freedom exceeds in size with probability {}. By {} and {},""",
        *(bonferroni, normal.df, alpha / 2, t_statistic["intercept"], t_statistic["slope"]),
    )
    page.cite(joint_laws.bonferroni(t_statistic["intercept"], t_statistic["slope"]), "bonferroni")
    page.say(
        """That is Bonferroni's method. A band for the whole line is infinitely many intervals, so it needs
        another idea. Recall the two standard normal variables"""
    )
    page.define(standard_mean, standard_slope)
    page.say("At every {}, the error of the fitted line is a combination of the same two:", x0)
    miss, step = prediction - mean_response["unbiased"].statement.rhs, x0 - x_mean
    combined = standard_mean / sqrt(n) + step * standard_slope / sqrt(Sxx)
    linear = (
        page.start(miss)
        .to(group(y_mean - beta0 - beta1 * x_mean) + (slope - beta1) * step, "by {}", intercept_estimate.main)
        .to(sigma * combined, "definition of {} and {}", standard_mean, standard_slope)
        .lemma("linear")
    )
    page.say("So one random factor bounds its square, in estimated standard errors, at every {}:", x0)
    error, squares = normal.estimated_se(prediction), standard_mean**2 + standard_slope**2
    across = step * standard_mean / sqrt(Sxx) - standard_slope / sqrt(n)
    bound = (
        page.start(miss**2)
        .to(sigma**2 * combined**2, "by {}", linear)
        .at_most(
            sigma**2 * (1 / n + step**2 / Sxx) * squares,
            "Cauchy-Schwarz",
            using=[sigma**2 * across**2],
        )
        .to(error**2 * (squares / (RSS / sigma**2 / normal.df)), "definition of {}", error)
        .lemma("bound")
    )
    page.say(
        """By {}, half of that factor has the F distribution with 2 and {} degrees of freedom. Let it exceed
        {} with probability {}. Then we have the Working-Hotelling band,""",
        *(t_statistic["chi-squared"], normal.df, critical_ratio, alpha),
    )
    band = page.cite(joint_laws.band(bound, error, t_statistic["chi-squared"]), "band")
    page.meaning(
        """Statements that must all be right at once need wider intervals. In place of {}, use {} for the two
        coefficients, and {} for the whole line.""",
        *(critical, bonferroni, sqrt(2 * critical_ratio)),
    )
    return band


@simultaneous_intervals.slide
def _simultaneous_intervals_slide(slide: SlideText) -> None:
    slide.say(
        """Two 95% intervals need not both be right in 95% of samples. Let {} be the value that t exceeds with
        probability {}, and {} what F on 2 and {} degrees of freedom exceeds with probability {}.""",
        *(bonferroni, alpha / 4, critical_ratio, normal.df, alpha),
    )
    slide.show("bonferroni", "band")
    slide.say("The first is Bonferroni's method, and the second is the Working-Hotelling band.")
    slide.next("A band for the whole line")
    slide.say(simultaneous_intervals.meaning)


def _multiples(df: int) -> dict[Expression, float]:
    """The two critical values at 95%. With 2 degrees of freedom above, F's tail is (1 + 2F/df)^(-df/2)."""
    from math import expm1, log

    from slr_sym.numeric import student

    return {bonferroni: student.critical(0.975, df), critical_ratio: df / 2 * expm1(-2 * log(0.05) / df)}


@simultaneous_intervals.example
def _both_coefficients(example: WorkedExample) -> None:
    if not example.has_scatter:
        return
    values = _multiples(example.fit.df)
    rounded = {bonferroni: round(values[bonferroni], example.digits)}
    grown = say(
        "At 95%, {} grows to {} for the two coefficients, and to {} for the line.",
        example.equals(critical),
        example.where(bonferroni, rounded[bonferroni]),
        example.equals(sqrt(2 * critical_ratio), values),
    )
    if example.on_slide:
        example.say(grown)
        return
    example.say("{} The joint intervals are", grown)
    for estimate in (intercept, slope):
        example.interval(estimate, bonferroni, normal.estimated_se(estimate), values=rounded)


@simultaneous_intervals.figure("A band for the whole line")
def _working_hotelling(plot: Plot) -> None:
    import numpy as np

    from slr_sym.drawing.style import VERMILION, legend
    from slr_sym.worked import figures

    if not plot.has_scatter:
        return
    ax = plot.draw(figures.bands, plot.sample, prediction=False)
    grid = np.linspace(plot.x.min(), plot.x.max(), 80)
    line, (_, high) = plot.fit.predict(grid), plot.fit.mean_ci(grid)
    margin = (high - line) * plot.value(sqrt(2 * critical_ratio) / critical, _multiples(plot.fit.df))
    edges = ax.plot(grid, line - margin, grid, line + margin, color=VERMILION, linewidth=0.9, linestyle="--")
    edges[0].set_label("whole line")
    legend(ax, 3)
    plot.caption(
        """The shaded band is 95% at one value of {} at a time. The dashed Working-Hotelling band holds the
        whole true line in at least 95% of samples.{}""",
        *(plot.x_name, plot.thinned),
        alt="A shaded confidence band about the line, inside a slightly wider dashed one.",
    )

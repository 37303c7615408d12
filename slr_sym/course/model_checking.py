"""Residuals on a common scale, and the plots that test the model's assumptions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from slr_sym.course.diagnostics import (
    deleted,
    intercept_without,
    leave_one_out,
    leverage,
    predicted,
    residual_moments,
    slope_without,
)
from slr_sym.course.goodness_of_fit import residual_identities
from slr_sym.course.quantities import RSE, RSS, Sxx, e, fitted, h, x_mean
from slr_sym.document.printer import equalities
from slr_sym.language.build import E, Eq, Var, define, group, sqrt, total
from slr_sym.language.nodes import Expression, Named, Total, i, j, n, term
from slr_sym.language.setting import sigma, x, y
from slr_sym.proof import Page, derivation
from slr_sym.proof.blocks import Result

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.plots import Plot
    from slr_sym.worked.slide_text import SlideText


# These three serve any model's line, and `fit.diagnostics` is generated from them.


def standardised_from(residual: Expression, rse: Expression, hat: Expression) -> Expression:
    """A residual over its estimated standard deviation, where its leverage is `hat`."""
    return residual / (rse * sqrt(1 - hat))


def studentised_from(r: Expression, df: Expression, df_without: Expression) -> Expression:
    """From the standardised residual, and the degrees of freedom with and without its point."""
    return r * sqrt(df_without / (df - r**2))


def cooks_from(r: Any, hat: Any, parameters: Any) -> Any:
    """Cook's distance, from the standardised residual and the leverage."""
    return r**2 * hat / (parameters * (1 - hat))


GIVEN = [h[i, i] < 1]
standardised = define("r", standardised_from(e[i], RSE, h[i, i]))
line_without = intercept_without + slope_without * x[j]
rss_without = Named(
    "<RSS:(#1)>", total(lambda j: (y[j] - intercept_without - slope_without * x[j]) ** 2) - deleted[i] ** 2, i
)
rse_without = Named("<RSE:(#1)>", sqrt(rss_without / (n - 3)), i)
studentised = define("t", e[i] / (rse_without * sqrt(1 - h[i, i])))


@derivation("Standardised residuals")
def standardised_residuals(page: Page) -> Result:
    """Residuals have unequal variances even when the errors do not, so we put them on one scale before we
    compare them."""
    spread = sigma * sqrt(1 - h[i, i])
    page.say(
        "Suppose that {}, and divide a residual by its standard deviation. The mean stays at zero,", *GIVEN
    )
    (
        page.start(E(e[i] / spread))
        .to(E(e[i]) / spread, "the divisor is not random")
        .use(residual_moments["mean"])
        .result("mean")
    )
    page.say("and the variance becomes one:")
    unit = (
        page.start(Var(e[i] / spread))
        .to(Var(e[i]) / (sigma**2 * (1 - h[i, i])), "a constant comes out squared")
        .to(1, "by {}", residual_moments["variance"])
        .result("variance")
    )
    page.say(
        "We do not know {}. With its estimate {} in its place, we have the standardised residual {}:",
        *(sigma, RSE, standardised[i]),
    )
    page.define(RSE, standardised)
    page.say(
        """A wild point inflates {}, and so partly hides itself. To avoid that, suppose that {}, and estimate
        {} from the line fitted without point {}. Recall that line, and the deleted residual:""",
        *(RSE, n > 3, sigma, i),
    )
    page.define(slope_without, intercept_without)
    page.define(predicted, deleted)
    page.say(
        """Its residual sum of squares leaves out the term of point {}, which is {}. From it we get the
        studentised residual {}:""",
        *(i, deleted[i] ** 2, studentised[i]),
    )
    page.define(rss_without, rse_without, studentised)
    drop = _without_refitting(page)
    page.say("So the studentised residual follows from the standardised one:")
    r = standardised[i]
    (
        page.start(studentised[i], given=[*GIVEN, n > 3])
        .to(r * RSE / rse_without, "definition of {} and {}", studentised[i], r)
        .to(r * sqrt((n - 3) * RSE**2 / rss_without), "definition of {}", rse_without)
        .to(studentised_from(r, n - 2, n - 3), "by {}", drop)
        .result("studentised")
    )
    page.meaning(
        """Standardised and studentised residuals put the points in the same order. But {} cannot exceed {},
        while {} has no limit, so an outlier stands out more.""",
        *(r**2, n - 2, studentised[i] ** 2),
    )
    return unit


@standardised_residuals.slide
def _standardised_residuals_slide(slide: SlideText) -> None:
    slide.say("Residuals have unequal variances even when the errors do not. So we put them on one scale:")
    slide.explain(rse_without, rss_without)
    slide.define(standardised, studentised)
    slide.say(
        "The studentised residual {} uses {}, from the line fitted without point {}.",
        studentised[i],
        rse_without,
        i,
    )
    slide.show("studentised")
    slide.say(standardised_residuals.meaning)


def _without_refitting(page: Page) -> Result:
    """The residual sum of squares without point i, from the fit to all the points."""
    d = deleted[i]
    page.say(
        """There is no need to fit again. As for {}, the line without point {} is the line that we get by
        lowering {} by {}. That response has weight {} in {}, so""",
        *(leave_one_out["refit"], i, y[i], d, Eq(h[j, i], h[i, j]), fitted[j]),
    )
    moved = (
        page.start(line_without, given=GIVEN)
        .to(total(lambda m: h[j, m] * y[m]) - h[i, j] * d, "one response is lowered")
        .to(fitted[j] - h[i, j] * d, "by {}", leverage["weights"])
        .lemma("moved")
    )
    page.say("The weights are linear in the predictor, so they cancel against the residuals:")
    cross = total(lambda j: h[i, j] * e[j])
    orthogonal = (
        page.start(cross)
        .to(
            1 / n * total(e) + (x[i] - x_mean) / Sxx * (total(x * e) - x_mean * total(e)),
            "definition of {}",
            h[i, j],
        )
        .use(residual_identities["total"], residual_identities["against-x"])
        .lemma("orthogonal")
    )
    page.say("Together these give")
    squares = total(lambda j: h[i, j] ** 2)
    return (
        page.start(rss_without, given=GIVEN)
        .to(total(lambda j: (e[j] + h[i, j] * d) ** 2) - d**2, "by {}", moved)
        .to(RSS + 2 * d * cross + d**2 * squares - d**2, "square, and sum term by term")
        .to(RSS + d**2 * squares - d**2, "by {}", orthogonal)
        .to(RSS - (1 - h[i, i]) * d**2, "by {}", leverage["twice"])
        .to(RSS - e[i] ** 2 / (1 - h[i, i]), "by {}", leave_one_out["deleted"])
        .to(RSS - RSE**2 * standardised[i] ** 2, "definition of {}", standardised[i])
        .to(RSE**2 * (n - 2 - standardised[i] ** 2), "definition of {}", RSE)
        .lemma("rss")
    )


@standardised_residuals.example
def _first_residual(example: WorkedExample) -> None:
    if example.has_scatter and example.on_slide:
        example.say("The first observation has {}.", example.equals(standardised[1]))
    elif example.has_scatter:
        example.say("For the first observation,")
        example.work(standardised[1])


@standardised_residuals.figure("Two plots of the residuals", inches=(6.2, 2.6))
def _residual_plots(plot: Plot) -> None:
    from slr_sym.drawing import marks

    if not plot.has_scatter:
        return
    across, up = plot.each_row(fitted), plot.each_row(standardised)
    left, right = plot.canvas.subplots(1, 2, sharey=True)
    plot.dots(across, up, ax=left)
    marks.zero_line(left)
    left.set_xlabel(f"fitted value {plot.label(fitted[i])}")
    left.set_ylabel(f"standardised residual {plot.label(standardised[i])}")
    marks.normal_quantiles(right, up)
    plot.caption(
        """Left: against the fitted values, the standardised residuals should form an even band about zero.
        Right: sorted, in the normal Q-Q plot, they should follow the dashed line.{}""",
        plot.thinned,
        alt="Standardised residuals against fitted values, beside their normal Q-Q plot.",
    )


@standardised_residuals.figure("What trouble looks like", inches=(6.2, 3.4))
def _troubles(plot: Plot) -> None:
    import numpy as np

    from slr_sym import example, numeric
    from slr_sym.drawing import marks

    random, across = np.random.RandomState(example.SEED), np.linspace(0, 5, 80)
    noise = random.normal(size=80)
    errors = {
        "a curve": noise / 2 + (across - 2.5) ** 2 / 2,
        "a funnel": noise * (0.1 + across),
        "an outlier": noise + 7 * (np.arange(80) == 50),
        "skewed errors": random.exponential(size=80),
        "heavy tails": random.standard_t(2, 80),
        "light tails": random.uniform(size=80),
    }
    panels = plot.canvas.subplots(2, 3).flat
    for at, (ax, (title, error)) in enumerate(zip(panels, errors.items(), strict=True)):
        response = example.SLOPE * across + error
        line = numeric.fit(across, response)
        scaled = line.diagnostics(across, response).standardised
        if at < 3:
            marks.dots(ax, line.predict(across), scaled)
            marks.zero_line(ax)
        else:
            marks.normal_quantiles(ax, scaled)
        ax.set(title=title, xticks=[], xlabel="fitted value" if at < 3 else "normal quantile")
    plot.caption(
        """Standardised residuals of simulated data. Above, a curve says that the mean is not a line, a funnel
        that the variance is not constant, and a lone point beyond about 3 is an outlier; below, a bow or an S
        says that the errors are not normal.""",
        alt="Three residual plots and three Q-Q plots, each with one kind of trouble.",
    )


cooks = define("D", Total(j, (fitted[j] - group(line_without)) ** 2) / (2 * RSE**2))


@derivation("Cook's distance")
def cooks_distance(page: Page) -> Result:
    page.say(
        """An outlier need not move the line, and a point of high leverage need not either. To measure the
        influence of point {}, leave it out, and see how far all the fitted values move. Recall the line
        without it, and its deleted and standardised residuals:""",
        i,
    )
    page.define(slope_without, intercept_without)
    page.define(predicted, deleted, standardised)
    page.say("Cook's distance is the squared movement, over {} for each of the two coefficients:", RSE**2)
    page.define(cooks)
    page.say("Suppose that {}. Again there is no need to refit:", *GIVEN)
    d, r, scale = deleted[i], standardised[i], 2 * RSE**2
    result = (
        page.start(cooks[i], given=GIVEN)
        .to(total(lambda j: (h[i, j] * d) ** 2) / scale, "by {}", standardised_residuals["moved"])
        .to(d**2 * h[i, i] / scale, "by {}", leverage["twice"])
        .to(e[i] ** 2 * h[i, i] / (scale * (1 - h[i, i]) ** 2), "by {}", leave_one_out["deleted"])
        .to(cooks_from(r, h[i, i], term(2)), "definition of {}", r)
        .result()
    )
    page.meaning(
        """Influence takes both a large residual and high leverage. Look closely at any point whose distance
        nears 1, or stands far above the rest."""
    )
    return result


@cooks_distance.example
def _most_influential(example: WorkedExample) -> None:
    import numpy as np

    if not example.has_scatter:
        return
    found = example.sample.sums.fit().diagnostics(example.sample.x, example.sample.y)
    at = int(np.nanargmax(found.cooks_distance))
    r, hat, distance = (
        example.number(float(v[at])) for v in (found.standardised, found.leverage, found.cooks_distance)
    )
    row = at + 1
    example.say(
        "The most influential observation has {} and {}, so that {}.",
        *(equalities(standardised[row], r), equalities(h[row, row], hat), equalities(cooks[row], distance)),
    )


@cooks_distance.figure("Residuals against leverage")
def _influence(plot: Plot) -> None:
    import numpy as np

    from slr_sym.drawing import marks
    from slr_sym.drawing.style import VERMILION

    if not plot.has_scatter:
        return
    across, up, ax = plot.each_row(h[i, i]), plot.each_row(standardised), plot.axes()
    distances = cooks_from(up, across, 2)
    plot.dots(across, up)
    ax.plot(across[distances.argmax()], up[distances.argmax()], "o", color=VERMILION, fillstyle="none")
    marks.zero_line(ax)
    reach = 1.3 * abs(up).max()
    grid = np.meshgrid(np.linspace(0, min(1.15 * across.max(), 0.999), 80), np.linspace(-reach, reach, 80))
    levels = [float(f"{distances.max() * share:.0e}") for share in (0.3, 1.5)]
    curves = ax.contour(*grid, cooks_from(grid[1], grid[0], 2), levels, colors=VERMILION, linewidths=0.8)
    ax.clabel(curves, fmt="%g", fontsize=8)
    ax.locator_params("x", nbins=5)
    ax.set_xlabel(f"leverage {plot.label(h[i, i])}")
    ax.set_ylabel(f"standardised residual {plot.label(standardised[i])}")
    plot.caption(
        "The curves are contours of Cook's distance. The ringed point has the most influence.{}",
        plot.thinned,
        alt="Standardised residuals against leverage, with contours of Cook's distance.",
    )

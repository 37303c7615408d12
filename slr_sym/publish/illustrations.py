"""Which figure goes with which result, with its caption and its text for a reader who cannot see it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from matplotlib.figure import Figure as Canvas

from slr_sym.course.quantities import ESS, RSS, TSS, R_squared, x_mean, y_mean
from slr_sym.language.build import Eq
from slr_sym.language.setting import beta1
from slr_sym.proof import ordinary
from slr_sym.publish import figures
from slr_sym.publish.document import Figure, Math
from slr_sym.publish.figures.fitted import MAX_POINTS
from slr_sym.publish.figures.sampling import covered, true_se
from slr_sym.publish.figures.style import literal, symbol
from slr_sym.publish.numerals import numeral
from slr_sym.publish.report import Report
from slr_sym.publish.simulation import REPEATS, simulated_fits

_WIDE = (6.2, 2.5)


def illustrations(report: Report, names: set[str]) -> Iterator[tuple[str, Figure]]:
    """Each figure for the results with these names, and the name of the one that it follows."""
    say, sample, notation = report.voice.say, report.sample, report.voice.notation
    axes = f"{sample.y_name or 'the response'} against {sample.x_name or 'the predictor'}"
    some = f" A random {MAX_POINTS} of the points are drawn." * (report.fit.n > MAX_POINTS)

    def alone(draw: Callable[..., Any], *data: Any) -> Callable[[Canvas], object]:
        return lambda canvas: draw(*data, ax=canvas.add_subplot(), notation=notation)

    def bowl(canvas: Canvas) -> None:
        figures.rss_contours(sample, ax=canvas.add_subplot(1, 2, 1), notation=notation)
        figures.rss_surface(sample, ax=canvas.add_subplot(1, 2, 2, projection="3d"), notation=notation)

    def split(canvas: Canvas) -> None:
        for ax, part in zip(canvas.subplots(1, 3, sharey=True), (TSS, ESS, RSS), strict=True):
            figures.partition(sample, ax=ax, part=part.label, notation=notation)
            ax.set_title(symbol(f"<{part.label}> = {report.numbers.numeral(part)}", notation))
            ax.label_outer()

    if "normal-equations" in names:
        caption = say(
            "The least squares line makes the sum of the squared vertical segments smallest.{}", some
        )
        alt = f"Scatter plot of {axes}, with the fitted line and a vertical segment from it to each point."
        yield (
            "normal-equations",
            Figure("fig:scatter", "The line and its residuals", caption, alt, alone(figures.scatter, sample)),
        )
    if "least-squares-minimum" in names:
        caption = say(
            "{} for our data, as contours and as a surface. The dot marks the estimates.", ordinary.loss
        )
        alt = "Nested ellipses of equal residual sum of squares around the estimates, and the same as a bowl."
        yield (
            "least-squares-minimum",
            Figure(
                "fig:rss", "The sum of squares of every possible line", caption, alt, bowl, inches=(6.2, 2.8)
            ),
        )
    if "intercept-unbiased" in names or "slope-unbiased" in names:
        caption = say(
            "Ten samples of six points from {}. The fitted lines miss on both sides.", report.model()
        )
        alt = "Ten fitted lines scattered closely on both sides of the dashed true line."
        after = "intercept-unbiased" if "intercept-unbiased" in names else "slope-unbiased"
        yield (
            after,
            Figure(
                "fig:repeated-fits", "Fits to repeated samples", caption, alt, alone(figures.repeated_fits)
            ),
        )
    if "slope-variance" in names:
        fits = simulated_fits()
        spread, derived = (numeral(value, report.digits) for value in (fits.slope.std(ddof=1), true_se(fits)))
        caption = say(
            "The slopes of {} samples from {}. Their standard deviation is {}; the formula gives {}.",
            *(str(REPEATS), report.model(), Math(spread), Math(derived)),
        )
        alt = "A histogram of simulated slopes, centred on the true slope and matched by a normal curve."
        draw = alone(figures.slope_distribution)
        yield "slope-variance", Figure("fig:slope-distribution", "How the slope varies", caption, alt, draw)
    if "t-statistic" in names:
        caption = say(
            "With few degrees of freedom (df) the tails are heavier than the normal's. The shaded "
            "area is the p-value of {} on 5 degrees of freedom.",
            Eq(ordinary.t, 2),
        )
        alt = "Densities of t with 1, 2 and 5 degrees of freedom and the normal, with two tails shaded."
        yield (
            "t-statistic",
            Figure("fig:t-densities", "The t distribution", caption, alt, alone(figures.t_densities)),
        )
    if "confidence-interval" in names:
        hits = int(covered(simulated_fits(100)).sum())
        caption = say(
            "The 95% intervals for {} in 100 samples from {}. Of these, {} contain it.",
            beta1,
            report.model(),
            str(hits),
        )
        alt = f"One hundred vertical intervals, of which {hits} cross the horizontal line at the true slope."
        draw = alone(figures.coverage)
        yield (
            "confidence-interval",
            Figure("fig:coverage", "What 95% means", caption, alt, draw, inches=_WIDE),
        )
    after = next(
        (name for name in ("prediction-interval", "mean-response", "two-se-rule") if name in names), ""
    )
    if after and report.has_errors:
        caption = say(
            "At each value of {}, the shaded band is a 95% interval for the mean of {}, and the dashed lines "
            "bound one for a single new value. Both are narrowest at {}.{}",
            *(report.x, report.y, x_mean, some),
        )
        alt = f"Scatter plot of {axes}, with a narrow confidence band inside a wide prediction band."
        yield (
            after,
            Figure("fig:bands", "Intervals along the line", caption, alt, alone(figures.bands, sample)),
        )
    if "sum-of-squares-partition" in names:
        caption = say(
            "Each point's deviation from {} (left) is the line's deviation (middle) plus a residual (right). "
            "Their sums of squares add in the same way.{}",
            *(y_mean, some),
        )
        alt = f"Three scatter plots of {axes}, showing total, explained and residual deviations as segments."
        yield (
            "sum-of-squares-partition",
            Figure("fig:partition", "The three sums of squares", caption, alt, split, inches=_WIDE),
        )


def side_by_side(reports: Sequence[Report]) -> Iterator[Figure]:
    """The fit on each predictor with its R², three to a figure."""
    notation = reports[0].voice.notation
    for start in range(0, len(reports), 3):
        group = reports[start : start + 3]
        shares = [
            numeral(report.fit.r_squared, 2 if report.fit.r_squared < 0.99 else report.digits)
            for report in group
        ]

        def draw(canvas: Canvas, group: Sequence[Report] = group, shares: list[str] = shares) -> None:
            panels = canvas.subplots(1, len(group), sharey=True, squeeze=False)[0]
            for ax, report, share in zip(panels, group, shares, strict=True):
                figures.scatter(report.sample, ax=ax, residuals=False, notation=notation)
                ax.set_title(symbol(f"<R_squared> = {share}", notation))
                ax.set_xlabel(literal(report.sample.x_name, 24))
                ax.label_outer()

        caption = group[0].voice.say(
            "{} against each predictor, with its own line and {}.", group[0].y, R_squared
        )
        alt = (
            "Scatter plots with fitted lines for " + ", ".join(report.sample.x_name for report in group) + "."
        )
        title = "Each predictor by itself"
        yield Figure(
            f"fig:predictors-{start // 3 + 1}",
            title,
            caption,
            alt,
            draw,
            (_WIDE[0] * (len(group) + 1) / 4, _WIDE[1]),
        )

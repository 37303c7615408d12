"""Two ways in which the model can fail: a mean that is not a line, and errors that are correlated."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from slr_sym import oracle
from slr_sym.course.bias import slope_weights
from slr_sym.course.quantities import RSS, Sxx, fitted, k, normal, slope, y_mean
from slr_sym.course.standard_errors import error_variance_unbiased
from slr_sym.language import groups
from slr_sym.language.build import Cov, E, Eq, Ne, Var, constant, group, sqrt, symmetric, total
from slr_sym.language.groups import group_count, group_mean, group_size
from slr_sym.language.nodes import Expression, Named, Total, i, j, n
from slr_sym.language.setting import epsilon, sigma, x, y
from slr_sym.proof import Page, derivation, ordinary, projections
from slr_sym.proof.blocks import Cited, Result

if TYPE_CHECKING:
    from slr_sym.worked.examples import WorkedExample
    from slr_sym.worked.plots import Plot
    from slr_sym.worked.sample import Sample
    from slr_sym.worked.slide_text import SlideText

TOPIC = "model-checking"

size, level, c = group_size(), group_mean(y), group_count()
SSPE, SSLF = groups.pure_error(y), groups.lack_of_fit(y, fitted)
F = Named(r"F_{\mathrm{LF}}", (SSLF / (c - 2)) / (SSPE / (n - c)))

_MOST_ROWS = 5_000
_BENT = ["2.1", "2.9", "5.2", "6.0", "7.9", "7.1", "8.0", "9.0", "8.3", "8.9"]
"""Two responses at each of x = 1, ..., 5, for data that repeat no x of their own."""


@derivation("Lack of fit", model=normal)
def lack_of_fit(page: Page) -> Cited:
    """Where the predictor takes the same value more than once, we can test the line itself."""
    page.say(
        """Call the rows that share a value of {} a group. Let {} be the size of the group of row {}, and {}
        its mean response. The terms {} add up to one in each group, so the number of groups is {}:""",
        *(x, size[i], i, level[i], 1 / size[i], c),
    )
    page.define(size, level, c)
    page.say(
        """The scatter about the group means is the pure error, which owes nothing to the line. The gaps
        between those means and the line are the lack of fit:"""
    )
    page.define(SSPE, SSLF)
    within, gap = y - level, level - fitted
    page.say("The gap {} is the same throughout a group, so", level[i] - fitted[i])
    in_group = total(lambda j: y[j] - level[i], where=lambda j: Eq(x[j], x[i]))
    cross = (
        page.start(total(within * gap))
        .to(total(gap / size * in_group), "sum one group at a time")
        .to(0, "deviations from a mean sum to zero")
        .lemma("cross")
    )
    page.say("Therefore the residual sum of squares splits in two:")
    split = (
        page.start(RSS)
        .to(total((group(within) + gap) ** 2), "add and subtract {}", level[i])
        .to(SSPE + 2 * total(within * gap) + SSLF, "square, and sum term by term")
        .use(cross)
        .result("split")
    )
    pure, lack = _expected_squares(page, split)
    page.say(
        """So both mean squares estimate {} if the line is right, and only the second grows if it is not. Each
        sum is the squared length of a projection of the errors, so with normal errors""",
        sigma**2,
    )
    bottom = page.cite(projections.chi_squared(pure), "pure-error-law")
    page.say("and")
    top = page.cite(projections.chi_squared(lack), "lack-of-fit-law")
    page.say("The test statistic is the ratio of the mean squares,")
    page.define(F)
    page.say("which is unchanged when both are divided by {}:", sigma**2)
    ratio = (
        page.start(F)
        .to((SSLF / sigma**2 / (c - 2)) / (SSPE / sigma**2 / (n - c)), "definition of {}", F)
        .lemma("ratio")
    )
    page.say("Deviations within groups are uncorrelated with the gaps, so the two sums are independent, and")
    law = page.cite(projections.fisher(ratio, top, bottom), "law")
    page.meaning(
        """A large {} says that the group means stray from the line by more than the scatter within the
        groups can explain.""",
        F,
    )
    return law


def _expected_squares(page: Page, split: Result) -> tuple[Result, Result]:
    page.say("A response has weight {} in the mean of its group, so", 1 / size[i])
    spread = (
        page.start(Var(y[i] - level[i]))
        .to(Var(y[i]) - 2 * Cov(y[i], level[i]) + Var(level[i]), "variance of a difference")
        .to(sigma**2 - 2 * sigma**2 / size[i] + sigma**2 / size[i], "the errors are uncorrelated")
        .to(sigma**2 * (1 - 1 / size[i]), "gather like terms", minor=True)
        .lemma("spread")
    )
    page.say("Responses in one group have one mean, whether or not it is on a line. Hence")
    pure = (
        page.start(E(SSPE))
        .to(total(Var(y - level)), "each deviation has mean zero")
        .use(spread)
        .to((n - c) * sigma**2, "definition of {}", c)
        .result("pure-error")
    )
    page.say("If the line is right, then also")
    lack = (
        page.start(E(SSLF))
        .to(E(RSS) - E(SSPE), "by {}", split)
        .to((n - 2) * sigma**2 - (n - c) * sigma**2, "by {} and {}", error_variance_unbiased.main, pure)
        .to((c - 2) * sigma**2, "gather like terms", minor=True)
        .result("lack-of-fit")
    )
    return pure, lack


def _with_repeats(sample: Sample) -> Sample:
    """These data if they repeat their values of x enough, and otherwise ten points that do."""
    from slr_sym.worked.sample import Sample

    rows = sample.fit.n
    if rows <= _MOST_ROWS and 2 < len(levels := set(sample.points[0].tolist())) <= rows / 2:
        has_pure_error = len(set(zip(*sample.points, strict=True))) > len(levels)
        if has_pure_error:
            return sample
    return Sample([1 + row // 2 for row in range(len(_BENT))], list(map(Decimal, _BENT)), tidy=True)


@lack_of_fit.slide
def _two_sums(slide: SlideText) -> None:
    slide.say(
        "Group the rows by their value of {}. There are {} groups, and that of row {} has mean {}.",
        x,
        c,
        i,
        level[i],
    )
    slide.explain(c, level, size)
    slide.define(SSPE, SSLF, F)
    slide.show("split", "law")
    slide.say("Pure error owes nothing to the line. A large {} says that the line does not fit.", F)


@lack_of_fit.example
def _test_of_the_line(example: WorkedExample) -> None:
    from scipy.special import fdtrc

    from slr_sym.worked.examples import WorkedExample

    data = _with_repeats(example.sample)
    worked = example if data is example.sample else WorkedExample(data, 4, example.model, example.on_slide)
    count, rows = round(worked.value(c)), data.fit.n
    if worked is example:
        worked.say("Our data have {} groups.", Eq(c, count))
    else:
        pairs = (f"{first} and {second}" for first, second in zip(_BENT[::2], _BENT[1::2], strict=True))
        worked.say(
            "Take two responses at each of {} values of {}, from 1 to {}: {}.",
            *(Eq(c, count), x, str(count), "; ".join(pairs)),
        )
    worked.work(F)
    chance = float(fdtrc(count - 2, rows - count, worked.value(F)))
    worked.say(
        "On {} and {} degrees of freedom, the test {} the line at the 5% level.",
        *(str(count - 2), str(rows - count), "rejects" if chance < 0.05 else "does not reject"),
    )
    example.blocks = worked.blocks


@lack_of_fit.figure("Pure error and lack of fit")
def _group_means(plot: Plot) -> None:
    import numpy as np

    from slr_sym.worked.figures import style

    data = _with_repeats(plot.sample)
    across, up = data.points
    levels, member = np.unique(across, return_inverse=True)
    means, line = np.bincount(member, up) / np.bincount(member), data.fit.predict(levels)
    ax = plot.axes()
    plot.dots(across, up)
    ax.plot(levels, line, color=style.VERMILION, label="fitted line")
    ax.plot(levels, means, "_", color="black", markersize=min(16, 160 / len(levels)), label="group mean")
    ax.vlines(levels, line, means, color=style.GREY, linewidth=1, label="lack of fit", zorder=1)
    ax.set_xlabel(style.literal(data.x_name) or plot.label(x))
    ax.set_ylabel(style.literal(data.y_name) or plot.label(y))
    style.legend(ax, 3)
    plot.caption(
        """{}Pure error is the scatter of the points about their group's mean. Lack of fit is the distance
        from that mean to the line.""",
        "" if data is plot.sample else "Ten points in five groups. ",
        alt="Points at repeated values of the predictor, with each group's mean and the fitted line.",
    )


covariance, rho = symmetric("sigma"), constant("rho")
_PAIR = Cov(epsilon[i], epsilon[j])
ANY_COVARIANCE = [Eq(_PAIR, covariance[i, j])]
EQUAL_CORRELATIONS = [Eq(_PAIR, rho * sigma**2), Ne(i, j)]
FADING_CORRELATIONS = [Eq(_PAIR, sigma**2 * rho ** abs(i - j))]


def _over_pairs(factor: Expression) -> Expression:
    return total(Total(j, k[i] * k[j] * factor))


@derivation("Correlated errors")
def correlated_errors(page: Page) -> Result:
    """Errors are often correlated: among pupils of one school, or from one month to the next. The slope is
    still unbiased, since that needed only errors of mean zero. Its variance is another matter."""
    page.say("Let {} and {}. Then", Eq(Var(epsilon[i]), covariance[i, i]), *ANY_COVARIANCE)
    general = (
        page.start(Var(slope), given=ANY_COVARIANCE)
        .use(slope_weights)
        .to(_over_pairs(Cov(y[i], y[j])), "variance of a sum")
        .to(_over_pairs(covariance[i, j]), "the model's covariances")
        .result("general")
    )
    page.say(
        """Uncorrelated errors leave only the terms with {}. Suppose instead that {}, and that every pair
        has the same correlation: {} for {}. The same sum is then""",
        *(Eq(i, j), Eq(Var(epsilon[i]), sigma**2), *EQUAL_CORRELATIONS),
    )
    squares, others = total(k**2), total(total(lambda j: k[i] * k[j], where=lambda j: Ne(j, i)))
    (
        page.start(Var(slope), given=EQUAL_CORRELATIONS)
        .to(sigma**2 * squares + rho * sigma**2 * others, "the terms with {}, and the rest", Eq(i, j))
        .to(
            sigma**2 * squares + rho * sigma**2 * (total(k) ** 2 - squares),
            "all pairs, less those with {}",
            Eq(i, j),
        )
        .to((1 - rho) * sigma**2 / Sxx, "by {} and {}", slope_weights["total"], slope_weights["squares"])
        .result("equal")
    )
    page.say(
        """What all the errors share moves the line up or down, and does not tilt it. The mean response has no
        such protection, since its weights {} do not sum to zero:""",
        1 / n,
    )
    (
        page.start(Var(y_mean), given=EQUAL_CORRELATIONS)
        .to(
            (n * sigma**2 + n * (n - 1) * rho * sigma**2) / n**2,
            "{} variances and {} covariances",
            n,
            n * (n - 1),
        )
        .to(sigma**2 * (rho + (1 - rho) / n), "simplify")
        .result("mean")
    )
    page.say(
        """However large the sample, that is at least {}. In a time series the correlation more often
        fades with distance. Autoregressive errors have {}, and for them the sum is""",
        *(rho * sigma**2, *FADING_CORRELATIONS),
    )
    (
        page.start(Var(slope), given=FADING_CORRELATIONS)
        .to(sigma**2 * _over_pairs(rho ** abs(i - j)), "the model's covariances")
        .result("autoregressive")
    )
    page.meaning(
        """Correlation leaves the slope unbiased, but changes its variance. When neighbouring rows have
        similar errors and similar values of {}, the usual formula is too small.""",
        x,
    )
    return general


@correlated_errors.example
def _with_equal_correlations(example: WorkedExample) -> None:
    values = {sigma: Decimal(2), rho: Decimal("0.5")}
    example.say(
        "With {}, and equal correlations {}, the slope and the mean have variances",
        *(example.where(*pair) for pair in values.items()),
    )
    example.work(correlated_errors["equal"].statement.rhs, values=values)
    example.work(correlated_errors["mean"].statement.rhs, values=values)


@correlated_errors.figure("What correlation does to the slope's standard error")
def _true_and_usual(plot: Plot) -> None:
    from slr_sym.worked.figures import style

    rows, ax = 20, plot.axes()
    times = [Fraction(row + 1) for row in range(rows)]
    for label, name, lowest in (("autoregressive", "autoregressive", -6), ("equal", "equal correlations", 0)):
        ratio = sqrt(correlated_errors[label].statement.rhs / ordinary.collect(Var(slope)))
        correlations = [Fraction(tenths, 10) for tenths in range(lowest, 10) if tenths]
        data = (oracle.Data(rows, {x: times, sigma: [Fraction(1)], rho: [each]}) for each in correlations)
        heights = [float(oracle.Evaluator(each, ordinary.setting).value(ratio)) for each in data]
        across, up = zip(
            *sorted([(0.0, 1.0), *zip(map(float, correlations), heights, strict=True)]), strict=True
        )
        ax.plot(across, up, label=name)
    ax.axhline(1, color=style.GREY, linestyle="--", linewidth=0.8)
    ax.set(xlabel=f"correlation {plot.label(rho)}", ylabel="true SE / usual formula")
    style.legend(ax, 2)
    plot.caption(
        """The slope's true standard error, over the one for uncorrelated errors, at {} equally spaced times.
        Positive autoregression can about double it.""",
        str(rows),
        alt="The ratio rises with the correlation for autoregressive errors, and falls for equal ones.",
    )

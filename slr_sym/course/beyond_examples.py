"""The worked examples and the figures for what lies beyond least squares."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from slr_sym.course.beyond_least_squares import (
    X1,
    X2,
    aitken,
    auxiliary,
    cleaned_x,
    cleaned_y,
    deleted,
    frisch_waugh_lovell,
    generalised,
    generalised_weights,
    h_ii,
    instruments,
    multiple_leave_one_out,
    multiple_omitted_variables,
    multiple_ridge,
    omega,
    penalty,
    ridge,
    short,
    two_stage,
    two_stage_least_squares,
)
from slr_sym.course.multiple_examples import diagonal
from slr_sym.course.multiple_regression import G, H, beta_hat, e
from slr_sym.document.prose import Prose, listed, prose, say
from slr_sym.language.build import Var, sqrt
from slr_sym.language.matrices import Element, Norm, Trace
from slr_sym.language.matrix_setting import design as X
from slr_sym.language.matrix_setting import responses as y
from slr_sym.language.nodes import Phrase, i, term
from slr_sym.language.setting import sigma

if TYPE_CHECKING:
    from slr_sym.worked.matrix_examples import MatrixExample
    from slr_sym.worked.matrix_plots import MatrixPlot
    from slr_sym.worked.on_design import OnDesign

_MOST_NAMED = 3
_SLOPE = term(2)


def _most_confounded(data: OnDesign) -> int:
    """The predictor whose slope, per standard deviation, changes most when the others join it."""
    together, spreads = data.entries(beta_hat), data.design.points.std(axis=0)

    def change(place: int) -> float:
        alone = data.value(Element(beta_hat, _SLOPE), {X: data.columns([0, place])})
        return float(abs(alone - together[place]) * spreads[place])

    return max(range(1, data.design.width), key=change)


def _others(data: OnDesign, place: int) -> list[int]:
    return [other for other in range(1, data.design.width) if other != place]


def _others_in_words(data: OnDesign, place: int) -> Prose:
    names = [data.names[other - 1] for other in _others(data, place)]
    return (
        listed(names or ["a column of ones"]) if len(names) < _MOST_NAMED else prose("the other predictors")
    )


def _one_against_the_rest(data: OnDesign, place: int) -> dict[Any, Any]:
    return {X1: data.columns([0, *_others(data, place)]), X2: data.columns([place])}


@frisch_waugh_lovell.example
def _residuals_on_residuals(example: MatrixExample) -> None:
    place = _most_confounded(example)
    of_residuals = frisch_waugh_lovell.statement.lhs
    (slope,) = example.entries(of_residuals, _one_against_the_rest(example, place))
    if example.on_slide:
        form = "For {}, both sides come to {}."
        example.say(form, example.names[place - 1], example.number(float(slope)))
        return
    example.say(
        """Regress {} and {} on {}{}. The two sets of residuals have slope {}, and the coefficient of {} in
        the full fit is {} too.""",
        *(example.y_name, example.names[place - 1], _others_in_words(example, place)),
        ", which only centres them" if example.has_one_predictor else "",
        *(
            example.number(float(slope)),
            example.names[place - 1],
            example.number(Element(beta_hat, term(place + 1))),
        ),
    )


@frisch_waugh_lovell.figure("An added-variable plot", inches=(5.6, 2.4))
def _added_variable(plot: MatrixPlot) -> None:
    from slr_sym.worked.figures.matrices import line_through

    place = _most_confounded(plot)
    values, name = _one_against_the_rest(plot, place), plot.name(place)
    left, right = plot.canvas.subplots(1, 2)
    alone = plot.entries(beta_hat, {X: plot.columns([0, place])})
    (adjusted,) = plot.entries(frisch_waugh_lovell.statement.lhs, values)
    panels: list[tuple[Any, ...]] = [
        (left, plot.design.points[:, place], plot.y, alone, ""),
        (
            right,
            plot.each_row(cleaned_x, values),
            plot.each_row(cleaned_y, values),
            (0, adjusted),
            "residual of ",
        ),
    ]
    for ax, across, up, (intercept, slope), kind in panels:
        plot.dots(across, up, ax=ax)
        line_through(ax, across, intercept, slope)
        ax.locator_params(axis="x", nbins=4)
        ax.set(
            xlabel=kind + name,
            ylabel=kind + plot.name(),
            title=f"slope {plot.label(plot.number(float(slope)))}",
        )
    plot.caption(
        "Left: {} against {}. Right: what is left of each after regressing it on {}.{}",
        *(plot.y_name, plot.names[place - 1], _others_in_words(plot, place), plot.thinned),
        alt="Two scatter plots with fitted lines: the raw variables, and their residuals.",
    )


@multiple_omitted_variables.example
def _short_and_long(example: MatrixExample) -> None:
    long = example.entries(beta_hat).tolist()
    if example.has_one_predictor:
        values = {X1: example.columns([0]), X2: example.columns([1])}
        (mean,), (share,) = (example.entries(each, values).tolist() for each in (short, auxiliary))
        example.say(
            """Leave out {}, and only the intercept is fitted. It becomes the mean, {}: the full fit's
            intercept {}, plus its slope {} times {}, the mean of {}.""",
            *(example.x_name, *map(example.number, (mean, *long, share)), example.x_name),
        )
        return
    place = _most_confounded(example)
    name, others = example.names[place - 1], _others(example, place)
    values = {X1: example.columns([0, place]), X2: example.columns(others)}
    alone = example.number(Element(short, _SLOPE), values)
    shares = example.entries(auxiliary, values).reshape(2, -1)[1].tolist()
    example.say(
        "By itself {} has slope {}, but in the full fit {}. The difference belongs to {}.",
        *(name, alone, example.number(long[place]), _others_in_words(example, place)),
    )
    rows = [
        [example.terms[other], *map(example.number, (long[other], share, long[other] * share))]
        for other, share in zip([place, *others], [1.0, *shares], strict=True)
    ]
    head = ["Predictor", "Full fit", say("Slope on {}", example.terms[place]), "Product"]
    caption = say("The slope of {} on {} alone, in parts.", example.y_name, name)
    example.table(caption, head, rows, ["Sum", "", "", alone])


def _most_influential(data: OnDesign) -> int:
    """The row whose removal moves the fitted values furthest. Rows count from 1."""
    leverages, residuals = data.each_row(H), data.each_row(e)
    can_go = leverages < 1 - 1e-9
    return int((can_go * leverages * (residuals / (1 - can_go * leverages)) ** 2).argmax()) + 1


@multiple_leave_one_out.example
def _without_one_row(example: MatrixExample) -> None:
    if not example.has_scatter:
        return
    row = _most_influential(example)
    values, origin = {i: row}, example.sample.origin
    example.say(
        "Observation {}{} moves the fitted values most. It has {} and {}.",
        *(str(row), f" (row {origin.numbers[row - 1]} of the file)" if origin else ""),
        *(example.equals(Element(e, i), values), example.equals(h_ii, values)),
    )
    vectors = beta_hat, deleted, multiple_leave_one_out.statement.rhs
    columns = (example.value_of_each(vector, values) for vector in vectors)
    caption = say(
        "Fitting again without observation {} changes the estimates just as the formula says.", str(row)
    )
    head = ["", "All rows", "Without it", "Difference, by the formula"]
    example.table(caption, head, zip(example.terms, *columns, strict=True))


@multiple_leave_one_out.figure("Residuals against leverages")
def _influence(plot: MatrixPlot) -> None:
    from slr_sym.worked.figures.matrices import ringed

    if not plot.has_scatter:
        return
    leverages, residuals, row = plot.each_row(H), plot.each_row(e), _most_influential(plot)
    plot.dots(leverages, residuals)
    ringed(plot.axes(), leverages[row - 1], residuals[row - 1])
    plot.axes().set(xlabel=f"leverage {plot.label(h_ii)}", ylabel=f"residual {plot.label(Element(e, i))}")
    plot.caption(
        "Influence grows to the right, and away from the dashed line. Observation {} is ringed.{}",
        *(str(row), plot.thinned),
        alt="Residuals against leverages, with the most influential observation ringed.",
    )


_CORRELATION, _SAMPLES, _ROWS = 0.8, 5000, 30


@cache
def _correlated_errors() -> tuple[dict[Any, Any], Any]:
    """A line with slope 3 whose errors are correlated with their neighbours, and many samples from it."""
    import numpy as np

    random = np.random.RandomState(1)
    design = np.column_stack([np.ones(_ROWS), random.uniform(0, 5, _ROWS).round(1)])
    pattern = _CORRELATION ** abs(np.subtract.outer(range(_ROWS), range(_ROWS)))
    errors = 2 * np.linalg.cholesky(pattern) @ random.normal(size=(_ROWS, _SAMPLES))
    samples = (design @ [2, 3])[:, None] + errors
    return {X: design, y: samples[:, 0], omega: pattern, sigma: 2}, samples


def _simulated_slopes(data: OnDesign) -> list[Any]:
    """By ordinary and by generalised least squares."""
    values, samples = _correlated_errors()
    return [data.entries(weights, values)[1] @ samples for weights in (G @ X.T, generalised_weights)]


@aitken.example
def _simulated_gain(example: MatrixExample) -> None:
    values, _ = _correlated_errors()
    derived = [example.number(sqrt(diagonal(Var(each), 1)), values) for each in (beta_hat, generalised)]
    example.say(
        """We simulate a line with slope 3 at {} points, with {} and {}. The slope's standard deviation is {}
        by ordinary least squares, and {} by generalised.""",
        *(
            str(_ROWS),
            example.where(sigma, 2),
            Phrase(rf"\Omega_{{ij}} = {_CORRELATION}^{{|i - j|}}"),
            *derived,
        ),
    )
    if not example.on_slide:
        spreads = (example.number(float(slopes.std(ddof=1))) for slopes in _simulated_slopes(example))
        example.say(
            "In {} samples, the estimates had standard deviations {}.", str(_SAMPLES), listed(spreads)
        )


@aitken.figure("Ordinary and generalised least squares")
def _two_histograms(plot: MatrixPlot) -> None:
    from slr_sym.worked.figures.matrices import histograms

    ordinary, better = _simulated_slopes(plot)
    histograms(plot.axes(), {"ordinary": ordinary, "generalised": better}, 3)
    plot.caption(
        "The slopes of {} simulated samples with correlated errors. Both centre on the true slope.",
        str(_SAMPLES),
        alt="Two histograms of slopes, of which that of generalised least squares is the narrower.",
    )


def _standardised(data: OnDesign, size: float) -> dict[Any, Any]:
    predictors, response = data.standardised()
    return {X: predictors, y: response, penalty: size, sigma: 1}


def _moderate_penalty(data: OnDesign) -> float:
    """About a tenth of the diagonal of XᵀX."""
    return float(f"{data.design.size / 10:.0e}")


@multiple_ridge.example
def _what_ridge_trades(example: MatrixExample) -> None:
    size = _moderate_penalty(example)
    values = _standardised(example, size)
    length, variance = Norm(ridge) / Norm(beta_hat), Trace(Var(ridge)) / Trace(Var(beta_hat))
    example.say(
        """We scale every variable to mean 0 and variance 1, and drop the intercept. Then {} cuts the vector
        of slopes to {}% of its length, and the sum of their variances to {}%.""",
        example.where(penalty, size),
        *(example.percent(ratio, values) for ratio in (length, variance)),
    )


@multiple_ridge.figure("A ridge trace")
def _ridge_trace(plot: MatrixPlot) -> None:
    import numpy as np

    from slr_sym.worked.figures.matrices import traces

    sizes = plot.design.size * np.geomspace(1e-4, 1e2, 49)
    slopes = np.array([plot.entries(ridge, _standardised(plot, size)) for size in sizes.tolist()])
    names = [plot.name(place) for place in range(1, plot.design.width)]
    traces(plot.axes(), sizes, slopes, names)
    plot.axes().set(xlabel=f"penalty {plot.label(penalty)}", ylabel="standardised slope")
    plot.caption(
        "At the left the estimates are those of least squares. A large penalty takes them all to zero.",
        alt="Each standardised slope against the penalty, on a logarithmic scale.",
    )


@cache
def _confounded() -> dict[Any, Any]:
    """A line with slope 3, whose predictor holds part of the error and two instruments."""
    import numpy as np

    first, second, error, noise = np.random.RandomState(1).normal(size=(4, 200)).round(2)
    predictor, ones = first + second / 2 + error + noise / 2, np.ones(200)
    return {
        X: np.column_stack([ones, predictor]),
        instruments: np.column_stack([ones, first, second]),
        y: 2 + 3 * predictor - 4 * error,
    }


@two_stage_least_squares.example
def _with_instruments(example: MatrixExample) -> None:
    slopes = (example.number(Element(each, _SLOPE), _confounded()) for each in (beta_hat, two_stage))
    example.say(
        """We simulate 200 points about a line with slope 3. The predictor depends on two instruments, and is
        high when the error is low. Least squares gives the slope {}, and two stages give {}.""",
        *slopes,
    )


@two_stage_least_squares.figure("Least squares against two stages")
def _three_lines(plot: MatrixPlot) -> None:
    from slr_sym.worked.figures.matrices import rival_lines

    values = _confounded()
    lines = {"least squares": plot.entries(beta_hat, values), "two stages": plot.entries(two_stage, values)}
    rival_lines(plot.axes(), values[X][:, 1], values[y], (2, 3), lines)
    plot.axes().set(xlabel="predictor", ylabel="response")
    plot.caption(
        "Least squares follows the simulated points, and so misses the true line.",
        alt="A scatter plot with the true line, a flatter least squares line, and the two-stage line near "
        "the truth.",
    )

"""The worked examples and the figures of multiple regression."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from slr_sym.course import multiple_tables as tables
from slr_sym.course import quantities as scalar
from slr_sym.course.multiple_inference import (
    c,
    combination_se,
    critical,
    f_statistic,
    multiple_inference,
    nested_f_test,
    prediction_se,
    q,
    simple_as_special_case,
    x0,
)
from slr_sym.course.multiple_regression import (
    RSS,
    G,
    H,
    M,
    b,
    beta_hat,
    difference,
    e,
    fitted,
    multiple_error_variance,
    multiple_gauss_markov,
    multiple_moments,
    multiple_normal_equations,
    multiple_partition,
    projection_matrices,
    rival,
    weights,
)
from slr_sym.document.printer import equalities
from slr_sym.document.prose import joined, listed, say
from slr_sym.language.build import Var
from slr_sym.language.matrices import Element, Inverse, Letter, Trace, grid, p
from slr_sym.language.matrix_setting import design as X
from slr_sym.language.matrix_setting import responses as y
from slr_sym.language.nodes import Expression, n, term
from slr_sym.language.setting import sigma
from slr_sym.proof.matrices.quantities import full

if TYPE_CHECKING:
    from slr_sym.worked.matrix_examples import MatrixExample
    from slr_sym.worked.matrix_plots import MatrixPlot

_WIDEST_MATRIX = 4


def diagonal(matrix: Expression, place: int) -> Element:
    """The entry for one coefficient. The intercept is in place 0."""
    return Element(matrix, term(place + 1), term(place + 1))


@multiple_normal_equations.example
def _solve_them(example: MatrixExample) -> None:
    if not example.on_slide:
        sizes = example.equals(n), example.equals(p)
        if example.design.width <= _WIDEST_MATRIX:
            example.say("With {} and {}, the normal equations need only the sums of products", *sizes)
            example.display(X.T @ X, X.T @ y)
            example.say("Their solution is")
        else:
            example.say("With {} and {}, the normal equations give", *sizes)
        example.work(beta_hat)
    example.say("The fitted equation is")
    example.show(example.equation())
    example.say(example.coefficients_in_words())


@multiple_normal_equations.figure("The fitted plane", inches=(4.2, 2.7))
def _the_plane(plot: MatrixPlot) -> None:
    from slr_sym.worked.figures.matrices import MOST_STEMS, plane

    if plot.has_one_predictor:
        return
    values = {X: plot.columns(range(3))}
    names = plot.name(1), plot.name(2), plot.name()
    plane(plot.canvas, plot.design.points[:, [1, 2, -1]], plot.entries(beta_hat, values), names)
    plot.caption(
        """With two predictors{} the fit is a plane. Least squares makes the squared vertical segments
        smallest.{}""",
        say(", here {} alone,", listed(plot.names[:2])) if plot.design.width > 3 else "",
        f" A random {MOST_STEMS} points are drawn." if plot.design.size > MOST_STEMS else "",
        alt="Points above and below a plane, each joined to it by a vertical segment.",
    )


@multiple_moments.example
def _precision_of_each(example: MatrixExample) -> None:
    per_unit = {sigma: 1}
    if example.has_one_predictor:
        example.say("Here the variance matrix is {} times", sigma**2)
        example.display(G)
        return
    rows, ratios = [], []
    for place in range(1, example.design.width):
        together = example.value(diagonal(Var(beta_hat), place), per_unit)
        alone = example.value(diagonal(Var(beta_hat), 1), per_unit | {X: example.columns([0, place])})
        ratios.append(together / alone)
        rows.append([example.terms[place], *map(example.number, (alone, together, ratios[-1]))])
    worst = max(range(len(ratios)), key=ratios.__getitem__)
    example.say(
        "The other predictors cost {} most: they multiply its slope's variance by {}.",
        *(example.names[worst], example.number(ratios[worst])),
    )
    caption = say(
        "The variance of each slope, in units of {}. The ratio is its variance inflation factor.", sigma**2
    )
    example.table(caption, ["Predictor", "Alone", "With the others", "Ratio"], rows)


@projection_matrices.example
def _pythagoras(example: MatrixExample) -> None:
    example.say(
        "Here {} and {}. The two parts of {} are at right angles, so their squared lengths add up:",
        *(example.equals(Trace(H)), example.equals(Trace(M)), y),
    )
    example.work(y.T @ y, fitted.T @ fitted + e.T @ e)


@projection_matrices.figure("Least squares as a projection", inches=(4.2, 2.4))
def _the_projection(plot: MatrixPlot) -> None:
    from slr_sym.worked.figures.matrices import projection

    response, shadow, rest = map(plot.label, [y, equalities(fitted, H @ y), equalities(e, M @ y)])
    projection(plot.axes(), response, shadow, rest, f"all vectors {plot.label(X @ b)}")
    plot.caption(
        "Each vector has {} entries. Of all combinations of the columns of {}, the nearest to {} is {}.",
        *(n, X, y, fitted),
        alt="A vector above a plane, its shadow in the plane, and the perpendicular between them.",
    )


@multiple_error_variance.example
def _our_error_variance(example: MatrixExample) -> None:
    if not example.has_scatter:
        return
    if example.on_slide:
        example.say(
            "Here {}, on {} degrees of freedom, and {}.",
            example.equals(full.s_squared),
            str(example.df),
            example.equals(full.rse),
        )
        return
    example.say("The fit leaves {} degrees of freedom, and", str(example.df))
    example.work(full.s_squared)
    example.say(
        "So {} is typically about {} from its fitted value.", example.y_name, example.equals(full.rse)
    )


@multiple_partition.example
def _our_share(example: MatrixExample) -> None:
    if not example.on_slide:
        example.say("For {},", example.y_name)
        example.work(multiple_partition["partition"])
        example.work(full.r_squared)
        example.say(example.share_in_words())
    rows = []
    for last, name in enumerate(example.terms):
        values = {X: example.columns(range(last + 1))}
        label = say("+ {}", name) if last else "Intercept alone"
        rows.append([label, last + 1, example.number(RSS, values), example.number(full.r_squared, values)])
    caption = say("Adding the predictors of {} one at a time. Each row keeps those above it.", example.y_name)
    example.table(caption, ["Fit", p, RSS, full.r_squared], rows)


@multiple_gauss_markov.example
def _half_the_rows(example: MatrixExample) -> None:
    kept = Letter(r"\mathbf{Z}", n, p)
    halved = example.design.points[:, :-1].copy()
    halved[1::2] = 0
    values: dict[Any, Any] = {kept: halved, weights: Inverse(kept.T @ X) @ kept.T, sigma: 1}
    matrices = Var(beta_hat), sigma**2 * difference @ difference.T, Var(rival)
    side_by_side = example.entries(grid(matrices), values)  # in one pass over the rows
    variances = [side_by_side.diagonal(k * example.design.width).tolist() for k in range(len(matrices))]
    example.say("A fit to every other row is linear and unbiased too. It pays for the rows that it ignores.")
    rows = [[name, *map(example.number, row)] for name, *row in zip(example.terms, *variances, strict=True)]
    head = ["", "Least squares", say("Added by {}", difference @ difference.T), "Every other row"]
    example.table(say("The variance of each estimate, in units of {}.", sigma**2), head, rows)


@multiple_inference.example
def _our_coefficients(example: MatrixExample) -> None:
    if not example.has_scatter:
        return
    caption = say(
        "Each {} is the estimate over its standard error, on {} degrees of freedom.",
        tables.T,
        str(example.df),
    )
    caution = example.caution("these p-values and intervals")
    if not example.on_slide:
        example.say("For the slope of {}, the 95% interval has {}:", example.x_name, example.equals(critical))
        example.interval(tables.estimate, critical, combination_se, values={c: tables.picking(example, 1)})
        point = example.round_point()
        if not any(sample.dated for sample in example.design.samples):
            at = (
                say("{} is {}", name, example.datum(value))
                for name, value in zip(example.names, point[1:], strict=True)
            )
            example.say("Where {}, the 95% prediction interval for a new {} is", listed(at), example.y_name)
            example.interval(x0.T @ beta_hat, critical, prediction_se, values={x0: point})
    example.say(joined(" ", [tables.tests_in_words(example), caution]))
    example.tables.append(tables.coefficient_table(example, caption))


@nested_f_test.example
def _drop_the_others(example: MatrixExample) -> None:
    if not example.has_scatter:
        return
    places = range(1 if example.has_one_predictor else 2, example.design.width)
    values, names = tables.dropping(example, places), [example.names[place - 1] for place in places]
    chance, _ = example.f_chance(example.value(f_statistic, values), len(places))
    dropped = listed(names) if len(names) < _WIDEST_MATRIX else say("all but {}", example.x_name)
    example.say("Can we drop {}? That makes {}, and", dropped, example.equals(q, values))
    example.work(f_statistic, values=values)
    verdict = "No: at the 5% level, the fit is clearly worse for it."
    if chance >= tables.SIGNIFICANT:
        verdict = (
            "At the 5% level we cannot tell the two fits apart, which does not show that they are the same."
        )
    example.say(joined(" ", [verdict, example.caution("this p-value")]))
    caption = say("The two fits, with the residuals' degrees of freedom (df).")
    example.tables.append(tables.comparison_table(example, places, caption))


@simple_as_special_case.example
def _the_first_alone(example: MatrixExample) -> None:
    values = {X: example.columns([0, 1])}
    example.say(
        "For {} on {} alone, the matrix formula gives {}. The line's own formula agrees: {}.",
        *(example.y_name, example.x_name, equalities(beta_hat, example.matrix(beta_hat, values, flat=True))),
        example.equals(scalar.Sxy / scalar.Sxx),
    )

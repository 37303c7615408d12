"""The tables of one data set: its sums, its coefficients and its analysis of variance."""

import math
from collections.abc import Sequence

from slr_sym.arithmetic import FRACTIONS, evaluate
from slr_sym.document.blocks import Table, cells
from slr_sym.document.printer import Numeral
from slr_sym.document.prose import prose, say, shortened
from slr_sym.language.build import mean
from slr_sym.language.nodes import Expression, i, n
from slr_sym.language.setting import beta0, beta1, x, y
from slr_sym.proof import ordinary
from slr_sym.worked.numerals import Number, column, interval
from slr_sym.worked.taught import Taught
from slr_sym.worked.values import LEVEL, MOMENTS, OnData, Values, known_values
from slr_sym.worked.words import P_VALUE, FitInWords


def _rounded(data: OnData, *values: Number) -> list[Expression]:
    return [Numeral(data.rounding.numeral(value)) for value in values]


def hand_table(data: OnData) -> Table:
    """Each row's deviations and their products, with the column totals."""
    dx, dy = x[i] - mean(x), y[i] - mean(y)
    formulas = [x[i], y[i], dx, dy, dx**2, dx * dy, dy**2]
    moments = data.sample.sums.moments()
    means = {mean(x): moments["x_mean"], mean(y): moments["y_mean"]}
    rows: list[Values] = [{x[i]: a, y[i]: b, **means} for a, b in data.sample.rows(data.fit.n)]
    by_column = [[evaluate(formula, row, FRACTIONS) for row in rows] for formula in formulas]
    # The data are shown to the decimals that their deviations need.
    scales = [max(map(abs, each)) for each in (*by_column[2:4], *by_column[2:4])]
    columns = [
        column([*each, sum(each)], scale, data.digits, spare=4 if k < 2 else 1)
        for k, (each, scale) in enumerate(zip(by_column, scales, strict=False))
    ]
    # The products are shown to the decimals of their totals, which other lines print too.
    for products in by_column[4:]:
        whole = sum(products)
        scale = whole or max(map(abs, products))
        entries = column(products, scale, data.rounding.digits_of(whole), spare=0)
        columns.append([*entries, data.written(whole)])
    *body, totals = zip(*(map(Numeral, each) for each in columns), strict=True)
    caption = say("The calculation by hand, with {} and {}.", *map(data.equals, means))
    numbered = tuple(cells(number, *row) for number, row in enumerate(body, 1))
    return Table("by-hand", caption, "r" * 8, cells(i, *formulas), numbered, (cells("Sum", *totals),))


def sums_table(data: OnData) -> Table:
    """The means and the sums about them, for data with too many rows to list."""
    head, row = cells(*MOMENTS.values()), cells(*map(data.number, MOMENTS.values()))
    return Table(
        "sums", say("The five numbers from which, with {}, the fit follows.", n), "r" * 5, head, (row,)
    )


def coefficient_table(data: FitInWords, taught: Taught) -> Table:
    """Each estimate, with its standard error, its test and, if that was taught, its interval."""
    rows, width = [], 6 if Taught.INTERVAL in taught else 5
    for name, symbol in (("intercept", beta0), ("slope", beta1)):
        values = _rounded(data, *(getattr(data.fit, name + part) for part in ("", "_se", "_t")))
        ends = Numeral(interval(getattr(data.fit, f"{name}_ci")(LEVEL), data.digits))
        rows.append(cells(prose(name.capitalize(), " ", symbol), *values, data.p_value(name), ends))
    head = cells("", "Estimate", "Std. error", ordinary.t, P_VALUE, "95% interval")
    caption = say("The coefficients of the regression of {} on {}.", data.y_name, data.x_name)
    return Table("coefficients", caption, "lrrrrr"[:width], head[:width], tuple(row[:width] for row in rows))


def anova_table(data: FitInWords, taught: Taught) -> Table:
    """The sums of squares and, if it was taught, the F test."""
    anova = data.fit.anova()
    explained, residual, whole = anova.regression, anova.residual, anova.total
    test = *_rounded(data, explained.sum_sq, explained.mean_sq, anova.f), data.p_value("slope")
    error = _rounded(data, residual.sum_sq, residual.mean_sq)
    rows = (
        cells(say("Regression, {}", ordinary.ess), explained.df, *test),
        cells(say("Residual, {}", ordinary.rss), residual.df, *error, "", ""),
    )
    foot = cells(say("Total, {}", ordinary.tss), whole.df, *_rounded(data, whole.sum_sq), "", "", "")
    head = cells("Source", "df", "Sum of squares", "Mean square", ordinary.f, P_VALUE)
    mean_square = "A mean square is a sum of squares over its degrees of freedom (df)"
    caption, width = prose(f"The sums of squares. {mean_square}."), 4
    if Taught.F_TEST in taught:
        caption, width = (
            say("The analysis of variance. {}, and {} is their ratio.", mean_square, ordinary.f),
            6,
        )
    body = tuple(row[:width] for row in rows)
    return Table("anova", caption, "lrrrrr"[:width], head[:width], body, (foot[:width],))


def comparison_table(predictors: Sequence[OnData], taught: Taught) -> Table:
    """One row for each predictor, fitted on its own."""
    quantities = [n, ordinary.intercept, ordinary.slope]
    measures = {Taught.ERRORS: ordinary.rse, Taught.SHARE: ordinary.r_squared}
    quantities += [measure for part, measure in measures.items() if part in taught]
    rows = []
    for data in predictors:
        values = map(known_values(data.sample).get, quantities)
        shown = (_rounded(data, v)[0] if v is not None and math.isfinite(v) else "" for v in values)
        rows.append(cells(shortened(data.sample.x_name, 20), *shown))
    caption = say("{} on each predictor by itself.", predictors[0].y_name)
    return Table(
        "predictors", caption, "l" + "r" * len(quantities), cells("Predictor", *quantities), tuple(rows)
    )

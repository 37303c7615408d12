"""The summary of a fit, laid out as R's `summary(lm(...))`, as text and as HTML."""

import math
from collections.abc import Iterator
from html import escape
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from slr_sym.numeric.text_tables import Cells, aligned, html_table, number, p_value
from slr_sym.numeric.variables import Variables

_UNLIKELY = 0.01


class FitSummary(NamedTuple):
    """A title, a table, and lines beneath it."""

    title: str
    rows: Cells
    lines: list[str]

    def as_text(self) -> str:
        """For a terminal."""
        beneath = ["", *self.lines] if self.lines else []
        return "\n".join([self.title, "", *aligned(self.rows), *beneath])

    def as_html(self) -> str:
        """For a notebook."""
        return f"{html_table(self.title, *self.rows)}<p>{'<br>'.join(map(escape, self.lines))}</p>"


def summarise(fit: Any, variables: Variables, level: float, most: int | None) -> FitSummary:
    """The summary of one `Fit`, or the first rows of many."""
    x, y = _printable(variables.x), _printable(variables.y)
    title = f"{'Weighted least' if fit.weighted else 'Least'} squares: {y} ~ {x}"
    title += "" if fit.has_intercept else ", through the origin"
    notes = [] if fit.se == "classical" else [source_of_errors(fit)]
    if variables.has_dates:
        notes.append(f"{x} is counted in days (dates, since 1970-01-01), so the slope is per day.")
    letter, tail = statistic_letter(fit), (1 - float(level)) * 50
    tests = ["Std. Error", f"{letter} value", f"Pr(>|{letter}|)", f"{tail:g} %", f"{100 - tail:g} %"]
    if np.ndim(fit.slope):
        if most is not None and fit.slope.size > most:
            notes.insert(0, f"... and {fit.slope.size - most:,} more")
        return FitSummary(
            f"{title} ({fit.slope.size:,} fits)", _many(fit, variables, tests, level, most), notes
        )
    if not fit.n:
        return FitSummary(title, [["These rows could not be fitted."]], [])
    rows = [["Coefficients:", "Estimate", *tests]]
    if fit.has_intercept:
        rows.append(["(Intercept)", *_coefficient(fit, "intercept", level)])
    rows.append([x, *_coefficient(fit, "slope", level)])
    left_out = [f"  ({fit.left_out:,} of {fit.n + fit.left_out:,} rows left out)"] if fit.left_out else []
    if fit.se == "known":
        reduced = number(fit.reduced_chi_squared, 4)
        lines = [
            f"Chi-squared: {number(fit.chi_squared, 4)} on {fit.df} degrees of freedom",
            *left_out,
            f"Reduced chi-squared: {reduced},  p-value: {number(fit.chi_squared_p, 3)}",
        ]
    else:
        adjusted = number(fit.adjusted_r_squared, 4)
        test = "F-statistic" if fit.se == "classical" else "Robust F-statistic"
        lines = [
            f"Residual standard error: {number(fit.rse, 4)} on {fit.df} degrees of freedom",
            *left_out,
            f"R-squared: {number(fit.r_squared, 4)},  Adjusted R-squared: {adjusted}",
            f"{test}: {number(fit.f, 4)} on 1 and {fit.df} DF,  p-value: {rows[-1][4]}",
        ]
    return FitSummary(title, rows, lines + notes + _remarks(fit, y))


def statistic_letter(fit: Any) -> str:
    """What an estimate over its standard error is called."""
    return "z" if fit.se == "known" else "t"


def source_of_errors(fit: Any) -> str:
    """A sentence on standard errors that are not the classical ones."""
    if fit.se == "known":
        return "Standard errors come from the given error bars, and are not rescaled."
    return f"Standard errors are robust to unequal variances ({fit.se})."


def fit_names(fit: Any, variables: Variables) -> Iterator[tuple[str, tuple[int, ...]]]:
    """What to call each of many fits, and its index."""
    for index in np.ndindex(fit.slope.shape):
        yield str(list(index)) if variables.groups is None else key_name(variables.groups[index]), index


def key_name(key: Any) -> str:
    """A group's key, as one line of text."""
    if isinstance(key, np.datetime64):
        return str(np.datetime_as_string(key, "auto"))
    return _printable(", ".join(map(key_name, key)) if isinstance(key, tuple) else str(key))


def _printable(name: str) -> str:
    return "".join(c if c.isprintable() else " " for c in name)


def _coefficient(fit: Any, name: str, level: float) -> list[str]:
    estimate, se, t, p, log10_p = (getattr(fit, name + part) for part in ("", "_se", "_t", "_p", "_log10_p"))
    digits = _digits(estimate, se)
    ends = [number(end, digits) for end in getattr(fit, f"{name}_ci")(level)]
    return [number(estimate, digits), number(se), number(t, 4), p_value(p, log10_p), *ends]


def _remarks(fit: Any, y: str) -> list[str]:
    remarks = []
    if not fit.has_intercept and fit.se != "known":
        remarks.append("With no intercept, R-squared measures variation about 0, not the mean.")
    if fit.df == 0:
        points = "two points" if fit.has_intercept else "one point"
        purpose = "test the fit" if fit.se == "known" else "estimate errors"
        remarks.append(f"The line passes through its {points}: no degrees of freedom are left to {purpose}.")
    if fit.se == "known":
        if fit.chi_squared_p < _UNLIKELY:
            remarks.append(
                "The points scatter more than their error bars allow, so these errors are too small."
            )
        return remarks
    if math.isnan(fit.r_squared):
        level = "constant" if fit.has_intercept else "zero in every row"
        remarks.append(
            f"{y} is {level}: with no variation to explain, r, R-squared and the slope's test are undefined."
        )
    elif fit.df and fit.r_squared == 1 and fit.slope_log10_p == -math.inf:
        remarks.append("The points lie exactly on the line, so the standard errors are 0 and t is infinite.")
    elif fit.df and math.isnan(fit.slope_se):
        remarks.append(f"A point has leverage 1, so {fit.se} is undefined: that point alone sets the slope.")
    return remarks


def _many(fit: Any, variables: Variables, tests: list[str], level: float, most: int | None) -> Cells:
    is_known = fit.se == "known"
    quality = fit.reduced_chi_squared if is_known else fit.r_squared
    header = ["Fit" if variables.groups is None else "Group", "n", "Intercept", "Slope", tests[0], *tests[2:]]
    rows = [[*header, "Chi-sq./df" if is_known else "R-squared"]]
    counts, ends = fit.n, fit.slope_ci(level)
    for name, index in islice(fit_names(fit, variables), most):
        numbers = [number(values[index]) for values in (fit.intercept, fit.slope, fit.slope_se)]
        p = p_value(fit.slope_p[index], fit.slope_log10_p[index])
        interval = [number(end[index]) for end in ends]
        rows.append([name, str(counts[index]), *numbers, p, *interval, number(quality[index], 4)])
    return rows


def _digits(estimate: float, se: float) -> int:
    """Enough digits to show the standard error's first two."""
    ratio = abs(estimate) / se if se > 0 else 0
    return min(17, max(6, int(math.log10(ratio)) + 3)) if 0 < ratio < math.inf else 6

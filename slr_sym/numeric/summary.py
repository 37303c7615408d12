"""The summary of a fit, laid out as R's `summary(lm(...))`, as text and as HTML."""

import math
from html import escape
from typing import Any, NamedTuple

import numpy as np

from slr_sym.numeric.engine.layout import ModelKind
from slr_sym.numeric.text_tables import Cells, aligned, html_table, number, p_value
from slr_sym.numeric.variables import Variables

_SHOWN_FITS = 10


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


def summarise(fit: Any, kind: ModelKind, variables: Variables, level: float) -> FitSummary:
    """The summary of one `Fit`, or the first rows of many."""
    x, y = ("".join(c if c.isprintable() else " " for c in name) for name in (variables.x, variables.y))
    title = f"{'Weighted least' if kind.weighted else 'Least'} squares: {y} ~ {x}"
    title += "" if kind.intercept else ", through the origin"
    notes = []
    if variables.has_dates:
        notes.append(f"{x} is counted in days (dates, since 1970-01-01), so the slope is per day.")
    if np.ndim(fit.slope):
        if fit.slope.size > _SHOWN_FITS:
            notes.insert(0, f"... and {fit.slope.size - _SHOWN_FITS:,} more")
        return FitSummary(f"{title} ({fit.slope.size:,} fits)", _many(fit), notes)
    tail = (1 - float(level)) * 50
    rows = [
        ["Coefficients:", "Estimate", "Std. Error", "t value", "Pr(>|t|)", f"{tail:g} %", f"{100 - tail:g} %"]
    ]
    if kind.intercept:
        rows.append(["(Intercept)", *_coefficient(fit, "intercept", level)])
    rows.append([x, *_coefficient(fit, "slope", level)])
    lines = [f"Residual standard error: {number(fit.rse, 4)} on {fit.df} degrees of freedom"]
    if fit.left_out:
        lines.append(f"  ({fit.left_out:,} of {fit.n + fit.left_out:,} rows left out)")
    lines += [
        f"R-squared: {number(fit.r_squared, 4)},  Adjusted R-squared: {number(fit.adjusted_r_squared, 4)}",
        f"F-statistic: {number(fit.f, 4)} on 1 and {fit.df} DF,  p-value: {rows[-1][4]}",
    ]
    return FitSummary(title, rows, lines + notes + _remarks(fit, y))


def _coefficient(fit: Any, name: str, level: float) -> list[str]:
    estimate, se, t, p, log10_p = (getattr(fit, name + part) for part in ("", "_se", "_t", "_p", "_log10_p"))
    digits = _digits(estimate, se)
    ends = [number(end, digits) for end in getattr(fit, f"{name}_ci")(level)]
    return [number(estimate, digits), number(se), number(t, 4), p_value(p, log10_p), *ends]


def _remarks(fit: Any, y: str) -> list[str]:
    remarks = []
    if not fit.has_intercept:
        remarks.append("With no intercept, R-squared measures variation about 0, not the mean.")
    if fit.df == 0:
        points = "two points" if fit.has_intercept else "one point"
        remarks.append(
            f"The line passes through its {points}: no degrees of freedom are left to estimate errors."
        )
    if math.isnan(fit.r_squared):
        level = "constant" if fit.has_intercept else "zero in every row"
        remarks.append(
            f"{y} is {level}: with no variation to explain, r, R-squared and the slope's test are undefined."
        )
    elif fit.df and fit.slope_log10_p == -math.inf:
        remarks.append("The points lie exactly on the line, so the standard errors are 0 and t is infinite.")
    return remarks


def _many(fit: Any) -> Cells:
    rows = [["Fit", "n", "Intercept", "Slope", "Std. Error", "Pr(>|t|)", "R-squared"]]
    for _, index in zip(range(_SHOWN_FITS), np.ndindex(fit.slope.shape), strict=False):
        numbers = [number(values[index]) for values in (fit.intercept, fit.slope, fit.slope_se)]
        p = p_value(fit.slope_p[index], fit.slope_log10_p[index])
        rows.append([str(list(index)), str(fit.n[index]), *numbers, p, number(fit.r_squared[index], 4)])
    return rows


def _digits(estimate: float, se: float) -> int:
    """Enough digits to show the standard error's first two."""
    ratio = abs(estimate) / se if se > 0 else 0
    return min(17, max(6, int(math.log10(ratio)) + 3)) if 0 < ratio < math.inf else 6

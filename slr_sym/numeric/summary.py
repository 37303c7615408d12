"""The summary of a fit, laid out as R's `summary(lm(...))`, as text and as HTML."""

import math
from html import escape
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from slr_sym.numeric.result import About, Anova, Fit

Rows = list[list[str]]
_SHOWN_FITS = 10


def as_text(fit: "Fit", about: "About", level: float) -> str:
    title, rows, lines = _parts(fit, about, level)
    return "\n".join([title, "", *_aligned(rows), *([""] if lines else []), *lines])


def as_html(fit: "Fit", about: "About", level: float) -> str:
    title, rows, lines = _parts(fit, about, level)
    return f"{_html_table(title, *rows)}<p>{'<br>'.join(map(escape, lines))}</p>"


def _html_table(title: str, header: list[str], *rows: list[str]) -> str:
    head = "".join(f"<th>{escape(cell)}</th>" for cell in header)
    body = "".join(
        f"<tr><th>{escape(name)}</th>{''.join(f'<td>{escape(cell)}</td>' for cell in cells)}</tr>"
        for name, *cells in rows
    )
    table = f"<caption>{escape(title)}</caption><thead><tr>{head}</tr></thead><tbody>{body}</tbody>"
    return f"<table>{table}</table>"


def anova_text(table: "Anova") -> str:
    return "\n".join(_aligned(_anova_rows(table)))


def anova_html(table: "Anova") -> str:
    return _html_table("Analysis of variance", *_anova_rows(table))


def _anova_rows(table: "Anova") -> Rows:
    rows = [["", "Df", "Sum Sq", "Mean Sq", "F value", "Pr(>F)"]]
    for name, source in zip(("Regression", "Residuals", "Total"), table[:3], strict=True):
        rows.append([name, str(source.df), _number(source.sum_sq), _number(source.mean_sq), "", ""])
    rows[1][4:] = _number(table.f, 4), _number(table.pvalue, 3)
    rows[3][3] = ""
    return rows


def _aligned(rows: Rows) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in rows
    ]


def _parts(fit: "Fit", about: "About", level: float) -> tuple[str, Rows, list[str]]:
    x, y = ("".join(c if c.isprintable() else " " for c in name) for name in (about.x, about.y))
    title = f"{'Weighted least' if fit.weighted else 'Least'} squares: {y} ~ {x}"
    title += "" if fit.has_intercept else ", through the origin"
    notes = [f"{x} is counted in days (dates, since 1970-01-01), so the slope is per day."] * about.dates
    if np.ndim(fit.slope):
        more = [f"... and {fit.slope.size - _SHOWN_FITS:,} more"] * (fit.slope.size > _SHOWN_FITS)
        return f"{title} ({fit.slope.size:,} fits)", _many(fit), more + notes
    tail = (1 - float(level)) * 50
    rows = [
        ["Coefficients:", "Estimate", "Std. Error", "t value", "Pr(>|t|)", f"{tail:g} %", f"{100 - tail:g} %"]
    ]
    values = fit.as_dict(level)
    for label, name in [("(Intercept)", "intercept")] * fit.has_intercept + [(x, "slope")]:
        estimate, se, t, p, log10_p, ci = (
            values[name + s] for s in ("", "_se", "_t", "_p", "_log10_p", "_ci")
        )
        digits = _digits(estimate, se)
        ends = [_number(end, digits) for end in ci]
        rows.append([label, _number(estimate, digits), _number(se), _number(t, 4), _p(p, log10_p), *ends])
    lines = [f"Residual standard error: {_number(fit.rse, 4)} on {fit.df} degrees of freedom"]
    if fit.left_out:
        lines.append(f"  ({fit.left_out:,} of {fit.n + fit.left_out:,} rows left out)")
    lines += [
        f"R-squared: {_number(fit.r_squared, 4)},  Adjusted R-squared: {_number(fit.adjusted_r_squared, 4)}",
        f"F-statistic: {_number(fit.f, 4)} on 1 and {fit.df} DF,  p-value: {rows[-1][4]}",
    ]
    return title, rows, lines + notes + _remarks(fit, y)


def _remarks(fit: "Fit", y: str) -> list[str]:
    remarks = (
        []
        if fit.has_intercept
        else ["With no intercept, R-squared measures variation about 0, not the mean."]
    )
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


def _many(fit: "Fit") -> Rows:
    rows = [["Fit", "n", "Intercept", "Slope", "Std. Error", "Pr(>|t|)", "R-squared"]]
    for _, index in zip(range(_SHOWN_FITS), np.ndindex(fit.slope.shape), strict=False):
        numbers = [_number(values[index]) for values in (fit.intercept, fit.slope, fit.slope_se)]
        p = _p(fit.slope_p[index], fit.slope_log10_p[index])
        rows.append([str(list(index)), str(fit.n[index]), *numbers, p, _number(fit.r_squared[index], 4)])
    return rows


def _digits(estimate: float, se: float) -> int:
    """Enough digits to show the standard error's first two."""
    ratio = abs(estimate) / se if se > 0 else 0
    return min(17, max(6, int(math.log10(ratio)) + 3)) if 0 < ratio < math.inf else 6


def _number(value: float, digits: int = 6) -> str:
    return f"{value:.{digits}g}".replace("nan", "NaN").replace("inf", "Inf")


def _p(p: float, log10_p: float) -> str:
    if not -math.inf < log10_p < -300:
        return _number(p, 3)
    exponent = math.floor(log10_p)
    mantissa, carry = f"{10 ** (log10_p - exponent):.2e}".split("e")
    return f"{mantissa}e{exponent + int(carry)}"

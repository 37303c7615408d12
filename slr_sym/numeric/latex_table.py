"""A fit's coefficients as a LaTeX table for a paper."""

import math
from decimal import Decimal
from typing import Any

import numpy as np

from slr_sym.numeric.summary import fit_names, source_of_errors, statistic_letter
from slr_sym.numeric.text_tables import Cells, p_value
from slr_sym.numeric.variables import Variables
from slr_sym.plain_text import latex_text

_ABSENT = "--"
_LEAST_P = 0.001
_NARROW_GAP = r"@{\hspace{0.8em}}"


def latex_table(fit: Any, variables: Variables, level: float, digits: int) -> str:
    """A row for each coefficient of one fit, or for each of many fits."""
    if not 1 <= digits <= 17:
        raise ValueError(f"digits must be from 1 to 17, not {digits}")
    x, y = latex_text(variables.x), latex_text(variables.y)
    interval = rf"{100 * float(level):g}\% interval"
    notes = [f"Response: {y}."]
    if np.ndim(fit.slope):
        rows, gap = _many(fit, variables, level, digits, interval), _NARROW_GAP
        notes = [f"Slopes of {y} on {x}."]
    else:
        rows, gap = [["", "Estimate", r"Std.\ error", f"${statistic_letter(fit)}$", "$p$", interval]], ""
        for label, name in (
            [("Intercept", "intercept"), (x, "slope")] if fit.has_intercept else [(x, "slope")]
        ):
            rows.append([label, *_cells(_columns(fit, name, level), digits)])
        notes.append(_quality(fit, digits))
    beneath = [" ".join(notes)]
    if fit.se != "classical":
        beneath.append(source_of_errors(fit))
    if variables.has_dates:
        beneath.append(f"{x} is in days" + (" since 1 January 1970." if fit.has_intercept else "."))
    header, *body = (" & ".join(row) + r" \\" for row in rows)
    width = len(rows[0])
    footer = [rf"\multicolumn{{{width}}}{{@{{}}l}}{{\footnotesize {line}}} \\" for line in beneath]
    opening = rf"\begin{{tabular}}{{@{{}}l{(gap + 'r') * (width - 1)}@{{}}}}"
    return "\n".join(
        [opening, r"\toprule", header, r"\midrule", *body, r"\bottomrule", *footer, r"\end{tabular}"]
    )


def _many(fit: Any, variables: Variables, level: float, digits: int, interval: str) -> Cells:
    """To fit across a page beside n and R², the rows have no t, and a small p is only said to be small."""
    is_known, counts, slopes = fit.se == "known", fit.n, _columns(fit, "slope", level)
    quality = fit.reduced_chi_squared if is_known else fit.r_squared
    first = "Fit" if variables.groups is None else latex_text(variables.by)
    last = r"$\chi^2/\mathrm{df}$" if is_known else "$R^2$"
    rows = [[first, "$n$", "Slope", r"Std.\ error", "$p$", interval, last]]
    p_values = fit.slope_p
    for name, index in fit_names(fit, variables):
        slope, se, _, _, ends = _cells([column[index] for column in slopes], digits)
        p = f"{{<}}{_LEAST_P}" if p_values[index] < _LEAST_P else _fixed(p_values[index], 3)
        count = str(counts[index] or _ABSENT)  # a fit that failed has n = 0, however many rows it had
        rows.append([latex_text(name), count, slope, se, _math(p), ends, _math(_fixed(quality[index], 3))])
    return rows


def _columns(fit: Any, name: str, level: float) -> list[Any]:
    parts = [getattr(fit, name + part) for part in ("", "_se", "_t", "_p", "_log10_p")]
    return [*parts, *getattr(fit, f"{name}_ci")(level)]


def _cells(values: list[Any], digits: int) -> list[str]:
    estimate, se, t, p, log10_p, low, high = map(float, values)
    guide = se if 0 < se < math.inf else estimate
    places = digits - 1 - _exponent(guide, digits) if guide == se else 5 - _exponent(guide, 6)
    ends = _fixed(low, places), _fixed(high, places)
    interval = rf"[{ends[0]},\ {ends[1]}]" if all(ends) else ""
    numbers = [_fixed(estimate, places), _fixed(se, places), _fixed(t, 2), _scientific(p_value(p, log10_p))]
    return list(map(_math, [*numbers, interval]))


def _quality(fit: Any, digits: int) -> str:
    if fit.se == "known":
        p = _scientific(f"{fit.chi_squared_p:.3g}")
        size = _fixed(fit.chi_squared, digits - 1 - _exponent(fit.chi_squared, digits))
        test = f" ($p = {p}$)" if p else ""
        return rf"$n = {fit.n}$; $\chi^2 = {size}$ on {fit.df} df{test}."
    parts = [f"$n = {fit.n}$"]
    if math.isfinite(fit.r_squared):
        parts.append(f"{'' if fit.has_intercept else 'uncentred '}$R^2 = {_fixed(fit.r_squared, 3)}$")
    if math.isfinite(fit.rse):
        parts.append(
            f"residual SE ${_fixed(fit.rse, digits - 1 - _exponent(fit.rse, digits))}$ on {fit.df} df"
        )
    return "; ".join(parts) + "."


def _exponent(value: float, digits: int) -> int:
    """Of its first digit, once it is rounded."""
    return int(f"{value:.{digits - 1}e}".partition("e")[2] or 0)


def _fixed(value: float, places: int) -> str:
    """To this decimal place, with a power of ten if it is very large or small. Nothing for NaN."""
    if not math.isfinite(value):
        return "" if math.isnan(value) else r"\infty" if value > 0 else r"-\infty"
    exponent = Decimal(value).adjusted()
    if value and (exponent >= 7 or (exponent < -4 and places > 7 and exponent >= -places)):
        return _scientific(f"{value:.{min(max(exponent + places, 0), 16)}e}")
    if places > 20:
        return f"{value:.17g}" if exponent >= -places else "0"
    return f"{round(value, places):z.{max(places, 0)}f}"


def _scientific(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    if text.lower() == "nan":
        return ""
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else text


def _math(text: str) -> str:
    return f"${text}$" if text else _ABSENT

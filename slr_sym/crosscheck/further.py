"""`verify` for what goes beyond one classical fit: a line for each family of statistics."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any, get_args

import numpy as np
from flint import fmpq

from slr_sym.crosscheck import further_judge
from slr_sym.crosscheck.further_judge import MatrixLine, Truths
from slr_sym.crosscheck.integers import IntegerSample
from slr_sym.crosscheck.judge import judge
from slr_sym.crosscheck.report import Check, Section
from slr_sym.numeric import fitting
from slr_sym.numeric.error_bars import read_rows
from slr_sym.numeric.group_keys import read_keys
from slr_sym.numeric.robust import RobustName
from slr_sym.numeric.samples import WEIGHTS, NanPolicy
from slr_sym.numeric.summary import key_name

MAX_ROWS, MAX_GROUPS = 20, 10
_HEADINGS = ("Statistics", "Values", "Fewest digits", "Result")
_MODEST = 2**150  # beyond this size, either way, intervals may overflow, and nothing is promised of them


def further_statistics(sample: IntegerSample, intercept: bool, level: float) -> Section:
    """Every family, on some of the rows. The error bars and groups are made up."""
    rows = sample.some_rows(MAX_ROWS)
    which = "" if len(rows) == len(sample.rows) else f", on {len(rows)} of the rows"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # for a group or a slope that is too poor
        checks = tuple(_families(replace(sample, rows=rows), intercept, level))
    return Section(
        f"Checked numerically: the further statistics, by matrices and refits{which}", _HEADINGS, checks
    )


def _families(sample: IntegerSample, intercept: bool, level: float) -> Iterator[Check]:
    line, rows = _line(sample, intercept), sample.rows
    x, y = (_as_given(column.fractions(rows)) for column in (sample.x, sample.y))
    weights = None if sample.weights is None else _as_given(sample.weights.fractions(rows))
    is_modest = all(not value or 1 < abs(value) * _MODEST < _MODEST**2 for row in line.rows for value in row)
    x0, y0, w0 = line.rows[-1]
    for name in get_args(RobustName):
        fit = fitting.fit(x, y, weights=weights, intercept=intercept, se=name)
        truths = further_judge.robust(line, name, level, x0 if is_modest else None)
        yield _family(f"se={name}", truths, _reader(fit, level, x[-1]))
    keys = np.arange(len(rows)) % 2
    fits: Any = fitting.fit(x, y, weights=weights, intercept=intercept, by=keys)
    for key, fit in zip(fits.groups, fits, strict=True):
        yield _group(f"by=, group {key}", fit, replace(sample, rows=rows[keys == key]), level)
    if not is_modest:
        return
    fit = fitting.fit(x, y, weights=weights, intercept=intercept)
    found = fit.diagnostics(x, y, weights=weights)
    yield _family("diagnostics", further_judge.diagnostics(line), _reader(found, level))
    inverse = fit.calibrate(y[-1], level, weights=None if weights is None else weights[-1])
    yield _family("calibrate", further_judge.calibration(line, y0, w0, level), _reader(inverse, level))
    sigma = (fit.rse or 1.0 if fit.df else 1.0) * (1 + np.arange(len(rows)) % 3 / 3)
    barred = [
        (u, v, fmpq(*each.as_integer_ratio()) ** -2)
        for (u, v, _), each in zip(line.rows, sigma.tolist(), strict=True)
    ]
    truths = further_judge.known_errors(MatrixLine(barred, intercept), level, x0)
    yield _family(
        "sigma=", truths, _reader(fitting.fit(x, y, sigma=sigma, intercept=intercept), level, x[-1])
    )


def as_asked(fit: Any, sample: IntegerSample, by: Any, level: float) -> Section:
    """The user's own fit with `se`, `sigma` or `by`, on all the rows of each group that is checked."""
    title = "Checked numerically: the fit that was asked for"
    if by is None:
        return Section(title, _HEADINGS, (_group("all the rows", fit, sample, level),))
    keys = read_keys(by, omit=True)
    places, checks = keys.ranks[keys.codes][sample.rows], []
    for at in np.unique(np.linspace(0, len(fit) - 1, MAX_GROUPS).astype(int)):
        key, rows = fit.groups[at], sample.rows[places == at]
        checks.append(_group(f"group {key_name(key)}", fit[key], replace(sample, rows=rows), level))
    which = "" if len(checks) == len(fit) else f", in {len(checks)} of its {len(fit):,} groups"
    return Section(title + which, _HEADINGS, tuple(checks))


def rounded_weights(x: Any, y: Any, sigma: Any, nan_policy: NanPolicy) -> Any:
    """Those that `sigma` stands for, or 0 where it is missing. `further_statistics` checks their rounding."""
    column = read_rows(x, y, None, sigma, 0, nan_policy).columns[WEIGHTS]
    weights = np.nan_to_num(column.parts[0])
    return weights if column.scale == 1 else [Fraction(w) * column.scale for w in weights.tolist()]


def _group(name: str, fit: Any, sample: IntegerSample, level: float) -> Check:
    """One fit of any kind, against the judge that suits it."""
    try:
        if fit.se == "classical":
            truths = judge(sample, fit.has_intercept, level)
        elif fit.se == "known":
            truths = further_judge.known_errors(_line(sample, fit.has_intercept), level, None)
        else:
            truths = further_judge.robust(_line(sample, fit.has_intercept), fit.se, level, None)
    except ZeroDivisionError:
        return Check(name, ("", ""), fit.n == 0, "these rows have no line")
    return _family(name, truths, _reader(fit, level))


def _line(sample: IntegerSample, intercept: bool) -> MatrixLine:
    x, y = (column.fractions(sample.rows) for column in (sample.x, sample.y))
    weights = sample.weights.fractions(sample.rows) if sample.weights else [Fraction(1)] * len(x)
    columns = ([fmpq(*value.as_integer_ratio()) for value in column] for column in (x, y, weights))
    return MatrixLine(list(zip(*columns, strict=True)), intercept)


def _as_given(values: list[Fraction]) -> Any:
    """Floats, if that is what they are, so that they take the path of the user's own."""
    is_float = all(abs(value) < 2**1023 and float(value) == value for value in values)
    return np.array(values, float) if is_float else values


def _reader(result: Any, level: float, x0: Any = None) -> Callable[[str], float]:
    """Gives the value with a name such as `slope_se`, `slope_ci low` or `leverage 3`."""

    def read(name: str) -> float:
        attribute, _, part = name.partition(" ")
        value = getattr(result, attribute)
        if callable(value):
            value = value(x0, level) if attribute == "mean_ci" else value(level)
        if part:
            value = value[int(part)] if part.isdigit() else getattr(value, part)
        return float(value)

    return read


def _family(name: str, truths: Truths, read: Callable[[str], float]) -> Check:
    if not truths:
        return Check(name, ("0", ""), None, "these rows define none")
    found = {statistic: read(statistic) for statistic in truths}
    wrong = [statistic for statistic, truth in truths.items() if not truth.admits(found[statistic])]
    inexact = [
        truth.digits(found[key]) for key, truth in truths.items() if truth.agreement(found[key]) != "all"
    ]
    remark = ", ".join(f"{key} is {found[key]!r}, not {truths[key].nearest!r}" for key in wrong[:2])
    return Check(name, (str(len(truths)), str(min(inexact, default="all"))), not wrong, remark)

"""Whether a fit's residuals visibly break the model's assumptions, by five classical diagnostics.

A fault is reported only if chance is an unlikely cause (below `LEVEL`) and it is also large enough to see. So
neither a small sample nor a huge one raises an alarm lightly. Finding nothing does not show that the model is
right. The sums are in floats: these numbers prompt words, and are printed with two figures.
"""

from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

import numpy as np

from slr_sym.numeric import student
from slr_sym.worked.design import DesignData
from slr_sym.worked.sample import Floats, Sample

LEVEL = 0.005
FEWEST_ROWS = 8
_CURVE_SHARE, _FAN_RATIO, _OUTLIER_SHARE, _LEVERAGE, _NEIGHBOURS = 0.05, 1.5, 0.2, 0.98, 0.3
_ROUNDING = 1e-20  # a share of a sum of squares that is no more than rounding error


class Fault(Enum):
    """What a residual plot can show."""

    CURVE = auto()
    FAN = auto()
    OUTLIER = auto()
    LEVERAGE = auto()
    RUNS = auto()


@dataclass(frozen=True)
class Symptom:
    """A fault, how large it is, and the p-value of its diagnostic, if that is a test.

    `size` is the share of RSS that a parabola removes; the spread in the top third of x over that in the
    bottom third; a point's share of RSS; its leverage; or the correlation of neighbouring residuals.
    """

    fault: Fault
    size: float
    p: float | None = None


def _p(t: float, df: int) -> float:
    return float(student.two_sided(float(t), df)[0]) if np.isfinite(t) else float(np.isnan(t))


def _unit(values: Floats) -> Floats:
    centred = values - values.mean()
    centred = centred / (np.abs(centred).max() or 1)
    return np.asarray(centred / (np.linalg.norm(centred) or 1))


def _residuals(sample: Sample) -> Floats:
    across, up = _unit(sample.points[0]), sample.points[1] - sample.points[1].mean()
    return np.asarray(up - across * (across @ up))


def _curve(bend: Floats, e: Floats, leverage: Floats, df: int) -> Symptom | None:
    """The t test of an added square. Its HC3 form must agree, so that a fan is not taken for a curve."""
    gain = np.dot(bend, e)
    left = e - gain * bend
    errors = np.sqrt(left @ left / df), np.linalg.norm(bend * left / (1 - leverage - bend**2))
    p = max(_p(gain / error, df) for error in errors)
    share = gain**2 / (e @ e)
    return Symptom(Fault.CURVE, share, p) if p < LEVEL and share >= _CURVE_SHARE else None


def _fan(across: Floats, e: Floats) -> Symptom | None:
    """The Breusch-Pagan test, in the form that needs no normal errors: squared residuals regressed on x."""
    df, r = len(e) - 2, np.dot(across, _unit(e**2))
    p = _p(r * np.sqrt(df / (1 - r**2)), df)
    low, high = np.quantile(across, [1 / 3, 2 / 3])
    ratio = np.sqrt(np.mean(e[across >= high] ** 2) / np.mean(e[across <= low] ** 2))
    if low == high:  # most rows share one x, and the rest lie to either side
        ratio = np.sqrt(np.mean(e[across > 0] ** 2) / np.mean(e[across <= 0] ** 2))
    is_visible = max(ratio, 1 / ratio) >= _FAN_RATIO
    return Symptom(Fault.FAN, ratio, p) if p < LEVEL and is_visible else None


def _outlier(e: Floats, leverage: Floats, df: int) -> Symptom | None:
    """The largest studentised residual, with Bonferroni's allowance for having looked at them all."""
    share = np.max(np.where(leverage < _LEVERAGE, e**2 / (1 - leverage), 0)) / (e @ e)
    p = len(e) * _p(np.sqrt((df - 1) * share / np.maximum(1 - share, 0)), df - 1)
    return Symptom(Fault.OUTLIER, min(share, 1), p) if p < LEVEL and share >= _OUTLIER_SHARE else None


def _runs(across: Floats, e: Floats) -> Symptom | None:
    """The correlation of residuals that are neighbours in x. Ties in x have no order, so they must be few."""
    if len(np.unique(across)) < 0.9 * len(e):
        return None
    ordered = e[np.argsort(across, kind="stable")]
    r = np.dot(ordered[1:], ordered[:-1]) / np.dot(e, e)
    p = _p(r * np.sqrt((len(e) - 3) / (1 - r**2)), len(e) - 3)
    return Symptom(Fault.RUNS, r, p) if p < LEVEL and r >= _NEIGHBOURS else None


def _symptoms(across: Floats, e: Floats, basis: Floats) -> tuple[Symptom, ...]:
    """`basis` is orthonormal, and spans the centred predictors. Any curve is taken out first."""
    size, count = basis.shape
    leverage, df, curve = 1 / size + (basis**2).sum(axis=1), size - count - 1, None
    most = leverage.max()
    with np.errstate(divide="ignore", invalid="ignore"):
        square = _unit(across**2)
        bend = square - basis @ (basis.T @ square)
        if len(np.unique(across)) > 2 and bend @ bend > _ROUNDING:
            bend = _unit(bend)
            if curve := _curve(bend, e, leverage, df - 1):
                e, leverage, df = e - bend * (bend @ e), leverage + bend**2, df - 1
        if curve and curve.size > 0.99:  # what is left may be only the rounding of the data
            return (curve,)
        lone = Symptom(Fault.LEVERAGE, most) if most >= _LEVERAGE else None
        runs = None if curve or count > 1 else _runs(across, e)
        fan = _fan(across, e)
        wild = None if fan else _outlier(e, leverage, df)  # its test takes the variance as constant
        return tuple(filter(None, [curve, fan, wild, lone, runs]))


@lru_cache(maxsize=16)
def findings(sample: Sample) -> tuple[Symptom, ...]:
    """The faults that the residuals of its line show."""
    fit = sample.fit
    if fit.n < FEWEST_ROWS or fit.rss <= _ROUNDING * fit.tss:
        return ()
    across = _unit(sample.points[0])
    return _symptoms(across, _unit(_residuals(sample)), across[:, None])


@lru_cache(maxsize=16)
def joint_findings(design: DesignData) -> tuple[Symptom, ...]:
    """The same for several predictors, with the fitted values in the place of x."""
    basis, up = design.basis[0][:, 1 : design.width], _unit(design.points[:, -1])
    fitted = basis @ (basis.T @ up)
    e = up - fitted
    if design.size - design.width < FEWEST_ROWS - 2 or e @ e <= _ROUNDING:
        return ()
    return _symptoms(_unit(fitted), _unit(e), basis)

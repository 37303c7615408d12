"""The line read backwards: the x that gave a new y."""

import math
import warnings
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from slr_sym.numeric.engine import can_compile, load_statistic_points
from slr_sym.numeric.generated.calibration import calibration
from slr_sym.numeric.intervals import Interval, Value

_FEW = 5000  # points that do not repay a compiled loop
_FLOATS = SimpleNamespace(sqrt=np.sqrt)


class Calibration(NamedTuple):
    """What `Fit.calibrate` gives."""

    estimate: Value
    se: Value
    interval: Interval
    bounded: Any


Calibration.estimate.__doc__ = "The x at which the line has this height."
Calibration.se.__doc__ = "Its approximate standard error, which suits a slope that is well determined."
Calibration.interval.__doc__ = "Each x whose prediction interval holds the new y; or (-inf, inf)."
Calibration.bounded.__doc__ = "False where the slope is too uncertain, at this level, to bound x."


class InverseLine(NamedTuple):
    """What calibration needs of a fit. y is measured in units of the slope, so that no square overflows."""

    slope: Value
    centre: Value
    doubt: Value
    floor: Value
    spread: Value
    variance: Value

    @classmethod
    def of(cls, fit: Any, level: float, weight: Value, rank: int) -> "InverseLine":
        """For new points of this weight. What is undefined is NaN or infinite, and may warn."""
        names = ("slope", "centre", "slope_se", "leverage_floor", "leverage_rate")
        given = (*map(fit._get, names), fit._scale, fit._quantile(level), weight)
        *fields, weight = map(np.float64, given)
        if np.ndim(fields[0]):
            fields = [fit._spread(value, rank) for value in fields]
        slope, centre, se, floor, rate, scale, quantile = fields
        return cls(
            slope,
            centre,
            (quantile * (se / slope)) ** 2,
            floor**2 + 1 / weight,
            rate**-2,
            (scale / slope) ** 2,
        )


def _read_backwards(
    rows: Any, above_intercept: Any, above_centre: Any, slope: Any, centre: Any, **line: Any
) -> tuple[Any, ...]:
    shift, half_width, se = calibration(rows, above_centre / slope, slope=1, **line)
    return above_intercept / slope, se, centre + (shift - half_width), centre + (shift + half_width)


def calibrated(line: InverseLine, above_intercept: Value, above_centre: Value, level: float) -> Calibration:
    """From how far each new y lies above the line at 0, and above the line at the centre of x."""
    operands = line._asdict() | {"above_intercept": above_intercept, "above_centre": above_centre}
    if np.size(above_centre) > _FEW and can_compile():
        kernels = load_statistic_points()
        estimate, se, low, high = kernels.at_each_point(kernels.on_floats(_read_backwards), 4, operands)[0]
    else:
        estimate, se, low, high = _read_backwards(_FLOATS, **operands)
    is_unbounded = (line.doubt >= 1) | (line.slope == 0)
    if count := np.count_nonzero(is_unbounded):
        which = f" in {count:,} of {is_unbounded.size:,} fits" if is_unbounded.size > 1 else ""
        warnings.warn(
            f"the slope is too uncertain to calibrate{which}: its {100 * float(level):g}% interval holds 0, "
            "so the interval for x has no bounds",
            RuntimeWarning,
            stacklevel=3,
        )
        low, high = np.where(is_unbounded, -np.inf, low), np.where(is_unbounded, np.inf, high)
        estimate, se = (np.where(line.slope == 0, np.nan, values) for values in (estimate, se))
    if not low.ndim:
        return Calibration(
            float(estimate), float(se), Interval(float(low), float(high)), math.isfinite(high - low)
        )
    return Calibration(estimate, se, Interval(low, high), np.isfinite(low) & np.isfinite(high))

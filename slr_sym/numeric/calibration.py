"""The line read backwards: the x that gave a new y."""

import warnings
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from slr_sym.numeric.generated.calibration import calibration
from slr_sym.numeric.intervals import Interval, Value, plain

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


def inverted(
    estimate: Value, centre: Value, offset: Value, line: dict[str, Value], level: float
) -> Calibration:
    """`offset` is the estimate less the `centre` of x. `line` has the other arguments of the formulas."""
    with np.errstate(all="ignore"):
        shift, half_width, se = calibration(_FLOATS, offset, **line)
        low, high = centre + (shift - half_width), centre + (shift + half_width)
    is_unbounded = (line["doubt"] >= 1) | (line["slope"] == 0)
    if np.any(is_unbounded):
        count = np.size(is_unbounded)
        which = f" in {np.count_nonzero(is_unbounded):,} of {count:,} fits" if count > 1 else ""
        warnings.warn(
            f"the slope is too uncertain to calibrate{which}: its {100 * float(level):g}% interval holds 0, "
            "so the interval for x has no bounds",
            RuntimeWarning,
            stacklevel=3,
        )
        low, high = np.where(is_unbounded, -np.inf, low), np.where(is_unbounded, np.inf, high)
        estimate = np.where(line["slope"] == 0, np.nan, estimate)
    bounded = np.isfinite(low) & np.isfinite(high)
    if np.shape(estimate) != bounded.shape:
        estimate = np.broadcast_to(estimate, bounded.shape)
    interval = Interval(plain(low), plain(high))
    return Calibration(plain(estimate), plain(se), interval, bounded if bounded.ndim else bool(bounded))

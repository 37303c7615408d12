"""The small results that a fit's methods give."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

Value: TypeAlias = Any
"""A float for one fit at one point, and otherwise an array."""


class Interval(NamedTuple):
    """The two ends of a confidence or prediction interval."""

    low: Value
    high: Value


Interval.low.__doc__, Interval.high.__doc__ = "The lower end.", "The upper end."


class TTest(NamedTuple):
    """The outcome of a t test."""

    statistic: Value
    pvalue: Value


TTest.statistic.__doc__ = "The estimate less the value tested, over its standard error."
TTest.pvalue.__doc__ = "The p-value, for the alternative that was asked for."


def plain(values: Any) -> Value:
    """A float in place of an array with no axes."""
    return values if np.ndim(values) else float(values)

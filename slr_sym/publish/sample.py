"""The data that worked examples and figures use."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slr_sym import example
from slr_sym.numeric import Fit, Sums

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Sample:
    """One predictor and its response, as `slr_sym.fit` takes them. `note` is printed with the data."""

    x: Any
    y: Any
    x_name: str = ""
    y_name: str = ""
    note: str = ""
    x_is_date: bool = False

    @property
    def is_own(self) -> bool:
        return self is not BUILT_IN

    @cached_property
    def sums(self) -> Sums:
        return Sums(self.x, self.y)

    @cached_property
    def fit(self) -> Fit:
        return self.sums.fit()

    @cached_property
    def dated(self) -> bool:
        return self.x_is_date or np.asarray(self.x[:1]).dtype.kind == "M"

    @cached_property
    def points(self) -> tuple[Floats, Floats]:
        """Both columns as floats. Dates count in days since 1970, as they do in a fit."""
        x, y = np.asarray(self.x), np.asarray(self.y, float)
        if x.dtype.kind == "M":
            x = (x - np.datetime64(0, "D")) / np.timedelta64(1, "D")
        return np.asarray(x, float).ravel(), y


BUILT_IN = Sample(example.x, example.y)

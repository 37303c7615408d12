"""The data that worked examples and figures use."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slr_sym import example
from slr_sym.numeric import Fit, Sums, exact_values
from slr_sym.numeric.plotted import holds_dates, plotted

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Origin:
    """Which `numbers` a sample's rows have in their file, out of `count` rows, and how the file was read."""

    numbers: Any
    count: int
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Sample:
    """One predictor and its response, as `slr_sym.fit` takes them. `note` is printed with the data.

    For `tidy` data, made for working by hand, a value that is exact is printed without trailing zeros.
    Results in matrix form fit the `further` predictors too, on the rows that each `origin` shares.
    """

    x: Any
    y: Any
    x_name: str = ""
    y_name: str = ""
    note: str = ""
    x_is_date: bool = False
    tidy: bool = False
    origin: Origin | None = None
    further: tuple["Sample", ...] = ()

    @property
    def is_own(self) -> bool:
        """Whether a user supplied it."""
        return self is not BUILT_IN

    @cached_property
    def sums(self) -> Sums:
        """Its exact sums."""
        return Sums(self.x, self.y)

    @cached_property
    def fit(self) -> Fit:
        """Its least squares fit, which takes dates as the day numbers of `points`."""
        return self.sums.fit().labelled(dates=False)

    def rows(self, count: int) -> list[tuple[Fraction, ...]]:
        """The first rows, exactly; a float counts as the short decimal that it prints as."""
        pairs = zip(exact_values(self.x[:count]), exact_values(self.y[:count]), strict=True)
        return [tuple(Fraction(repr(float(v))) if float(v) == v else v for v in pair) for pair in pairs]

    @cached_property
    def dated(self) -> bool:
        """Whether the predictor is a date."""
        return self.x_is_date or holds_dates(self.x[:1])

    @cached_property
    def points(self) -> tuple[Floats, Floats]:
        """Both columns as floats. Dates count in days since 1970, as they do in a fit."""
        return plotted(self.x), plotted(self.y)


# As decimals, so that its sums are those that a reader gets from the printed table.
_y, _x, *_further = (
    [Decimal(str(value)) for value in column] for column in (example.y, example.x, example.x2, example.x3)
)
BUILT_IN = Sample(_x, _y, further=tuple(Sample(column, _y) for column in _further))

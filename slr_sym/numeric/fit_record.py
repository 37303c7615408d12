"""What a `Fit` keeps, and the steps that its methods share."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from slr_sym.numeric import student
from slr_sym.numeric.columns import Array, DataColumn, DataError, ValueKind
from slr_sym.numeric.engine.layout import INDEX, ModelKind
from slr_sym.numeric.error_bars import as_weights, read_rows
from slr_sym.numeric.exact_record import Formulas
from slr_sym.numeric.generated.statistics import RoundedStatistics
from slr_sym.numeric.intervals import Interval, Value, plain
from slr_sym.numeric.p_values import Tail, far_tail, tails
from slr_sym.numeric.predictions import (
    Coefficient,
    Reach,
    affine,
    band,
    nearest_floats,
)
from slr_sym.numeric.robust import RobustErrors
from slr_sym.numeric.rounding import value_of
from slr_sym.numeric.samples import Samples
from slr_sym.numeric.variables import Variables

_DF = INDEX["df"]


class FitRecord(RoundedStatistics):
    """The record of one fit or many, with its model, its variables and its kind of standard errors."""

    __slots__ = ("_exact", "_kind", "_robust", "_rows", "_tail", "_tails", "_variables")

    def __init__(
        self,
        record: Sequence[Value] | Mapping[int, Value],
        kind: ModelKind,
        variables: Variables,
        rows: Value,
        exact: Formulas | dict[int, Formulas] | None,
        tail: Tail = student.two_sided,
        robust: RobustErrors | None = None,
    ) -> None:
        """Users call `fit`. `rows` counts those left out too; for many fits, `exact` is by flat index."""
        self._record = record
        self._kind = kind
        self._variables = variables
        self._rows = rows
        self._exact: Any = exact
        self._tail = tail
        self._robust = robust

    def __reduce__(self) -> tuple[Any, ...]:
        state = self._record, self._kind, self._variables, self._rows, self._exact
        return type(self), (*state, student.two_sided, self._robust)

    @property
    def n(self) -> Value:
        """The number of rows used."""
        return self._count("n")

    @property
    def df(self) -> Value:
        """The residual degrees of freedom."""
        return self._count("df")

    @property
    def left_out(self) -> Value:
        """The number of rows that were masked, incomplete or of weight zero."""
        return self._rows - self.n

    @property
    def has_intercept(self) -> bool:
        """False for a line through the origin."""
        return self._kind.intercept

    @property
    def weighted(self) -> bool:
        """Whether the fit was given weights, or `sigma`."""
        return self._kind.weighted

    @property
    def se(self) -> str:
        """Where its standard errors come from: "classical", "known" for `sigma=`, or "HC0" to "HC3"."""
        if self._robust:
            return self._robust.name
        return "known" if self._kind.known_errors else "classical"

    def _with_errors(self, statistics: Mapping[int, Value], robust: RobustErrors) -> Self:
        """A copy with these fields of its record replaced."""
        record = [statistics[at] if at in statistics else self._record[at] for at in range(len(INDEX))]
        return type(self)(record, self._kind, self._variables, self._rows, self._exact, self._tail, robust)

    def _require_known_errors(self) -> None:
        if not self._kind.known_errors:
            raise AttributeError("chi-squared needs errors of known size: fit(x, y, sigma=...)")

    def _refuse_if_robust(self, reason: str) -> None:
        if self._robust:
            raise DataError(f'{reason}, and se="{self.se}" leaves that open: fit without se=')

    def _require_precisions(self, purpose: str, weights: Any, sigma: Any) -> None:
        if self._kind.known_errors:
            if sigma is None or weights is not None:
                raise DataError(f"{purpose} needs the points' own error bars, as the fit had: give sigma=")
        elif sigma is not None:
            raise DataError("sigma= is for a fit that was made with sigma=; this one takes weights=")
        elif self.weighted and weights is None:
            raise DataError(f"{purpose} needs the points' weights, on the scale of the fit's: give weights=")

    def _fitted_rows(self, x: Any, y: Any, weights: Any, sigma: Any, axis: int) -> Samples:
        self._require_precisions("diagnosis", weights, sigma)
        if weights is not None and not self.weighted:
            raise DataError("this fit has no weights, so its diagnostics take none")
        return read_rows(x, y, weights, sigma, axis, "omit")

    def _precisions(self, purpose: str, weights: Any, sigma: Any) -> Any:
        """The weights of further points, on the scale of the fit's own."""
        self._require_precisions(purpose, weights, sigma)
        return weights if sigma is None else as_weights(sigma, omit=True)

    @property
    def _scale(self) -> Value:
        """The standard deviation of an error whose weight is 1."""
        return 1.0 if self._kind.known_errors else self.rse

    @property
    def _freedom(self) -> Value:
        """The degrees of freedom of its t statistics."""
        return student.NORMAL if self._kind.known_errors else self._record[_DF]

    def _takes_floats(self, name: str, value: Any) -> bool:
        """Whether this is one line and one plain number, which need no arrays."""
        if not (isinstance(value, float | int) and abs(value) < 1e300 and type(self.slope) is float):
            return False
        kind = self._variables.x_kind if name == "x" else self._variables.y_kind
        return kind is ValueKind.NUMBER and (self._exact is not None or not math.isnan(self.slope))

    def _get(self, name: str) -> Value:
        return self._record[INDEX[name]]

    def _count(self, name: str) -> Value:
        count = self._get(name)
        return int(count) if type(count) is float else count.astype(int)

    def _two_sided(self, t: Value) -> tuple[Value, Value]:
        if type(t) is float:
            return self._tail(t, self._freedom)
        return tails(t, self._freedom)

    def _p_values(self, name: str) -> tuple[Value, Value]:
        t = self._get(name)
        if type(t) is float:
            p, log10_p = self._two_sided(t)
            is_far = math.isinf(t) and self._exact and self.se == "classical"
            return p, far_tail(self._exact[name], self.df) if is_far else log10_p
        if not hasattr(self, "_tails"):
            self._tails: dict[str, tuple[Array, Array]] = {}
        if name not in self._tails:
            p, log10_p = self._two_sided(t)
            for at, formulas in self._exact.items():
                if math.isinf(t.flat[at]) and self.se == "classical":
                    log10_p.flat[at] = far_tail(formulas[name], int(formulas["df"].numerator))
            p.flags.writeable = log10_p.flags.writeable = False
            self._tails[name] = p, log10_p
        return self._tails[name]

    def _quantile(self, level: float) -> Value:
        df = self._freedom
        if type(df) is float:
            return student.critical(level, df)
        distinct, which = np.unique(df, return_inverse=True)
        return np.array([student.critical(level, value) for value in distinct.tolist()])[which]

    def _interval(self, middle: Value, se: Value, level: float) -> Interval:
        with np.errstate(all="ignore"):
            half = self._quantile(level) * se
            return Interval(plain(middle - half), plain(middle + half))

    def _band(self, points: DataColumn, reach: Reach, scale: Value, level: float) -> Interval:
        rank = len(points.shape)
        with np.errstate(all="ignore"):
            width = self._spread(self._quantile(level) * scale, rank)
        return Interval(
            *map(plain, band(self._wide("intercept", rank), self._wide("slope", rank), reach, width, points))
        )

    def _spread(self, values: Value, rank: int) -> Value:
        """Make room, in an array with a value for each fit, for the axis that points run along."""
        has_axes = rank and type(values) is not float and np.ndim(values)
        return np.expand_dims(values, self._variables.arrangement.axis) if has_axes else values

    def _wide(self, name: str, rank: int = 0) -> Coefficient:
        high, low, radius = self._get(name), self._get(f"{name}_low"), self._get(f"{name}_radius")
        if type(high) is not float:
            high, low, radius = (self._spread(part, rank) for part in (high, low, radius))
        is_exact = self._exact is not None and name in self._exact
        return Coefficient(high, low, radius, value_of(self._exact[name]) if is_exact else None)

    def _line(self, x: DataColumn, *y: DataColumn) -> Array:
        """The fitted value at x, or y less that."""
        rank = max(column.parts[0].ndim for column in (x, *y))
        return affine(self._wide("intercept", rank), self._wide("slope", rank), x, *y)

    def _reach(self, rank: int) -> Reach:
        """The fitted value's standard error, in units of RSE."""
        rate, floor = (self._spread(self._get(f"leverage_{part}"), rank) for part in ("rate", "floor"))
        return Reach(self._wide("centre", rank), rate, floor)

    def _weighted_points(self, values: Any, weights: Any, name: str = "x") -> tuple[DataColumn, Value]:
        if weights is None:
            return self._points(**{name: values})[0], 1.0
        points, column = self._points(**{name: values}, weights=weights)
        weight = nearest_floats(column)
        if (weight < 0).any():
            raise DataError("a weight is negative")
        shape = np.broadcast_shapes(points.shape, weight.shape)
        return points.map(lambda array: np.broadcast_to(array, shape)), weight

    def _points(self, **given: Any) -> list[DataColumn]:
        return self._variables.read(given, getattr(self.slope, "shape", ()))

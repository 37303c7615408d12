"""`Fit`: the statistics of one fit or many, and the intervals, tests and predictions that follow."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from slr_sym.numeric import student
from slr_sym.numeric.anova import Anova, AnovaRow
from slr_sym.numeric.columns import Array, DataColumn, DataError, ValueKind
from slr_sym.numeric.containers import read_column
from slr_sym.numeric.engine.layout import INDEX, ModelKind
from slr_sym.numeric.exact_record import ExactRecord, Formulas
from slr_sym.numeric.generated.statistics import NAMES, RoundedStatistics
from slr_sym.numeric.labels import against_results
from slr_sym.numeric.p_values import Alternative, Tail, far_tail, one_sided, tails
from slr_sym.numeric.predictions import ONE, ZERO, Coefficient, affine, affine_at
from slr_sym.numeric.rounding import value_of
from slr_sym.numeric.summary import summarise
from slr_sym.numeric.variables import Variables

Value: TypeAlias = Any
"""A float for one fit at one point, and otherwise an array."""
_DF, _SLOPE_T = INDEX["df"], INDEX["slope_t"]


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


def _plain(values: Any) -> Value:
    return values if np.ndim(values) else float(values)


class Fit(RoundedStatistics):
    """A fitted line, from `fit`, `Sums.fit` or `fit_summary`. For many fits each attribute is an array.

    It keeps no data: only its statistics, and its coefficients to about twice the width of a float.
    """

    __slots__ = ("_exact", "_kind", "_rows", "_tail", "_tails", "_variables")

    def __init__(
        self,
        record: Sequence[Value] | ExactRecord,
        kind: ModelKind,
        variables: Variables,
        rows: Value,
        exact: Formulas | dict[int, Formulas] | None,
        tail: Tail = student.two_sided,
    ) -> None:
        """Users call `fit`. `rows` counts those left out too; for many fits, `exact` is by flat index."""
        self._record = record
        self._kind = kind
        self._variables = variables
        self._rows = rows
        self._exact: Any = exact
        self._tail = tail

    def __reduce__(self) -> tuple[Any, ...]:
        return Fit, (self._record, self._kind, self._variables, self._rows, self._exact)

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
        """Whether the fit was given weights."""
        return self._kind.weighted

    @property
    def slope_p(self) -> Value:
        """The two-sided p-value for a zero slope."""
        t = self._record[_SLOPE_T]
        return self._tail(t, self._record[_DF])[0] if type(t) is float else self._p_values("slope_t")[0]

    @property
    def intercept_p(self) -> Value:
        """The two-sided p-value for a zero intercept."""
        return self._p_values("intercept_t")[0]

    @property
    def slope_log10_p(self) -> Value:
        """log₁₀ of `slope_p`, which is still right where that underflows."""
        return self._p_values("slope_t")[1]

    @property
    def intercept_log10_p(self) -> Value:
        """log₁₀ of `intercept_p`, which is still right where that underflows."""
        return self._p_values("intercept_t")[1]

    def slope_ci(self, level: float = 0.95) -> Interval:
        """The confidence interval for the slope, from the t quantile."""
        return self._interval(self.slope, self.slope_se, level)

    def intercept_ci(self, level: float = 0.95) -> Interval:
        """The confidence interval for the intercept, from the t quantile."""
        return self._interval(self.intercept, self.intercept_se, level)

    def test(
        self, *, slope: Any = None, intercept: Any = None, alternative: Alternative = "two-sided"
    ) -> TTest:
        """The t test that the slope, or else the intercept, has the given value. By default: a zero slope."""
        if slope is not None and intercept is not None:
            raise ValueError("test one coefficient at a time: give slope or intercept, not both")
        name, value = ("slope", slope) if intercept is None else ("intercept", intercept)
        given = {name: read_column(name, 0 if value is None else value)}
        null = against_results(given, np.ndim(self.slope), self._variables.arrangement.other_axes)[name]
        with np.errstate(all="ignore"):
            t = (0 - affine(-self._wide(name), ONE, null)) / self._get(f"{name}_se")
        if null.is_plain and null.flaws is None:
            t = np.where(null.parts[0] == 0, self._get(f"{name}_t"), t)
        t = _plain(t)
        return TTest(t, one_sided(t, self._two_sided(t)[0], alternative))

    def predict(self, x0: Any) -> Value:
        """The fitted value at x0. For many fits, a 1-D x0 runs along the fit's axis.

        After a fit on dates, x0 must be dates too.
        """
        is_number = isinstance(x0, float | int) and abs(x0) < 1e300
        if is_number and type(self.slope) is float and self._variables.x_kind is ValueKind.NUMBER:
            return affine_at(self._wide("intercept"), self._wide("slope"), x0)
        return _plain(self._line(*self._points(x=x0)))

    def residuals(self, x: Any, y: Any) -> Value:
        """y less the fitted value at x."""
        return _plain(0 - self._line(*self._points(x=x, y=y)))

    def leverage(self, x: Any, weights: Any = None) -> Value:
        """The leverage of rows at x. A weighted fit needs their weights too."""
        if self.weighted and weights is None:
            raise DataError("the leverage of a weighted fit needs the rows' weights: leverage(x, weights)")
        points, weight = self._weighted_points(x, weights)
        with np.errstate(over="ignore"):
            return _plain((self._reach(points) * np.sqrt(weight)) ** 2)

    def mean_ci(self, x0: Any, level: float = 0.95) -> Interval:
        """The confidence interval for the mean of y at x0."""
        (points,) = self._points(x=x0)
        return self._band(points, self._reach(points), level)

    def prediction_interval(self, x0: Any, level: float = 0.95, *, weights: Any = None) -> Interval:
        """The interval for a new y at x0. A weighted fit needs its weight, which is otherwise 1."""
        if self.weighted and weights is None:
            raise DataError(
                "the prediction interval of a weighted fit depends on the new point's weight, on the scale "
                "of the fit's weights: prediction_interval(x0, weights=...)"
            )
        points, weight = self._weighted_points(x0, weights)
        with np.errstate(divide="ignore"):
            return self._band(points, np.hypot(self._reach(points), 1 / np.sqrt(weight)), level)

    def anova(self) -> Anova:
        """The analysis of variance: TSS split into what the line explains and what it leaves."""
        df = self.df
        return Anova(
            AnovaRow(df * 0 + 1, self.ess, self.ess),
            AnovaRow(df, self.rss, self.mse),
            AnovaRow(df + 1, self.tss, self.tss / (df + 1)),
            self.f,
            self.slope_p,
        )

    def as_dict(self, level: float = 0.95) -> dict[str, Value]:
        """Every statistic by its name, with both confidence intervals as `slope_ci` and `intercept_ci`.

        For many fits it is a table, ready for a data frame: each value is a flat array with one entry
        for each fit, and an interval is two, such as `slope_ci_low` and `slope_ci_high`.
        """
        values = {}
        for name in NAMES:
            values[name] = getattr(self, name)
            if name in ("slope_t", "intercept_t"):
                for p in (name.replace("_t", "_p"), name.replace("_t", "_log10_p")):
                    values[p] = getattr(self, p)
        intervals = {"slope_ci": self.slope_ci(level), "intercept_ci": self.intercept_ci(level)}
        if not np.ndim(self.slope):
            return (
                values | {name: tuple(ends) for name, ends in intervals.items()} | {"left_out": self.left_out}
            )
        for name, (low, high) in intervals.items():
            values |= {f"{name}_low": low, f"{name}_high": high}
        return {name: np.ravel(value) for name, value in (values | {"left_out": self.left_out}).items()}

    def labelled(
        self,
        *,
        x: str | None = None,
        y: str | None = None,
        left_out: int | None = None,
        dates: bool | None = None,
    ) -> Self:
        """A copy whose summary names the columns, or counts rows that were dropped beforehand.

        `dates=True` says that x, given as numbers, counts days since 1970. `dates=False` makes a fit on
        dates take such numbers in their place.
        """
        old_x, old_y, x_kind, y_kind, arrangement = self._variables
        if dates is not None:
            x_kind = x_kind | ValueKind.DATE if dates else ValueKind.NUMBER
        variables = Variables(
            old_x if x is None else x, old_y if y is None else y, x_kind, y_kind, arrangement
        )
        rows = self._rows if left_out is None else self.n + left_out
        return type(self)(self._record, self._kind, variables, rows, self._exact, self._tail)

    def summary(self, level: float = 0.95) -> str:
        """The table that `print` shows."""
        return summarise(self, self._kind, self._variables, level).as_text()

    def __str__(self) -> str:
        return self.summary()

    def __repr__(self) -> str:
        if np.ndim(self.slope):
            return f"<Fit: {self.slope.size:,} lines, in an array of shape {self.slope.shape}>"
        return f"<Fit: slope={self.slope!r}, intercept={self.intercept!r}, n={self.n}>"

    def _repr_html_(self) -> str:
        return summarise(self, self._kind, self._variables, 0.95).as_html()

    def _get(self, name: str) -> Value:
        return self._record[INDEX[name]]

    def _count(self, name: str) -> Value:
        count = self._get(name)
        return int(count) if type(count) is float else count.astype(int)

    def _two_sided(self, t: Value) -> tuple[Value, Value]:
        if type(t) is float:
            return self._tail(t, self._get("df"))
        return tails(t, self._get("df"))

    def _p_values(self, name: str) -> tuple[Value, Value]:
        t = self._get(name)
        if type(t) is float:
            p, log10_p = self._two_sided(t)
            return p, far_tail(self._exact[name], self.df) if math.isinf(t) and self._exact else log10_p
        if not hasattr(self, "_tails"):
            self._tails: dict[str, tuple[Array, Array]] = {}
        if name not in self._tails:
            p, log10_p = self._two_sided(t)
            for at, formulas in self._exact.items():
                if math.isinf(t.flat[at]):
                    log10_p.flat[at] = far_tail(formulas[name], int(formulas["df"].numerator))
            p.flags.writeable = log10_p.flags.writeable = False
            self._tails[name] = p, log10_p
        return self._tails[name]

    def _interval(self, middle: Value, se: Value, level: float, rank: int = 0) -> Interval:
        df = self._get("df")
        if type(df) is float:
            quantile: Value = student.critical(level, df)
        else:
            distinct, which = np.unique(df, return_inverse=True)
            quantile = np.array([student.critical(level, value) for value in distinct.tolist()])[which]
        with np.errstate(all="ignore"):
            half = self._spread(quantile, rank) * se
            return Interval(_plain(middle - half), _plain(middle + half))

    def _band(self, points: DataColumn, reach: Array, level: float) -> Interval:
        rank = points.parts[0].ndim
        with np.errstate(all="ignore"):
            return self._interval(self._line(points), self._spread(self.rse, rank) * reach, level, rank)

    def _spread(self, values: Value, rank: int) -> Value:
        """Make room, in an array with a value for each fit, for the axis that points run along."""
        return (
            np.expand_dims(values, self._variables.arrangement.axis) if rank and np.ndim(values) else values
        )

    def _wide(self, name: str, rank: int = 0) -> Coefficient:
        parts = [self._spread(self._get(name + part), rank) for part in ("", "_low", "_radius")]
        is_exact = self._exact is not None and name in self._exact
        return Coefficient(*parts)._replace(exact=value_of(self._exact[name]) if is_exact else None)

    def _line(self, x: DataColumn, *y: DataColumn) -> Array:
        rank = max(column.parts[0].ndim for column in (x, *y))
        return affine(self._wide("intercept", rank), self._wide("slope", rank), x, *y)

    def _reach(self, x: DataColumn) -> Array:
        """The fitted value's standard error at x, in units of RSE."""
        rank = x.parts[0].ndim
        floor, rate = (self._spread(self._get(f"leverage_{part}"), rank) for part in ("floor", "rate"))
        with np.errstate(all="ignore"):
            return np.hypot(floor, rate * affine(-self._wide("centre", rank), ONE, x))  # type: ignore[no-any-return]

    def _weighted_points(self, x: Any, weights: Any) -> tuple[DataColumn, Value]:
        if weights is None:
            return self._points(x=x)[0], 1.0
        points, column = self._points(x=x, weights=weights)
        weight = affine(ZERO, ONE, column)
        if (weight < 0).any():
            raise DataError("a weight is negative")
        shape = np.broadcast_shapes(points.shape, weight.shape)
        return points.map(lambda array: np.broadcast_to(array, shape)), weight

    def _points(self, **given: Any) -> list[DataColumn]:
        return self._variables.read(given, np.shape(self.slope))

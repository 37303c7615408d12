"""`Fit`: the statistics of one fit or many, and the intervals, tests and predictions that follow."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, Self, TypeAlias

import numpy as np

from slr_sym.numeric import student
from slr_sym.numeric.columns import Array, DataColumn, DataError, read_column
from slr_sym.numeric.predictions import ONE, ZERO, Coefficient, affine, affine_at
from slr_sym.numeric.record import INDEX, ExactRecord, Formulas, ModelKind, value_of
from slr_sym.numeric.samples import check_indexes

Value: TypeAlias = Any
"""A float for one fit at one point, and otherwise an array."""
Alternative = Literal["two-sided", "less", "greater"]
_DF, _SLOPE_T = INDEX["df"], INDEX["slope_t"]
_NAMES = [f"{name}{part}" for name in ("slope", "intercept") for part in ("", "_se", "_t", "_p", "_log10_p")]
_NAMES += ["rse", "mse", "rss", "ess", "tss", "r", "r_squared", "adjusted_r_squared", "f"]


class About(NamedTuple):
    """What the numbers of a fit do not say."""

    kind: ModelKind
    x: str = "x"
    y: str = "y"
    left_out: Value = 0
    dates: bool = False
    axis: int = 0


class Interval(NamedTuple):
    low: Value
    high: Value


class TTest(NamedTuple):
    statistic: Value
    pvalue: Value


class AnovaRow(NamedTuple):
    df: Value
    sum_sq: Value
    mean_sq: Value


class Anova(NamedTuple):
    regression: AnovaRow
    residual: AnovaRow
    total: AnovaRow
    f: Value
    pvalue: Value

    def __str__(self) -> str:
        from slr_sym.numeric.summary import anova_text

        return repr(self) if np.ndim(self.f) else anova_text(self)

    def _repr_html_(self) -> str | None:
        from slr_sym.numeric.summary import anova_html

        return None if np.ndim(self.f) else anova_html(self)


def _field(name: str, meaning: str) -> Value:
    at = INDEX[name]
    return property(lambda fit: fit._record[at], doc=meaning)


def one_sided(t: Value, two_sided_p: Value, alternative: Alternative) -> Value:
    if alternative == "two-sided":
        return two_sided_p
    if alternative not in ("less", "greater"):
        raise ValueError(f"`alternative` must be 'less', 'greater', or 'two-sided', not {alternative!r}")
    agrees = t > 0 if alternative == "greater" else t < 0
    return _plain(np.where(agrees, two_sided_p / 2, 1 - two_sided_p / 2))


def _plain(values: Any) -> Value:
    return values if np.ndim(values) else float(values)


class Fit:
    """A fitted line, from `fit`, `Sums.fit` or `fit_summary`. For many fits each attribute is an array.

    It keeps no data: only its statistics, and its coefficients to about twice the width of a float.
    """

    __slots__ = ("_about", "_exact", "_record", "_tail", "_tails")

    def __init__(
        self,
        record: Sequence[Value] | ExactRecord,
        about: About,
        exact: Formulas | dict[int, Formulas] | None,
        tail: Callable[[float, float], tuple[float, float]] = student.two_sided,
    ) -> None:
        self._record, self._about, self._tail = record, about, tail
        self._exact: Any = exact  # for many fits, by flat index
        self._tails: dict[str, tuple[Array, Array]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Fit, (self._record, self._about, self._exact)

    slope: Value = _field("slope", "The estimated change in y for one unit of x.")
    slope_se: Value = _field("slope_se", "The slope's estimated standard error.")
    slope_t: Value = _field("slope_t", "The slope over its standard error.")
    intercept: Value = _field("intercept", "The fitted value at x = 0.")
    intercept_se: Value = _field("intercept_se", "The intercept's estimated standard error.")
    intercept_t: Value = _field("intercept_t", "The intercept over its standard error.")
    rse: Value = _field("rse", "The residual standard error, s.")
    mse: Value = _field("mse", "The residual mean square, s².")
    rss: Value = _field("rss", "The residual sum of squares.")
    ess: Value = _field("ess", "The explained sum of squares.")
    tss: Value = _field("tss", "The total sum of squares; through the origin, it is not centred.")
    r: Value = _field("r", "The correlation of x and y; through the origin, it is not centred.")
    r_squared: Value = _field("r_squared", "The share of TSS that the line explains.")
    adjusted_r_squared: Value = _field("adjusted_r_squared", "R², from mean squares.")
    f: Value = _field("f", "The F statistic for a zero slope.")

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
        return self._about.left_out

    @property
    def has_intercept(self) -> bool:
        return self._about.kind.intercept

    @property
    def weighted(self) -> bool:
        return self._about.kind.weighted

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
        name, value = (
            ("intercept", intercept) if intercept is not None else ("slope", 0 if slope is None else slope)
        )
        null = read_column(name, value)
        with np.errstate(all="ignore"):
            t = (0 - affine(-self._wide(name), ONE, null)) / self._get(f"{name}_se")
        if null.is_plain and null.flaws is None:
            t = np.where(null.parts[0] == 0, self._get(f"{name}_t"), t)
        t = _plain(t)
        return TTest(t, one_sided(t, self._two_sided(t)[0], alternative))

    def predict(self, x0: Any) -> Value:
        """The fitted value at x0. For many fits, a 1-D x0 runs along the fit's axis."""
        if type(self.slope) is float and isinstance(x0, float | int) and abs(x0) < 1e300:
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
        """The interval for a new y at x0, whose weight is 1 unless given."""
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
        """Every statistic by its name, with both confidence intervals."""
        intervals = {"slope_ci": tuple(self.slope_ci(level)), "intercept_ci": tuple(self.intercept_ci(level))}
        values = {name: getattr(self, name) for name in ("n", "df", *_NAMES)}
        return values | intervals | {"left_out": self.left_out}

    def labelled(
        self,
        *,
        x: str | None = None,
        y: str | None = None,
        left_out: int | None = None,
        dates: bool | None = None,
    ) -> Self:
        """A copy whose summary names the columns, counts rows dropped beforehand, or says that x is dates."""
        given: dict[str, Any] = {"x": x, "y": y, "left_out": left_out, "dates": dates}
        about = self._about._replace(**{name: value for name, value in given.items() if value is not None})
        return type(self)(self._record, about, self._exact, self._tail)

    def summary(self, level: float = 0.95) -> str:
        """The table that `print` shows."""
        from slr_sym.numeric.summary import as_text

        return as_text(self, self._about, level)

    def __str__(self) -> str:
        return self.summary()

    def __repr__(self) -> str:
        if np.ndim(self.slope):
            return f"<Fit: {self.slope.size:,} lines, in an array of shape {self.slope.shape}>"
        return f"<Fit: slope={self.slope!r}, intercept={self.intercept!r}, n={self.n}>"

    def _repr_html_(self) -> str:
        from slr_sym.numeric.summary import as_html

        return as_html(self, self._about, 0.95)

    def _get(self, name: str) -> Value:
        return self._record[INDEX[name]]

    def _count(self, name: str) -> Value:
        count = self._get(name)
        return int(count) if type(count) is float else count.astype(int)

    def _two_sided(self, t: Value) -> tuple[Value, Value]:
        if type(t) is float:
            return self._tail(t, self._get("df"))
        from slr_sym.numeric.ball_fits import tails

        return tails(t, self._get("df"))

    def _p_values(self, name: str) -> tuple[Value, Value]:
        t = self._get(name)
        if type(t) is float:
            p, log10_p = self._two_sided(t)
            return p, _far_tail(self._exact, name) if math.isinf(t) and self._exact else log10_p
        if name not in self._tails:
            p, log10_p = self._two_sided(t)
            for at, formulas in self._exact.items():
                if math.isinf(t.flat[at]):
                    log10_p.flat[at] = _far_tail(formulas, name)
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
        return np.expand_dims(values, self._about.axis) if rank and np.ndim(values) else values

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
        return points.map(lambda array: array + np.zeros(weight.shape, array.dtype)), weight

    def _points(self, **given: Any) -> list[DataColumn]:
        """The columns, shaped to broadcast against each other and the fits."""
        check_indexes(given)
        columns = [read_column(name, values) for name, values in given.items()]
        if columns[0].dated and not self._about.dates:
            raise DataError("x is a date or a duration here, but was plain numbers in the fit")
        fits, axis = np.shape(self.slope), self._about.axis
        if fits:
            along = [1] * (len(fits) + 1)
            along[axis] = -1
            columns = [c.map(lambda a: a.reshape(along) if a.ndim == 1 else a) for c in columns]
        elif columns[0].parts[0].shape[1:] == (1,) and columns[-1].parts[0].ndim == 1:
            columns[0] = columns[0].map(lambda array: array[:, 0])
        shapes = [column.parts[0].shape for column in columns if column.parts[0].ndim]
        try:
            fitting = len({(len(shape), shape[axis]) if fits else shape for shape in shapes}) <= 1
            if fits and shapes:
                room = np.expand_dims(self.slope, axis).shape
                fitting &= len(np.broadcast_shapes(room, *shapes)) == len(shapes[0]) == len(room)
        except (ValueError, IndexError):
            fitting = False
        if not fitting:
            listed = ", ".join(f"{name} is {np.shape(values)}" for name, values in given.items())
            raise DataError(f"the shapes do not match: {listed}" + f", and the fits are {fits}" * bool(fits))
        return columns


def _far_tail(formulas: Formulas, name: str) -> float:
    """log₁₀ p for a t that overflows. That far out, p is proportional to t to the power -df."""
    if not formulas[name].denominator:
        return -math.inf
    square, df = value_of(formulas[name]), int(formulas["df"].numerator)
    log10_t = (math.log10(int(square.p)) - math.log10(int(square.q))) / 2
    return student.two_sided(1e300, df)[1] - df * (log10_t - 300)

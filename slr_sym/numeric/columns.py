"""Whatever a user passes as a column, read without rounding it."""

import datetime
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from slr_sym.errors import InputError

Array = NDArray[Any]

# Why a value cannot be used. MASKED is 1, so that a mask is its own array of flaws.
MASKED, MISSING, INFINITE = 1, 2, 3
WHOLE_FLOATS = 2.0**53  # below this, every integer is a float64
MAX_DECIMAL_EXPONENT = 10_000
_MAX_DENOMINATOR_BITS = 2048
_SECONDS = {"W": 604_800, "D": 86_400, "h": 3600, "m": 60, "s": 1} | {
    f"{prefix}s": Fraction(1, 1000**power) for power, prefix in enumerate("munpfa", 1)
}


class DataError(InputError):
    """Data that cannot be fitted. The message names the cause and, where there is one, the position."""


@dataclass(frozen=True, eq=False)
class Scaled:
    """Exact numbers in bulk: integers times one `scale`, such as cents times 1/100.

    `limbs` holds the integers in base 2**64, most significant first: one int64 array, then a
    uint64 array for each further limb.
    """

    limbs: tuple[Array, ...]
    scale: Fraction = Fraction(1)

    def __post_init__(self) -> None:
        found = [(limb.dtype, limb.shape) for limb in self.limbs]
        wanted = [(np.dtype(np.uint64 if k else np.int64), self.limbs[0].shape) for k in range(len(found))]
        if not found or found != wanted:
            raise DataError("limbs must be one int64 array, then uint64 arrays of the same shape")

    def __len__(self) -> int:
        return len(self.limbs[0])

    def __getitem__(self, rows: Any) -> "Scaled":
        return Scaled(tuple(limb[rows] for limb in self.limbs), self.scale)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        """The values to within a few units in the last place, for plotting."""
        head, *rest = self.limbs
        # Flipping the bits of a negative number keeps its limbs from cancelling each other.
        flip = head >> 63
        size = (head ^ flip).astype(float)
        for limb in rest:
            size = size * 2.0**64 + (limb ^ flip.view(np.uint64))
        whole = np.where(flip, -size - 1, size)
        top, bottom = self.scale.as_integer_ratio()
        return np.asarray(whole * top / bottom if bottom < WHOLE_FLOATS else whole * (top / bottom), dtype)


class DataColumn(NamedTuple):
    """Values are `parts` times `scale`. Several parts are limbs; object parts hold int or fmpq."""

    parts: tuple[Array, ...]
    scale: Fraction | int = 1
    flaws: Array | None = None
    dated: bool = False

    @property
    def is_plain(self) -> bool:
        """Whether the values are machine numbers as they stand."""
        return len(self.parts) == 1 and self.scale == 1 and self.parts[0].dtype.kind != "O"

    def map(self, change: Callable[[Array], Array]) -> "DataColumn":
        flaws = None if self.flaws is None else change(self.flaws)
        return DataColumn(tuple(map(change, self.parts)), self.scale, flaws, self.dated)

    def all_flaws(self) -> Array | None:
        """Each value's flaw, NaN and infinity included, or None if there is none."""
        values = self.parts[0]
        if values.dtype.kind != "f" or np.isfinite(values).all():
            return self.flaws
        found = np.isnan(values) * np.uint8(MISSING) + np.isinf(values) * np.uint8(INFINITE)
        return found if self.flaws is None else np.where(self.flaws, self.flaws, found)

    def signs(self) -> Array:
        head, *rest = self.parts
        is_positive = np.any([head > 0, *(limb > 0 for limb in rest)], axis=0)
        return np.where(head < 0, -1, is_positive) * ((self.scale > 0) - (self.scale < 0))

    def exact(self) -> tuple[Array, fmpq]:
        """Flawless values as an object array, and the factor that they are to be multiplied by."""
        head, scale = self.parts[0], fmpq(*self.scale.as_integer_ratio())
        if head.dtype.kind == "f":
            fraction, exponent = np.frexp(head.astype(float))
            least = int(exponent.min(initial=0))
            whole = (fraction * WHOLE_FLOATS).astype(np.int64).astype(object)
            return whole << (exponent - least).astype(object), scale * fmpq(2) ** (least - 53)
        whole = head.astype(object)
        for limb in self.parts[1:]:
            whole = (whole << 64) + limb.astype(object)
        return whole, scale


def read_column(name: str, values: Any) -> DataColumn:
    if type(values) is np.ndarray:
        array = values
    elif isinstance(values, Scaled):
        return DataColumn(values.limbs, values.scale)
    elif isinstance(values, np.ma.MaskedArray):
        mask = np.ma.getmaskarray(values)
        column = read_column(name, np.asarray(values.filled(0) if values.dtype == object else values.data))
        flaws = mask.view(np.uint8) if column.flaws is None else np.where(mask, MASKED, column.flaws)
        return column._replace(flaws=flaws)
    else:
        array = unrounded(name, values)
    kind = array.dtype.kind
    if kind in "fiu" and array.itemsize <= 8:
        return DataColumn((array,))
    if kind == "b":
        return DataColumn((array.astype(np.uint8),))
    if kind in "mM":
        return _days(name, array)
    if kind == "c" and array.size:
        raise DataError(f"{name} is complex{position(int(np.argmax(array.imag != 0)), array.shape)}")
    # NumPy reads a list with one string in it as all strings.
    return _objects(name, np.array(values, dtype=object) if kind in "SU" else array)


def exact_values(values: Any, name: str = "the column") -> list[Fraction]:
    """A flat column's values as `fit` reads them, dates as days since 1970."""
    column = read_column(name, values).map(np.ravel)
    flaws = column.all_flaws()
    if flaws is not None and flaws.any():
        raise DataError(
            f"{name} is not a finite number{position(int(np.argmax(flaws > 0)), np.shape(values))}"
        )
    whole, scale = column.exact()
    return [to_fraction(value * scale) for value in whole]


def to_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def position(flat: int, shape: tuple[int, ...]) -> str:
    index = tuple(map(int, np.unravel_index(flat, shape)))
    return f" at position {index[0] if len(index) == 1 else index}" if index else ""


def unrounded(name: str, values: Any) -> Array:
    """NumPy's reading of a list, Series or frame, unless that turned large integers into floats."""
    dtype = getattr(values, "dtype", None)
    if isinstance(dtype, np.dtype) and hasattr(
        type(values), "values"
    ):  # pandas, far quicker than through NumPy
        return np.asarray(values.values)
    if getattr(dtype, "tz", None) is not None:  # pandas' zoned times, in UTC
        return np.asarray(values.to_numpy(values.dtype.base))
    if type(dtype).__name__ in ("Int128", "UInt128"):  # polars, which NumPy has no type for
        return np.array(values.to_list(), dtype=object)
    try:
        array = np.asarray(values.to_numpy() if hasattr(type(values), "null_count") else values)  # polars
    except ValueError:
        raise DataError(f"{name} is ragged: its rows differ in length") from None
    if not array.ndim and isinstance(array[()], Iterable) and not isinstance(values, str):
        raise DataError(f"{name} is a {type(values).__name__}, not a sequence: make a list of it")
    if array.dtype != float or isinstance(values, np.ndarray | float) or type(dtype).__name__ == "Float64":
        return array
    if not (np.abs(array) >= WHOLE_FLOATS).any():
        return array
    for method in ("rows", "to_list"):  # a polars frame, and any Series
        if callable(getattr(type(values), method, None)):
            return np.array(getattr(values, method)(), dtype=object)
    return np.array(values.astype(object) if hasattr(values, "astype") else values, dtype=object)


def _days(name: str, times: Array) -> DataColumn:
    unit, count = np.datetime_data(times.dtype)
    if unit not in _SECONDS:
        if times.dtype.kind == "m":
            raise DataError(f"{name} is a duration with no fixed length in days ({times.dtype})")
        times, unit, count = times.astype("datetime64[D]"), "D", 1
    missing = np.isnat(times)
    ticks = times.view(np.dtype(np.int64).newbyteorder(times.dtype.byteorder))
    flaws = missing * np.uint8(MISSING) if missing.any() else None
    return DataColumn((ticks,), Fraction(_SECONDS[unit] * count, 86_400), flaws, dated=True)


def _objects(name: str, array: Array) -> DataColumn:
    ratios, dates = [], 0
    flaws = np.zeros(array.size, np.uint8)
    for at, value in enumerate(array.flat):
        if type(value) is Decimal and value and abs(value.adjusted()) > MAX_DECIMAL_EXPONENT:
            raise DataError(
                f"{name} is {value:.3g}{position(at, array.shape)}: "
                f"decimal exponents are limited to ±{MAX_DECIMAL_EXPONENT:,}"
            )
        ratio = (0, 1)
        if type(value).__name__ == "Period":
            value = value.start_time
        try:
            ratio = value.as_integer_ratio()
        except ValueError:
            flaws[at] = MISSING
        except OverflowError:
            flaws[at] = INFINITE
        except AttributeError:
            if value is None or type(value).__name__ in ("NAType", "NaTType"):
                flaws[at] = MISSING
            elif isinstance(value, datetime.date | datetime.timedelta | np.datetime64 | np.timedelta64):
                day = _days(name, np.array([_numpy_time(value)]))
                dates += day.flaws is None
                ratio = (int(day.parts[0][0]) * day.scale).as_integer_ratio()
                flaws[at] = 0 if day.flaws is None else MISSING
            elif isinstance(value, Integral | np.bool_):
                ratio = (int(value), 1)
            else:
                what = "text" if isinstance(value, str | bytes) else f"of type {type(value).__name__}"
                raise DataError(
                    f"{name} is {what}, not a real number{position(at, array.shape)}: {value!r:.40}"
                ) from None
        ratios.append(ratio)
    if 0 < dates < np.count_nonzero(flaws == 0):
        raise DataError(f"{name} mixes dates with numbers")
    whole, scale = _common_scale(ratios)
    column = DataColumn((whole,), scale, flaws if flaws.any() else None, dates > 0)
    return column.map(lambda values: values.reshape(array.shape))


def _numpy_time(value: Any) -> Any:
    if hasattr(value, "to_numpy"):  # pandas keeps nanoseconds
        return value.to_numpy()
    if isinstance(value, datetime.datetime) and value.utcoffset() is not None:
        value = value.astimezone(datetime.UTC).replace(tzinfo=None)
    is_span = isinstance(value, datetime.timedelta | np.timedelta64)
    return np.timedelta64(value) if is_span else np.datetime64(value)


def _common_scale(ratios: list[tuple[int, int]]) -> tuple[Array, Fraction]:
    common = 1
    for denominator in {denominator for _, denominator in ratios}:
        common = math.lcm(common, denominator)
        if common.bit_length() > _MAX_DENOMINATOR_BITS:  # scaling every row to it would be quadratic
            return np.array([fmpq(*ratio) for ratio in ratios], dtype=object), Fraction(1)
    whole = [numerator * (common // denominator) for numerator, denominator in ratios]
    narrow = max(map(abs, whole), default=0) < 2**63
    return np.array(whole, dtype=np.int64 if narrow else object), Fraction(1, common)

"""A NumPy array of any dtype as a column, without rounding: numbers, times, and Python's objects."""

import datetime
import math
from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np
from flint import fmpq
from numpy.ma import MaskedArray

from slr_sym.numeric.columns import (
    INFINITE,
    MASKED,
    MISSING,
    Array,
    DataColumn,
    DataError,
    ValueKind,
    position,
)

MAX_DECIMAL_EXPONENT = 10_000
_MAX_DENOMINATOR_BITS = 2048
_SECONDS = {"W": 604_800, "D": 86_400, "h": 3600, "m": 60, "s": 1} | {
    f"{prefix}s": Fraction(1, 1000**power) for power, prefix in enumerate("munpfa", 1)
}
_TIMES = datetime.date | datetime.timedelta | np.datetime64 | np.timedelta64


def read_array(name: str, array: Array) -> DataColumn:
    """A plain array. Machine numbers are not copied."""
    kind = array.dtype.kind
    if kind in "fiu" and array.itemsize <= 8:
        return DataColumn((array,))
    if kind == "b":
        return DataColumn((array.astype(np.uint8),))
    if kind in "mM":
        return _days(name, array)
    if kind == "c" and array.size:
        raise DataError(f"{name} is complex{position(int(np.argmax(array.imag != 0)), array.shape)}")
    return _objects(name, array.astype(object) if kind in "SU" else array)


def days_in_a_tick(dtype: np.dtype[Any]) -> Fraction | None:
    """For a dtype of times. Months and years have no fixed length."""
    unit, count = np.datetime_data(dtype)
    return Fraction(_SECONDS[unit] * count, 86_400) if unit in _SECONDS else None


def _days(name: str, times: Array) -> DataColumn:
    kind = ValueKind.DATE if times.dtype.kind == "M" else ValueKind.DURATION
    missing = np.isnat(times)
    scale = days_in_a_tick(times.dtype)
    if scale is None:
        if kind is ValueKind.DURATION and not missing.all():
            raise DataError(f"{name} is a duration with no fixed length in days ({times.dtype})")
        times, scale = times.astype("datetime64[D]"), Fraction(1)
    ticks = times.view(np.dtype(np.int64).newbyteorder(times.dtype.byteorder))
    return DataColumn((ticks,), scale, missing * np.uint8(MISSING) if missing.any() else None, kind)


def _objects(name: str, array: Array) -> DataColumn:
    ratios, times = [], list[ValueKind]()
    flaws = np.zeros(array.size, np.uint8)
    for at, value in enumerate(array.flat):
        if type(value) is Decimal and value and abs(value.adjusted()) > MAX_DECIMAL_EXPONENT:
            raise DataError(
                f"{name} is {value:.3g}{position(at, array.shape)}: "
                f"decimal exponents are limited to ±{MAX_DECIMAL_EXPONENT:,}"
            )
        ratio = (0, 1)
        try:
            ratio = value.as_integer_ratio()
        except ValueError:
            flaws[at] = MISSING
        except OverflowError:
            flaws[at] = INFINITE
        except AttributeError:
            if value is None or type(value).__name__ in ("NAType", "NaTType"):
                flaws[at] = MISSING
            elif isinstance(value, MaskedArray) and value.shape == () and value.mask:
                flaws[at] = MASKED
            elif isinstance(value, _TIMES) or type(value).__name__ == "Period":
                day = _days(name, np.array([_numpy_time(value)]))
                if day.flaws is None:
                    ratio = (int(day.parts[0][0]) * day.scale).as_integer_ratio()
                    times.append(ValueKind(int(day.kind)))
                else:
                    flaws[at] = MISSING
            elif isinstance(value, Integral | np.bool_):
                ratio = (int(value), 1)
            elif isinstance(value, complex | np.complexfloating):
                raise DataError(f"{name} is complex{position(at, array.shape)}") from None
            else:
                what = "text" if isinstance(value, str | bytes) else f"of type {type(value).__name__}"
                raise DataError(
                    f"{name} is {what}, not a real number{position(at, array.shape)}: {value!r:.40}"
                ) from None
        ratios.append(ratio)
    present = array.size - int(np.count_nonzero(flaws))
    whole, scale = _common_scale(ratios)
    column = DataColumn((whole,), scale, flaws if present < array.size else None, _kind(name, times, present))
    return column.map(lambda values: values.reshape(array.shape))


def _kind(name: str, times: list[ValueKind], present: int) -> ValueKind:
    kinds = sorted(set(times))
    if len(times) < present:
        kinds.append(ValueKind.NUMBER)
    if len(kinds) > 1:
        raise DataError(f"{name} mixes {kinds[0].words} with {kinds[1].words}")
    return kinds[0] if kinds else ValueKind.ANY


def _numpy_time(value: Any) -> Any:
    value = getattr(value, "start_time", value)  # of a pandas Period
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

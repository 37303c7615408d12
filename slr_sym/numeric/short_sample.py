"""A short fit takes microseconds, so flat arrays and lists are read straight to the kernel's arguments."""

from functools import lru_cache
from typing import Any

import numpy as np

from slr_sym.numeric.columns import WHOLE_FLOATS, Array, DataColumn, ValueKind
from slr_sym.numeric.containers import machine_array, read_column
from slr_sym.numeric.exact_reading import days_in_a_tick
from slr_sym.numeric.kernel_input import LARGEST_OFFSET, TOO_LARGE, units_of
from slr_sym.numeric.samples import Samples, named

SHORT = 1 << 17
_FLOAT, _ARRAY = np.dtype(float), np.ndarray
_UNLABELLED = (np.ndarray, list, tuple)
_MACHINE = "?bBhHiIlLqQefd"


class ShortSample(Samples):
    """One sample of flat arrays, with the kernel's `arguments` ready. Its columns are made if needed."""

    _columns: dict[str, DataColumn] | None = None
    is_dated = False
    given: tuple[Any, ...] = ()
    """x, y and the weights, where those among the arguments are conversions of them."""

    def __init__(self, arguments: tuple[Any, ...], length: int) -> None:
        self.arguments = arguments
        self.length = length

    @property
    def omit(self) -> bool:  # type: ignore[override]
        """As for any samples."""
        return bool(self.arguments[3])

    @property
    def is_weighted(self) -> bool:  # type: ignore[override]
        """As for any samples."""
        return self.arguments[2] is not None

    @property
    def columns(self) -> dict[str, DataColumn]:  # type: ignore[override]
        """As for any samples."""
        if self._columns is None:  # cached_property has a lock, which a fork could leave held
            arrays = named(*(self.given or self.arguments[:3]))
            self._columns = {name: read_column(name, array) for name, array in arrays.items()}
        return self._columns


def short_sample(x: Any, y: Any, weights: Any, omit: bool) -> ShortSample | None:
    """None unless these are short, flat arrays or lists of one length. `read_samples` takes the rest."""
    w = y if weights is None else weights
    if not type(x) is type(y) is type(w) is _ARRAY:
        if type(x) not in _UNLABELLED or type(y) not in _UNLABELLED or type(w) not in _UNLABELLED:
            return None
        if (x := _unlisted(x)) is None or (y := _unlisted(y)) is None:
            return None
        if weights is not None and (weights := _unlisted(weights)) is None:
            return None
        w = y if weights is None else weights
    if not (x.ndim == y.ndim == w.ndim == 1 and 0 < (length := len(x)) == len(y) == len(w) <= SHORT):
        return None
    if x.dtype is y.dtype is w.dtype is _FLOAT:
        return ShortSample((x, y, weights, omit, TOO_LARGE, None, None), length)
    if (arguments := _converted(x, y, weights, omit)) is None:
        return None
    sample = ShortSample(arguments, length)
    sample.given, sample.is_dated = (x, y, weights), x.dtype.kind == "M"
    return sample


def shortened(sample: Samples) -> Samples:
    """Samples that have been read, as a `ShortSample` if there is one, and it is short and plain."""
    if sample.shape or sample.length > SHORT:
        return sample
    arrays: list[Array | None] = [None, None, None]
    for at, column in enumerate(sample.columns.values()):
        if not column.is_plain or column.flaws is not None or column.kind is not ValueKind.NUMBER:
            return sample
        arrays[at] = column.parts[0]
    return short_sample(arrays[0], arrays[1], arrays[2], sample.omit) or sample


def short_floats(values: Any) -> Array | None:
    """A short, flat array or list of machine numbers as floats. Integers past 2⁵³ may be rounded."""
    if type(values) is _ARRAY and values.dtype is _FLOAT and values.ndim == 1 and 0 < len(values) <= SHORT:
        return values
    if type(values) not in _UNLABELLED or (array := _unlisted(values)) is None:
        return None
    if array.ndim != 1 or not 0 < len(array) <= SHORT or array.dtype.char not in _MACHINE:
        return None
    return array.astype(float, copy=False)  # type: ignore[no-any-return]


def _unlisted(values: Any) -> Any:
    if type(values) is _ARRAY:
        return values
    return machine_array(values) if len(values) <= SHORT else None


def _converted(x: Array, y: Array, weights: Array | None, omit: bool) -> tuple[Any, ...] | None:
    """The kernel's arguments for other machine numbers, and for dates, which count from the first."""
    units = None
    if x.dtype.kind == "M" and not omit:
        ticks = x.view(np.int64)
        start = ticks.item(0)
        if (units := _date_units(start, x.dtype)) is None:
            return None
        x = ticks - start  # NaT, and any difference that wraps around, is far above WHOLE_FLOATS
    if x.dtype.char not in _MACHINE or y.dtype.char not in _MACHINE:
        return None
    if weights is not None:
        if weights.dtype.char not in _MACHINE:
            return None
        weights = weights.astype(float, copy=False)
    return x.astype(float, copy=False), y.astype(float, copy=False), weights, omit, WHOLE_FLOATS, units, None


@lru_cache(maxsize=1024)
def _date_units(start: int, dtype: np.dtype[Any]) -> Array | None:
    scale = days_in_a_tick(dtype)
    if scale is None or abs(start) >= LARGEST_OFFSET or not dtype.isnative:
        return None
    return units_of((start, 0), (scale, 1))

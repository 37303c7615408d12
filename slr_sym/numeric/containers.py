"""Whatever a user passes as a column: lists, arrays, and the types of pandas, polars, Arrow and xarray.

NumPy's own conversion would drop masks and labels, and would give mixed values one dtype. So each
container is taken apart into pieces of one dtype, and those are read exactly. No library is imported.
"""

import math
import struct
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.ma import MaskedArray, getmaskarray

from slr_sym.numeric.columns import (
    MASKED,
    MISSING,
    UNLABELLED,
    WHOLE_FLOATS,
    Array,
    AxisLabels,
    DataColumn,
    DataError,
    Scaled,
    ValueKind,
    position,
    stacked,
)
from slr_sym.numeric.exact_reading import read_array
from slr_sym.numeric.labels import common_axes
from slr_sym.numeric.rounding import to_fraction

_MACHINE_TYPES = {float, int, bool, *(np.dtype(code).type for code in "?bBhHiIlLqQefd")}
_FLOAT = np.dtype(float)
_STRUCT_CODES: dict[type, str] = {float: "d", int: "q"}


def read_column(name: str, values: Any) -> DataColumn:
    """The values, exactly, with their labels. `name` is for messages."""
    return _reader(type(values))(name, values)  # type: ignore[arg-type]


def exact_values(values: Any, name: str = "the column") -> list[Fraction]:
    """A flat column's values as `fit` reads them, dates as days since 1970."""
    return list(map(to_fraction, finite_values(name, read_column(name, values)).flat))


def finite_values(name: str, column: DataColumn) -> Array:
    """The column as an array of fmpq. A flaw is an error."""
    flaws = column.all_flaws()
    if flaws is not None and flaws.any():
        raise DataError(f"{name} is not a finite number{position(int(np.argmax(flaws > 0)), column.shape)}")
    whole, scale = column.map(np.ravel).exact()
    return np.fromiter((scale * value for value in whole), object).reshape(column.shape)


def machine_array(values: Sequence[Any]) -> Array | None:
    """A flat list of floats and integers as an array, if one holds them exactly."""
    if not values or type(values[0]) not in _MACHINE_TYPES:
        return None
    first = type(values[0])
    is_one_type = list(map(type, values)).count(first) == len(values)
    if is_one_type and first in _STRUCT_CODES:
        code = _STRUCT_CODES[first]
        try:  # three times as quick as NumPy, which makes up for looking at the types
            return np.frombuffer(_packer(len(values), code)(*values), code)
        except struct.error:
            return None
    if not is_one_type and not _MACHINE_TYPES.issuperset(map(type, values)):
        return None
    array = np.array(values)
    may_be_rounded = not is_one_type and array.dtype == float and (abs(array) >= WHOLE_FLOATS).any()
    return None if array.dtype == object or may_be_rounded else array


@lru_cache(maxsize=64)
def _packer(count: int, code: str) -> Callable[..., bytes]:
    return struct.Struct(f"{count}{code}").pack


def _sequence(name: str, values: Any) -> DataColumn:
    values = values if isinstance(values, list | tuple) else list(values)
    if (array := _numbers(values)) is not None:
        return read_array(name, array)
    types = set(map(type, values))
    if types <= {list, tuple} and len(set(map(len, values))) == 1:
        flat = list(chain.from_iterable(values))
        if (array := _numbers(flat)) is not None:
            return read_array(name, array.reshape(len(values), -1))
    are_numpys = types <= {np.ndarray, np.datetime64, np.timedelta64}
    if are_numpys and len({(value.dtype, value.shape) for value in values}) == 1:
        return read_array(name, np.array(values))
    if any(map(_holds_values, types)):
        return _nested(name, values)
    return read_array(name, np.fromiter(values, object, len(values)))


def _range(name: str, values: range) -> DataColumn:
    if not values or max(abs(values.start), abs(values.stop), abs(values.step)) >= 2**62:
        return _sequence(name, values)
    return read_array(name, values.start + values.step * np.arange(len(values)))


def _numbers(values: Sequence[Any]) -> Array | None:
    """`machine_array`, with NaN for None."""
    if (array := machine_array(values)) is not None:
        return array
    present = next((value for value in values if value is not None), None)
    if type(present) not in _MACHINE_TYPES:
        return None
    return machine_array([math.nan if value is None else value for value in values])


def _holds_values(kind: type) -> bool:
    is_scalar = issubclass(kind, np.generic) or kind is type(np.ma.masked)
    return _reader(kind) is not _other or (hasattr(kind, "__array__") and not is_scalar)


def _nested(name: str, items: Sequence[Any]) -> DataColumn:
    columns = {f"{name}[{at}]": read_column(f"{name}[{at}]", item) for at, item in enumerate(items)}
    if len({column.shape for column in columns.values()}) > 1:
        raise DataError(f"{name} is ragged: its rows differ in length")
    axes = common_axes(columns)
    return stacked(list(columns.values()), 0)._replace(axes=(UNLABELLED, *axes) if axes else ())


def _masked(name: str, values: Any) -> DataColumn:
    mask = getmaskarray(values)
    data = np.asarray(values.data)
    column = read_array(name, np.where(mask, None, data) if data.dtype == object else data)  # type: ignore[call-overload]
    flaws = mask.view(np.uint8) if column.flaws is None else np.where(mask, MASKED, column.flaws)
    return column._replace(flaws=flaws, kind=ValueKind.ANY if values is np.ma.masked else column.kind)


def _with_gaps(name: str, present: Any, is_missing: Array) -> DataColumn:
    """A column that has nulls, from its other values. Converting it whole would make floats of integers."""
    present = np.asarray(present)
    if present.dtype.kind not in "biufmM":
        whole = np.full(len(is_missing), None)
        whole[~is_missing] = present
        return read_array(name, whole)
    whole = np.zeros(len(is_missing), present.dtype)
    whole[~is_missing] = present
    return read_array(name, whole)._replace(flaws=is_missing * np.uint8(MISSING))


def _frame(name: str, names: Sequence[Any], columns: Iterable[Any], index: Any = None) -> DataColumn:
    read = [read_column(f"{name}[{label!r}]", column) for label, column in zip(names, columns, strict=True)]
    if not read or len(read[0].shape) != 1:
        raise DataError(f"{name} needs at least one column, with one value in each row")
    return stacked(read, 1)._replace(axes=_frame_axes(index, names))


def _frame_axes(index: Any, names: Sequence[Any]) -> tuple[AxisLabels, AxisLabels]:
    # The name of a lone column says which variable it is. There is nothing that it could be mispaired with.
    return AxisLabels(index), AxisLabels(names if len(names) > 1 else None)


def _pandas_series(name: str, values: Any) -> DataColumn:
    axes = (AxisLabels(values.index),)
    if values.dtype is _FLOAT:  # most are, and this saves some microseconds
        return DataColumn((values.values,), axes=axes)
    return _pandas_values(name, values)._replace(axes=axes)


def _pandas_values(name: str, values: Any) -> DataColumn:
    dtype = values.dtype
    if isinstance(dtype, np.dtype):
        return read_array(name, np.asarray(getattr(values, "values", values)))
    if getattr(dtype, "tz", None) is not None:
        return read_array(name, values.to_numpy(dtype.base))  # in UTC
    is_missing = np.asarray(values.isna())
    if is_missing.any():
        return _with_gaps(name, values[~is_missing].to_numpy(), is_missing)
    return read_array(name, np.asarray(values.to_numpy()))


def _pandas_frame(name: str, frame: Any) -> DataColumn:
    dtypes = set(frame.dtypes)
    if len(dtypes) == 1 and isinstance(dtype := dtypes.pop(), np.dtype) and dtype.kind != "O":
        return read_array(name, frame.to_numpy())._replace(axes=_frame_axes(frame.index, frame.columns))
    return _frame(name, frame.columns, (series for _, series in frame.items()), frame.index)


def _polars_series(name: str, values: Any) -> DataColumn:
    dtype = type(values.dtype).__name__
    if dtype == "Struct":
        return _polars_frame(name, values.struct.unnest())
    if dtype in ("Int128", "UInt128", "Array", "List"):  # NumPy has no type for these, or for their nulls
        return _sequence(name, values.to_list())
    if dtype.startswith("Float") or not values.null_count():
        return read_array(name, values.to_numpy())
    return _with_gaps(name, values.drop_nulls().to_numpy(), values.is_null().to_numpy())


def _polars_frame(name: str, frame: Any) -> DataColumn:
    return _frame(name, frame.columns, frame.iter_columns())


def _arrow_array(name: str, values: Any) -> DataColumn:
    if hasattr(values.type, "index_type"):  # a dictionary, whose nulls may stand in its indices or its values
        values = values.cast(values.type.value_type)
    if not values.null_count:
        return read_array(name, values.to_numpy(zero_copy_only=False))
    is_missing = values.is_null().to_numpy(zero_copy_only=False)
    return _with_gaps(name, values.drop_null().to_numpy(zero_copy_only=False), is_missing)


def _arrow_table(name: str, table: Any) -> DataColumn:
    return _frame(name, table.column_names, table.columns)


def _xarray(name: str, values: Any) -> DataColumn:
    labels = dict(getattr(values, "indexes", {}))
    for _, coordinate in sorted(getattr(values, "coords", {}).items(), key=lambda item: str(item[0])):
        if coordinate.ndim == 1 and coordinate.dims[0] not in labels:  # in place of an index
            labels[coordinate.dims[0]] = coordinate.to_index().rename(coordinate.name)
    axes = tuple(AxisLabels(labels.get(dimension), dimension) for dimension in values.dims)
    return read_column(name, values.to_numpy())._replace(axes=axes)


def _other(name: str, values: Any) -> DataColumn:
    if hasattr(values, "__dask_graph__") and hasattr(values, "shape"):  # its conversion would drop a mask
        return read_column(name, values.compute())
    try:
        array = np.asanyarray(values)
    except (TypeError, ValueError) as reason:
        raise DataError(f"{name}, a {type(values).__name__}, is not an array: {reason}") from None
    if isinstance(array, MaskedArray):
        return _masked(name, array)
    if not array.ndim and isinstance(array[()], Iterable) and not isinstance(values, str):
        raise DataError(f"{name} is a {type(values).__name__}, not a sequence: make a list of it")
    return read_array(name, np.asarray(array))


def _scaled(_name: str, values: Scaled) -> DataColumn:
    return DataColumn(values.limbs, values.scale)


Reader = Callable[[str, Any], DataColumn]
_READERS: dict[str, Reader] = {
    "builtins.list": _sequence,
    "builtins.tuple": _sequence,
    "builtins.range": _range,
    "collections.deque": _sequence,
    "numpy.MaskedConstant": _other,
    "numpy.MaskedArray": _masked,
    "slr_sym.Scaled": _scaled,
    "slr_sym.DataColumn": lambda _name, column: column,
    "pandas.Series": _pandas_series,
    "pandas.Index": _pandas_values,
    "pandas.ExtensionArray": _pandas_values,
    "pandas.DataFrame": _pandas_frame,
    "polars.Series": _polars_series,
    "polars.DataFrame": _polars_frame,
    "pyarrow.Array": _arrow_array,
    "pyarrow.ChunkedArray": _arrow_array,
    "pyarrow.Table": _arrow_table,
    "pyarrow.RecordBatch": _arrow_table,
    "xarray.DataArray": _xarray,
    "xarray.Variable": _xarray,
}


@cache
def _reader(kind: type) -> Reader:
    """Chosen by the library and name of the type, or of its nearest base that has a reader."""
    if kind is np.ndarray:
        return read_array
    names = (f"{base.__module__.partition('.')[0]}.{base.__name__}" for base in kind.__mro__)
    return next((_READERS[name] for name in names if name in _READERS), _other)

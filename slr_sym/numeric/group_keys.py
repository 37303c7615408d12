"""The keys of `by=`, from any container, as a small number for each row."""

from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from slr_sym.numeric.columns import Array, Axes, AxisLabels, DataError
from slr_sym.numeric.containers import machine_array
from slr_sym.numeric.engine import can_compile, load_group_kernels

_FEW = 300  # keys that NumPy sorts in the time of a call


class Keys(NamedTuple):
    """Row r belongs to the group `groups[ranks[codes[r]]]`, or to none if its code is -1."""

    codes: Array
    order: Array
    """The code of each of `groups`."""
    groups: Array
    """The distinct keys, sorted."""
    axes: Axes

    @property
    def ranks(self) -> Array:
        """Each code's place among the groups. The last entry serves the code -1."""
        ranks = np.full(len(self.order) + 1, -1)
        ranks[self.order] = np.arange(len(self.order))
        return ranks


def read_keys(by: Any, omit: bool) -> Keys:
    """A missing key is an error, unless its row is masked or may be omitted."""
    library = type(by).__module__.partition(".")[0]
    if isinstance(by, str | bytes) or not isinstance(by, Iterable):
        raise DataError(f"by takes a key for each row, such as a frame's column, not the single value {by!r}")
    if len(getattr(by, "shape", (0,))) != 1:
        raise DataError("by must be flat, with one key for each row; to group by two columns, give tuples")
    masked = np.ma.getmaskarray(by) if isinstance(by, np.ma.MaskedArray) else None
    readers = {"pandas": _pandas, "polars": _polars, "pyarrow": _arrow}
    codes, distinct = readers.get(library, _plain)(by)
    if masked is not None:
        codes = np.where(masked, -1, codes)
    if masked is not None or (is_missing := _are_missing(distinct)).any():
        is_missing = _are_missing(distinct) | (np.bincount(codes + 1, minlength=len(distinct) + 1)[1:] == 0)
        codes = _without(is_missing, codes)
        distinct = distinct[~is_missing]
    if not omit and codes.min(initial=0) < 0:
        for at in np.flatnonzero((codes < 0) if masked is None else (codes < 0) & ~masked)[:1]:
            raise DataError(f'the key in by is missing at position {at}; nan_policy="omit" drops such rows')
    try:
        order = _sorting(distinct)
    except TypeError as reason:
        raise DataError(f"the keys in by cannot be sorted, so give them one type: {reason}") from None
    return Keys(np.ascontiguousarray(codes, np.int32), order, distinct[order], _axes(by, library))


def _sorting(keys: Array) -> Array:
    if keys.dtype != object:
        return np.argsort(keys)
    return np.array(sorted(range(len(keys)), key=keys.tolist().__getitem__), np.int64)  # twice as quick


def _axes(by: Any, library: str) -> Axes:
    if library == "xarray":
        return (AxisLabels(getattr(by, "indexes", {}).get(by.dims[0]), by.dims[0]),)
    return (AxisLabels(by.index),) if library == "pandas" and hasattr(by, "index") else ()


def _are_missing(keys: Array) -> Array:
    def is_missing(key: Any) -> bool:
        is_itself = key == key  # which for pandas' NA is NA
        return key is None or not (isinstance(is_itself, bool | np.bool_) and is_itself)

    if keys.dtype == object and set(map(type, keys)) != {str}:
        return np.fromiter(map(is_missing, keys), bool, len(keys))
    return np.asarray(keys != keys)


def _plain(by: Any) -> tuple[Array, Array]:
    """Each row's code, and the key of each code."""
    if not hasattr(by, "__array__"):
        values = list(by)
        is_one_type = len(set(map(type, values))) == 1
        array = machine_array(values) if is_one_type else None
        return _by_dictionary(values) if array is None else _by_bits(array)
    array = np.asarray(by)
    if array.dtype.kind in "biufmM" and array.itemsize <= 8:
        return _by_bits(array)
    return _by_dictionary(array.tolist())


def _by_dictionary(values: list[Any]) -> tuple[Array, Array]:
    try:
        numbers = {key: code for code, key in enumerate(dict.fromkeys(values))}
    except TypeError as reason:
        raise DataError(
            f"by must hold one key for each row, such as a number or a string: {reason}"
        ) from None
    codes = np.fromiter(map(numbers.__getitem__, values), np.int32, len(values))
    return codes, np.fromiter(numbers, object, len(numbers))


def _by_bits(keys: Array) -> tuple[Array, Array]:
    if len(keys) <= _FEW or not keys.dtype.isnative or not can_compile():
        distinct, codes = np.unique(keys, return_inverse=True)
        return codes, distinct
    if keys.dtype.kind == "f":
        wide = np.add(keys, 0.0, dtype=float)  # -0.0 is 0.0
    else:
        wide = np.ascontiguousarray(keys, keys.dtype if keys.itemsize == 8 else np.int64)
    codes = np.empty(len(keys), np.int32)
    distinct = load_group_kernels().number_keys()(wide.view(np.int64), codes)
    return codes, distinct.view(wide.dtype).astype(keys.dtype)


def _pandas(by: Any) -> tuple[Array, Array]:
    if isinstance(by.dtype, np.dtype) and by.dtype != object:
        return _plain(by)
    codes, distinct = by.factorize()
    return codes, np.asarray(distinct)


def _polars(by: Any) -> tuple[Array, Array]:
    if by.dtype.is_float() or (by.dtype.is_integer() and not by.null_count()):
        return _plain(by.to_numpy())
    if by.dtype.is_nested() or by.dtype.is_object():
        raise DataError(f"by must hold one key for each row, such as a number or a string, not {by.dtype}")
    for seed in count():  # until no two keys share a hash, which is almost always at once
        codes, hashes = _by_bits(by.hash(seed).to_numpy())
        rows = np.empty(len(hashes), np.int64)
        rows[codes] = np.arange(len(codes))
        distinct = by.gather(rows)
        if distinct.gather(codes).equals(by):
            break
    if distinct.null_count():
        is_null = distinct.is_null().to_numpy()
        codes = _without(is_null, codes)
    return codes, distinct.drop_nulls().to_numpy()


def _without(is_dropped: Array, codes: Array) -> Array:
    """The codes once some keys are dropped. Their rows get -1."""
    return np.asarray(np.append(np.where(is_dropped, -1, np.cumsum(~is_dropped) - 1), -1)[codes])


def _arrow(by: Any) -> tuple[Array, Array]:
    if hasattr(by.type, "index_type"):  # a dictionary may hold unused or repeated values
        by = by.cast(by.type.value_type)
    encoded = (by.combine_chunks() if hasattr(by, "chunks") else by).dictionary_encode()
    return encoded.indices.fill_null(-1).to_numpy(), encoded.dictionary.to_numpy(zero_copy_only=False)

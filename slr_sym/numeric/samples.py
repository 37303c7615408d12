"""Columns lined up row by row, and the rules for which rows count."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from slr_sym.numeric.columns import INFINITE, MASKED, MISSING, Array, DataColumn, DataError, read_column

NanPolicy = Literal["raise", "omit"]
WEIGHTS = "weights"
_LONG = 1 << 14


class Samples(NamedTuple):
    """Columns of one shape, `shape + (length,)`: a sample of `length` rows for each index in `shape`."""

    columns: dict[str, DataColumn]
    shape: tuple[int, ...]
    length: int
    omit: bool

    def sample(self, index: tuple[Any, ...]) -> "Samples":
        return Samples(self._map(lambda array: array[index]), (), self.length, self.omit)

    def broadcast_to(self, shape: tuple[int, ...]) -> "Samples":
        columns = self._map(lambda array: np.broadcast_to(array, (*shape, self.length)))
        return Samples(columns, shape, self.length, self.omit)

    def rows(self, start: int, stop: int) -> list[DataColumn]:
        """The rows of one sample from `start` up to `stop`, unchecked."""
        if start == 0 and stop >= self.length:
            return list(self.columns.values())
        return [column.map(lambda array: array[start:stop]) for column in self.columns.values()]

    def long_constant(self, name: str) -> float | None:
        """The one finite value of a long column of machine numbers, if it has just one."""
        column = self.columns.get(name)
        if (
            column is None
            or self.shape
            or self.length <= _LONG
            or not column.is_plain
            or column.flaws is not None
        ):
            return None
        values = column.parts[0]
        is_constant = values[0] == values[1] == values[-1] and values.min() == values.max()
        return values[0].item() if is_constant and np.isfinite(values[0]) else None

    def usable(self, start: int, stop: int) -> list[DataColumn]:
        """Those of the `rows` that count. A bad one is an error."""
        columns = dict(zip(self.columns, self.rows(start, stop), strict=True))
        flaws = {name: found for name, column in columns.items() if (found := column.all_flaws()) is not None}
        if not flaws and WEIGHTS not in columns:
            return list(columns.values())
        keep = np.ones(min(stop, self.length) - start, bool)
        for found in flaws.values():
            keep &= (found != MASKED) & (found != MISSING) if self.omit else found != MASKED
        faults = {}
        if WEIGHTS in columns:
            signs = np.where(flaws.get(WEIGHTS, 0), 1, columns[WEIGHTS].signs())
            keep &= signs != 0
            faults["a weight is negative{}"] = signs < 0
        for name, found in flaws.items():
            subject = "a weight" if name == WEIGHTS else name
            faults[f'{subject} is NaN or missing{{}}; nan_policy="omit" drops such rows'] = found == MISSING
            faults[f"{subject} is infinite{{}}"] = found == INFINITE
        firsts = [(int(np.argmax(bad)), text) for text, rows in faults.items() if (bad := rows & keep).any()]
        if firsts:
            at, text = min(firsts, key=lambda first: first[0])
            raise DataError(text.format(f" at position {start + at}"))
        if keep.all():
            return list(columns.values())
        return [column.map(lambda array: array[keep]) for column in columns.values()]

    def _map(self, change: Callable[[Array], Array]) -> dict[str, DataColumn]:
        return {name: column.map(change) for name, column in self.columns.items()}


def read_samples(given: Mapping[str, Any], axis: int = 0, nan_policy: NanPolicy = "raise") -> Samples:
    if nan_policy not in ("raise", "omit"):
        raise ValueError(f'nan_policy must be "raise" or "omit", not {nan_policy!r}')
    columns = {name: read_column(name, values) for name, values in given.items()}
    check_indexes(given)
    shapes = {column.parts[0].shape for column in columns.values()}
    if len(shapes) == 1 and len(shape := shapes.pop()) == 1 and axis in (0, -1):
        return Samples(columns, (), shape[0], nan_policy == "omit")
    return Samples(*_line_up(columns, axis), nan_policy == "omit")


def check_indexes(given: Mapping[str, Any]) -> None:
    """pandas pairs rows by label, and arrays by position: where the two differ, neither is safe."""
    first = None
    for name, values in given.items():
        if not hasattr(type(values), "iloc"):
            continue
        index = values.index
        if first is None:
            first, labels = name, index
        elif len(index) == len(labels) and not index.equals(labels):
            at = next((k for k in range(len(index)) if not index[k : k + 1].equals(labels[k : k + 1])), 0)
            raise DataError(
                f"{first} and {name} have different indexes, first at position {at} "
                f"({labels[at]} and {index[at]}); align them, or pass arrays to pair rows by position"
            )


def _line_up(columns: dict[str, DataColumn], axis: int) -> tuple[dict[str, DataColumn], tuple[int, ...], int]:
    shapes = {name: column.parts[0].shape for name, column in columns.items()}
    for name, shape in shapes.items():
        if not shape:
            raise DataError(f"{name} is a single value, not a sequence of numbers")
    if len(shapes.get("y", ())) == 1 and shapes.get("x", ())[1:] == (1,):
        columns["x"] = columns["x"].map(lambda array: array[:, 0])
    rank = max(column.parts[0].ndim for column in columns.values())
    if not -rank <= axis < rank:
        raise DataError(f"axis {axis} is out of range for {rank}-dimensional data")

    def rows_last(array: Array) -> Array:
        return array if array.ndim == 1 else np.moveaxis(array[(None,) * (rank - array.ndim)], axis, -1)

    columns = {name: column.map(rows_last) for name, column in columns.items()}
    lengths = {name: column.parts[0].shape[-1] for name, column in columns.items()}
    if len(set(lengths.values())) > 1:
        counts = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise DataError(f"unequal lengths{f' along axis {axis}' * (rank > 1)}: {counts}")
    try:
        full = np.broadcast_shapes(*(column.parts[0].shape for column in columns.values()))
    except ValueError:
        listed = ", ".join(f"{name} is {shape}" for name, shape in shapes.items())
        raise DataError(f"the shapes do not broadcast together: {listed}") from None
    columns = {name: column.map(lambda a: np.broadcast_to(a, full)) for name, column in columns.items()}
    return columns, full[:-1], full[-1]

"""Columns lined up row by row into samples, and the rules for which rows count."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from slr_sym.numeric.columns import (
    INFINITE,
    MASKED,
    MISSING,
    UNLABELLED,
    Array,
    Axes,
    DataColumn,
    DataError,
    ValueKind,
)
from slr_sym.numeric.containers import read_column
from slr_sym.numeric.labels import common_axes, placed, row_axis

NanPolicy = Literal["raise", "omit"]
WEIGHTS = "weights"
_LONG = 1 << 14


class Arrangement(NamedTuple):
    """How the user's arrays were laid out, so that later arguments can be laid out alike."""

    axis: int = 0
    """The axis that the rows ran along."""
    axes: Axes = ()
    """With the rows' own labels left out."""

    @property
    def other_axes(self) -> Axes:
        """Those of an array with a value for each sample."""
        return self.axes[: self.axis] + self.axes[self.axis + 1 :]


class Samples:
    """Columns of one shape, `shape + (length,)`: a sample of `length` rows for each index in `shape`."""

    shape: tuple[int, ...] = ()
    arrangement = Arrangement()

    def __init__(self, columns: dict[str, DataColumn], omit: bool = False, is_weighted: bool = False) -> None:
        """If it `is_weighted`, the column WEIGHTS holds a fit's weights, and a zero there drops its row."""
        self.is_weighted = is_weighted
        full = next(iter(columns.values())).shape
        self.columns, self.shape, self.length, self.omit = columns, full[:-1], full[-1], omit

    def sample(self, index: tuple[Any, ...]) -> "Samples":
        """The one at this index."""
        return self.map(lambda array: array[index])

    def map(self, change: Callable[[Array], Array]) -> "Samples":
        """With each array indexed or reshaped alike."""
        columns = {name: column.map(change) for name, column in self.columns.items()}
        return Samples(columns, self.omit, self.is_weighted)

    def kind(self, name: str) -> ValueKind | Array:
        """What a column holds: in all the samples or, where they differ, in each."""
        kind = self.columns[name].kind
        return kind if isinstance(kind, ValueKind) else np.bitwise_and.reduce(kind, axis=-1)

    def rows(self, start: int, stop: int) -> list[DataColumn]:
        """The rows of one sample from `start` up to `stop`, unchecked."""
        if start == 0 and stop >= self.length:
            return list(self.columns.values())
        return [column.map(lambda array: array[start:stop]) for column in self.columns.values()]

    def long_constant(self, name: str) -> float | None:
        """The one finite value of a long column of machine numbers, if it has just one."""
        if self.shape or self.length <= _LONG or name not in self.columns:
            return None
        column = self.columns[name]
        if not column.is_plain or column.flaws is not None:
            return None
        values = column.parts[0]
        is_constant = values[0] == values[1] == values[-1] and values.min() == values.max()
        return values[0].item() if is_constant and np.isfinite(values[0]) else None

    def usable(self, start: int, stop: int) -> list[DataColumn]:
        """Those of the `rows` that count. A bad one is an error."""
        columns, keep = self.rows(start, stop), self.kept(start, stop)
        return columns if keep is None else [column.map(lambda array: array[keep]) for column in columns]

    def kept(self, start: int, stop: int) -> Array | None:
        """Which of them those are, or None for all."""
        columns = dict(zip(self.columns, self.rows(start, stop), strict=True))
        flaws = _flaws_by_name(columns)
        keep, faults = self._undropped(columns, flaws), {}
        if keep is None:
            return None
        if self.is_weighted:
            faults["a weight is negative{}"] = (columns[WEIGHTS].signs() < 0) & (flaws.get(WEIGHTS, 0) == 0)
        for name, found in flaws.items():
            subject = "a weight" if name == WEIGHTS else name
            faults[f'{subject} is NaN or missing{{}}; nan_policy="omit" drops such rows'] = found == MISSING
            faults[f"{subject} is infinite{{}}"] = found == INFINITE
        firsts = [(int(np.argmax(bad)), text) for text, rows in faults.items() if (bad := rows & keep).any()]
        if firsts:
            at, text = min(firsts, key=lambda first: first[0])
            raise DataError(text.format(f" at position {start + at}"))
        return None if keep.all() else keep

    def undropped(self) -> Array | None:
        """In all the samples, the rows that are not dropped, whether or not they are bad. None for all."""
        may_drop = self.omit or self.is_weighted or any(c.flaws is not None for c in self.columns.values())
        keep = self._undropped(self.columns, _flaws_by_name(self.columns)) if may_drop else None
        return None if keep is None or keep.all() else keep

    def _undropped(self, columns: dict[str, DataColumn], flaws: dict[str, Array]) -> Array | None:
        """None if no row is dropped or bad."""
        if not flaws and not (self.is_weighted and not columns[WEIGHTS].is_positive()):
            return None
        keep = np.ones(next(iter(columns.values())).shape, bool)
        for found in flaws.values():
            keep &= found != MASKED
            if self.omit:
                keep &= found != MISSING
        if self.is_weighted:
            keep &= (columns[WEIGHTS].signs() != 0) | (flaws.get(WEIGHTS, 0) != 0)
        return keep


def _flaws_by_name(columns: dict[str, DataColumn]) -> dict[str, Array]:
    return {name: found for name, column in columns.items() if (found := column.all_flaws()) is not None}


def named(x: Any, y: Any, weights: Any) -> dict[str, Any]:
    """The columns of a fit, by name."""
    return {"x": x, "y": y} if weights is None else {"x": x, "y": y, WEIGHTS: weights}


def read_samples(given: Mapping[str, Any], axis: int | str = 0, nan_policy: NanPolicy = "raise") -> Samples:
    """A fit's columns, by name, as samples along `axis`."""
    omit = omits(nan_policy)
    columns = {name: read_column(name, values) for name, values in given.items()}
    return lined_up(columns, axis, omit, WEIGHTS in given)


def omits(nan_policy: NanPolicy) -> bool:
    """Whether incomplete rows are dropped."""
    if nan_policy not in ("raise", "omit"):
        raise ValueError(f'nan_policy must be "raise" or "omit", not {nan_policy!r}')
    return nan_policy == "omit"


def lined_up(
    columns: dict[str, DataColumn], axis: int | str, omit: bool, is_weighted: bool = False
) -> Samples:
    """Columns that have been read, as samples along `axis`. A flat one is shared by all the samples."""
    shapes = {name: column.shape for name, column in columns.items()}
    first, *others = set(shapes.values())
    if len(first) == 1 and not others and axis in (0, -1):
        common_axes(columns)
        return _of_one_kind(Samples(columns, omit, is_weighted))
    for name, shape in shapes.items():
        if not shape:
            raise DataError(f"{name} is a single value, not a sequence of numbers")
    if "x" in columns and "y" in columns:
        columns = columns | {"x": flat_beside(columns["x"], columns["y"])}
    dimensions, at = row_axis(columns, axis)
    columns = {name: placed(column, dimensions, at) for name, column in columns.items()}
    axes = common_axes(columns)
    lengths = {name: column.shape[at] for name, column in columns.items()}
    if len(set(lengths.values())) > 1:
        along = f" along axis {dimensions[at] or axis!r}" if len(dimensions) > 1 else ""
        counts = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise DataError(f"unequal lengths{along}: {counts}")
    try:
        full = np.broadcast_shapes(*(column.shape for column in columns.values()))
    except ValueError:
        listed = ", ".join(f"{name} is {shape}" for name, shape in shapes.items())
        raise DataError(f"the shapes do not broadcast together: {listed}") from None
    order = (*range(at), *range(at + 1, len(full)), at)

    def rows_last(array: Array) -> Array:
        return np.broadcast_to(array, full).transpose(order)

    samples = Samples({name: column.map(rows_last) for name, column in columns.items()}, omit, is_weighted)
    if axes and samples.shape:
        rows = UNLABELLED._replace(dimension=axes[at].dimension)
        samples.arrangement = Arrangement(at, (*axes[:at], rows, *axes[at + 1 :]))
    else:
        samples.arrangement = Arrangement(at)
    return _of_one_kind(samples)


def flat_beside(x: DataColumn, y: DataColumn) -> DataColumn:
    """An x of shape (n, 1) beside a flat y is one column, as in scikit-learn."""
    if len(y.shape) == 1 and x.shape[1:] == (1,):
        return x.map(lambda array: array[:, 0], x.axes[:1])
    return x


def _of_one_kind(samples: Samples) -> Samples:
    for name, column in samples.columns.items():
        if not isinstance(column.kind, ValueKind) and not np.all(samples.kind(name)):
            raise DataError(f"{name} mixes dates, durations or numbers within one sample")
    return samples
